package pipeline

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/jostle/jostle/engine/internal/table"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/rules/suite"
)

// The last words of names such as model_output, and the first words of names such as gold_answer.
var (
	outputWords   = []string{"output", "response", "completion", "prediction", "pred", "answer", "reply", "hypothesis"}
	expectedWords = []string{"expected", "gold", "golden", "true", "correct", "reference", "ground", "target", "ideal"}
)

// noteAssumptions lists the columns that were found by their usual names, and warns where another could as well be meant.
func (p *Plan) noteAssumptions(source *table.Source) {
	l, named, usual := p.Layout, &p.Suite.Data, record.TaskNamed(p.Spec.Name)
	assume := func(role string, columns []string, isRival func(column string) bool) {
		columns = asWritten(columns, source.Columns())
		p.Assumed = append(p.Assumed, report.Assumption{Role: role, Value: strings.Join(columns, ", ")})
		rivals := slices.DeleteFunc(slices.Clone(source.Columns()), func(column string) bool { return p.reads(column) || !isRival(column) })
		if len(rivals) > 0 {
			p.Warnings = append(p.Warnings, fmt.Sprintf("the %s was read from %s, but the data also has %s; say which with %s = \"...\" under [data]",
				role, table.ListNames(columns), table.ListNames(rivals), role))
		}
	}
	p.noteLists(source)
	seesCalls := p.anyTest(func(t *suite.Test) bool { return t.Sees(record.ToolCalls) })
	hasCalls := slices.ContainsFunc([]string{"meta." + record.ToolCalls, record.ToolCalls, "toolCalls", "function_call"}, source.Has)
	if seesCalls && !hasCalls && !p.Suite.Live() {
		p.Warnings = append(p.Warnings, "the data has no tool_calls column, so calls are read from the output alone")
	}
	if len(named.Input) == 0 && named.Messages == "" && len(l.Inputs) > 0 {
		matters := p.Suite.Live() || p.anyTest(func(t *suite.Test) bool { return t.Sees("input") })
		assume("input", l.Inputs, func(column string) bool {
			return matters && slices.ContainsFunc(usual.Inputs, func(set []string) bool { return len(set) == 1 && record.SameName(set[0], column) })
		})
	}
	if named.Output == "" && l.Output != absent {
		column := l.Columns[l.Output].Name
		assume("output", []string{column}, func(column string) bool { return isAmong(column, usual.Output) || soundsLikeOutput(column) })
		if warning := l.OutputWarning(source.First(column)); warning != "" {
			p.Warnings = append(p.Warnings, warning)
		}
	}
	if named.Expected == "" && l.Expected != absent && l.Flags == nil {
		assume("expected", []string{l.Columns[l.Expected].Name}, func(column string) bool {
			return isAmong(column, usual.Expected) || soundsExpected(column)
		})
	}
}

// reads reports whether a column has a role, or a test names it.
func (p *Plan) reads(column string) bool {
	return slices.ContainsFunc(p.columns, func(read table.Column) bool { return record.SameName(read.Name, column) })
}

func isAmong(column string, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return record.SameName(name, column) })
}

// asWritten spells usual names as the data does.
func asWritten(names, columns []string) []string {
	written := slices.Clone(names)
	for i, name := range names {
		if at, _, _ := record.Find(name, columns); at >= 0 {
			written[i] = columns[at]
		}
	}
	return written
}

func wordsOf(column string) []string {
	return strings.FieldsFunc(strings.ToLower(column), func(r rune) bool { return !unicode.IsLetter(r) })
}

func soundsLikeOutput(column string) bool {
	words := wordsOf(column)
	return len(words) > 1 && slices.Contains(outputWords, words[len(words)-1]) && !slices.Contains(expectedWords, words[0])
}

func soundsExpected(column string) bool {
	words := wordsOf(column)
	if len(words) < 2 {
		return false
	}
	last := words[len(words)-1]
	return slices.Contains(expectedWords, words[0]) && (last == "label" || slices.Contains(outputWords, last))
}
