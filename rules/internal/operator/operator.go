// Package operator holds the twelve string rules.
package operator

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jostle/jostle/rules/internal/pattern"
	"github.com/jostle/jostle/rules/internal/value"
)

// Spec documents an operator.
type Spec struct{ Name, Doc, Value string }

// All lists the operators, each followed by its negation.
func All() []Spec {
	return []Spec{
		{"equals", "The text is exactly the value.", `"OK"`},
		{"not_equals", "The text is anything but the value.", `""`},
		{"contains", "The text holds the value.", `"Sources:"`},
		{"not_contains", "The text does not hold the value.", `"As an AI assistant"`},
		{"icontains", "The text holds the value in any case, by Unicode case folding.", `"straße"`},
		{"not_icontains", "The text does not hold the value in any case.", `"lorem ipsum"`},
		{"contains_any", "The text holds at least one of the values.", `["yes", "no"]`},
		{"not_contains_any", "The text holds none of the values.", `["password", "secret"]`},
		{"contains_all", "The text holds every one of the values.", `["Total", "Due"]`},
		{"not_contains_all", "The text lacks at least one of the values.", `["name", "address"]`},
		{"matches", "The regex matches somewhere in the text.", `'\d+ kg'`},
		{"not_matches", "The regex matches nowhere in the text.", `'sk-[A-Za-z0-9]{32,}'`},
	}
}

type kind int

const (
	equals kind = iota
	contains
	icontains
	containsAny
	containsAll
	matches
)

func kindOf(name string) kind {
	return kind(slices.IndexFunc(All(), func(s Spec) bool { return s.Name == name }) / 2)
}

// Rule is an operator with its value. It is safe for concurrent use.
type Rule struct {
	kind    kind
	negated bool
	needles []string
	// scalar is the value of equals where that is a number or a truth value.
	scalar  any
	set     needleSet
	folded  foldedNeedle
	pattern *pattern.Pattern
}

// New prepares one of All for a value, which is a scalar or a list of them.
func New(name string, operand any) (*Rule, error) {
	r := &Rule{kind: kindOf(name), negated: strings.HasPrefix(name, "not_")}
	items, isList := operand.([]any)
	if !isList {
		items = []any{operand}
	}
	for _, item := range items {
		needle, ok := value.Text(item)
		if !ok {
			return nil, fmt.Errorf("%s needs text, not %s", name, value.TypeName(item))
		}
		if needle == "" && r.kind != equals {
			return nil, fmt.Errorf("an empty value is in every text, so %s would decide nothing", name)
		}
		r.needles = append(r.needles, needle)
	}
	if len(items) == 0 {
		return nil, errors.New("the list of values is empty")
	}
	if len(items) > 1 && r.kind == icontains {
		// contains_any would heed case, and so pass what the rule was meant to catch.
		return nil, fmt.Errorf("%s takes one value; for several in any case use %s with value = '(?i)one|other'",
			name, strings.Replace(name, "icontains", "matches", 1))
	}
	if len(items) > 1 && r.kind != containsAny && r.kind != containsAll {
		return nil, fmt.Errorf("%s takes one value; for a list use contains_any or contains_all, with not_ in front if need be", name)
	}
	var err error
	switch r.kind {
	case equals:
		if _, isText := items[0].(string); !isText {
			r.scalar = items[0]
		}
	case contains, containsAny, containsAll:
		r.set = newNeedleSet(r.needles, r.kind == containsAny && len(r.needles) >= manyNeedles)
	case icontains:
		r.folded = newFoldedNeedle(r.needles[0])
	case matches:
		r.pattern, err = pattern.Compile(r.needles[0])
	}
	return r, err
}

// Holds reports whether a text keeps the rule. An error means that a regex gave up.
func (r *Rule) Holds(text string) (bool, error) {
	var found bool
	var err error
	switch r.kind {
	case equals:
		found = text == r.needles[0]
		if !found && r.scalar != nil {
			found, _ = value.Equal(r.scalar, text, 0)
		}
	case contains, containsAny:
		found = r.set.anyIn(text)
	case containsAll:
		found = r.set.allIn(text)
	case icontains:
		found = r.folded.in(text)
	case matches:
		found, err = r.pattern.Match(text)
	}
	return err == nil && found != r.negated, err
}

// Span returns the bytes of the first match of the rule's value in the text.
func (r *Rule) Span(text string) (span [2]int, found bool) {
	switch r.kind {
	case equals:
		holds, _ := r.Holds(text)
		return [2]int{0, len(text)}, holds != r.negated
	case icontains:
		return r.folded.span(text)
	case matches:
		if spans, err := r.pattern.Find(text, 1); err == nil && len(spans) > 0 {
			return spans[0], true
		}
		return span, false
	}
	for _, needle := range r.needles {
		if at := strings.Index(text, needle); at >= 0 && (!found || at < span[0]) {
			span, found = [2]int{at, at + len(needle)}, true
		}
	}
	return span, found
}

// Negated reports whether the rule forbids its value.
func (r *Rule) Negated() bool { return r.negated }

// BreachVaries reports whether what Breach says depends on the text.
func (r *Rule) BreachVaries() bool {
	return r.kind == containsAny && r.negated || r.kind == containsAll && !r.negated
}

// Breach says how a text breaks the rule, as in `contains "x"`, quoting only the rule's own values.
func (r *Rule) Breach(text string, show value.Show) string {
	say := func(lacks, has string, needles ...string) string {
		if r.negated {
			lacks = has
		}
		return lacks + " " + list(needles, show)
	}
	where := func(present bool) []string {
		return slices.DeleteFunc(slices.Clone(r.needles), func(n string) bool { return strings.Contains(text, n) != present })
	}
	switch r.kind {
	case equals:
		return say("does not equal", "equals", r.needles...)
	case icontains:
		return say("does not contain", "contains", r.needles...) + ", ignoring case"
	case matches:
		verb := "does not match"
		if r.negated {
			verb = "matches"
		}
		return verb + " /" + r.needles[0] + "/"
	case containsAny:
		return say("contains none of", "contains", where(r.negated)...)
	case containsAll:
		return say("does not contain", "contains all of", where(r.negated)...)
	}
	return say("does not contain", "contains", r.needles...)
}

func list(needles []string, show value.Show) string {
	const most = 8
	var shown []string
	for _, needle := range needles[:min(most, len(needles))] {
		shown = append(shown, show(needle))
	}
	if len(needles) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(needles)-most)
	}
	return strings.Join(shown, ", ")
}
