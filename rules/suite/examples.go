package suite

import (
	"context"
	"slices"

	"github.com/jostle/jostle/rules/internal/source"
	"github.com/jostle/jostle/rules/internal/value"
)

// example is an output, or a whole record, with the verdict that it must get.
type example struct {
	at   *source.Node
	want Verdict
}

func (c *compiler) examples(t *Test, f fields) {
	lists := c.read(f.table("examples"), " in examples", exampleKeys())
	if f.has("examples") && !f.has("operator") && !f.has("assert") && !f.has("compare") && !f.misspells("assert") && !f.misspells("operator") {
		c.mistake(f.nodes["examples"], "examples test an operator, assert or compare, and this test has none")
	}
	for _, want := range []Verdict{Pass, Fail} {
		if list := lists.nodes[want.String()]; list != nil {
			for _, at := range list.AsList() {
				t.examples = append(t.examples, example{at, want})
			}
		}
	}
}

// CheckExamples runs each test on its own examples. An error is of type Mistakes.
func (s *Suite) CheckExamples(ctx context.Context) error {
	var c collector
	e := s.NewEvaluator()
	for _, t := range s.Tests {
		if t.Skip != "" {
			continue
		}
		name := t.Name
		if t.Sweep != nil {
			name = t.Sweep.Name
		}
		for _, x := range t.examples {
			got, message := e.tryExample(ctx, t, x.at.Plain())
			if got == x.want {
				continue
			}
			outcome := [...]string{"passes", "fails: " + message, "breaks: " + message}[got]
			c.mistake(x.at, "the example %s must %s %q, but it %s", value.Masked(s.Mask)(x.at.Plain()), x.want, name, outcome)
		}
	}
	return c.err()
}

// tryExample applies where only to a record that has something for it to read.
func (e *Evaluator) tryExample(ctx context.Context, t *Test, example any) (Verdict, string) {
	record, isRecord := example.(map[string]any)
	if !isRecord {
		record = map[string]any{"output": example}
		if t.rule != nil && t.ruleColumn >= 0 {
			record = map[string]any{e.subjectName(t): example}
		}
	}
	c := e.suite.CaseOf(record)
	if original, ok := record["original"]; ok {
		side, isRecord := original.(map[string]any)
		if !isRecord {
			side = map[string]any{"output": original}
		}
		c.Original = &e.suite.CaseOf(side).Side
	}
	picked, finding := true, Finding{}
	given := func(name string) bool { return valueOf(oneRecord(record), name) != nil }
	if slices.ContainsFunc(t.names.whereColumns, given) || len(t.names.whereColumns) == 0 && !slices.ContainsFunc(t.names.where, func(name string) bool { return !given(name) }) {
		picked, finding = e.Where(ctx, t, c)
	}
	if picked {
		finding = e.Assert(ctx, t, c)
	}
	return finding.Verdict, e.Explain(ctx, t, c, finding).Message
}
