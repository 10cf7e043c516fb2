package suite

import (
	"slices"

	"github.com/jostle/jostle/rules/record"
)

// absent is the index of a column that is not read.
const absent = -1

// Source is data whose columns are known.
type Source interface {
	Has(column string) bool
	Columns() []string
	// Format is as data.format would name it.
	Format() string
}

// Layout says which columns of a source play which role for a suite, and reads a row by that.
type Layout struct {
	// Columns are those to decode: only what the suite needs, since decoding is most of a policy's
	// time. Suite.Columns come first.
	Columns []Column
	// Inputs names the input columns. The rest are indexes in Columns, or -1.
	Inputs               []string
	Output, Expected, ID int
	Extra                []int
	// Flags has a column for each class, where those hold the expected labels. Expected is then the first.
	Flags []int
	// InputsForJudge says that the inputs are read only to show a judge the question.
	InputsForJudge bool
	// Lists are the parts of the input that have structure. A chat's column is also the one input.
	Lists []ListColumns
	// Missing lists the roles that the tests need and no column has.
	Missing []string

	task          *record.Task
	sets          *record.LabelSets
	inputs        []int
	score, scores int
	expectedAs    string
	facts         []fact
	// calls are the columns that may hold tool calls.
	calls []int
	// chat is the column of messages. textIsNoChat says that it is an ordinary input in a row where it is text.
	chat         int
	textIsNoChat bool
	// recorded says that rows hold the answers, and answered that a column was found for them.
	recorded, answered, seesInput bool
	// guessedOutput says that the output column was found by its usual name, and measuresOutput that a test takes its length.
	guessedOutput, measuresOutput bool
}

// needs is what a suite's tests ask of the data.
type needs struct {
	// seen has the variables that they name.
	seen []string
	// output says that a verdict rests on the output, and scored that one may rest on the expected value.
	output, scored bool
}

func (n *needs) sees(name string) bool { return slices.Contains(n.seen, name) }

func (s *Suite) needs() needs {
	n := needs{scored: s.Task != defaultTask}
	for _, t := range s.Tests {
		if t.Skip != "" {
			continue
		}
		usesMetric := slices.ContainsFunc(s.metrics, t.Uses)
		n.output = n.output || t.Sees("output") || usesMetric || !t.Asserts() && t.CountsCases()
		n.scored = n.scored || usesMetric || !t.Asserts()
		for _, name := range t.names.seen {
			add(&n.seen, name)
		}
	}
	return n
}

// Live reports whether a model gives the answers. Otherwise the data holds them.
func (s *Suite) Live() bool { return s.Model != nil || s.ASR != nil }

// Layout finds the columns: those that [data] names, which the source may lack, or else the task's usual ones.
func (s *Suite) Layout(source Source) *Layout {
	return s.layout(source, &s.Data, s.needs(), !s.Live())
}

func (s *Suite) layout(source Source, named *Data, n needs, recorded bool) *Layout {
	task := record.TaskNamed(s.Task)
	l := &Layout{
		Columns: append(make([]Column, 0, len(s.Columns)+4), s.Columns...),
		Output:  absent, Expected: absent, score: absent, scores: absent, chat: absent, expectedAs: named.ExpectedAs,
		task: task, sets: s.sets, recorded: recorded, seesInput: n.sees("input"), measuresOutput: len(s.measuring) > 0,
	}
	f := finder{layout: l, source: source, taken: append([]string{named.Expected, named.Output}, named.Input...)}
	f.findLists(named, n)
	inFlags := f.findFlags(named)
	if recorded {
		f.findAnswers(named.Output, n)
	}
	if recorded && (s.Live() || !l.answered) {
		// Such a record spells its variables out, so its intent is the model's and not the expected one.
		f.taken = append(f.taken, slices.DeleteFunc(slices.Clone(task.Gives), func(name string) bool { return !n.sees(name) })...)
	}
	needed := !recorded || l.seesInput
	// A task and a judge use an input if there is one.
	useful := len(named.Input) > 0 || s.Task != defaultTask
	if isChat := f.findChat(named, needed, n); !isChat && (needed || useful || s.Judge != nil) {
		f.findInputs(named.Input, needed)
		l.InputsForJudge = !needed && !useful
	}
	wantsExpected := n.scored || !recorded || named.Expected != "" || n.sees("expected")
	if wantsExpected && !inFlags {
		inChat := f.endsInReply()
		if l.Expected = f.find("expected", named.Expected, task.Expected, n.sees("expected") && !inChat); l.Expected == absent && inChat {
			l.Expected = l.chat
		}
	}
	if recorded {
		f.findFacts(n)
	}
	l.ID = l.add(named.ID, "data.id")
	for _, usual := range task.Extra {
		l.Extra = append(l.Extra, f.further(usual...))
	}
	if recorded && (n.scored || n.sees("scores") || n.sees("score")) {
		l.scores = f.further("scores")
	}
	if recorded && n.sees("score") {
		l.score = f.further("score")
	}
	return l
}

// add returns the index of a column. One with no place is optional.
func (l *Layout) add(name, place string) int {
	if name == "" {
		return absent
	}
	return addColumn(&l.Columns, Column{Name: name, Place: place, Optional: place == ""})
}

// finder gives the roles of a layout their columns.
type finder struct {
	layout *Layout
	source Source
	// taken lists the columns that have a role, so that none is guessed for a second.
	taken []string
}

func (f *finder) free(name string) bool {
	return f.source.Has(name) && !slices.ContainsFunc(f.taken, func(taken string) bool { return record.SameName(taken, name) })
}

func (f *finder) further(usual ...string) int {
	if i := slices.IndexFunc(usual, f.source.Has); i >= 0 {
		return f.layout.add(usual[i], "")
	}
	return absent
}

func (f *finder) find(role, named string, usual []string, needed bool) int {
	if named == "" {
		if i := slices.IndexFunc(usual, f.free); i >= 0 {
			named, f.taken = usual[i], append(f.taken, usual[i])
		} else if needed {
			f.layout.Missing = append(f.layout.Missing, role)
		}
	}
	return f.layout.add(named, "data."+role)
}

func (f *finder) findAnswers(named string, n needs) {
	l, usual := f.layout, f.layout.task.Output
	inParts := slices.ContainsFunc(l.task.Answers, f.source.Has)
	needed := n.output || !inParts && slices.ContainsFunc(l.task.Gives, n.sees)
	if needed && f.source.Format() == "text" {
		usual = append(slices.Clone(usual), "text")
	}
	l.Output = f.find("output", named, usual, needed)
	l.guessedOutput = named == "" && l.Output != absent
	l.answered = inParts || l.Output != absent
}

func (f *finder) findInputs(named []string, needed bool) {
	l := f.layout
	if l.Inputs = named; len(named) == 0 {
		var all []string
		if needed {
			all = f.source.Columns()
		}
		l.Inputs = record.GuessInputs(l.task.Inputs, all, f.free)
		f.taken = append(f.taken, l.Inputs...)
	}
	if len(l.Inputs) == 0 && needed {
		l.Missing = append(l.Missing, "input")
	}
	for _, name := range l.Inputs {
		l.inputs = append(l.inputs, l.add(name, "data.input"))
	}
}
