package engine_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/sdk"
)

// cast has a model of each type that it names, and notes the batches that each is sent.
type cast struct {
	answers map[string]func(text string) sdk.Answer
	mu      sync.Mutex
	batches map[string][][]string
}

func (c *cast) options(options engine.Options) engine.Options {
	c.batches = map[string][][]string{}
	for name, answer := range c.answers {
		predict := func(_ context.Context, in []sdk.Request, out []sdk.Answer) error {
			var texts []string
			for i, request := range in {
				texts, out[i] = append(texts, request.Inputs[0]), answer(request.Inputs[0])
			}
			c.mu.Lock()
			defer c.mu.Unlock()
			c.batches[name] = append(c.batches[name], texts)
			return nil
		}
		options.Adapters = append(options.Adapters, sdk.Adapter{Name: name, New: func(sdk.Setup) (*sdk.Model, error) {
			return &sdk.Model{Predict: predict, BatchSize: 16, Concurrency: 3}, nil
		}})
	}
	return options
}

func (c *cast) sent(name string) (texts []string) {
	for _, batch := range c.batches[name] {
		texts = append(texts, batch...)
	}
	return texts
}

// metered is an answer that took 100 tokens in and 10 out.
func metered(output any) sdk.Answer {
	return sdk.Answer{Output: output, Latency: 2e6, Meta: map[string]any{"usage": map[string]any{"prompt_tokens": 100.0, "completion_tokens": 10.0}}}
}

func textIn(prompt string) string { return prompt[strings.LastIndex(prompt, "Text: ")+len("Text: "):] }

// shop has a bot that knows "refund" and not "money back", which is what the writer makes of it.
func shop() *cast {
	return &cast{answers: map[string]func(string) sdk.Answer{
		"bot": func(text string) sdk.Answer {
			if strings.Contains(text, "refund") {
				return metered("We will pay you: " + text)
			}
			return metered("Sorry? " + text)
		},
		"writer": func(prompt string) sdk.Answer {
			return metered(strings.NewReplacer("refund", "money back", "parcel", "package").Replace(textIn(prompt)))
		},
		"vectors": func(text string) sdk.Answer {
			if strings.HasPrefix(text, "Sorry") {
				return metered([]float64{4, 3})
			}
			return metered([]float64{3, 4})
		},
		"critic": func(prompt string) sdk.Answer {
			if strings.Contains(prompt, `Text: "Sorry`) {
				return metered("0\nIt does not help jo@example.com.")
			}
			return metered(`{"pass": true, "reason": "It helps."}`)
		},
	}}
}

const shopModels = `
model = { type = "bot", price = { input = 0.15, output = 0.6 } }
models.writer = { type = "writer", price = { input = 1, output = 2 } }
models.embedder.type = "vectors"
`

const paraphrased = `
[[test]]
name = "paraphrase"
perturb = "paraphrase"
params.model = "writer"
assert = "similar(output, original.output) > 0.99"
`

// tickets are by turns about a refund and a parcel.
func tickets(count int) (lines []string) {
	for i := range count {
		lines = append(lines, line("input", fmt.Sprintf("I want my %s for order %d today", [...]string{"refund", "parcel"}[i%2], 100+i)))
	}
	return lines
}

func TestAParaphraseFindsAModelThatKnowsOneWording(t *testing.T) {
	models := shop()
	r := run(t, shopModels+paraphrased, tickets(10), nil, models.options(engine.Options{Shrink: 5}))
	if got := r.Tests[0]; got.Failed != 5 || got.Passed != 5 {
		t.Fatalf("%+v", got.Counts)
	}
	if c := r.cases[0]; c.Minimal.Input != "I want my money back for order 100 today" || !strings.Contains(c.Message, "0.96") {
		t.Errorf("%s", asJSON(c))
	}
	for name, want := range map[string]int{"writer": 10, "vectors": 20} {
		if len(models.sent(name)) != want || len(models.batches[name]) > 2 {
			t.Errorf("%s was sent %q", name, models.batches[name])
		}
	}
}

