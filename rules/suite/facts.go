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
	if n.sees("refused") {
		f.findFact("refusal")
		f.findFact("finish_reason")
	}
	f.findCalls(n)
}

func (f *finder) findFact(key string) {
	for _, name := range [...]string{"meta." + key, key} {
		if f.free(name) {
			f.layout.facts = append(f.layout.facts, fact{key, f.layout.add(name, "")})
			return
		}
	}
}

func (f *finder) findCalls(n needs) {
	l := f.layout
	comparesCalls := n.scored && l.task.Name == defaultTask
	if !comparesCalls && !n.sees(record.ToolCalls) && !n.sees("refused") {
		return
	}
	names := []string{"meta." + record.ToolCalls, record.ToolCalls, "toolCalls", "function_call"}
	if !n.sees(record.ToolCalls) {
		names = names[:2]
	}
	for _, name := range names {
		if f.free(name) {
			l.calls = append(l.calls, l.add(name, ""))
		}
	}
	// Calls alone are an answer, unless a test is about the text.
	if len(l.calls) > 0 && l.Output == absent && !n.sees("output") {
		l.Output, l.answered = l.calls[0], true
		l.Missing = slices.DeleteFunc(l.Missing, func(role string) bool { return role == "output" })
	}
}

func (l *Layout) readFacts(values []any, answer *sdk.Answer) {
	for _, fact := range l.facts {
		if v := cell(values, fact.column); v != nil {
			setMeta(answer, fact.key, v)
		}
	}
	if calls := l.callsIn(values); calls != nil {
		setMeta(answer, record.ToolCalls, calls)
	}
	if slices.Contains(l.calls, l.Output) {
		answer.Output = ""
	}
}

// callsIn prefers a column that has calls to an earlier one that is empty.
func (l *Layout) callsIn(values []any) (calls any) {
	for _, column := range l.calls {
		if v := cell(values, column); v != nil && len(record.ListedCalls(calls)) == 0 {
			calls = v
		}
	}
	return calls
}
