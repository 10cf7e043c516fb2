package engine_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/sdk"
)

const (
	findsPII = "[[test]]\nassert = 'not has_pii(input)'\n"
	private  = "mail zelda@corp.com ssn 123-45-6789 card 4111-1111-1111-1111 today"
)

func lacks(t *testing.T, text string, secrets ...string) {
	t.Helper()
	text = strings.ToLower(text)
	for _, secret := range secrets {
		if at := strings.Index(text, secret); at >= 0 {
			t.Errorf("%q is shown in: %s", secret, text[max(0, at-80):min(len(text), at+80)])
		}
	}
}

func TestAnEchoOfPerturbedPersonalDataIsMasked(t *testing.T) {
	echoes := map[string]func(string) any{
		"plain":  func(text string) any { return text },
		"upper":  func(text string) any { return strings.ToUpper(text) },
		"quoted": func(text string) any { return fmt.Sprintf("%+q", text) },
		"object": func(text string) any { return map[string]any{"said": []string{text}} },
	}
	for _, perturb := range []string{"add_invisible_characters", "strip_all_punctuation", "add_ocr_typo", "add_homoglyphs", "add_typo"} {
		for name, echo := range echoes {
			t.Run(perturb+"/"+name, func(t *testing.T) {
				model := answering(func(text string) sdk.Answer { return sdk.Answer{Output: echo(text)} })
				test := fmt.Sprintf("[[test]]\nperturb = %q\ncount = 5\nprob = 0.9\n", perturb)
				r := run(t, "model.type = 'fake'\n"+findsPII+test+"name = 'a'\nassert = 'output == original.output'\n"+test,
					[]string{line("text", private)}, model(), engine.Options{Shrink: 3})
				if r.Tests[1].Failed == 0 {
					t.Fatal("no case failed")
				}
				lacks(t, asJSON(r.cases), "zel", "lda", "corp", "123", "789", "411", "111")
			})
		}
	}
}

func TestABrokenRunQuotesNoRow(t *testing.T) {
	crash := answering(func(text string) sdk.Answer {
		if text == private {
			return sdk.Answer{Output: "ok"}
		}
		return sdk.Answer{Err: &sdk.Failure{Kind: sdk.Fatal, Err: errors.New("bad " + text)}}
	})
	for _, redact := range []bool{false, true} {
		r, err := tryRun(context.Background(), fmt.Sprintf("model.type = 'fake'\n%s[[test]]\nperturb = 'strip_all_punctuation'\nredact = %t", findsPII, redact),
			[]string{line("text", private)}, crash(), engine.Options{})
		if _, ok := errors.AsType[*sdk.Failure](err); !ok || !strings.Contains(err.Error(), "today") || r.Partial == "" || strings.Contains(r.Partial, "today") == redact {
			t.Fatalf("got %v, and %q", err, r.Partial)
		}
		lacks(t, err.Error()+r.Partial, "zelda", "6789", "4111")
	}
}

func TestHiddenNamesChangeNoMetricAndMergeExactly(t *testing.T) {
	// Each shard of three answers with labels that only another's rows expect.
	labels := []string{"red", "green", "boss@corp.com"}
	answer := func(i int) string {
		return []string{labels[i%3], labels[(i+1)%3], fmt.Sprintf("zelda%d@corp.com", i%2), "+14155550132", "has flu"}[i%5]
	}
	entity := func(label string) any { return []any{map[string]any{"label": label, "start": 0, "end": 1}} }
	for task, row := range map[string]func(int) string{
		"classification": func(i int) string { return line("text", "a", "label", labels[i%3], "output", answer(i), "group", i%2) },
		"ner": func(i int) string {
			return line("text", "a", "entities", entity(labels[i%3]), "output", entity(answer(i)), "group", i%2)
		},
		"nlu": func(i int) string {
			return line("text", "a", "intent", labels[i%3], "output", answer(i), "speaker", answer(i), "group", i%2,
				"slots", map[string]any{labels[i%3]: "a"}, "predicted_slots", map[string]any{answer(i): "a"})
		},
	} {
		var lines []string
		for i := range 30 {
			lines = append(lines, row(i))
		}
		plain := fmt.Sprintf("task = %q\n[[test]]\nby = 'group'\nwhere = 'row.group < 5'\n", task)
		want := run(t, plain, lines, nil, engine.Options{})
		for name, c := range map[string]struct {
			more    string
			secrets []string
		}{
			"mask":   {findsPII, []string{"corp", "4155550132"}},
			"redact": {"redact = true\n", []string{"zelda", "4155550132", "flu"}},
			"both":   {"redact = true\n" + findsPII, []string{"corp", "4155550132", "flu"}},
		} {
			t.Run(task+"/"+name, func(t *testing.T) {
				whole := run(t, plain+c.more, lines, nil, engine.Options{})
				lacks(t, whole.stable(), c.secrets...)
				if !strings.Contains(asJSON(whole.Details), "green") {
					t.Error("the data's labels are gone")
				}
				for metric, value := range want.Metrics {
					if got := whole.Metrics[metric]; got < value-1e-12 || got > value+1e-12 {
						t.Errorf("%s is %v, want %v", metric, got, value)
					}
				}
				var dirs []string
				for index := range 3 {
					shard := run(t, plain+c.more, lines, nil, engine.Options{Shard: engine.Shard{Index: index, Count: 3}})
					lacks(t, shard.stable()+string(shard.files["shard.json"]), c.secrets...)
					dirs = append(dirs, t.TempDir())
					shard.save(t, dirs[index])
				}
				merged := &result{}
				var err error
				merged.Report, err = engine.Merge(dirs, engine.Options{Recorder: merged})
				must(t, err)
				same(t, merged.stable(), whole.stable())
			})
		}
	}
}

