package speech

import (
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/jostle/jostle/engine/internal/edit"
	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
)

// newScorer is for live answers to data that has every column. files lie beside the data.
func newScorer(t *testing.T, name string, data suite.Data, files map[string]string) *scorer {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	spec := Specs()[slices.IndexFunc(Specs(), func(s task.Spec) bool { return s.Name == name })]
	s, err := spec.New(task.Config{Data: data, DataDir: dir, HasExpected: true, HasExtra: slices.Repeat([]bool{true}, len(record.TaskNamed(name).Extra))})
	if err != nil {
		t.Fatal(err)
	}
	return s.(*scorer)
}

// score takes items through the steps that the pipeline does.
func score(t rapid.TB, s *scorer, items ...*task.Item) task.Totals {
	t.Helper()
	reading := record.TaskNamed(map[stages]string{{true, false}: "asr", {false, true}: "nlu", {true, true}: "asr-nlu"}[s.stages])
	totals := s.NewTotals(nil)
	for _, item := range items {
		if item.Original == nil {
			item.Extra = item.Extra[:min(len(item.Extra), len(reading.Extra))]
			if err := errors.Join(reading.Expect(&item.Item), s.Expect(item)); err != nil {
				t.Fatal(err)
			}
		}
		if item.Answer.Err == nil {
			item.Answer.Err = reading.Read(&item.Item)
		}
		if item.Answer.Err == nil {
			item.Answer.Err = s.Read(item)
		}
		totals.Add(item)
	}
	return totals
}

func pair(reference, hypothesis any) *task.Item {
	return &task.Item{Item: record.Item{Expected: reference, Answer: sdk.Answer{Output: hypothesis}}}
}

func utterance(text, intent, annotation string, answer sdk.Answer) *task.Item {
	return &task.Item{Item: record.Item{Inputs: []string{text}, Expected: intent, Extra: []any{"ann", annotation, nil, nil, text}, Answer: answer}}
}

func variant(original *task.Item, answer sdk.Answer, edits ...sdk.Edit) *task.Item {
	return &task.Item{
		Item:     record.Item{Inputs: []string{edit.Apply(original.Inputs[0], edits)}, Expected: original.Expected, Extra: original.Extra, Answer: answer},
		Original: original, Edits: [][]sdk.Edit{edits}, Truth: original.Truth,
	}
}

func wantMetrics(t *testing.T, totals task.Totals, want report.Metrics) {
	t.Helper()
	for name, value := range want {
		if got, ok := totals.Metrics()[name]; !ok || math.Abs(got-value) > 1e-12 {
			t.Errorf("%s is %v (defined: %v), want %v", name, got, ok, value)
		}
	}
}

