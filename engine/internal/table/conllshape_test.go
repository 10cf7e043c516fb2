package table

import (
	"fmt"
	"strings"
	"testing"

	"github.com/jostle/jostle/rules/suite"
)

func TestFilesOfTokens(t *testing.T) {
	const conllu = "# text = Ann ran\n1\tAnn\tAnn\tPROPN\tNNP\t_\t2\tnsubj\t_\tSpaceAfter=No\n2-3\tran\trun\tVERB\tVBD\t_\t0\troot\t_\t_\n"
	const asCoNLL = "[[Ann Lee ran] [Go]]"
	for name, c := range map[string]struct{ file, content, task, format, want string }{
		"a .tsv":               {"a.tsv", "Ann\tB-PER\nLee\tI-PER\nran\tO\n\nGo\tO\n", "ner", "", asCoNLL},
		"a .csv":               {"a.csv", "Ann B-PER\nLee E-PER\nran O\n\nGo O\n", "ner", "", asCoNLL},
		"untyped tags":         {"a.txt", "Ann\tB\nLee\tI\nran\tO\n\nGo\tO\n", "ner", "", asCoNLL},
		"sentences with tags":  {"a.tsv", "text\ttags\nRome\tB-LOC\nOslo\tB-LOC\n", "ner", "", "[[Rome] [Oslo]]"},
		"a stated format":      {"a.tsv", "text\ttags\nAnn\tB-PER\n\nGo\tO\n", "ner", "tsv", "[[Ann] [Go]]"},
		"prose":                {"a.txt", "Plan B\nVitamin E\n", "generation", "", "[[Plan B] [Vitamin E]]"},
		"numbers as tokens":    {"a.conll", "1 CD O\n2 CD O\n\nGo VB O\n", "ner", "", "[[1 2] [Go]]"},
		"a header":             {"a.tsv", "tokens\ttags\nAnn\tB-PER\n\nGo\tO\n", "ner", "", "with a header, commas or quotes"},
		"commas":               {"a.csv", "Ann,B-PER\nLee,I-PER\n\nGo,O\n", "ner", "", "with a header, commas or quotes"},
		"quotes":               {"a.tsv", "\"Ann\"\t\"B-PER\"\n\"\"\t\"\"\n\"Go\"\t\"O\"\n", "ner", "", "with a header, commas or quotes"},
		"an index first":       {"a.conll", "1\tAnn\tB-PER\n2\tran\tO\n", "", "", "starts with a number"},
		"an index in a .tsv":   {"a.tsv", "0\tAnn\tB-PER\n1\tran\tO\n", "ner", "", "starts with a number"},
		"the tag first":        {"a.bio", "B-PER\tAnn\nO\tran\n", "", "", "starts with a tag"},
		"the tag first in txt": {"a.txt", "O see\nB-PER Ann\n", "ner", "", "starts with a tag"},
		"CoNLL-U":              {"a.conllu", conllu, "", "", "CoNLL-U"},
		"CoNLL-U in a .tsv":    {"a.tsv", conllu, "ner", "", "CoNLL-U"},
	} {
		rows, _, err := readRows([]string{write(t, c.file, c.content)}, Options{Task: c.task, Data: suite.Data{Format: c.format}}, "text")
		if got := fmt.Sprint(valuesOf(rows), err); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestAssumedEncoding(t *testing.T) {
	for content, want := range map[string]string{
		"café\n": "", "caf\xe9\n": "windows-1252", "a\x00b\x00\n\x00": "utf-16le", "\xff\xfea\x00\n\x00": "",
	} {
		input, err := OpenInput([]string{write(t, "a.txt", content)}, Options{}, false)
		if err != nil {
			t.Fatal(err)
		}
		err = input.Each(t.Context(), nil, 0, func(*Row) error { return nil })
		if got := input.Source.AssumedEncoding(); err != nil || got != want {
			t.Errorf("%q: got %q, %v", content, got, err)
		}
		input.Close()
	}
}
