package engine_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/sdk"
	"pgregory.net/rapid"
)

type scenario struct {
	suite string
	row   func(i int) string
	model func() *fake
}

func answering(answer func(text string) sdk.Answer) func() *fake {
	return func() *fake {
		return &fake{answer: func(r sdk.Request) sdk.Answer { return answer(strings.Join(r.Inputs, " ")) }}
	}
}

func sentence(i int) string {
	return fmt.Sprintf("Ann saw %s %d good films in %s", strings.Repeat("very ", i%4), i, []string{"Rome", "Oslo", "Lima"}[i%3])
}

func scenarios() map[string]scenario {
	typos := func(task, threshold string) string {
		return fmt.Sprintf("task = %q\nmodel.type = 'fake'\n[[test]]\nthreshold = %q\n[[test]]\nperturb = 'add_typo'\nprob = 0.4\ncount = 2\nby = 'group'\nthreshold = %[2]q\n", task, threshold)
	}
	tail := answering(func(text string) sdk.Answer { return sdk.Answer{Output: text[len(text)/3:]} })
	free := func(input string) func(int) string {
		return func(i int) string { return line(input, sentence(i), "expected", sentence(i + i%2)[8:], "group", i%3) }
	}
	none := func() *fake { return nil }
	return map[string]scenario{
		"classification": {robustness, func(i int) string { return reviews(i + 1)[i] }, keyword},
		"fairness": {classifier + "[[test]]\nperturb = 'swap_names'\ncount = 2\nby = 'branch'\nthreshold = 'gap < 0.1 and gap.accuracy < 0.1'\n", application,
			func() *fake { return lender(" O") }},
		"similarity": {typos("similarity", "spearman > 0.2 && pearson > 0.2"), func(i int) string {
			return line("sentence1", sentence(i), "sentence2", sentence(i/2), "score", float64(i%11)/2.1, "group", i%3)
		}, answering(func(text string) sdk.Answer { return sdk.Answer{Output: float64(len(text)%17) / 3.7} })},
		"ner": {typos("ner", "f1 > 0.5") + "[[test]]\nperturb = 'swap_entities'", func(i int) string {
			text := sentence(i)
			return line("text", text, "entities", []any{map[string]any{"label": "LOC", "start": len(text) - 4, "end": len(text)}}, "group", i%3)
		}, answering(func(text string) sdk.Answer {
			at := max(strings.Index(text, "Rome"), strings.Index(text, "Oslo"), 0)
			return sdk.Answer{Entities: []sdk.Entity{{Label: "LOC", Start: at, End: at + 4}}}
		})},
		"question-answering": {typos("question-answering", "token_f1 > exact_match"), free("question"), tail},
		"summarization":      {typos("summarization", "rouge1 + rouge2 + rougeL > 1"), free("text"), tail},
		"generation":         {typos("generation", "p95(len(output)) > median(len(input)) && mean(len(output) / 7) > 1"), free("text"), tail},
		"multiple-choice":    {typos("multiple-choice", "accuracy > position_bias") + "[[test]]\nperturb = 'shuffle_options'\ncount = 3", question, firstIfUnsure},
		"multi-label": {"data.keep = '*'\ndata.classes = ['Rome', 'Oslo', 'Lima', 'very', 'unused']\n" + typos("multi-label", "micro_f1 > macro_f1"), func(i int) string {
			return line("text", sentence(i), "labels", []string{"Rome", "very", "Oslo"}[:i%4], "group", i%3)
		}, answering(func(text string) sdk.Answer {
			return sdk.Answer{Output: strings.ReplaceAll(text[len(text)-10:], " ", ",")}
		})},
		"tools": {typos("generation", "tool_call_f1 > 0.5"), errand, literalAgent},
		"asr": {"task = 'asr'\n[[test]]\nthreshold = 'wer < 0.3 && cer < 0.3'", func(i int) string {
			return line("reference", sentence(i), "hypothesis", sentence(i+i%3), "speaker", fmt.Sprint("s", i%4))
		}, none},
		"nlu": {typos("nlu", "intent_accuracy > 0.5 && slot_f1 > 0.1"), func(i int) string {
			return line("transcription", sentence(i), "intent", []string{"see", "go"}[i%2], "annotation", map[string]any{"CITY": "Rome"}, "group", i%3)
		}, answering(func(text string) sdk.Answer {
			return sdk.Answer{Output: []string{"see", "go"}[len(text)%2], Slots: map[string]any{"CITY": text[len(text)-4:]}}
		})},
	}
}

func runShards(t failer, root string, s scenario, lines []string, count int, options engine.Options) (dirs []string) {
	for index := range count {
		dir, err := os.MkdirTemp(root, "shard")
		must(t, err)
		options.Shard = engine.Shard{Index: index, Count: count}
		r := run(t, s.suite, lines, s.model(), options)
		if r.Verdict != "" || r.Tests[0].Verdict != "" {
			t.Fatalf("a shard has a verdict")
		}
		r.save(t, dir)
		dirs = append(dirs, dir)
	}
	return dirs
}

func TestMergedEqualsSingle(t *testing.T) {
	all, root := scenarios(), t.TempDir()
	for name, s := range all {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for seed := range 4 {
				count, rows := rapid.IntRange(1, 9).Example(seed), rapid.IntRange(6, 60).Example(seed+len(name))
				lines := make([]string, rows)
				for i := range lines {
					lines[i] = s.row(i)
				}
				options := engine.Options{Shrink: 3, AllCases: seed%2 == 0}
				dirs := runShards(t, root, s, lines, count+seed, options)
				merged := &result{}
				var err error
				merged.Report, err = engine.Merge(rapid.Permutation(dirs).Example(seed), engine.Options{Recorder: merged})
				must(t, err)
				same(t, merged.stable(), run(t, s.suite, lines, s.model(), options).stable())
			}
		})
	}
}

func TestMergeRefusesWhatIsNotOneWholeRun(t *testing.T) {
	s, root, lines := scenarios()["classification"], t.TempDir(), reviews(12)
	good := runShards(t, root, s, lines, 2, engine.Options{})
	second := func(suite string, lines []string, options engine.Options) []string {
		return []string{good[0], runShards(t, root, scenario{suite: suite, model: keyword}, lines, 2, options)[1]}
	}
	cut := second(s.suite, lines, engine.Options{})
	must(t, os.WriteFile(filepath.Join(cut[1], "cases.jsonl"), nil, 0o600))
	whole := filepath.Join(root, "whole")
	run(t, s.suite, lines, keyword(), engine.Options{}).save(t, whole)
	for want, dirs := range map[string][]string{
		"1/2 is missing":    good[:1],
		"given twice":       {good[0], good[1], good[0]},
		"suites differ":     second("seed = 1\n"+s.suite, lines, engine.Options{}),
		"data or --limit":   second(s.suite, append(reviews(11), lines[0]), engine.Options{}),
		"--only":            second(s.suite, lines, engine.Options{Only: []string{"curve"}}),
		"of 2 shards and":   {good[0], runShards(t, root, s, lines, 3, engine.Options{})[1]},
		"copy each folder":  cut,
		"holds a whole run": {whole},
	} {
		if _, err := engine.Merge(dirs, engine.Options{Recorder: &result{}}); !errors.Is(err, engine.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
