package plugins

import (
	"strings"
	"testing"
)

func TestAnyVersionLoadsAndIsSafeToShow(t *testing.T) {
	for written, want := range map[string]string{
		`"1.2.0"`: "1.2.0", `3`: "", `null`: "", `{"major": 1}`: "", `"1\u001b[2J"`: "1 [2J",
		`"` + strings.Repeat("é", 99) + `"`: strings.Repeat("é", maxVersionRunes),
	} {
		m, err := readManifest(`{"version": `+written+`, "perturbations": [{"name": "a"}]}`, anyExport{})
		if err != nil || m.Version != want {
			t.Errorf("%s: got %q, %v; want %q", written, m.Version, err, want)
		}
	}
}