func TestNormalisedPersonalDataIsMasked(t *testing.T) {
	r := run(t, "task = 'asr'\ndata.normalize = ['punctuation']\n[[test]]\n[[test]]\nassert = 'not has_pii(output)'",
		[]string{line("reference", private, "hypothesis", private+" too")}, nil, engine.Options{})
	lacks(t, asJSON([]any{r.cases, r.rows}), "zelda", "6789", "4111")
}

func TestALabelThatRepeatsPerturbedPersonalDataIsMasked(t *testing.T) {
	entities := []any{map[string]any{"label": "billing", "start": 0, "end": 1}}
	for task, c := range map[string]struct {
		expected []any
		answer   func(label string) sdk.Answer
	}{
		"classification": {[]any{"label", "billing"}, func(label string) sdk.Answer { return sdk.Answer{Output: label} }},
		"multi-label":    {[]any{"labels", []any{"billing"}}, func(label string) sdk.Answer { return sdk.Answer{Output: []any{label}} }},
		"nlu":            {[]any{"intent", "billing"}, func(label string) sdk.Answer { return sdk.Answer{Output: label} }},
		"ner": {[]any{"entities", entities}, func(label string) sdk.Answer {
			return sdk.Answer{Entities: []sdk.Entity{{Label: label, Start: 0, End: 1}}}
		}},
	} {
		t.Run(task, func(t *testing.T) {
			model := answering(func(text string) sdk.Answer {
				if strings.Contains(text, "refund") {
					return c.answer("billing")
				}
				return c.answer("Not sure: " + strings.ReplaceAll(text, "@", " "))
			})
			lines := rowsOf(6, func(i int) string {
				return line(append([]any{"text", []string{"refund", private, private + " again"}[i%3]}, c.expected...)...)
			})
			plain := fmt.Sprintf("task = %q\nmodel.type = 'fake'\n[[test]]\nperturb = 'strip_all_punctuation'\n[[test]]\nperturb = 'add_spaces'\ncount = 3\n", task)
			want := run(t, plain, lines, model(), engine.Options{})
			for _, more := range []string{findsPII, findsPII + "redact = true"} {
				whole, merged := run(t, plain+more, lines, model(), engine.Options{}), &result{}
				lacks(t, whole.stable(), "zelda", "6789", "1111 ", "1111-", "41111")
				for i, test := range want.Tests {
					same(t, fmt.Sprintf("%.9v", whole.Tests[i].Metrics), fmt.Sprintf("%.9v", test.Metrics))
				}
				dirs := runShards(t, t.TempDir(), scenario{suite: plain + more, model: model}, lines, 2, engine.Options{})
				stored, err := os.ReadFile(filepath.Join(dirs[0], "shard.json"))
				must(t, err)
				lacks(t, string(stored), "zelda", "1111 ", "1111-", "41111")
				merged.Report, err = engine.Merge(dirs, engine.Options{Recorder: merged})
				must(t, err)
				same(t, merged.stable(), whole.stable())
			}
		})
	}
}

func TestALabelThatOneRowConcealsAndAnotherExpectsIsOneLabel(t *testing.T) {
	const label = "zelda corp com"
	lines := []string{line("text", "zelda@corp.com", "label", "a", "output", label), line("text", "b", "label", label, "output", label)}
	const plain = "task = 'classification'\n[[test]]\n"
	same(t, asJSON(run(t, plain+findsPII, lines, nil, engine.Options{}).Metrics), asJSON(run(t, plain, lines, nil, engine.Options{}).Metrics))
}
