package suite

import (
	"slices"
	"strings"

	"github.com/jostle/jostle/rules/internal/expression"
	"github.com/jostle/jostle/rules/internal/value"
	"github.com/jostle/jostle/sdk"
)

// sealedAnatomy keeps the embedded field of Test unexported.
type sealedAnatomy = expression.Sealed

func dissect(t *Test, f fields) (a expression.Anatomy) {
	if a.Answers = answerNames(); t.where != nil {
		a.WhereReads = t.where.Reads
	}
	switch {
	case t.assert != nil:
		a.Bans, a.Reads = t.assert.Bans, t.assert.Reads
	case t.compare != nil:
		a.Reads = t.compare.Reads
	case t.rule != nil:
		subject := expression.Variable{Name: "output", Kind: sdk.Any, Get: func(env any) (any, error) { return value.Plain(t.subject(env.(*Case))), nil }}
		if t.ruleColumn >= 0 {
			subject.Name = "row." + strings.TrimPrefix(f.text("column"), "row.")
		}
		a.Reads = []string{subject.Name}
		if finder := t.rule.Finder(); finder != nil && t.rule.Negated() {
			a.Bans = expression.BanOn(&subject, finder)
		}
	}
	return a
}

func (c *compiler) action(t *Test, f fields) {
	t.Action, t.sealedAnatomy = f.text("action"), expression.Seal(dissect(t, f))
	switch {
	case t.Action == "" && t.Warning:
		t.Action = "log"
	case t.Action == "":
		t.Action = "block"
	}
	hasMistake := (f.has("assert") || f.has("operator") || f.misspells("assert") || f.misspells("operator")) && !t.Asserts()
	if t.Action != "mask" || hasMistake {
		return
	}
	bans := expression.AnatomyOf(t).Bans
	other := slices.IndexFunc(bans.List, func(ban expression.Ban) bool {
		return !slices.Contains([]string{"output", "input", "row.input"}, ban.Subject.Name)
	})
	if !bans.Only {
		c.mistake(f.nodes["action"], `"mask" is for a rule that only forbids a match, as not_contains, not_icontains, not_contains_any, `+
			`not_matches and not has_pii(output) do; use "block" or "log", or give that part a test of its own`)
	} else if other >= 0 {
		c.mistake(f.nodes["action"], `"mask" changes only output and input, and this rule reads %s; name one of those, or use "block" or "log"`, bans.List[other].Subject.Name)
	}
}
