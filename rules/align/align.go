// Package align finds the fewest edits that turn a reference into a hypothesis. Among equally short
// alignments it picks the one that jiwer does, so the two agree on each kind of error, not only on the sum.
package align

import (
	"slices"
	"sync"
	"unicode/utf8"
)

const (
	// splitCells is the size of band above which a pair is halved. It bounds memory, and since
	// halving settles ties, it is the size at which jiwer halves.
	splitCells = 1 << 22
	// fewWords is the most words for which a search is quicker than a map.
	fewWords = 24
)

// aligner keeps memory between calls.
type aligner struct {
	band
	reference, hypothesis []int32
	ops                   []byte
}

var aligners = sync.Pool{New: func() any { return new(aligner) }}

// Words aligns two lists of words, and returns a letter for each step: H for a hit, S for a
// substitution, D for a word of the reference only, and I for a word of the hypothesis only.
func Words(reference, hypothesis []string) string {
	a := aligners.Get().(*aligner)
	defer aligners.Put(a)
	reference, hypothesis, prefix, suffix := trim(reference, hypothesis)
	a.numberWords(reference, hypothesis)
	a.ops = a.ops[:0]
	a.add('H', prefix)
	a.align(a.reference, a.hypothesis, unknown)
	a.add('H', suffix)
	return string(a.ops)
}

// Distance returns the edit distance between two texts, in code points.
func Distance(reference, hypothesis string) int {
	a := aligners.Get().(*aligner)
	defer aligners.Put(a)
	start := 0
	for start < len(reference) && start < len(hypothesis) && reference[start] == hypothesis[start] {
		start++
	}
	for start > 0 && start < len(reference) && !utf8.RuneStart(reference[start]) {
		start--
	}
	i, j := len(reference), len(hypothesis)
	for i > start && j > start && reference[i-1] == hypothesis[j-1] {
		i, j = i-1, j-1
	}
	for i < len(reference) && !utf8.RuneStart(reference[i]) {
		i, j = i+1, j+1
	}
	var beyondASCII map[rune]int32
	number := func(symbols []int32, text string) []int32 {
		for _, r := range text {
			if r >= utf8.RuneSelf {
				if beyondASCII == nil {
					beyondASCII = map[rune]int32{}
				}
				r = utf8.RuneSelf + numberOf(beyondASCII, r)
			}
			symbols = append(symbols, r)
		}
		return symbols
	}
	a.reference = number(slices.Grow(a.reference[:0], i-start), reference[start:i])
	a.hypothesis = number(slices.Grow(a.hypothesis[:0], j-start), hypothesis[start:j])
	a.reserve(utf8.RuneSelf + len(beyondASCII))
	return a.distance(a.reference, a.hypothesis)
}

func numberOf[K comparable](numbers map[K]int32, key K) int32 {
	number, known := numbers[key]
	if !known {
		number = int32(len(numbers))
		numbers[key] = number
	}
	return number
}

// numberWords gives equal words equal symbols. Words that the reference lacks may share one.
func (a *aligner) numberWords(reference, hypothesis []string) {
	a.reference, a.hypothesis = a.reference[:0], a.hypothesis[:0]
	number := func(word string) int32 { return int32(slices.Index(reference, word) + 1) }
	if len(reference) > fewWords {
		numbers := make(map[string]int32, len(reference)/4)
		number = func(word string) int32 { return numberOf(numbers, word) }
	}
	for _, word := range reference {
		a.reference = append(a.reference, number(word))
	}
	for _, word := range hypothesis {
		a.hypothesis = append(a.hypothesis, number(word))
	}
	a.reserve(len(reference) + len(hypothesis) + 1)
}

func (a *aligner) reserve(symbols int) {
	if len(a.matches) < symbols {
		a.matches = make([]uint64, symbols)
	}
}

func trim[T comparable](a, b []T) (_, _ []T, prefix, suffix int) {
	for prefix < len(a) && prefix < len(b) && a[prefix] == b[prefix] {
		prefix++
	}
	a, b = a[prefix:], b[prefix:]
	for suffix < len(a) && suffix < len(b) && a[len(a)-1-suffix] == b[len(b)-1-suffix] {
		suffix++
	}
	return a[:len(a)-suffix], b[:len(b)-suffix], prefix, suffix
}

func (a *aligner) add(op byte, count int) {
	for range count {
		a.ops = append(a.ops, op)
	}
}

const unknown = -1

// align appends the steps for a pair, given its distance or unknown.
func (a *aligner) align(reference, hypothesis []int32, distance int) {
	reference, hypothesis, prefix, suffix := trim(reference, hypothesis)
	limit := distance
	if distance == unknown {
		limit = max(len(reference), len(hypothesis))
	}
	a.add('H', prefix)
	cells := int64(min(len(reference), 2*limit+1)) * int64(len(hypothesis))
	if cells < splitCells || len(reference) <= stripeHeight || len(hypothesis) < 10 {
		a.trace(reference, hypothesis, limit)
	} else {
		if distance == unknown {
			distance = a.distance(reference, hypothesis)
		}
		middle := len(hypothesis) / 2
		cut, before := a.crossing(reference, hypothesis, middle, distance)
		a.align(reference[:cut], hypothesis[:middle], before)
		a.align(reference[cut:], hypothesis[middle:], distance-before)
	}
	a.add('H', suffix)
}

// crossing returns the first place in the reference at which a shortest path meets the middle of
// the hypothesis, and the distance up to there (Hirschberg 1975).
func (a *aligner) crossing(reference, hypothesis []int32, middle, distance int) (cut, before int) {
	target := len(reference) - len(hypothesis)
	a.fill(hypothesis[:middle], reference, target, distance, false)
	start, forward := a.lastRow()
	a.fill(reversed(hypothesis[middle:]), reversed(reference), target, distance, false)
	end, backward := a.lastRow()
	for i, cost := range forward {
		if j := len(reference) - (start + i) - end; j >= 0 && j < len(backward) && cost+backward[j] == distance {
			return start + i, cost
		}
	}
	panic("align: no shortest path crosses the middle")
}

func reversed(symbols []int32) []int32 {
	symbols = slices.Clone(symbols)
	slices.Reverse(symbols)
	return symbols
}

// trace walks a shortest path back from the end, preferring a deletion and then an insertion.
func (a *aligner) trace(reference, hypothesis []int32, limit int) {
	start, i, j := len(a.ops), len(reference), len(hypothesis)
	if i > 0 && j > 0 {
		a.fill(reference, hypothesis, j-i, limit, true)
	}
	for i > 0 && j > 0 {
		switch {
		case a.vertical(i, j) > 0:
			a.ops, i = append(a.ops, 'D'), i-1
		case a.vertical(i, j-1) < 0:
			a.ops, j = append(a.ops, 'I'), j-1
		case reference[i-1] == hypothesis[j-1]:
			a.ops, i, j = append(a.ops, 'H'), i-1, j-1
		default:
			a.ops, i, j = append(a.ops, 'S'), i-1, j-1
		}
	}
	a.add('D', i)
	a.add('I', j)
	slices.Reverse(a.ops[start:])
}