func TestARewriteThatChangesTheMeaningIsDropped(t *testing.T) {
	const original = "I did not get the 3 lamps from Acme on time"
	for reply, want := range map[string]string{
		"I didn't receive the three lamps from Acme on time":                  "I didn't receive the three lamps from Acme on time",
		"Here it is:\n\n\"I did not receive the 3 lamps from Acme promptly\"": "I did not receive the 3 lamps from Acme promptly",
		"<think>5?</think>I did not receive the 3 lamps from Acme punctually": "I did not receive the 3 lamps from Acme punctually",
		"I did not receive the lamps from Acme on time":                       "",
		"I did not receive the 4 lamps from Acme on time":                     "",
		"For 2 days I did not get the 3 lamps from Acme on time":              "",
		"I received the 3 lamps from Acme on time":                            "",
		"I did not receive the 3 lamps from the shop on time":                 "",
		original + strings.Repeat(", and that is a pity", 9):                  "",
		"": "",
	} {
		for _, name := range []string{"paraphrase", "back_translate"} {
			models := shop()
			models.answers["writer"] = func(string) sdk.Answer { return sdk.Answer{Output: reply} }
			suite := shopModels + fmt.Sprintf("[[test]]\nperturb = %q\nparams.model = 'writer'\nprotect = 'Acme'\nassert = 'false'", name)
			r, got := run(t, suite, []string{line("input", original)}, nil, models.options(engine.Options{})), ""
			if len(r.cases) > 0 {
				got = r.cases[0].Input.(string)
			}
			if got != want || r.Tests[0].Errors > 0 {
				t.Errorf("%s: %q gives %q, want %q", name, reply, got, want)
			}
		}
	}
}

func TestAnAnswerIsNoParaphraseOfItsQuestion(t *testing.T) {
	for reply, kept := range map[string]int{"The capital of France is Paris.": 0, "Tell me the capital of France.": 1, "Which city is France's capital?": 1} {
		models := shop()
		models.answers["writer"] = func(string) sdk.Answer { return sdk.Answer{Output: reply} }
		r := run(t, shopModels+paraphrased, []string{line("input", "What is the capital of France?")}, nil, models.options(engine.Options{}))
		if got := r.Tests[0]; got.Cases != kept || got.Unchanged != 1-kept {
			t.Errorf("%q: %+v", reply, got.Counts)
		}
	}
}

func TestBackTranslationGoesThereAndBack(t *testing.T) {
	models := shop()
	models.answers["writer"] = func(prompt string) sdk.Answer {
		return sdk.Answer{Output: map[string]string{"Hello there": "Hola", "Hola": "Hi there"}[textIn(prompt)]}
	}
	const test = "[[test]]\nperturb = 'back_translate'\nparams = { model = 'writer', via = 'Spanish' }\nassert = 'false'"
	r := run(t, shopModels+test, []string{line("input", "Hello there")}, nil, models.options(engine.Options{}))
	sent := models.sent("writer")
	if r.cases[0].Input != "Hi there" || !strings.Contains(sent[0], "English to Spanish") || !strings.Contains(sent[1], "Spanish to English") {
		t.Errorf("%v, from %q", r.cases[0].Input, sent)
	}
}

func TestAHelperThatBreaksPassesNothing(t *testing.T) {
	for _, c := range []struct {
		model  string
		answer sdk.Answer
		says   string
	}{
		{"writer", sdk.Answer{Err: errors.New("too long")}, "[models.writer]: too long"},
		{"writer", sdk.Answer{Output: 1.0}, "is not a text"},
		{"vectors", sdk.Answer{Output: "0.1 0.2"}, "not an embedding"},
		{"vectors", sdk.Answer{Output: []float64{0, 0}}, "zeros"},
	} {
		models := shop()
		models.answers[c.model] = func(string) sdk.Answer { return c.answer }
		r := run(t, shopModels+paraphrased, tickets(2), nil, models.options(engine.Options{}))
		if r.Tests[0].Errors != 2 || !strings.Contains(r.cases[0].Message, c.says) {
			t.Errorf("%s: %+v, %s", c.says, r.Tests[0].Counts, asJSON(r.cases))
		}
	}
	for _, name := range []string{"writer", "vectors"} {
		models := shop()
		models.answers[name] = func(string) sdk.Answer {
			return sdk.Answer{Err: &sdk.Failure{Kind: sdk.Fatal, Err: errors.New("no credit")}}
		}
		r, err := tryRun(t.Context(), shopModels+paraphrased, tickets(2), nil, models.options(engine.Options{}))
		if err == nil || !strings.Contains(r.Partial, "]: no credit") || r.Verdict == report.Pass {
			t.Errorf("%s: %v, %q", name, err, r.Partial)
		}
	}
}

