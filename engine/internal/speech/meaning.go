package speech

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/jostle/jostle/engine/internal/speech/adjudicate"
	"github.com/jostle/jostle/engine/internal/speech/slot"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/record"
)

// The origins that totals keep apart.
const (
	originGrammar     = "grammar"
	originStatistical = "statistical"
)

// meaning is an intent with its slots, expected or found.
type meaning struct {
	intent adjudicate.Text
	slots  []slot.Slot
	// given is the slots as they were written, decoded.
	given      any
	origin     string
	confidence any
}

// grade is how an interpretation compares with what is expected.
type grade struct {
	*meaning
	rank        int
	intentRight bool
	outcomes    []report.Slot
}

func (g *grade) right() bool { return g.intentRight && slot.Errors(g.outcomes) == 0 }

// readMeaning makes an answer that package record has read ready to compare.
func (s *scorer) readMeaning(item *record.Item, text string) (m meaning, err error) {
	answer := &item.Answer
	m = meaning{given: answer.Slots, origin: originOf(answer.Meta["origin"]), confidence: item.Score}
	if m.intent, err = s.intent(record.Written(item.Intent)); err != nil {
		return m, err
	}
	if m.given == nil {
		m.slots, err = s.slots.FromEntities(answer.Entities, text)
		m.given = slot.Written(m.slots)
	} else if m.slots, err = s.slots.Read(m.given, text); err != nil {
		err = fmt.Errorf("the answer's slots: %w", err)
	}
	return m, err
}

// intent compares names as classification does labels, unless case matters.
func (s *scorer) intent(name string) (adjudicate.Text, error) {
	intent, err := s.rules.Name(name)
	if !s.config.Data.CaseSensitive {
		intent.Key, _, _ = record.Label(intent.Shown)
	}
	return intent, err
}

func originOf(value any) string {
	name, _ := value.(string)
	return strings.ToLower(strings.TrimSpace(name))
}

// bestGrade takes from an n-best list the first entry that is wholly right, else the first with the
// right intent, else the first.
func bestGrade(expected *meaning, scoresSlots bool, found []meaning) grade {
	var best grade
	for rank := range found {
		g := grade{meaning: &found[rank], rank: rank, intentRight: expected.intent.Key == "" || expected.intent.Key == found[rank].intent.Key}
		if scoresSlots {
			g.outcomes = slot.Compare(expected.slots, g.slots)
		}
		if g.right() {
			return g
		}
		if rank == 0 || g.intentRight && !best.intentRight {
			best = g
		}
	}
	return best
}

// explain lists the differences from an expected meaning, which word introduces.
func (g *grade) explain(expected *meaning, word string) string {
	const most = 5
	var parts []string
	if !g.intentRight {
		parts = append(parts, fmt.Sprintf("the intent is %s, %s %s", cmp.Or(g.intent.Shown, noIntent), word, cmp.Or(expected.intent.Shown, noIntent)))
	}
	for _, o := range g.outcomes {
		switch o.Op {
		case report.OpSubstitution:
			parts = append(parts, fmt.Sprintf("%s is %q, %s %q", o.Name, o.Actual, word, o.Expected))
		case report.OpDeletion:
			parts = append(parts, fmt.Sprintf("%s is missing, %s %q", o.Name, word, o.Expected))
		case report.OpInsertion:
			parts = append(parts, fmt.Sprintf("%s is %q, %s none", o.Name, o.Actual, word))
		}
	}
	if len(parts) > most {
		parts = append(parts[:most], fmt.Sprintf("and %d more", len(parts)-most))
	}
	return strings.Join(parts, "; ")
}
