package suite

import (
	"slices"

	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

// fact is a column that holds what a model gives beside its text, under that key of the answer's Meta.
type fact struct {
	key    string
	column int
}

// findFacts follows the search for the output and the expected value, whose columns it leaves alone.
func (f *finder) findFacts(n needs) {
	l := f.layout
	if n.sees("refused") {
		f.findFact("refusal")
		f.findFact("finish_reason")
	}
	comparesCalls := n.scored && l.task.Name == defaultTask
	wantsCalls := comparesCalls || n.sees(record.ToolCalls) || n.sees("refused")
	if !wantsCalls || !f.findFact(record.ToolCalls) {
		return
	}
	// Calls alone are an answer, unless a test is about the text.
	if l.Output == absent && !n.sees("output") {
		last := len(l.facts) - 1
		l.Output, l.answered = l.facts[last].column, true
		l.Missing = slices.DeleteFunc(l.Missing, func(role string) bool { return role == "output" })
	}
}

func (f *finder) findFact(key string) (found bool) {
	for _, name := range [...]string{"meta." + key, key} {
		if f.free(name) {
			f.layout.facts = append(f.layout.facts, fact{key, f.layout.add(name, "")})
			return true
		}
	}
	return false
}

func (l *Layout) readFacts(values []any, answer *sdk.Answer) {
	for _, fact := range l.facts {
		if fact.column == l.Output {
			answer.Output = ""
		}
		if v := cell(values, fact.column); v != nil {
			setMeta(answer, fact.key, v)
		}
	}
}
