//go:build integration

package engine_test

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/engine/data"
	"github.com/jostle/jostle/engine/data/parquet"
	"github.com/jostle/jostle/rules/suite"
)

func TestMultiLabelMetricsAreScikitLearns(t *testing.T) {
	script := exec.CommandContext(t.Context(), "python3", filepath.Join("testdata", "multilabel.py"), t.TempDir())
	script.Stderr = os.Stderr
	references, err := script.Output()
	must(t, err)
	compared := 0
	for written := range bytes.Lines(references) {
		var want struct {
			Path    string
			Classes []string
			Metrics map[string]float64
		}
		must(t, json.Unmarshal(written, &want))
		text := multiLabel
		if len(want.Classes) > 0 {
			text += "data.classes = " + asJSON(want.Classes)
		}
		document, err := suite.Parse("suite.toml", []byte(text+"\n[[test]]"))
		must(t, err)
		r, err := engine.Run(t.Context(), document, engine.Options{Data: []string{want.Path}, Formats: []data.Format{parquet.Format()}})
		must(t, err)
		for name, value := range want.Metrics {
			compared++
			if got, defined := r.Metrics[name]; !defined || math.Abs(got-value) > 1e-12 {
				t.Errorf("%s: %s is %v, and scikit-learn's is %v", filepath.Base(want.Path), name, got, value)
			}
		}
	}
	if compared != 300 {
		t.Errorf("compared %d figures, want 300", compared)
	}
}
