package tally

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/jostle/jostle/engine/internal/edit"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/sdk"
)

const (
	// causeBytes bounds the sample of cases that a test's causes are counted on.
	causeBytes     = 2 << 20
	causeCaseBytes = 64
	// maxCauseText is the longest word or edit that is worth naming.
	maxCauseText = 60
	shownWords   = 8
	shownEdits   = 5
	// minCauseScore is how many standard errors above the test's own failure rate a cause must lie.
	minCauseScore = 2
)

// Causes samples a test's cases with the words that their edits changed. To count every word would
// take memory that grows with the rows. The sample is the cases with the lowest hashes that fit in
// causeBytes, which is the same whatever the order; nearly always it is all of them.
type Causes struct {
	Cases map[uint64]*causeCase `json:"cases,omitempty"`
	// Cutoff, if not zero, is the lowest hash that did not fit.
	Cutoff uint64 `json:"cutoff,string,omitempty"`
	bytes  int
}

type causeCase struct {
	// Words has each word before and after its edit, each followed by a NUL.
	Words  string `json:"words"`
	Cases  int    `json:"cases"`
	Failed int    `json:"failed"`
}

// CauseHash joins the hashes of a case's original and of its input. The upper half tells the row.
func CauseHash(original, input uint64) uint64 { return original<<32 | input>>32 }

// Wants reports whether a case with this hash would be kept.
func (c *Causes) Wants(hash uint64) bool { return c.Cutoff == 0 || hash < c.Cutoff }

// Add counts a case, with what AppendWords gave for it.
func (c *Causes) Add(hash uint64, words string, failed bool) {
	one := causeCase{Words: words, Cases: 1}
	if failed {
		one.Failed = 1
	}
	c.add(hash, one)
}

func (c *Causes) add(hash uint64, other causeCase) {
	if have := c.Cases[hash]; have != nil {
		have.Cases, have.Failed = have.Cases+other.Cases, have.Failed+other.Failed
		return
	}
	if !c.Wants(hash) {
		return
	}
	if c.Cases == nil {
		c.Cases = map[uint64]*causeCase{}
	}
	c.Cases[hash] = new(other)
	if c.bytes += len(other.Words) + causeCaseBytes; c.bytes > causeBytes+causeBytes/4 {
		c.Trim()
	}
}

// Trim drops the cases that do not fit.
func (c *Causes) Trim() {
	c.bytes = 0
	for _, hash := range slices.Sorted(maps.Keys(c.Cases)) {
		size := len(c.Cases[hash].Words) + causeCaseBytes
		if c.Wants(hash) && c.bytes+size > causeBytes {
			c.Cutoff = hash
		}
		if c.Wants(hash) {
			c.bytes += size
		} else {
			delete(c.Cases, hash)
		}
	}
}

func (c *Causes) merge(other *Causes) {
	if other.Cutoff != 0 && c.Wants(other.Cutoff) {
		c.Cutoff = other.Cutoff
	}
	for hash, theirs := range other.Cases {
		if theirs != nil {
			c.add(hash, *theirs)
		}
	}
}

// AppendWords appends the words of text that the edits change, each with what it becomes.
func AppendWords(words []byte, text string, edits []sdk.Edit) []byte {
	for i := 0; i < len(edits); {
		start, end := widen(text, edits[i])
		mark, done := len(words), start
		first := i
		for i++; i < len(edits); i++ {
			next, further := widen(text, edits[i])
			if next >= end {
				break
			}
			end = max(end, further)
		}
		words = append(append(words, strings.TrimSpace(text[start:end])...), 0)
		middle := len(words)
		for _, e := range edits[first:i] {
			words, done = append(append(words, text[done:e.Start]...), e.Text...), e.End
		}
		words = append(append(words, text[done:end]...), 0)
		if middle-mark > maxCauseText || len(words)-middle > 2*maxCauseText || strings.Count(string(words[mark:]), "\x00") > 2 {
			words = words[:mark]
		}
	}
	return words
}

// widen stretches an edit to the words that it is part of. Text added beside a word is no part of it.
func widen(text string, e sdk.Edit) (start, end int) {
	start, end = e.Start, e.End
	own := cmp.Or(text[start:end], e.Text)
	first, _ := utf8.DecodeRuneInString(own)
	last, _ := utf8.DecodeLastRuneInString(own)
	before, size := utf8.DecodeLastRuneInString(text[:start])
	after, _ := utf8.DecodeRuneInString(text[end:])
	inside := start == end && inWord(before) && inWord(after)
	phrase := start == end && !inside && strings.Contains(own, " ")
	for ; !phrase && (inside || inWord(first)) && inWord(before) && e.Start-start < maxCauseText; before, size = utf8.DecodeLastRuneInString(text[:start]) {
		start -= size
	}
	for ; !phrase && (inside || inWord(last)) && inWord(after) && end-e.End < maxCauseText; after, _ = utf8.DecodeRuneInString(text[end:]) {
		end += utf8.RuneLen(after)
	}
	return start, end
}

func inWord(r rune) bool { return edit.InWord(r) || r == '\'' || r == '’' }

// report returns the words, then the edits, whose cases fail most clearly more often than the rest,
// and the number of cases that they were counted on.
func (c *Causes) report() (causes []report.Cause, cases int) {
	c.Trim()
	type key struct{ kind, from, to string }
	type count struct {
		cases, failed int
		last          *causeCase
		// A row's variants are alike, so a cause must have failed in a second row.
		firstRow  uint64
		secondRow bool
	}
	counts, failed := map[key]*count{}, 0
	for _, one := range c.Cases {
		failed += one.Failed
	}
	if failed == 0 {
		return nil, 0
	}
	for hash, one := range c.Cases {
		cases += one.Cases
		words := strings.Split(one.Words, "\x00")
		for i := 0; i+1 < len(words); i += 2 {
			for _, k := range []key{{"word", strings.ToLower(words[i]), ""}, {"edit", words[i], strings.TrimSpace(words[i+1])}} {
				if counts[k] == nil {
					counts[k] = &count{}
				}
				if n := counts[k]; n.last != one {
					if one.Failed > 0 && n.failed == 0 {
						n.firstRow = hash >> 32
					}
					n.secondRow = n.secondRow || one.Failed > 0 && n.firstRow != hash>>32
					n.cases, n.failed, n.last = n.cases+one.Cases, n.failed+one.Failed, one
				}
			}
		}
	}
	rate := float64(failed) / float64(cases)
	score := func(c report.Cause) float64 {
		return (float64(c.Failed) - float64(c.Cases)*rate) / math.Sqrt(float64(c.Cases)*rate*(1-rate))
	}
	for k, n := range counts {
		cause := report.Cause{Kind: k.kind, From: k.from, To: k.to, Cases: n.cases, Failed: n.failed}
		if n.secondRow && k.from+k.to != "" && score(cause) >= minCauseScore {
			causes = append(causes, cause)
		}
	}
	sort.Slice(causes, func(i, j int) bool {
		a, b := causes[i], causes[j]
		return cmp.Or(cmp.Compare(b.Kind, a.Kind), cmp.Compare(score(b), score(a)), cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To)) < 0
	})
	room := map[string]int{"word": shownWords, "edit": shownEdits}
	return slices.DeleteFunc(causes, func(c report.Cause) bool {
		room[c.Kind]--
		return room[c.Kind] < 0
	}), cases
}
