package table

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/rules/suite"
)

func TestJSONLayouts(t *testing.T) {
	const a, b = `{"text": "caf\u00e9 \ud83d\ude00\n", "label": 1}`, `{"x": [{}, -1.5e3], "Label": null, "text": ""}`
	samples := []sample{
		{name: "lines", content: a + "\n" + b + "\n"},
		{name: "untidy lines", content: byteOrderMark + "// note\r\n" + a + "\r\n  \r\n" + byteOrderMark + b},
		{name: "lines with commas", content: a + ",\n" + b + ",\n"},
		{name: "CR", content: a + "\r" + b + "\r"},
		{name: "array", content: "[" + a + "," + b + "]"},
		{name: "untidy array", content: "// note\n[\n " + a + ",\n " + b + ",\n]\n"},
		{name: "array in a file named for lines", file: "a.jsonl", content: "[" + a + ",\n" + b + "]"},
		{name: "indented objects", content: strings.ReplaceAll(a+"\n"+b, ", ", ",\n  ")},
		{name: "objects on one line", content: a + b},
		{name: "wrapped", content: `{"version": 1, "data": [` + a + "," + b + `], "more": [1]}`},
		{name: "NaN from Python", content: a + "\n" + strings.Replace(b, "null", "NaN", 1)},
	}
	for i := range samples {
		if samples[i].want = [][]any{{"café 😀\n", 1.0}, {"", nil}}; samples[i].file == "" {
			samples[i].file = "a.json"
		}
	}
	check(t, samples)
}

func TestJSONColumns(t *testing.T) {
	late := strings.Repeat("{}\n", sampleRecords) + `{"error": true}`
	lateRows := make([][]any, sampleRecords+1)
	for i := range lateRows {
		lateRows[i] = []any{nil}
	}
	lateRows[sampleRecords][0] = true
	check(t, []sample{
		{
			name: "paths", file: "a.jsonl", content: `{"a.b": 1, "r": {"Choices": [{"m": "x"}, {"m": "y"}]}, "s": "{\"k\": 2}"}` + "\n" + `{"r": 5}`,
			columns: []string{"a.b", "r.choices.0.m", "r.choices[1].m", "s.k"}, want: [][]any{{1.0, "x", "y", 2.0}, {nil, nil, nil, nil}},
		},
		{name: "exact name first", file: "a.jsonl", content: `{"Text": "a", "text": "b"}`, columns: []string{"text"}, want: [][]any{{"b"}}},
		{name: "long id", file: "a.jsonl", content: `{"id": 1234567890123456789}`, columns: []string{"id"}, want: [][]any{{"1234567890123456789"}}},
		{name: "whole row", file: "a.jsonl", content: `{"a": [false]}`, columns: []string{"*"}, want: [][]any{{map[string]any{"a": []any{false}}}}},
		{name: "strings", file: "a.json", content: `["a", "b"]`, columns: []string{"text"}, want: [][]any{{"a"}, {"b"}}},
		{name: "row that has a list", file: "a.json", content: `{"results": [{"n": 1}], "output": "a"}`, columns: []string{"output"}, want: [][]any{{"a"}}},
		{name: "key past the sample", file: "a.jsonl", content: late, columns: []string{"error"}, want: lateRows, needsName: true},
	})
}

