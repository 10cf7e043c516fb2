package speech

import (
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/jostle/jostle/engine/internal/speech/adjudicate"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/align"
)

// desk is the memory that comparing two transcripts needs.
type desk struct{ expected, actual []string }

var desks = sync.Pool{New: func() any { return new(desk) }}

func appendWords(words []string, text string) []string {
	for text != "" {
		end := strings.IndexByte(text, ' ')
		if end < 0 {
			return append(words, text)
		}
		words, text = append(words, text[:end]), text[end+1:]
	}
	return words
}

func countWords(text string) int {
	if text == "" {
		return 0
	}
	return strings.Count(text, " ") + 1
}

// alignment keeps the steps between one pair of transcripts, once they are known: a row is totalled,
// explained and described, and a long one is costly to align.
type alignment struct{ ops string }

func sameWords(expected, actual adjudicate.Text) bool {
	expected, actual = adjudicate.Words(expected, actual)
	return expected.Key == actual.Key
}

func compareWords(expected, actual adjudicate.Text) report.WordCounts {
	return new(alignment).compare(expected, actual, nil)
}

// compare counts the steps. visit, if set, gets each.
func (a *alignment) compare(expected, actual adjudicate.Text, visit func(report.AlignedWord)) (counts report.WordCounts) {
	expected, actual = adjudicate.Words(expected, actual)
	if visit == nil && expected.Shown == actual.Shown {
		return report.WordCounts{Hits: countWords(expected.Key)}
	}
	d := desks.Get().(*desk)
	defer desks.Put(d)
	d.expected, d.actual = appendWords(d.expected[:0], expected.Key), appendWords(d.actual[:0], actual.Key)
	if a.ops == "" {
		a.ops = align.Words(d.expected, d.actual)
	}
	folded := expected.Shown != expected.Key || actual.Shown != actual.Key
	if folded {
		d.expected, d.actual = appendWords(d.expected[:0], expected.Shown), appendWords(d.actual[:0], actual.Shown)
	}
	i, j := 0, 0
	for _, op := range []byte(a.ops) {
		var word report.AlignedWord
		if op != 'I' {
			word.Expected, i = d.expected[i], i+1
		}
		if op != 'D' {
			word.Actual, j = d.actual[j], j+1
		}
		switch op {
		case 'H':
			word.Op, counts.Hits = report.OpHit, counts.Hits+1
		case 'S':
			word.Op, counts.Substitutions = report.OpSubstitution, counts.Substitutions+1
		case 'D':
			word.Op, counts.Deletions = report.OpDeletion, counts.Deletions+1
		case 'I':
			word.Op, counts.Insertions = report.OpInsertion, counts.Insertions+1
		}
		if op == 'H' && folded && word.Expected != word.Actual || op == 'S' && strings.EqualFold(word.Expected, word.Actual) {
			word.Op, counts.Casing = report.OpCasing, counts.Casing+1
		}
		if visit != nil {
			visit(word)
		}
	}
	return counts
}

// longAlignment is the most steps at which a record still has one for each right word.
const longAlignment = 1000

// steps lists the alignment. A long one has each run of hits as one step, to keep reports small.
func (a *alignment) steps(expected, actual adjudicate.Text) (steps []report.AlignedWord, counts report.WordCounts) {
	runStart, at := 0, 0
	expected, actual = adjudicate.Words(expected, actual)
	counts = a.compare(expected, actual, func(word report.AlignedWord) {
		if last := len(steps) - 1; len(a.ops) > longAlignment && last >= 0 && word.Op == report.OpHit && steps[last].Op == report.OpHit {
			run := expected.Shown[runStart : at+len(word.Expected)]
			steps[last].Expected, steps[last].Actual = run, run
		} else {
			steps, runStart = append(steps, word), at
		}
		if word.Expected != "" {
			at += len(word.Expected) + 1
		}
	})
	return steps, counts
}

func compareCharacters(expected, actual adjudicate.Text) (errors, total int) {
	if total = utf8.RuneCountInString(expected.Key); expected.Key == actual.Key {
		return 0, total
	}
	return align.Distance(expected.Key, actual.Key), total
}