func wantEqual(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestRightResults(t *testing.T) {
	const nine = "one two three four five six seven eight nine"
	for name, c := range map[string]struct {
		data  suite.Data
		items []*task.Item
		want  report.Metrics
	}{
		"not clamped":     {items: []*task.Item{pair("stop", "please stop it now")}, want: report.Metrics{"wer": 3, "insertions": 3, "cer": 3.5}},
		"empty reference": {items: []*task.Item{pair("", "thank you")}, want: report.Metrics{"wer": 2, "insertions": 2}},
		"pooled":          {items: []*task.Item{pair("yes", "no"), pair(nine, nine)}, want: report.Metrics{"wer": 0.1, "sentence_error_rate": 0.5}},
		"no hypothesis":   {items: []*task.Item{pair("call home", nil), pair("a", ""), pair("b", "b")}, want: report.Metrics{"wer": 0.75, "deletions": 3}},
		"casing":          {items: []*task.Item{pair("Call Home", "call home")}, want: report.Metrics{"wer": 0, "cer": 0, "casing": 2}},
		"casing matters": {
			data: suite.Data{CaseSensitive: true}, items: []*task.Item{pair("Call Home", "call home")},
			want: report.Metrics{"wer": 1, "substitutions": 2, "casing": 2},
		},
		"punctuation counts": {items: []*task.Item{pair("call home", "Call  home.")}, want: report.Metrics{"wer": 0.5, "casing": 1}},
		"normalised":         {data: suite.Data{Normalize: []string{"punctuation"}}, items: []*task.Item{pair("call, home", "call home.")}, want: report.Metrics{"wer": 0}},
		"code points":        {items: []*task.Item{pair("今日は", "今月は")}, want: report.Metrics{"cer": 1. / 3}},
	} {
		t.Run(name, func(t *testing.T) { wantMetrics(t, score(t, newScorer(t, "asr", c.data, nil), c.items...), c.want) })
	}
}

func TestARowIsDescribedWithItsAlignment(t *testing.T) {
	s, item := newScorer(t, "asr", suite.Data{}, nil), pair("Call my mum at home now", "call mom at home now please")
	score(t, s, item)
	var c report.Case
	s.Describe(item, &c)
	wantEqual(t, c.Speech.Words.Errors(), 3)
	wantEqual(t, c.Speech.Alignment[0], report.AlignedWord{Op: report.OpCasing, Expected: "Call", Actual: "call"})
	wantEqual(t, s.Explain(item), "1 substitution, 1 deletion, 1 insertion in 6 words")
	wantEqual(t, s.Correct(item), false)
}

func TestALongAlignmentJoinsItsHits(t *testing.T) {
	run := strings.Repeat("là ", longAlignment/2) + "end"
	s, item := newScorer(t, "asr", suite.Data{}, nil), pair(run+" Ann "+run, "oh "+run+" ann "+run)
	score(t, s, item)
	var c report.Case
	s.Describe(item, &c)
	hits := report.AlignedWord{Op: report.OpHit, Expected: run, Actual: run}
	wantEqual(t, c.Speech.Alignment, []report.AlignedWord{{Op: report.OpInsertion, Actual: "oh"}, hits, {Op: report.OpCasing, Expected: "Ann", Actual: "ann"}, hits})
	wantEqual(t, c.Speech.Words.Hits, longAlignment+3)
}

func TestTheMapBesideTheDataAppliesToBothSides(t *testing.T) {
	s := newScorer(t, "asr-nlu", suite.Data{}, map[string]string{usualMap: "s/\\bok\\b/okay/g;\ns/NO_MATCH/OTHER/;"})
	item := utterance("ok then okay", "OTHER", `{"A": "ok"}`, sdk.Answer{Output: "NO_MATCH", Slots: `{"A": "okay"}`})
	item.Heard = &sdk.Answer{Output: "okay then ok"}
	wantMetrics(t, score(t, s, item), report.Metrics{"wer": 0, "nlu_accuracy": 1})
}

func TestAudioIsFoundBesideTheData(t *testing.T) {
	s := newScorer(t, "asr", suite.Data{}, map[string]string{"audio/a.wav": "", "audio/ann/b.wav": "", "c.wav": ""})
	for name, want := range map[string]string{
		"a.wav ": "audio/a.wav", "a": "audio/a.wav", `ann\b.wav`: "audio/ann/b.wav", "audio/a.wav": "audio/a.wav", "c.wav": "c.wav", "gone.wav": "audio/gone.wav",
	} {
		wantEqual(t, s.audioPath(&task.Item{Item: record.Item{Inputs: []string{name}}}), filepath.Join(s.config.DataDir, want))
	}
}

func TestFailuresCountAsWrongAndApart(t *testing.T) {
	server, tool := sdk.Answer{Err: &sdk.Failure{Kind: sdk.Transient, Err: errors.New("503")}}, sdk.Answer{Err: errors.New("no memory")}
	unheard, misread, fine := utterance("big tea", "ORDER", `{"A": "big"}`, server), utterance("stop", "STOP", "{}", tool), utterance("go", "GO", "", sdk.Answer{Output: "go"})
	unheard.Heard, misread.Heard, fine.Heard = &server, &sdk.Answer{Output: "stop"}, &sdk.Answer{Output: "no"}
	s := newScorer(t, "asr-nlu", suite.Data{}, nil)
	totals := score(t, s, unheard, misread, fine)
	wantMetrics(t, totals, report.Metrics{"wer": 0.75, "deletions": 2, "intent_accuracy": 1. / 3, "slot_error_rate": 1})
	wantEqual(t, totals.Details().Speech.Transactions, report.Transactions{Tally: report.Tally{Count: 3, Passed: 1, Failed: 2, ErrorRate: 2. / 3}, ServerFailed: 1, ToolFailed: 1})
	wantEqual(t, totals.Details().Confusion, &report.Confusion{
		Labels: []string{"GO", "ORDER", "STOP", noIntent}, Counts: [][]int{{1, 0, 0, 0}, {0, 0, 0, 1}, {0, 0, 0, 1}, {0, 0, 0, 0}},
	})
	var c report.Case
	s.Describe(fine, &c)
	wantEqual(t, []bool{s.Correct(fine), c.Speech.Perfect}, []bool{true, false})
}

func TestUnderstandingFigures(t *testing.T) {
	from := func(origin string) map[string]any { return map[string]any{"origin": origin} }
	s := newScorer(t, "nlu", suite.Data{}, nil)
	wrong := utterance("big tea", "ORDER", `{"SIZE": "big", "DRINK": "tea"}`, sdk.Answer{Output: "ORDER", Slots: `{"SIZE": "small", "CITY": "Tea"}`, Meta: from("STATISTICAL")})
	unlabelled := utterance("hm", "", "{}", sdk.Answer{Output: "STOP"})
	totals := score(t, s, wrong, unlabelled,
		utterance("a tea", "ORDER", `{"DRINK": "tea"}`, sdk.Answer{Output: "ORDER", Entities: []sdk.Entity{{Label: "DRINK", Start: 2, End: 5}}, Meta: from("grammar")}),
		utterance("stop", "STOP", "{}", sdk.Answer{Output: map[string]any{"intent": map[string]any{"name": "ORDER"}}}))
	wantMetrics(t, totals, report.Metrics{"intent_accuracy": 2. / 3, "intent_f1": 0.4, "slot_error_rate": 1, "slot_f1": 1. / 3, "nlu_accuracy": 1. / 3})
	speech := totals.Details().Speech
	wantEqual(t, []report.Tally{*speech.NLUStats, *speech.NLUGrammar, speech.Slots.Tally},
		[]report.Tally{{Count: 1, Failed: 1, ErrorRate: 1}, {Count: 1, Passed: 1}, {Count: 4, Passed: 1, Failed: 3, ErrorRate: 0.75}})
	wantEqual(t, speech.Slots.Slots[1], report.SlotScore{
		Name: "DRINK", Tally: report.Tally{Count: 2, Passed: 1, Failed: 1, ErrorRate: 0.5}, Deletions: 1, Precision: 1, Recall: 0.5, F1: 2. / 3,
	})
	wantEqual(t, s.Explain(wrong), `DRINK is missing, expected "tea"; SIZE is "small", expected "big"; CITY is "Tea", expected none`)
	wantEqual(t, []any{unlabelled.Expected, s.Correct(unlabelled), s.Explain(unlabelled)}, []any{nil, false, "the row has no expected intent or slots"})
}

func TestAnIntentIsTheSameHoweverItIsTyped(t *testing.T) {
	totals := score(t, newScorer(t, "nlu", suite.Data{}, nil),
		utterance("x", "Cafe\u0301 ", "", sdk.Answer{Output: "café"}), utterance("x", "1.0", "", sdk.Answer{Output: 1.0}))
	wantMetrics(t, totals, report.Metrics{"intent_accuracy": 1})
}

func TestNBest(t *testing.T) {
	list := sdk.Answer{Output: "STOP", Alternatives: []sdk.Answer{{Output: "ORDER"}, {Output: "ORDER", Slots: `{"A": "tea"}`}}}
	s := newScorer(t, "nlu", suite.Data{}, nil)
	for annotation, rank := range map[string]int{`{"A": "tea"}`: 2, `{"A": "milk"}`: 1} {
		item := utterance("tea", "ORDER", annotation, list)
		wantMetrics(t, score(t, s, item), report.Metrics{"intent_accuracy": 1, "top_intent_accuracy": 0, "nlu_accuracy": float64(rank - 1)})
		var c report.Case
		s.Describe(item, &c)
		wantEqual(t, c.Speech.Rank, rank)
	}
	heard := pair("big tea", "pig tee")
	heard.Answer.Alternatives = []sdk.Answer{{Output: "big tee"}}
	wantMetrics(t, score(t, newScorer(t, "asr", suite.Data{}, nil), heard), report.Metrics{"wer": 1, "oracle_wer": 0.5})
}

func TestSlotsMoveThroughEdits(t *testing.T) {
	answer := func(song, size string) sdk.Answer {
		return sdk.Answer{Output: "PLAY", Slots: `{"SONG": "` + song + `", "VOLUME": {"literal": "x", "canonical": "` + size + `"}}`}
	}
	s := newScorer(t, "nlu", suite.Data{}, nil)
	original := utterance("play Hey Jude loudly", "PLAY", `{"SONG": "Hey Jude", "VOLUME": "high"}`, answer("Hey Jude", "high"))
	score(t, s, original)
	wantEqual(t, original.Spans, []sdk.Entity{{Label: "SONG", Start: 5, End: 13}})
	edits := []sdk.Edit{{Text: "Hi, "}, {Start: 10, End: 11, Text: "oo"}, {Start: 13, End: 13, Text: " now"}}
	for found, right := range map[[2]string]bool{{"Hey Joode", "high"}: true, {"Hey Jude", "high"}: true, {"Hey Joode now", "high"}: false, {"Hey Joode", "low"}: false} {
		item := variant(original, answer(found[0], found[1]), edits...)
		score(t, s, item)
		if s.Correct(item) != right || s.Agrees(item) != right {
			t.Errorf("%v: correct %v and agrees %v, want %v", found, s.Correct(item), s.Agrees(item), right)
		}
	}
}

func TestAgreementIsWithTheOriginalAnswer(t *testing.T) {
	for name, outputs := range map[string][3]any{"asr": {"pig tea", "Pig tea", "big tea"}, "nlu": {nil, "", "ORDER"}} {
		s := newScorer(t, name, suite.Data{}, nil)
		original := utterance("x", outputs[2].(string), "", sdk.Answer{Output: outputs[0]})
		score(t, s, original)
		same, right := variant(original, sdk.Answer{Output: outputs[1]}), variant(original, sdk.Answer{Output: outputs[2]})
		score(t, s, same, right)
		wantEqual(t, []bool{s.Agrees(same), s.Agrees(right), s.Correct(right)}, []bool{true, false, true})
	}
}

func TestForeignIntentNamesAreAMistakeOfTheSuite(t *testing.T) {
	for names, wantError := range map[[2]string]bool{{"LABEL_0", "LABEL_1"}: true, {"NO_MATCH", "NO_MATCH"}: false, {"LABEL_0", "GO"}: false} {
		var items []*task.Item
		for i := range mismatchRows {
			items = append(items, utterance("x", "GO", "", sdk.Answer{Output: names[i%2]}))
		}
		wantEqual(t, score(t, newScorer(t, "nlu", suite.Data{}, nil), items...).Check() != nil, wantError)
	}
}

func TestTotalsAreTheSameForAnyOrderAndSplit(t *testing.T) {
	s := newScorer(t, "asr-nlu", suite.Data{}, nil)
	rapid.Check(t, func(t *rapid.T) {
		items := rapid.SliceOf(rapid.Custom(func(t *rapid.T) *task.Item {
			pick := func(choices string) string { return rapid.SampledFrom(strings.Split(choices, ";")).Draw(t, "") }
			const texts, intents, slots = ";a b;A c b", ";go;GO;Go;stop", `;{"A": 1};{"A": [1, 2], "B": 3}`
			item := utterance(pick(texts), pick(intents), pick(slots), sdk.Answer{Output: pick(intents), Slots: pick(slots)})
			item.Heard, item.Extra[extraSpeaker] = &sdk.Answer{Output: pick(texts)}, pick(";ann;bob")
			return item
		})).Draw(t, "items")
		whole := score(t, s, items...)
		items = rapid.Permutation(items).Draw(t, "order")
		cut := rapid.IntRange(0, len(items)).Draw(t, "cut")
		merged, shard := score(t, s, items[:cut]...), s.NewTotals(nil)
		stored, _ := json.Marshal(score(t, s, items[cut:]...))
		if err := json.Unmarshal(stored, shard); err != nil {
			t.Fatal(err)
		}
		merged.Merge(shard)
		if !reflect.DeepEqual(whole.Metrics(), merged.Metrics()) || !reflect.DeepEqual(whole.Details(), merged.Details()) {
			t.Fatalf("got %+v, want %+v", merged.Details(), whole.Details())
		}
	})
}
