package engine_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/engine/internal/wav"
	"github.com/jostle/jostle/sdk"
)

// judged echoes a row, and as the judge finds fault with every text.
func judged() *fake {
	return answering(func(text string) sdk.Answer {
		if len(text) > 200 {
			return sdk.Answer{Output: "0"}
		}
		return sdk.Answer{Output: text}
	})()
}

func TestADryRunCountsTheJudge(t *testing.T) {
	for test, want := range map[string]int{
		"perturb = 'uppercase'":                                                        12,
		"perturb = 'add_typo'\ncount = 3":                                              36,
		"perturb = 'strip_punctuation'":                                                0,
		`assert = 'judge("kind", output) + judge("a judge(x)", output) > 1'`:           24,
		`threshold = 'mean(judge("kind", output)) > 0'`:                                12,
		"where = 'judge(\"fair\", input) < 1'\nassert = 'judge(\"kind\", output) > 0'": 24,
	} {
		text := "model.type = 'fake'\njudge.type = 'fake'\n[[test]]\n" + test
		rows := rowsOf(12, func(i int) string { return line("text", sentence(i)) })
		dry, real := run(t, text, rows, judged(), engine.Options{DryRun: true}), run(t, text, rows, judged(), engine.Options{})
		if dry.Judge.Calls != want || real.Judge.Calls != want || dry.Model.Calls != real.Model.Calls {
			t.Errorf("%s: the dry run has %+v and %+v, and the run %+v and %+v", test, dry.Model, dry.Judge, real.Model, real.Judge)
		}
	}
}

func TestADryRunGivesTheMostThatShrinkingCanAdd(t *testing.T) {
	// Three edits have six subsets to try, and many have more than the budget.
	for edits, want := range map[int]int{1: 0, 3: 5 * 6, 12: 5 * 500} {
		text := fmt.Sprint("model.type = 'fake'\njudge.type = 'fake'\n[[test]]\nperturb = 'add_typo'\nprob = 1\nmax_edits = ", edits)
		rows := rowsOf(8, func(i int) string {
			return line("text", fmt.Sprint("many other people never quite finished reading these rather lengthy winter stories ", i))
		})
		dry, real := run(t, text, rows, judged(), engine.Options{DryRun: true, Shrink: 5}), run(t, text, rows, judged(), engine.Options{Shrink: 5})
		if dry.Model.ShrinkCalls != want || dry.Judge.ShrinkCalls != want || real.Model.Calls > dry.Model.Calls+want || real.Judge.Calls > dry.Judge.Calls+want {
			t.Errorf("%d edits: the dry run has %+v and %+v, and the run %+v and %+v", edits, dry.Model, dry.Judge, real.Model, real.Judge)
		}
	}
}

func TestADryRunDecodesNoAudio(t *testing.T) {
	dir, heard := t.TempDir(), 0
	rows := rowsOf(3, func(i int) string {
		path := filepath.Join(dir, fmt.Sprint(i, ".wav"))
		must(t, os.WriteFile(path, wav.Encode(&sdk.Audio{Rate: 8000, Samples: []float32{0.1 * float32(i+1), -0.5, 0.25, 0.5}}), 0o600))
		return line("audio", path, "reference", "hello")
	})
	listen := sdk.Perturbation{Name: "listen", Audio: true, New: func(sdk.Params) (sdk.Perturber, error) {
		return func(_ context.Context, in []sdk.Input, out []sdk.Proposal) error {
			for i := range in {
				heard, out[i].Audio = heard+1, &sdk.Audio{Rate: 8000, Samples: in[i].Audio.Samples[:2]}
			}
			return nil
		}, nil
	}}
	const text = "task = 'asr'\nmodel.type = 'fake'\n[[test]]\nperturb = 'listen'\n[[test]]\nperturb = 'add_noise'\ncount = 2"
	options := engine.Options{Perturbations: []sdk.Perturbation{listen}, DryRun: true, Jobs: 1}
	if dry := run(t, text, rows, echo(), options).Model; heard != 0 || dry.Calls != 12 || !dry.AtMost {
		t.Errorf("%d recordings were perturbed, and the count is %+v", heard, dry)
	}
	options.DryRun = false
	if real := run(t, text, rows, echo(), options).Model; real.Calls != 12 {
		t.Errorf("the run has %+v", real)
	}
}
