package perturb

import (
	"strings"
	"unicode/utf8"

	"github.com/jostle/jostle/engine/internal/edit"
	"github.com/jostle/jostle/sdk"
)

// FromColumn returns the perturbation whose variants are in the data. It is apart from All, whose
// members need only a text.
func FromColumn() sdk.Perturbation {
	return sdk.Perturbation{
		Name:        "from_column",
		Doc:         "Takes the variant from another column, for rewrites made elsewhere; a blank cell makes no case.",
		Params:      []sdk.Param{{Name: "column", Kind: sdk.String, Required: true, Doc: "The column that holds the rewritten text."}},
		ColumnParam: "column",
		New:         func(sdk.Params) (sdk.Perturber, error) { return sdk.Each(proposeCell), nil },
	}
}

// proposeCell offers the words that differ as one site, since half of a rewrite need not mean the same.
// It compares only the text between entities, so that no label lands on other words, and offers
// nothing if the rewrite does not keep them all in order.
func proposeCell(in *sdk.Input, out *sdk.Proposal) error {
	if strings.TrimSpace(in.Cell) == "" {
		return nil
	}
	var edits []sdk.Edit
	done, doneInCell := 0, 0
	compareUpTo := func(end, endInCell int) {
		for _, e := range edit.Diff(nil, in.Text[done:end], in.Cell[doneInCell:endInCell]) {
			edits = append(edits, sdk.Edit{Start: done + e.Start, End: done + e.End, Text: e.Text})
		}
	}
	for _, span := range joinOverlaps(in.Entities) {
		at := counterpart(in.Text, span, in.Cell)
		if at < doneInCell {
			return nil
		}
		compareUpTo(span.Start, at)
		done, doneInCell = span.End, at+span.End-span.Start
	}
	if compareUpTo(len(in.Text), len(in.Cell)); len(edits) > 0 {
		out.Site(edits...)
	}
	return nil
}

func joinOverlaps(spans []sdk.Entity) (joined []sdk.Entity) {
	for _, span := range spans {
		if last := len(joined) - 1; last >= 0 && span.Start < joined[last].End {
			joined[last].End = max(joined[last].End, span.End)
		} else if span.Start < span.End {
			joined = append(joined, span)
		}
	}
	return joined
}

// counterpart returns where a span's words are in the rewrite, or -1 if they are not there as often as in the text.
func counterpart(text string, span sdk.Entity, rewrite string) int {
	words := text[span.Start:span.End]
	// A span that is part of a word, as in scripts without spaces, can be found only as such.
	whole := standsAlone(text, span.Start, span.End)
	before, after := occurrences(text, words, whole), occurrences(rewrite, words, whole)
	for i := 0; len(before) == len(after) && i < len(before); i++ {
		if before[i] == span.Start {
			return after[i]
		}
	}
	return -1
}

func occurrences(text, words string, whole bool) (starts []int) {
	for at := 0; ; at++ {
		next := strings.Index(text[at:], words)
		if next < 0 {
			return starts
		}
		if at += next; !whole || standsAlone(text, at, at+len(words)) {
			starts = append(starts, at)
		}
	}
}

func standsAlone(text string, start, end int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:start])
	after, _ := utf8.DecodeRuneInString(text[end:])
	return !edit.InWord(before) && !edit.InWord(after)
}
