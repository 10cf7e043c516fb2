package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/engine/internal/wav"
	"github.com/jostle/jostle/sdk"
)

func TestGuessedColumnsAreNamedAndRivalsWarnedOf(t *testing.T) {
	const rule = "[[test]]\noperator = 'not_contains'\nvalue = 'x'\n"
	for name, c := range map[string]struct{ suite, header, assumed, warning string }{
		"a name that sounds like an output": {rule, "question,Answer,model_output", "[{output Answer}]", `from "Answer", but the data also has "model_output"`},
		"two usual names":                   {rule, "id,response,completion", "[{output response}]", `also has "completion"`},
		"no rival":                          {rule, "gold_answer,response,response_time", "[{output response}]", ""},
		"a named column":                    {"data.output = 'answer'\n" + rule, "question,answer,model_output", "[]", ""},
		"a rival that a test reads":         {"[[test]]\nassert = 'output != row.old_output'", "id,output,old_output", "[{output output}]", ""},
		"two expected columns":              {"[[test]]\nassert = 'output != expected'", "output,target,gold_answer", "[{output output} {expected target}]", `also has "gold_answer"`},
		"two inputs":                        {"[[test]]\nassert = 'output != input'", "text,prompt,output", "[{input prompt} {output output}]", `also has "text"`},
	} {
		r := run(t, "data.format = 'csv'\n"+c.suite, []string{c.header, "a,b,c"}, nil, engine.Options{})
		warnings := strings.Join(r.Warnings, "\n")
		if fmt.Sprint(r.Data.Assumed) != c.assumed || !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "" {
			t.Errorf("%s: assumed %v, and warned %q", name, r.Data.Assumed, warnings)
		}
	}
}

func TestAGuessedEncodingIsNamed(t *testing.T) {
	r := run(t, "data.output = 'text'\n[[test]]\nassert = 'output == \"café\"'", []string{"caf\xe9"}, nil, engine.Options{})
	if got := fmt.Sprint(r.Data.Assumed); got != "[{encoding windows-1252}]" || len(r.cases) > 0 {
		t.Errorf("assumed %s, and found %v", got, r.cases)
	}
}

func TestTheLengthOfAWholeReplyDoesNotPass(t *testing.T) {
	const short, batch = "len(output) <= 5", `{"response": {"status_code": 200, "body": {"choices": [{"message": {"content": "far too long"}}]}}}`
	for name, c := range map[string]struct{ data, assert, line, found, advice string }{
		"a batch's result":   {"", short, batch, "t error", `output = "response.body.choices.0.message.content"`},
		"a failed request":   {"", short, `{"response": {"status_code": 429, "body": {"error": {}}}}`, "t error", "response.body.choices"},
		"pandas' columns":    {"", short, `{"output": {"0": "far too long", "1": "and this"}}`, "t error", `orient="records"`},
		"a list of items":    {"", "output | len() < 5", `{"output": [{"type": "message", "content": [{"text": "far too long"}]}]}`, "t error", `"output.-1.content.0.text"`},
		"the path":           {"data.output = 'response.body.choices.0.message.content'\n", short, batch, "t fail", ""},
		"the reply, by name": {"data.output = 'response'\n", short, batch, "", ""},
		"a key of the reply": {"", "output.status_code == 200", batch, "", "holds a whole reply"},
		"another object":     {"", short, `{"output": {"city": "Oslo"}}`, "", "counts its keys"},
		"a list of texts":    {"", short, `{"output": ["a", "b"]}`, "", ""},
	} {
		policy, lines := c.data+"[[test]]\nname = 't'\nassert = '"+c.assert+"'\n", []string{c.line}
		inRun, inCheck := runFindings(t, policy, lines)[0], checkFindings(t, policy, lines, false)[0]
		if strings.Join(inRun, "") != c.found || !slices.Equal(inRun, inCheck) {
			t.Errorf("%s: a run finds %q and a policy %q, want %q", name, inRun, inCheck, c.found)
		}
		warnings := strings.Join(run(t, policy, lines, nil, engine.Options{}).Warnings, "\n")
		if !strings.Contains(warnings, c.advice) || c.advice == "" && warnings != "" {
			t.Errorf("%s: warned %q", name, warnings)
		}
	}
	r := run(t, "[[test]]\nthreshold = 'max(len(output)) <= 5'", []string{batch}, nil, engine.Options{})
	if r.Tests[0].Errors != 1 {
		t.Errorf("a threshold counted the keys: %+v", r.Tests[0])
	}
}

func TestLongWholeNumbersStayApart(t *testing.T) {
	const policy = "[[test]]\nname = 'same'\nassert = 'json(output).n == row.n'\n[[test]]\nname = 'most'\nassert = 'json(output).n <= row.n'\n"
	lines := []string{
		`{"output": "{\"n\": 123456789012345678901234}", "n": 123456789012345678901234}`,
		`{"output": "{\"n\": 123456789012345678901235}", "n": 123456789012345678901234}`,
		`{"output": "{\"n\": 9223372036854775808}", "n": 9223372036854775807}`,
	}
	for _, found := range [][][]string{runFindings(t, policy, lines), checkFindings(t, policy, lines, true)} {
		if got := fmt.Sprint(found); got != "[[] [same fail most fail] [same fail most fail]]" {
			t.Errorf("got %s", got)
		}
	}
}

func TestAManifestPicksAStretchOfHeaderlessAudio(t *testing.T) {
	dir := t.TempDir()
	samples := slices.Concat(make([]float32, 4000), slices.Repeat([]float32{0.5}, 4000))
	must(t, os.WriteFile(filepath.Join(dir, "call.pcm"), wav.AppendPCM(nil, samples), 0o600))
	text := fmt.Sprintf("task = 'asr'\nmodel.type = 'fake'\ndata.sample_rate = 8000\ndata.audio_dir = %q\n[[test]]\nname = 't'\n", dir)
	model := &fake{answer: func(r sdk.Request) sdk.Answer {
		return sdk.Answer{Output: fmt.Sprint(r.Audio.Rate, len(r.Audio.Samples), r.Audio.Samples[0])}
	}}
	r := run(t, text, []string{
		line("audio_filepath", "call", "duration", 0.1, "offset", nil, "text", "8000 8000 0"),
		line("audio_filepath", "call.pcm", "duration", 0.25, "offset", 0, "text", "8000 2000 0"),
		line("audio_filepath", "call.pcm", "offset", "0.75", "text", "8000 2000 0.5"),
	}, model, engine.Options{})
	if r.Tests[0].Passed != 3 {
		t.Errorf("got %s", asJSON(r.cases))
	}
	for offset, want := range map[any]string{500: "pick no samples", -1: "not a number of seconds", "0:01": "not a number of seconds"} {
		_, err := tryRun(t.Context(), text, []string{line("audio", "call", "offset", offset, "text", "")}, model, engine.Options{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v", offset, err)
		}
	}
}

func TestATaggersProseIsAnError(t *testing.T) {
	model := &fake{answer: func(sdk.Request) sdk.Answer { return sdk.Answer{Output: "Nothing to report"} }}
	r := run(t, "task = 'ner'\nmodel.type = 'fake'\n[[test]]\nperturb = 'uppercase'\n", []string{line("text", "Ann left Oslo")}, model, engine.Options{})
	if test := r.Tests[0]; test.Passed != 0 || test.Errors != 1 {
		t.Errorf("got %+v", test)
	}
}
