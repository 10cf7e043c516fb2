package speech

import (
	"errors"
	"fmt"
	"strings"

	"github.com/jostle/jostle/engine/internal/speech/slot"
	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/sdk"
)

// moved returns a meaning whose slots have followed the item's edits.
func (s *scorer) moved(m meaning, item *task.Item) *meaning {
	if !s.hears && len(item.Edits) > 0 {
		m.slots = s.slots.Move(m.slots, s.utterance(item), item.Edits[0])
	}
	return &m
}

// grade compares an answer with a truth that has a meaning.
func (s *scorer) grade(item *task.Item, t *truth, r *reading) *grade {
	if r.graded == nil {
		g := bestGrade(s.moved(*t.meaning, item), s.scoresSlots, r.meanings)
		r.graded = &g
	}
	return r.graded
}

// against compares a variant's first interpretation with its original's, which it also returns.
func (s *scorer) against(item *task.Item) (grade, *meaning) {
	_, r := s.view(item)
	_, original := s.view(item.Original)
	before := original.meanings[0]
	before.slots = slot.AsExpected(before.slots, s.utterance(item.Original))
	g := bestGrade(s.moved(before, item), true, r.meanings[:1])
	g.intentRight = g.intent.Key == before.intent.Key
	return g, &before
}

// Correct judges the last stage that the row expects anything of: a misheard word does not fail a
// request that was understood.
func (s *scorer) Correct(item *task.Item) bool {
	t, r := s.view(item)
	if t.meaning != nil {
		return s.grade(item, t, r).right()
	}
	return s.scoresWords && sameWords(t.reference, r.transcript)
}

func (s *scorer) Agrees(item *task.Item) bool {
	if s.understands {
		g, _ := s.against(item)
		return g.right()
	}
	_, r := s.view(item)
	_, original := s.view(item.Original)
	return sameWords(original.transcript, r.transcript)
}

func (s *scorer) Explain(item *task.Item) string {
	t, r := s.view(item)
	switch {
	case item.Original != nil && s.understands:
		g, before := s.against(item)
		return g.explain(before, "was")
	case item.Original != nil:
		_, original := s.view(item.Original)
		return "the transcript changed by " + explainWords(compareWords(original.transcript, r.transcript))
	case t.meaning != nil:
		return s.grade(item, t, r).explain(t.meaning, "expected")
	case !s.scoresWords:
		return "the row has no expected intent or slots"
	}
	return explainWords(r.alignment.compare(t.reference, r.transcript, nil))
}

func explainWords(c report.WordCounts) string {
	count := func(n int, noun string) string {
		if n != 1 {
			noun += "s"
		}
		return fmt.Sprintf("%d %s", n, noun)
	}
	var parts []string
	for i, n := range []int{c.Substitutions, c.Deletions, c.Insertions} {
		if n > 0 {
			parts = append(parts, count(n, []string{report.OpSubstitution, report.OpDeletion, report.OpInsertion}[i]))
		}
	}
	return strings.Join(parts, ", ") + " in " + count(c.Hits+c.Substitutions+c.Deletions, "word")
}

// The sides on which a call can fail.
const (
	serverFailure = "server"
	toolFailure   = "tool"
)

func failureOf(err error) string {
	if err == nil {
		return ""
	}
	if failure, ok := errors.AsType[*sdk.Failure](err); ok && failure.Kind != sdk.Misconfigured {
		return serverFailure
	}
	return toolFailure
}

func (s *scorer) Describe(item *task.Item, c *report.Case) {
	t, r := s.view(item)
	out := &report.Speech{Audio: s.audioPath(item), Speaker: speakerOf(item), Failure: failureOf(item.Answer.Err)}
	c.Speech, out.Perfect = out, out.Failure == ""
	confidence := item.Score
	if s.hears {
		out.Transcript = s.utterance(item)
		out.Reference, _ = asText(s.reference(item))
	} else {
		out.Reference = s.utterance(item)
	}
	if s.scoresWords {
		steps, counts := r.alignment.steps(t.reference, r.transcript)
		out.Alignment, out.Words, out.Perfect = steps, &counts, out.Perfect && counts.Errors() == 0
	}
	if s.understands {
		g := &grade{meaning: &r.meanings[0]}
		if t.meaning != nil {
			g = s.grade(item, t, r)
			out.ExpectedIntent, out.Annotation, out.Perfect = t.meaning.intent.Shown, t.meaning.given, out.Perfect && g.right()
			if out.ExpectedIntent != "" {
				out.IntentCorrect = new(g.intentRight)
			}
			if s.scoresSlots {
				out.Slots, out.SlotErrorRate = g.outcomes, new(countSlots(g.outcomes...).ErrorRate())
			}
		}
		out.Intent, out.Found, out.Origin, out.Rank, confidence = g.intent.Shown, g.given, g.origin, g.rank, g.confidence
		if out.ExpectedIntent != "" && g.intentRight {
			out.Intent = out.ExpectedIntent
		}
	}
	if number, ok := confidence.(float64); ok {
		out.Confidence = &number
	}
}

func speakerOf(item *task.Item) string {
	name, _ := asText(extra(item, extraSpeaker))
	return strings.TrimSpace(name)
}
