package suite

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jostle/jostle/rules/internal/expression"
	"github.com/jostle/jostle/rules/internal/operator"
	"github.com/jostle/jostle/rules/internal/order"
	"github.com/jostle/jostle/rules/internal/source"
	"github.com/jostle/jostle/rules/internal/value"
	"github.com/jostle/jostle/sdk"
)

// names records what a test's expressions name.
type names struct {
	// seen has those of all case expressions, where those of where alone, and used those of the threshold.
	seen, where, used []string
	// whereColumns are the columns that where reads.
	whereColumns []string
	// missing is a function that a partial catalogue lacks.
	missing string
}

func add(list *[]string, name string) {
	if !slices.Contains(*list, name) {
		*list = append(*list, name)
	}
}

// Asserts reports whether the test has an operator, assert or compare. If not, the task's default assertion holds.
func (t *Test) Asserts() bool { return t.rule != nil || t.assert != nil || t.compare != nil }

// Sees reports whether any expression on a case names a variable, such as output, input or latency_ms.
func (t *Test) Sees(name string) bool { return t.names != nil && slices.Contains(t.names.seen, name) }

// Filters reports whether the test has a where.
func (t *Test) Filters() bool { return t.where != nil }

// WhereSees is Sees for the where alone.
func (t *Test) WhereSees(name string) bool {
	return t.names != nil && slices.Contains(t.names.where, name)
}

// Uses reports whether the threshold names a total or metric, also under original or baseline, or one of those two.
func (t *Test) Uses(name string) bool { return t.names != nil && slices.Contains(t.names.used, name) }

// CountsCases reports whether the gate rests on how many cases passed.
func (t *Test) CountsCases() bool {
	return t.MinPassRate != nil || slices.ContainsFunc([]string{"pass_rate", "fail_rate", "passed", "failed"}, t.Uses)
}

// Protected returns the byte spans that protect matches, in order. They may overlap.
func (t *Test) Protected(text string) ([][2]int, error) {
	var all [][2]int
	for _, p := range t.protect {
		spans, err := p.Find(text, -1)
		if err != nil {
			return nil, fmt.Errorf("protect: %w", err)
		}
		all = append(all, slices.DeleteFunc(spans, func(span [2]int) bool { return span[0] == span[1] })...)
	}
	order.Spans(all)
	return all, nil
}

func (c *compiler) assertion(t *Test, f fields) {
	t.where = c.caseExpression(t, f, "where", sdk.Bool)
	t.assert = c.caseExpression(t, f, "assert", sdk.Bool)
	t.compare = c.caseExpression(t, f, "compare", sdk.Any)
	if t.compare != nil && !f.varies() {
		add(&t.names.seen, "expected")
	}
	if t.compare != nil && !slices.ContainsFunc(answerNames(), t.Sees) {
		c.mistake(f.nodes["compare"], "compare must name the output, or it would agree whatever the model says")
	}
	if name, operand := f.text("operator"), f.values["value"]; name != "" && operand != nil {
		c.rule(t, f, name, operand)
	}
	if t.names.missing != "" && t.Skip == "" {
		t.Skip = fmt.Sprintf("it calls %s, which this program does not offer", t.names.missing)
	}
}

// varies reports whether a test's cases have an original.
func (f fields) varies() bool {
	return f.has("perturb") || f.whole("repeat") > 0 || f.misspells("perturb")
}

func (c *compiler) rule(t *Test, f fields, name string, operand any) {
	rule, err := operator.New(name, operand)
	if err != nil {
		c.mistake(f.nodes["value"], "%v", err)
		return
	}
	if one, ok := operand.(string); ok && strings.Contains(one, ",") && (strings.HasSuffix(name, "_any") || strings.HasSuffix(name, "_all")) {
		c.warn(f.nodes["value"], `%s is one value, commas and all; write several as a list, as in ["a", "b"]`, value.Quote(one))
	}
	t.rule, t.ruleColumn = rule, -1
	switch column := strings.TrimPrefix(f.text("column"), "row."); column {
	case "", "output":
		add(&t.names.seen, "output")
	default:
		t.ruleColumn = c.column(t, column, f.nodes["column"], false)
	}
}

func (c *compiler) caseExpression(t *Test, f fields, name string, want sdk.Kind) *expression.Program {
	written, given := f.values[name].(string)
	if !given {
		return nil
	}
	scope := caseScope{compiler: c, test: t, at: f.nodes[name], where: name == "where", varies: f.varies()}
	c.expressionAt = f.nodes[name]
	program, err := expression.Compile(written, scope.scope(), want)
	c.expressionMistakes(f.nodes[name], name, err)
	return program
}

func (c *compiler) expressionMistakes(at *source.Node, name string, err error) {
	if err != nil {
		c.mistake(at, "%s: %s", name, strings.ReplaceAll(err.Error(), "\n", "\n"+name+": "))
	}
}

// column returns the index of a column in Case.Row. A test that does not run asks nothing of the data.
func (c *compiler) column(t *Test, name string, at *source.Node, optional bool) int {
	if t.Skip != "" {
		return absent
	}
	i := addColumn(&c.suite.Columns, Column{Name: name, Place: at.Place(), Optional: optional})
	if i == maxColumns {
		c.mistake(at, "the suite names more than %d columns, which is the limit", maxColumns)
		c.suite.Columns = c.suite.Columns[:maxColumns]
		return absent
	}
	return i
}

// addColumn returns the column's index. One that is there already stays optional only if both are.
func addColumn(columns *[]Column, column Column) int {
	i := slices.IndexFunc(*columns, func(have Column) bool { return have.Name == column.Name })
	if i < 0 {
		*columns = append(*columns, column)
		return len(*columns) - 1
	}
	if (*columns)[i].Optional && !column.Optional {
		(*columns)[i] = column
	}
	return i
}