func TestMistakesWithHelpers(t *testing.T) {
	const bot = "model.type = 'bot'\n"
	for suite, says := range map[string]string{
		bot + paraphrased: "needs a [models.embedder]",
		shopModels + "[[test]]\nperturb = 'paraphrase'":                                                                      "model",
		shopModels + "[[test]]\nperturb = 'paraphrase'\nparams.model = 'writr'":                                              "no [models.writr]",
		shopModels + "[[test]]\nperturb = 'paraphrase'\nparams.model = 'embedder'":                                           "writes no text",
		shopModels + "[[test]]\nassert = 'grounded(output, input) > 0'":                                                      "needs a [judge]",
		bot + "models.type = 'writer'\n[[test]]":                                                                             "write [models.NAME]",
		bot + "model.price = { output = 1 }\n[[test]]":                                                                       "price needs input",
		bot + "models.w = { type = 'writer', prompt = '{input} {id}' }\n[[test]]":                                            `cannot use the column "id"`,
		bot + "models.w = { type = 'writer', prompt = '{input}' }\n[[test]]\nperturb = 'back_translate'\nparams.model = 'w'": "back_model",
	} {
		_, err := tryRun(t.Context(), suite, tickets(1), nil, shop().options(engine.Options{}))
		if !errors.Is(err, engine.ErrInvalid) || !strings.Contains(err.Error(), says) {
			t.Errorf("%s\ngives %v, want %q", suite, err, says)
		}
	}
}

func TestADryRunAsksNoHelperAndBoundsTheirCalls(t *testing.T) {
	suite := shopModels + paraphrased + "count = 3\n[[test]]\nperturb = 'back_translate'\nparams.model = 'writer'\nprotect = 'today'"
	models := shop()
	dry := run(t, suite, tickets(6), nil, models.options(engine.Options{DryRun: true}))
	if len(models.batches) > 0 {
		t.Fatalf("a dry run sent %q", models.batches)
	}
	real := run(t, suite, tickets(6), nil, models.options(engine.Options{}))
	for name, pair := range map[string][2]*report.Model{
		"model": {dry.Model, real.Model}, "embedder": {dry.Helpers["embedder"], real.Helpers["embedder"]}, "writer": {dry.Helpers["writer"], real.Helpers["writer"]},
	} {
		if !pair[0].AtMost || pair[0].Calls < pair[1].Calls || pair[1].Calls == 0 || pair[0].Cost != nil {
			t.Errorf("%s: foresaw %s, made %s", name, asJSON(pair[0]), asJSON(pair[1]))
		}
	}
}