func TestFaultyJSON(t *testing.T) {
	const good = `{"text": "a", "label": 1}` + "\n"
	check(t, []sample{
		{name: "fault in a column not asked for", file: "a.jsonl", content: good + `{"text": "é", "label": 1, "x": tru}`, err: "a.jsonl:2: this is not valid JSON at character 32"},
		{name: "cut short", file: "a.jsonl", content: good + `{"text": "a`, err: "a.jsonl:2: this is not valid JSON: the text ends"},
		{name: "first line cut short", file: "a.jsonl", content: `{"text": "a` + "\n" + good, err: "a.jsonl:1:"},
		{name: "two on a later line", file: "a.jsonl", content: good + `{"text": "a"}{"text": "b"}`, err: "a.jsonl:2:"},
		{name: "Python's repr", file: "a.jsonl", content: `{'text': 'a'}`, err: "a key in double quotes"},
		{name: "not an object", file: "a.jsonl", content: good + "null\n", err: "a.jsonl:2: a row must be a JSON object"},
		{name: "key twice", file: "a.jsonl", content: `{"text": "a", "label": 1, "text": "b"}`, err: `the key "text" comes twice`},
		{name: "array cut short", file: "a.json", content: "[" + good, err: "cut short"},
		{name: "wrapper cut short", file: "a.json", content: `{"data": [` + good + "]", err: "a.json:2: this is not valid JSON"},
		{name: "comma missing", file: "a.json", content: "[" + good + good + "]", err: "a.json:2: this is not valid JSON"},
		{name: "two arrays", file: "a.json", content: "[" + good + "][]", err: "more after the end"},
		{name: "deep", file: "a.jsonl", content: `{"text": ` + strings.Repeat("[", 100_000), err: "nested more than 200 deep"},
		{name: "no such key", file: "a.jsonl", content: `{"txt": 1}`, err: `there is no column "text"; the columns are "txt"`},
	})
}

func TestSQuAD(t *testing.T) {
	const content = `{"version": "2", "data": [{"paragraphs": [{"qas": [
		{"id": "q1", "question": "Who?", "answers": [{"text": "Ann", "answer_start": 0}, {"text": "Ann Lee"}]},
		{"id": "q2", "question": "Why?", "answers": []}], "context": "Ann Lee ran."}], "title": "T"}]}`
	check(t, []sample{
		{
			name: "questions", file: "a.json", content: content, columns: []string{"id", "title", "context", "question", "answers"},
			want: [][]any{{"q1", "T", "Ann Lee ran.", "Who?", []any{"Ann", "Ann Lee"}}, {"q2", "T", "Ann Lee ran.", "Why?", []any{}}},
		},
		{name: "another layout", file: "a.json", content: `[{"question": "Who?"}]`, data: suite.Data{Format: "squad"}, columns: []string{"id"}, err: "not SQuAD's layout"},
	})
	if rows, _, err := readRows([]string{write(t, "a.json", content)}, Options{}); err != nil || rows[0].Line != 2 || rows[1].Line != 3 {
		t.Errorf("got %v, %v, want the line of each question", rows, err)
	}
}

func TestValuesOutliveTheirRecycledBlocks(t *testing.T) {
	for name, late := range map[string]string{"UTF-8": "é", "Windows-1252": "\xe9"} {
		var content strings.Builder
		var want [][]any
		for i := range 6000 {
			text, written := fmt.Sprint("row ", i), fmt.Sprint("row ", i)
			if i >= 4000 {
				text, written = text+"é", written+late
			}
			fmt.Fprintf(&content, `{"pad": "%0*d", "text": "%s", "in": {"k%d": ["%s"]}}`+"\n", 100+i%900, 0, written, i, written)
			want = append(want, []any{text, map[string]any{fmt.Sprint("k", i): []any{text}}})
		}
		rows, _, err := readRows([]string{write(t, "a.jsonl", content.String())}, Options{}, "text", "in")
		if err != nil || !reflect.DeepEqual(valuesOf(rows), want) {
			t.Errorf("%s: the %d rows differ from those written: %v", name, len(rows), err)
		}
	}
}

func TestStringsComeBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text") + "\u2028\u0085"
		written := string(AppendString(nil, text))
		members, fault := record.Scan(nil, written)
		if back, _, _ := members.Get("text"); fault != nil || !json.Valid([]byte(written)) || back != text || strings.ContainsAny(written, "\u2028\u0085") {
			t.Fatalf("%q is written as %s", text, written)
		}
	})
}
