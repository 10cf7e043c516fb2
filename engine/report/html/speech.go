package html

import (
	"fmt"
	"strings"

	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/engine/report/internal/show"
)

const (
	maxWords = 3000
	maxSlots = 50
)

// speechView is what the speech tasks add to a listed case.
type speechView struct {
	// Counts sums up Words, which are the alignment with the reference.
	Counts    string
	Words     []report.AlignedWord
	MoreWords int
	Slots     []report.Slot
	Errors    int
	// Clean and Noisy are the numbers of the page's clips, or 0.
	Clean, Noisy int
	Perturbed    bool

	source report.Speech
}

func newSpeechView(c *report.Case) *speechView {
	s := c.Speech
	v := &speechView{Slots: s.Slots[:min(len(s.Slots), maxSlots)], Errors: speechErrors(s), Perturbed: c.Original != nil}
	v.source = report.Speech{Audio: s.Audio, Clip: s.Clip}
	if c.Verdict == fixedVerdict {
		// That clip is in the baseline's folder, and this run may have another of its name.
		v.source.Clip = ""
	}
	v.Words, v.MoreWords = firstWords(s.Alignment)
	if s.Words != nil {
		v.Counts = wordCounts(*s.Words)
	}
	return v
}

func wordCounts(c report.WordCounts) string {
	var kinds []string
	for i, n := range []int{c.Substitutions, c.Deletions, c.Insertions} {
		if n > 0 {
			kinds = append(kinds, show.Plural(n, []string{report.OpSubstitution, report.OpDeletion, report.OpInsertion}[i]))
		}
	}
	words := show.Plural(c.Hits+c.Substitutions+c.Deletions, "word")
	if kinds == nil {
		return "no error in " + words
	}
	return fmt.Sprintf("%s in %s · wer %s", strings.Join(kinds, ", "), words, show.Metric("wer", c.ErrorRate()))
}

// speechErrors counts the wrong words, slots and intent.
func speechErrors(s *report.Speech) (errors int) {
	if s.Words != nil {
		errors = s.Words.Errors()
	}
	if s.IntentCorrect != nil && !*s.IntentCorrect {
		errors++
	}
	for _, slot := range s.Slots {
		if !isRight(slot.Op) {
			errors++
		}
	}
	return errors
}

// speechRank is higher for a case that has more claim to be on the page.
func speechRank(s *report.Speech) int {
	const audible = 1 << 24
	switch {
	case s == nil:
		return 0
	case s.Clip != "":
		return audible + speechErrors(s)
	}
	return speechErrors(s)
}

func (v *speechView) size() int {
	const markup = 30
	size := markup * len(v.Slots)
	for _, word := range v.Words {
		if size += len(word.Actual) + 1; word.Op != report.OpHit {
			size += len(word.Expected) + 2*markup
		}
	}
	return size
}

// firstWords takes apart the runs of hits that a long alignment has, up to maxWords.
func firstWords(alignment []report.AlignedWord) (words []report.AlignedWord, more int) {
	add := func(word report.AlignedWord) {
		if len(words) < maxWords {
			words = append(words, word)
		} else {
			more++
		}
	}
	for _, step := range alignment {
		if step.Op != report.OpHit {
			add(step)
			continue
		}
		for word := range strings.SplitSeq(step.Expected, " ") {
			add(report.AlignedWord{Op: report.OpHit, Expected: word, Actual: word})
		}
	}
	return words, more
}
