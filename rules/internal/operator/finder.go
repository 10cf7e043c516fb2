package operator

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jostle/jostle/rules/internal/match"
	"github.com/jostle/jostle/rules/internal/order"
)

// Finder finds all the matches of the rule's value. It is nil unless any one match decides the rule.
func (r *Rule) Finder() match.Finder {
	switch r.kind {
	case contains, containsAny:
		return match.Resumable(phrases{&r.set, slices.Compact(slices.Sorted(slices.Values(r.needles)))}.scan)
	case icontains:
		return match.Resumable(r.folded.scan)
	case matches:
		return r.pattern
	}
	return nil
}

// phrases finds every occurrence, those that overlap too, so that masking leaves no part of one.
type phrases struct {
	set    *needleSet
	sorted []string
}

func (p phrases) scan(text string, from int, final bool) (spans [][2]int, open int) {
	open = len(text)
	if !final {
		open = unfinished(text, from, p.sorted)
	}
	if !p.set.anyIn(text[from:]) {
		return nil, open
	}
	for _, phrase := range p.sorted {
		spans = appendOccurrences(spans, text, from, open, phrase)
	}
	order.Spans(spans)
	return spans, open
}

// unfinished returns the first offset from which the rest of the text is the start of a longer phrase.
func unfinished(text string, from int, sorted []string) int {
	for ; from < len(text); from++ {
		next, equal := slices.BinarySearch(sorted, text[from:])
		if equal {
			next++
		}
		if next < len(sorted) && strings.HasPrefix(sorted[next], text[from:]) {
			break
		}
	}
	return from
}

// appendOccurrences appends those that start from one offset and before another.
func appendOccurrences(spans [][2]int, text string, from, before int, phrase string) [][2]int {
	for ; ; from++ {
		skip := strings.Index(text[from:], phrase)
		if from += skip; skip < 0 || from >= before {
			return spans
		}
		spans = append(spans, [2]int{from, from + len(phrase)})
	}
}

// scan searches the folded text. A match takes in each character of whose folded form it has a part.
func (n *foldedNeedle) scan(text string, from int, final bool) (spans [][2]int, open int) {
	if final && !n.in(text[from:]) {
		return nil, len(text)
	}
	folded, origins := n.foldFrom(text, from)
	open = len(text)
	if !final {
		open = origins[unfinished(folded, 0, []string{n.Text})]
	}
	for _, span := range appendOccurrences(nil, folded, 0, len(folded), n.Text) {
		start, last := origins[span[0]], origins[span[1]-1]
		if start < open {
			_, size := utf8.DecodeRuneInString(text[last:])
			spans = append(spans, [2]int{start, last + size})
		}
	}
	return slices.Compact(spans), open
}

// foldFrom also returns the offset of the character that each folded byte came from, and then the end.
func (n *foldedNeedle) foldFrom(text string, from int) (string, []int) {
	folded, origins := make([]byte, 0, len(text)-from), make([]int, 0, len(text)-from+1)
	for at := from; at < len(text); {
		_, size := utf8.DecodeRuneInString(text[at:])
		switch c := text[at]; {
		case size > 1:
			folded = append(folded, n.folder.String(text[at:at+size])...)
		case 'A' <= c && c <= 'Z':
			folded = append(folded, c-'A'+'a')
		default:
			folded = append(folded, c)
		}
		for len(origins) < len(folded) {
			origins = append(origins, at)
		}
		at += size
	}
	return string(folded), append(origins, len(text))
}
