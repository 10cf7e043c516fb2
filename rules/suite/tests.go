package suite

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/jostle/jostle/rules/internal/pattern"
	"github.com/jostle/jostle/rules/internal/source"
	"github.com/jostle/jostle/rules/internal/value"
	"github.com/jostle/jostle/rules/record"
)

// draft is a [[test]] before it has its final name and its levels.
type draft struct {
	*Test
	at *source.Node
	// named says that the suite gave the name.
	named bool
	sweep *sweep
}

func (c *compiler) tests() {
	nodes := get[[]*source.Node](c.root, "test")
	if len(nodes) > maxTests {
		c.mistake(nodes[maxTests], "the suite has more than %d tests, which is the limit", maxTests)
		return
	}
	var drafts []draft
	repeat, repeatAt, keys := c.root.whole("repeat"), c.root.nodes["repeat"], testKeys()
	for _, node := range nodes {
		f := c.read(c.withoutStrayParams(node), " in [[test]]", keys)
		d := c.test(f)
		if f.has("perturb") && d.Skip == "" && f.whole("repeat") > repeat {
			repeat, repeatAt = f.whole("repeat"), f.nodes["repeat"]
		}
		drafts = append(drafts, d)
	}
	if repeat > 0 {
		at := source.NewTable(repeatAt.Origin, repeatAt.Line)
		at.Put("repeat", repeatAt)
		d := c.test(c.read(at, "", keys))
		// It shows the same rows as the tests that it serves.
		d.Redact = d.Redact || slices.ContainsFunc(drafts, func(other draft) bool { return other.Redact })
		drafts = append(drafts, d)
	}
	c.name(drafts)
	taken := map[string]bool{}
	for _, d := range drafts {
		for _, t := range d.levels() {
			if taken[t.Name] {
				c.mistake(d.at, "two tests are named %q; give each a name of its own", t.Name)
			}
			taken[t.Name] = true
			if c.suite.Tests = append(c.suite.Tests, t); len(c.suite.Tests) > maxTests {
				c.mistake(d.at, "the suite has more than %d tests, which is the limit", maxTests)
				return
			}
		}
	}
}

func (c *compiler) test(f fields) draft {
	t := &Test{Name: f.text("name"), Place: f.at.Place(), Skip: f.text("skip"), message: f.text("message"), names: &names{}}
	d := draft{Test: t, at: f.at, named: t.Name != ""}
	if f.text("needs") == "judge" && !c.root.has("judge") && t.Skip == "" {
		t.Skip = "it needs a [judge] model: add one, or pass --set judge.type=..."
	}
	c.checkCombinations(f)
	if f.has("perturb") && !f.has("assert") && !f.has("operator") {
		c.applyDefaults(f)
	}
	t.Given = map[string]any{}
	for _, key := range []string{"where", "protect", "turns", "operator", "value", "column", "assert", "compare"} {
		if f.has(key) {
			t.Given[key] = f.nodes[key].Plain()
		}
	}
	t.Warning, t.Redact = f.text("severity") == "warning", get[bool](f, "redact")
	if !f.has("redact") { // It loosens nothing, so its default holds for every test.
		t.Redact = get[bool](c.defaults, "redact")
	}
	t.Count, t.Inputs = max(f.whole("count"), 1), f.texts("inputs")
	c.search(t, f)
	t.MinCases, t.MaxErrorRate = f.whole("min_cases"), get[float64](f, "max_error_rate")
	if f.has("perturb") {
		d.sweep = c.perturb(t, f)
	} else {
		t.Repeat = f.whole("repeat")
	}
	c.assertion(t, f)
	c.action(t, f)
	c.gate(t, f)
	c.examples(t, f)
	for _, by := range []fields{c.root, f} {
		for _, name := range by.texts("by") {
			if i := c.column(t, strings.TrimPrefix(name, "row."), by.nodes["by"], false); i >= 0 && !slices.Contains(t.By, i) {
				t.By = append(t.By, i)
			}
		}
	}
	if !d.named {
		t.Name = defaultName(t, f)
	}
	return d
}

func (c *compiler) checkCombinations(f fields) {
	for _, group := range []struct {
		needed string
		keys   []string
	}{
		{"perturb", []string{"params", "prob", "count", "max_edits", "search", "protect", "inputs"}},
		{"operator", []string{"value", "column"}},
	} {
		for _, name := range group.keys {
			if f.has(name) && !f.has(group.needed) && !f.misspells(group.needed) {
				c.mistake(f.nodes[name], "%s does nothing without %s", name, group.needed)
			}
		}
	}
	if f.has("operator") && !f.has("value") && !f.misspells("value") {
		c.mistake(f.nodes["operator"], "operator needs a value")
	}
	for _, pair := range [][2]string{{"operator", "assert"}, {"operator", "compare"}, {"assert", "compare"}, {"min_pass_rate", "threshold"}} {
		if f.has(pair[0]) && f.has(pair[1]) {
			c.mistake(f.nodes[pair[1]], "a test has either %s or %s; keep one, or make two tests", pair[0], pair[1])
		}
	}
}

// misspells reports whether an unknown key of a test, which is a mistake already, was meant to be this one.
func (f fields) misspells(name string) bool {
	return slices.ContainsFunc(f.at.Keys, func(typed string) bool {
		return !f.has(typed) && !f.at.Fields[typed].IsNull() && Nearest(typed, []string{name}) != ""
	})
}