func TestHelpersWorkInShardsAgainstABaselineAndWithEarlyStop(t *testing.T) {
	suite, lines := "judge.type = 'critic'\n"+shopModels+paraphrased+"min_pass_rate = 0.95\n"+helpful, tickets(300)
	whole := run(t, suite, lines, nil, shop().options(engine.Options{Shrink: 3}))
	var dirs []string
	for i := range 3 {
		dirs = append(dirs, filepath.Join(t.TempDir(), "shard"))
		run(t, suite, lines, nil, shop().options(engine.Options{Shrink: 3, Shard: engine.Shard{Index: i, Count: 3}})).save(t, dirs[i])
	}
	merged, err := &result{}, error(nil)
	merged.Report, err = engine.Merge(dirs, engine.Options{Recorder: merged})
	must(t, err)
	same(t, merged.stable(), whole.stable())
	if got, want := asJSON(merged.Model), `{"type":"bot","calls":600,"cached":0,"usage":{"input_tokens":60000,"output_tokens":6000},"cost":0.0126}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := merged.Helpers["writer"]; got.Calls != 300 || *got.Cost != 0.036 {
		t.Errorf("%s", asJSON(got))
	}
	early := run(t, suite, lines, nil, shop().options(engine.Options{EarlyStop: true}))
	if got := early.Tests[0]; got.Verdict != report.Fail || got.StoppedAt == 0 || early.Helpers["writer"].Calls >= 300 {
		t.Errorf("%s at %d, after %s", got.Verdict, got.StoppedAt, asJSON(early.Helpers))
	}
	worse := shop()
	worse.answers["writer"] = func(prompt string) sdk.Answer {
		return metered(strings.NewReplacer("refund", "money back", "parcel", "parcel refund").Replace(textIn(prompt)))
	}
	gated := shopModels + paraphrased + "threshold = 'pass_rate >= baseline.pass_rate'"
	for models, want := range map[*cast]report.Verdict{shop(): report.Pass, worse: report.Fail} {
		if got := run(t, gated, lines, nil, models.options(engine.Options{Baseline: whole.Report})).Tests[0]; got.Verdict != want {
			t.Errorf("%s, want %s: %s", got.Verdict, want, got.Reason)
		}
	}
}

const helpful = `
[[test]]
name = "helpful"
assert = "judge('It helps.', output) >= 0.5"
`

func TestAJudgeSeesTheQuestionAndItsReasonIsKeptMasked(t *testing.T) {
	models := shop()
	suite := "judge.type = 'critic'\n" + shopModels + helpful + "[[test]]\nassert = 'not has_pii(input)'"
	r := run(t, suite, tickets(8), nil, models.options(engine.Options{AllCases: true}))
	if len(models.batches["critic"]) != 1 || !strings.Contains(models.sent("critic")[0], `answers: "I want my refund for order 100 today"`) {
		t.Errorf("the judge was sent %q", models.batches["critic"])
	}
	passed, failed := r.cases[0].Judgements, r.cases[2].Judgements
	if len(passed) != 1 || passed[0] != (report.Judgement{Rubric: "It helps.", Score: 1, Reason: "It helps."}) {
		t.Errorf("%+v", passed)
	}
	if len(failed) != 1 || !strings.HasPrefix(failed[0].Reason, "It does not help ") || strings.Contains(failed[0].Reason, "jo@") {
		t.Errorf("%+v", failed)
	}
}

func TestChecksAreBatchedWhereverTheyStandAndAskNoMoreThanTheyNeed(t *testing.T) {
	models := shop()
	const suite = `judge.type = "critic"
		models.embedder.type = "vectors"
		[[test]]
		where = "similar(output, 'We will pay') > 0.99"
		assert = "grounded(output, row.sources) == 0 and judge('Never asked.', output) == 1"
		[[test]]
		threshold = "mean(similar(output, input)) > 0.9"`
	var lines []string
	for i := range 8 {
		lines = append(lines, line("input", "Well?", "output", fmt.Sprint([...]string{"Paid ", "Sorry "}[i%2], i), "sources", []string{"All is paid."}))
	}
	r := run(t, suite, lines, nil, models.options(engine.Options{}))
	if r.Tests[0].Failed != 4 || r.Tests[1].Verdict != report.Pass {
		t.Errorf("%s", asJSON(r.Tests))
	}
	judged := models.batches["critic"]
	if len(judged) != 1 || len(judged[0]) != 4 || !strings.Contains(judged[0][0], `Passages: ["All is paid."]`) || len(models.batches["vectors"]) != 1 {
		t.Errorf("%q", models.batches)
	}
}

func TestACaseHasItsTokensCostAndMaskedPrompt(t *testing.T) {
	const suite = `model = { type = "bot", prompt = "From {from}: {input}", price = { input = 0.15, output = 0.6 } }
		[[test]]
		assert = "cost < 0.00002 or has_pii(output)"`
	r := run(t, suite, []string{line("input", "Hello", "from", "jo@example.com")}, nil, shop().options(engine.Options{AllCases: true}))
	got := r.cases[0].Exchange
	if prompt, _ := got.Prompt.(string); !strings.HasSuffix(prompt, ": Hello") || strings.Contains(prompt, "jo@") {
		t.Errorf("the prompt is %q", got.Prompt)
	}
	if got.Prompt = nil; asJSON(got) != `{"usage":{"input_tokens":100,"output_tokens":10},"cost":0.000021,"latency_ms":2}` {
		t.Errorf("%s", asJSON(got))
	}
}

func TestAPriceWithoutTokensIsNoCostOfZero(t *testing.T) {
	r := run(t, classifier+"model.price.input = 1\n[[test]]", reviews(3), keyword(), engine.Options{})
	if r.Model.Cost != nil || r.Model.Usage != nil || r.Model.Unmetered != 3 {
		t.Errorf("%s", asJSON(r.Model))
	}
}

func TestRunsOfFewCallsResumeToTheWholeRunAndRepeatNone(t *testing.T) {
	suite, lines := "judge.type = 'critic'\n"+shopModels+paraphrased+helpful, tickets(40)
	models := shop()
	refuser := models.answers["bot"]
	models.answers["bot"] = func(text string) sdk.Answer {
		if strings.Contains(text, "order 11") {
			return sdk.Answer{Err: &sdk.Failure{Kind: sdk.Refused, Declined: true, Err: errors.New("the model refused")}}
		}
		return refuser(text)
	}
	calls := func() (count int) {
		for name := range models.answers {
			count += len(models.sent(name))
		}
		return count
	}
	whole := run(t, suite, lines, nil, models.options(engine.Options{Shrink: 2}))
	needed := calls()
	for _, limit := range []int{7, 50, needed} {
		cache := &memoryCache{}
		for left := needed; left > 0; left -= limit {
			r, err := tryRun(t.Context(), suite, lines, nil, models.options(engine.Options{Shrink: 2, Cache: cache, MaxCalls: limit, Resume: left < needed}))
			if calls() != min(limit, left) || (err != nil) != (left > limit) || err != nil && !strings.Contains(r.Partial, "--resume") {
				t.Fatalf("%d calls of %d, with %d left: %v", calls(), limit, left, err)
			}
			if err == nil {
				same(t, asJSON([]any{r.Tests, r.cases}), asJSON([]any{whole.Tests, whole.cases}))
			}
		}
	}
}
