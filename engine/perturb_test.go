package engine_test

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/engine/data"
	"github.com/jostle/jostle/engine/data/parquet"
	"github.com/jostle/jostle/engine/model/vader"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
)

// swapper replaces the first `from` with `to`.
func swapper() sdk.Perturbation {
	return sdk.Perturbation{
		Name: "swap", Params: []sdk.Param{{Name: "from", Kind: sdk.String}, {Name: "to", Kind: sdk.String}},
		New: func(params sdk.Params) (sdk.Perturber, error) {
			return sdk.Each(func(in *sdk.Input, out *sdk.Proposal) error {
				from, to := params.String("from"), params.String("to")
				i := strings.Index(in.Text, from)
				switch {
				case i < 0:
				case to == "break":
					return errors.New("it broke")
				case strings.HasPrefix(to, from):
					out.Replace(i+len(from), i+len(from), to[len(from):])
				default:
					out.Replace(i, i+len(from), to)
				}
				return nil
			}), nil
		},
	}
}

func swap(from, to string) engine.PerturbRequest {
	return engine.PerturbRequest{Names: []string{"swap"}, Params: map[string]any{"from": from, "to": to}}
}

// perturbed passes content as a file, or as lines on standard input if there is no name.
func perturbed(t *testing.T, name, content string, request engine.PerturbRequest) (out, notes string, err error) {
	t.Helper()
	options := engine.Options{
		Perturbations: []sdk.Perturbation{swapper()}, Formats: []data.Format{parquet.Format()},
		Stdin: strings.NewReader(content), Log: func(line string) { notes += line + "\n" },
	}
	if name != "" {
		options.Data = []string{filepath.Join(t.TempDir(), name)}
		if err := os.WriteFile(options.Data[0], []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	var text strings.Builder
	err = engine.Perturb(t.Context(), &text, request, options)
	return text.String(), notes, err
}

func TestPerturbKeepsTheFormat(t *testing.T) {
	upper := engine.PerturbRequest{Names: []string{"uppercase"}}
	nested := upper
	nested.Data.Input = []string{"m.1.c"}
	for _, c := range []struct {
		name, file, in string
		request        engine.PerturbRequest
		want, note     string
	}{
		{"lines", "", "text,label\n\n {a} \t\n12", upper, "TEXT,LABEL\n\n {A} \t\n12\n", ""},
		{"no lines", "", "", upper, "", ""},
		{"a break in a line", "", "a b\r\n", swap(" ", "\n"), "a b\r\n", "written as spaces"},
		{"CSV", "a.csv", "id;Text;\r\n\"1\";a b;\r\n2;\"c\";\r\n", swap(" ", `;"`), "id;Text;\r\n\"1\";\"a;\"\"b\";\r\n2;\"c\";\r\n", ""},
		{"pair", "a.tsv", "premise\tlabel\thypothesis\n\"a\tyes\tb\n", upper, "premise\tlabel\thypothesis\n\"A\tyes\tB\n", ""},
		{"no header", "a.txt", "not bad\t1\nbad\t0\n", upper, "NOT BAD\t1\nBAD\t0\n", "looks like data"},
		{"JSON Lines", "a.jsonl", `{"n": 1.50, "text": "a<\n" }` + "\n" + `{"text": null}`, upper, `{"n": 1.50, "text": "A<\n" }` + "\n" + `{"text": null}` + "\n", "left as they are"},
		{"nested", "a.jsonl", `{"m": [{"c": "a"}, {"c": "b"}]}`, nested, `{"m": [{"c": "a"}, {"c": "B"}]}` + "\n", ""},
		{"array", "a.json", `[{"text": "a"}, "b"]`, upper, "[\n{\"text\": \"A\"},\n\"B\"\n]\n", ""},
		{"wrapped array", "a.json", `{"v": 1, "data": [{"text": "a"}], "w": 2}`, upper, "{\"v\": 1, \"data\": [\n{\"text\": \"A\"}\n], \"w\": 2}\n", ""},
		{
			"SQuAD", "a.json", `{"data": [{"title": "t", "paragraphs": [{"context": "c", "qas": [{"question": "q", "answers": [{"text": "c", "answer_start": 0}]}]}]}]}`, upper,
			"{\"data\": [\n" + `{"title":"t","paragraphs":[{"context":"c","qas":[{"question": "Q", "answers": [{"text": "c", "answer_start": 0}]}]}]}` + "\n]}\n", "",
		},
		{"BIO", "a.conll", "hi\tO\nAnn\tB-PER\nok\tO\n\nno\tO\n", swap("Ann", "Zoë Lee"), "hi\tO\nZoë\tB-PER\nLee\tI-PER\nok\tO\n\nno\tO\n\n", ""},
		{"BIOES", "a.conll", "Ann S-PER\nRome S-LOC\n", swap("Ann", "A B C"), "A B-PER\nB I-PER\nC E-PER\nRome S-LOC\n\n", ""},
		{
			"IO with more columns", "a.conll", "-DOCSTART- -X- O\n\nAnn NNP I-PER\nBo NN B-PER\nran VBD O\n\n-DOCSTART- -X- O\n", swap("Bo", "Bo, who"),
			"-DOCSTART- -X- O\n\nAnn NNP I-PER\nBo NN B-PER\n, _ O\nwho _ O\nran VBD O\n\n-DOCSTART- -X- O\n", "",
		},
		{
			"spans", "a.jsonl", `{"text": "é Ann in Rome", "entities": [[9, 13, "LOC"], {"start": 2, "end": 5, "label": "PER", "text": "Ann", "id": 7}]}`, swap("Ann", "Zoë Lee"),
			`{"text": "é Zoë Lee in Rome", "entities": [[13,17,"LOC"],{"end":9,"id":7,"label":"PER","start":2,"text":"Zoë Lee"}]}` + "\n", "",
		},
		{"tokens and tags", "a.jsonl", `{"tokens": ["Ann", "ran"], "ner_tags": ["B-PER", "O"]}`, swap("Ann", "Ann!"), `{"tokens": ["Ann","!","ran"], "ner_tags": ["B-PER","O","O"]}` + "\n", ""},
		{"BMES", "a.conll", "A B-X\nB M-X\nC E-X\n", swap("B", "B D"), "A B-X\nB M-X\nD M-X\nC E-X\n\n", ""},
		{"untyped tags", "a.jsonl", `{"text": "gout hurts", "ner_tags": "B O"}`, swap("gout", "a flu"), `{"text": "a flu hurts", "ner_tags": "B I O"}` + "\n", ""},
		{"suffixed tags", "a.conll", "Ann PER_B\nran O\n", swap("Ann", "A B"), "A PER_B\nB PER_I\nran O\n\n", ""},
		{"tags in lower case", "a.conll", "Ann b-per\nran o\n", swap("Ann", "A B"), "A b-per\nB i-per\nran o\n\n", ""},
		{
			"a token with a space", "a.jsonl", `{"tokens": ["New York", " ", "won"], "ner_tags": ["B-LOC", "O", "O"]}`, upper,
			`{"tokens": ["NEW","YORK","WON"], "ner_tags": ["B-LOC","I-LOC","O"]}` + "\n", "",
		},
		{
			"spans word by word", "a.jsonl", `{"text": "Ann Lee ran", "spans": [[0, 3, "B-PER"], [4, 7, "I-PER"]]}`, swap("Ann", "Al"),
			`{"text": "Al Lee ran", "spans": [[0,2,"B-PER"],[3,6,"I-PER"]]}` + "\n", "",
		},
		{"mentions", "a.jsonl", `{"text": "Ann ran", "entities": {"PER": ["Ann"]}}`, upper, `{"text": "ANN RAN", "entities": {"PER":["ANN"]}}` + "\n", ""},
		{
			"slots", "a.tsv", "transcription\tannotation\tintent\nplay Blue Moon twice\t{\"song\": \"blue moon\", \"n\": 2}\tPlay\nno Moon\t{ }\tStop\n", swap("Moon", "Mono"),
			"transcription\tannotation\tintent\nplay Blue Mono twice\t{\"n\":2,\"song\":\"Blue Mono\"}\tPlay\nno Mono\t{ }\tStop\n", "",
		},
		{
			"slots of every shape", "a.jsonl", `{"text": "big pie, ham no egg", "slots": {"P": {"literal": "big pie", "canonical": "pie", "entities": {"S": "lg|big"}}, "T": ["ham", "tea"], "$not": {"T": "egg"}}}`, upper,
			`{"text": "BIG PIE, HAM NO EGG", "slots": {"$not":{"T":"EGG"},"P":{"canonical":"pie","entities":{"S":"lg|BIG"},"literal":"BIG PIE"},"T":["HAM","tea"]}}` + "\n", "",
		},
		{
			"slots with offsets", "a.jsonl", `{"text": "é to NYC", "slots": [{"entity": "city", "value": "New York", "start": 5, "end": 8}]}`, swap("to", "toward"),
			`{"text": "é toward NYC", "slots": [{"end":12,"entity":"city","start":9,"value":"New York"}]}` + "\n", "",
		},
		{"no slots after all", "a.csv", "text,annotation\na,fine\n", upper, "text,annotation\nA,fine\n", "does not read as slots"},
		{"a change of meaning", "a.csv", "text,label\n12,pos\n", engine.PerturbRequest{Names: []string{"adjective_antonym_swap"}}, "text,label\n12,pos\n", "changes the meaning"},
		{"names from the data", "a.conll", "Ann B-PER\n\nBo B-PER\n", engine.PerturbRequest{Names: []string{"swap_entities"}, Count: 3}, "Bo B-PER\n\nAnn B-PER\n\n", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, notes, err := perturbed(t, c.file, c.in, c.request)
			if err != nil || got != c.want || !strings.Contains(notes, c.note) || c.note == "" && notes != "" {
				t.Errorf("got %q, %q, %v\nwant %q, %q", got, notes, err, c.want, c.note)
			}
		})
	}
}

func TestPerturbWritesParquetAsJSONLines(t *testing.T) {
	content, err := os.ReadFile("data/parquet/testdata/arrow.parquet")
	if err != nil {
		t.Fatal(err)
	}
	got, notes, err := perturbed(t, "a.parquet", string(content), engine.PerturbRequest{Names: []string{"uppercase"}})
	if err != nil || !strings.HasPrefix(got, `{"text":"NAÏVE 你好","label":1,`) || strings.Count(got, "\n") != 3 || !strings.Contains(notes, "come out as jsonl") {
		t.Errorf("got %q, %q, %v", got, notes, err)
	}
}

type variantLine struct {
	Row, Variant int
	Text         any
	Edits        []report.Edit
}

type variantRecorder struct{ lines []variantLine }

func (r *variantRecorder) Case(c *report.Case) error {
	r.lines = append(r.lines, variantLine{c.Row, c.Variant, c.Input, c.Edits})
	return nil
}
func (*variantRecorder) Row(*report.Case) error    { return nil }
func (*variantRecorder) File(string, []byte) error { return nil }

func TestPerturbMakesTheVariantsOfARun(t *testing.T) {
	var in strings.Builder
	for i := range 700 {
		in.WriteString("Naïve {name} wrote " + strings.Repeat("many ", i%7) + "letters\n")
	}
	document, err := suite.Parse("s.toml", []byte(`seed = -7
		model = {type = "vader"}
		[[test]]
		perturb = ["add_typo", {name = "add_context", params = {ending_context = ["Bye", "Ta"], strategy = "end"}}]
		prob = 0.6
		count = 3
		max_edits = 2
		protect = ['\{\w+\}']`))
	if err != nil {
		t.Fatal(err)
	}
	var run variantRecorder
	options := engine.Options{Adapters: []sdk.Adapter{vader.Adapter()}, Data: []string{"-"}, Stdin: strings.NewReader(in.String()), Recorder: &run, AllCases: true}
	if _, err := engine.Run(t.Context(), document, options); err != nil {
		t.Fatal(err)
	}
	out, _, err := perturbed(t, "", in.String(), engine.PerturbRequest{
		Names: []string{"add_typo", "add_context"}, Params: map[string]any{"ending_context": `["Bye", "Ta"]`, "add_context.strategy": "end"},
		Seed: -7, Prob: new(0.6), Count: 3, MaxEdits: 2, Protect: []string{`\{\w+\}`}, Edits: true,
	})
	var lines []variantLine
	for text := range strings.Lines(out) {
		var line variantLine
		err = errors.Join(err, json.Unmarshal([]byte(text), &line))
		lines = append(lines, line)
	}
	if err != nil || len(lines) < 1400 || !reflect.DeepEqual(lines, run.lines) {
		t.Errorf("got %d variants and %v, and the run made %d", len(lines), err, len(run.lines))
	}
}

func TestPerturbRefusesWhatIsWrong(t *testing.T) {
	named := func(name string) []string { return []string{name} }
	for want, request := range map[string]engine.PerturbRequest{
		`"add_typo"`:            {Names: named("add_tpyo")},
		"changes recordings":    {Names: named("add_noise")},
		"did you mean 0.7":      {Names: named("add_typo"), Prob: new(70.0)},
		`no parameter "form"`:   {Names: named("swap"), Params: map[string]any{"form": "a"}},
		"protect":               {Names: named("add_typo"), Protect: []string{"("}},
		"labelled entities":     {Names: named("swap_entities")},
		`there is no column "x`: {Names: named("add_typo"), Data: suite.Data{Input: named("x")}},
		"a.csv:3":               {Names: named("add_typo")},
	} {
		if _, _, err := perturbed(t, "a.csv", "text,n\na,1\nb,2,3\n", request); !errors.Is(err, engine.ErrInvalid) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "request:") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestPerturbStopsAtARowThatBreaks(t *testing.T) {
	out, _, err := perturbed(t, "", "a\nb\nc\n", swap("b", "break"))
	if out != "a\n" || err == nil || errors.Is(err, engine.ErrInvalid) || !strings.Contains(err.Error(), "stdin:2: swap: it broke") {
		t.Errorf("got %q, %v", out, err)
	}
}

func TestPerturbAnswersEachLineOfAPipeAndCanBeStopped(t *testing.T) {
	stdin, typed := io.Pipe()
	shown, stdout := io.Pipe()
	defer typed.Close()
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() {
		done <- engine.Perturb(ctx, stdout, engine.PerturbRequest{Names: []string{"uppercase"}}, engine.Options{Stdin: stdin})
	}()
	for _, line := range []string{"a\n", "b\n"} {
		_, _ = io.WriteString(typed, line)
		if got, _ := bufio.NewReader(shown).ReadString('\n'); got != strings.ToUpper(line) {
			t.Errorf("got %q", got)
		}
	}
	if cancel(); !errors.Is(<-done, context.Canceled) {
		t.Error("it did not say that it was stopped")
	}
}
