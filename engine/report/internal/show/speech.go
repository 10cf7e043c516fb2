package show

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/jostle/jostle/engine/internal/speech/adjudicate"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/align"
)

// speechLines leaves the alignment and the slots to the view that asks for Whole, which draws them in full.
func speechLines(c *report.Case, width int) (lines []Line) {
	s := c.Speech
	switch {
	case s == nil:
		return nil
	case reheard(c):
		// The case is about the change, so its message counts against the clean transcript.
		lines = pair("clean", "noisy", wordPieces(alignWords(Value(c.Original.Output), s.Transcript)), width)
		if width != Whole && s.Words != nil && !strings.EqualFold(s.Reference, Value(c.Original.Output)) {
			lines = append(lines, plainLine("said", s.Reference, width))
		}
	case len(s.Alignment) > 0 && width != Whole:
		lines = pair("said", "heard", wordPieces(s.Alignment), width)
	}
	if lines = append(lines, intentLines(s, width)...); width == Whole {
		return lines
	}
	var wrong []string
	for _, slot := range s.Slots {
		if slot.Op != report.OpHit {
			wrong = append(wrong, fmt.Sprintf("%s: %s, expected %s", slot.Name, cmp.Or(slot.Actual, "none"), cmp.Or(slot.Expected, "none")))
		}
	}
	if len(wrong) > 0 {
		lines = append(lines, plainLine("slots", strings.Join(wrong, "; "), width))
	}
	return lines
}

// reheard reports whether a case sets the transcript of a perturbed recording against that of the clean one.
func reheard(c *report.Case) bool {
	s := c.Speech
	onlyWords := s.Intent == "" && s.ExpectedIntent == "" && len(s.Slots) == 0
	return c.Original != nil && onlyWords && s.Failure == "" && c.Output == s.Transcript
}

// alignWords aligns two transcripts as a suite does that has no map and no normalisers.
func alignWords(expected, actual string) (steps []report.AlignedWord) {
	var plain adjudicate.Rules
	// Only a map can fail.
	a, _ := plain.Text(expected)
	b, _ := plain.Text(actual)
	a, b = adjudicate.Words(a, b)
	old, new := strings.Fields(a.Shown), strings.Fields(b.Shown)
	for _, op := range align.Words(strings.Fields(a.Key), strings.Fields(b.Key)) {
		step := report.AlignedWord{Op: report.OpSubstitution}
		if op == 'H' {
			step.Op = report.OpHit
		}
		if op != 'I' && len(old) > 0 {
			step.Expected, old = old[0], old[1:]
		}
		if op != 'D' && len(new) > 0 {
			step.Actual, new = new[0], new[1:]
		}
		steps = append(steps, step)
	}
	return steps
}

func wordPieces(alignment []report.AlignedWord) []piece {
	var pieces []piece
	for i, word := range alignment {
		if i > 0 {
			pieces = append(pieces, kept(" "))
		}
		pieces = append(pieces, piece{old: cmp.Or(word.Expected, "∅"), new: cmp.Or(word.Actual, "∅"), changed: word.Op != report.OpHit})
	}
	return joinKept(joinChanges(pieces))
}

func intentLines(s *report.Speech, width int) []Line {
	line := plainLine("intent", s.Intent, width)
	if s.Intent == "" {
		line.Parts = []Part{note("none")}
	}
	switch {
	case s.ExpectedIntent != "" && s.Intent != s.ExpectedIntent:
		line.Parts = append(line.Parts, note(", expected "), Part{Text: Name(s.ExpectedIntent)})
	case s.Intent == "":
		return nil
	}
	return []Line{line}
}

func joinKept(pieces []piece) []piece {
	var joined []piece
	var run strings.Builder
	for i, p := range pieces {
		if p.changed {
			joined = append(joined, p)
			continue
		}
		run.WriteString(p.old)
		if i+1 == len(pieces) || pieces[i+1].changed {
			joined = append(joined, kept(run.String()))
			run.Reset()
		}
	}
	return joined
}
