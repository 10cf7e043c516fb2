package plugins_test

import (
	"testing"

	"github.com/jostle/jostle/plugins"
	"github.com/jostle/jostle/plugins/build"
)

// wantStrictOnlyUnderTest takes, for each perturbation of a folder, a part of its error under test, or "".
func wantStrictOnlyUnderTest(t *testing.T, dir string, mistakes ...string) {
	binary, err := build.Module(t.Context(), dir, "")
	if err != nil {
		t.Fatal(err)
	}
	host := holding(binary)
	host.CacheDir = cacheDir
	for _, host.Strict = range []bool{false, true} {
		plugin := load(t, host, plugins.Spec{})
		wantEqual(t, plugin.Description.Version, "1.2.0")
		for i, mistake := range mistakes {
			if err := propose(t, plugin.Offer.Perturbations[i], nil, texts("a"))[0].Err; host.Strict && mistake != "" {
				wantError(t, err, mistake)
			} else {
				wantEqual(t, err, nil)
			}
		}
	}
}

func TestTheGoKitCatchesAMisspeltParameter(t *testing.T) {
	wantStrictOnlyUnderTest(t, "testdata/misspelt", "", `"tims", which it does not declare`, `"times" as number, and declares it as int`)
}