func (c *compiler) applyDefaults(f fields) {
	hasGate := f.has("min_pass_rate") || f.has("threshold")
	if c.defaults.has("min_pass_rate") && c.defaults.has("threshold") {
		c.mistake(c.defaults.nodes["threshold"], "[defaults] has either min_pass_rate or threshold; keep one")
	}
	for name, v := range c.defaults.values {
		if f.has("search") && (name == "prob" || name == "count") {
			continue
		}
		if !f.has(name) && (!hasGate || name != "min_pass_rate" && name != "threshold") {
			f.nodes[name], f.values[name] = c.defaults.nodes[name], v
		}
	}
}

func (c *compiler) perturb(t *Test, f fields) *sweep {
	var sweeps []sweep
	t.Steps, sweeps = c.steps(f)
	if probs := get[[]float64](f, "prob"); probs != nil && f.nodes["prob"].Kind == source.List {
		s := sweep{at: f.nodes["prob"], key: "prob", step: -1}
		for _, prob := range probs {
			s.levels = append(s.levels, prob)
		}
		sweeps = append(sweeps, s)
	} else if probs != nil {
		t.Prob = &probs[0]
	}
	sweeps = append(sweeps, maxEdits(t, f)...)
	for i, written := range f.texts("protect") {
		p, err := pattern.Compile(written)
		if err != nil {
			c.mistake(f.nodes["protect"].AsList()[i], "protect: %v", err)
		}
		t.protect = append(t.protect, p)
	}
	for _, name := range t.Inputs {
		if inputs := c.suite.Data.changeable(record.TaskNamed(c.suite.Task)); len(inputs) > 0 && !slices.Contains(inputs, name) {
			c.unknown(f.nodes["inputs"], "input column", name, "", inputs)
		}
	}
	for _, step := range t.Steps {
		if step.Perturbation.ChangesMeaning && !f.has("assert") && !f.has("operator") && t.Skip == "" {
			c.warn(f.nodes["perturb"], "%s changes the meaning, so a right model may answer differently; say what must hold with assert", step.Perturbation.Name)
		}
	}
	switch {
	case len(sweeps) == 0:
		return nil
	case len(sweeps) > 1:
		c.mistake(sweeps[1].at, "a test sweeps one key, and here both %s and %s are lists; make a test for each", sweeps[0].key, sweeps[1].key)
	case len(sweeps[0].levels) == 0:
		c.mistake(sweeps[0].at, "the list for %s is empty", sweeps[0].key)
	case repeats(sweeps[0].levels):
		c.mistake(sweeps[0].at, "the list for %s has a level twice", sweeps[0].key)
	default:
		return &sweeps[0]
	}
	return nil
}

func repeats(levels []any) bool {
	seen := map[any]bool{}
	for _, level := range levels {
		if seen[level] && level != nil {
			return true
		}
		seen[level] = true
	}
	return false
}

func defaultName(t *Test, f fields) string {
	var steps []string
	for _, step := range t.Steps {
		steps = append(steps, step.Perturbation.Name)
	}
	switch {
	case len(steps) > 0:
		return strings.Join(steps, "+")
	case t.Repeat > 0:
		return "repeat"
	case f.has("operator"):
		return strings.TrimSpace(f.text("column") + " " + f.text("operator") + " " + value.Quote(f.values["value"]))
	}
	for _, name := range []string{"assert", "compare", "threshold"} {
		if written := strings.Join(strings.Fields(f.text(name)), " "); written != "" && written != "true" {
			return written
		}
	}
	if f.has("assert") {
		return "report"
	}
	return "expected"
}

// name numbers the default names that collide with another.
func (c *compiler) name(drafts []draft) {
	taken, next := map[string]bool{}, map[string]int{}
	// A sweep's levels have names of their own, so it collides only with another sweep.
	slot := func(d draft) string { return fmt.Sprint(d.sweep != nil, d.Name) }
	for _, d := range drafts {
		if d.named {
			taken[slot(d)] = true
		}
	}
	for _, d := range drafts {
		if d.named {
			continue
		}
		for base := d.Name; taken[slot(d)]; {
			next[base] = max(next[base], 1) + 1
			d.Name = fmt.Sprintf("%s #%d", base, next[base])
		}
		taken[slot(d)] = true
	}
}

func (d draft) levels() []*Test {
	if d.sweep == nil {
		return []*Test{d.Test}
	}
	var tests []*Test
	for _, level := range d.sweep.levels[:min(len(d.sweep.levels), maxTests+1)] {
		number, ok := value.Number(level)
		if !ok {
			continue
		}
		t := *d.Test
		t.Name += "@" + strconv.FormatFloat(number, 'f', -1, 64)
		t.Sweep = &Sweep{Name: d.Name, Key: d.sweep.key, Value: number}
		switch {
		case d.sweep.step < 0 && d.sweep.key == "max_edits":
			t.MaxEdits = level.(int)
		case d.sweep.step < 0:
			t.Prob = &number
		default:
			t.Steps = slices.Clone(t.Steps)
			step := &t.Steps[d.sweep.step]
			step.Params, step.Swept = maps.Clone(step.Params), d.sweep.key
			step.Params[d.sweep.key] = level
		}
		tests = append(tests, &t)
	}
	return tests
}
