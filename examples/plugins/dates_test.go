//go:build integration

package plugins_test

import (
	"testing"

	"github.com/jostle/jostle/engine/model/command"
	"github.com/jostle/jostle/plugins"
)

func TestDatesInPython(t *testing.T) {
	r, all := run(t, plugins.Host{Start: command.StartPlugin, Strict: true}, "dates", `test.1.params.formats=["%d %B %Y"]`)
	wantAmong(t, all.inputs(), "Lovely café 🎂 on 14 March 2026 and again on 02 April 2026.", "The parcel of 24 December 2025 was")
	if dates := r.Tests[1]; dates.Failed != 1 || dates.Samples[0].Row != 3 {
		t.Errorf("row 3, and only that, should fail: %+v", dates)
	}
}
