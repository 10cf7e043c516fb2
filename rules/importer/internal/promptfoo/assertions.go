package promptfoo

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/jostle/jostle/rules/importer/internal/draft"
	"github.com/jostle/jostle/rules/importer/internal/nunjucks"
	"github.com/jostle/jostle/rules/importer/internal/tree"
)

// slot stands in an expression for the assertion's value. No literal holds it, as they escape it.
const slot = "\x00"

// check is an assertion as an expression.
type check struct {
	holds string
	// score is from 0 to 1, or is "" where it is 1 for a pass and 0 for a failure.
	score string
	// value is a string or a []string, or nil where there is no slot.
	value any
}

// assertion is one of a row's, with its value read and rendered.
type assertion struct {
	*translator
	node, value *tree.Node
	row         *row
	kind        string
	// output is the expression for the text under test.
	output string
}

const consistentWith = "The text states no fact that disagrees with this reference, though it may say more or less: "

const (
	codeTypes  = "javascript python ruby webhook"
	otherTypes = "agent-rubric answer-relevance bleu classifier contains-html contains-sql contains-xml context-faithfulness context-recall " +
		"context-relevance conversation-relevance g-eval gleu guardrails human is-html is-sql is-xml max-score meteor moderation " +
		"perplexity perplexity-score pi rouge-l rouge-n rouge-s search-rubric select-best skill-used trace-error-spans trace-span-count trace-span-duration"
)

var knownTypes = sync.OnceValue(func() []string {
	return slices.Concat(slices.Sorted(maps.Keys(kinds())), strings.Fields(codeTypes+" "+otherTypes))
})

// checkOf translates one assertion of a row.
func (t *translator) checkOf(node *tree.Node, r *row) (c check, err error) {
	kind, negated := strings.CutPrefix(node.Get("type").Text(), "not-")
	build := kinds()[kind]
	switch {
	case kind == "assert-set":
		return t.checkOfSet(t.readAssertions(node.Get("assert")).Children(), node.Get("threshold"), r)
	case slices.Contains(strings.Fields(codeTypes), kind):
		return c, unsupported("it is custom code; write it as an assert expression, or as a plugin's check")
	case build == nil && (slices.Contains(knownTypes(), kind) || strings.Contains(kind, ":")):
		return c, unsupported("jostle has no such check")
	case build == nil:
		return c, unknownType(kind)
	case cmp.Or(node.Get("transform"), r.options.Get("transform"), r.options.Get("postprocess")) != nil:
		return c, unsupported("it reads the output through a transform, which is custom code")
	case node.Get("normalizeUnicode") != nil:
		return c, unsupported("normalizeUnicode is not carried over; use normalize in an expression")
	}
	a := &assertion{translator: t, node: node, row: r, kind: kind, output: t.tools.output()}
	if a.value, err = t.valueOf(node.Get("value"), r); err != nil {
		return c, err
	}
	if threshold := node.Get("threshold"); threshold != nil {
		if _, ok := threshold.Number(); !ok {
			return c, errors.New("threshold must be a number")
		}
	}
	if c, err = build(a); negated {
		c.holds = "not (" + c.holds + ")"
		if c.score != "" {
			c.score = "1 - " + c.score
		}
	}
	return c, err
}

// valueOf reads the files and renders the templates of a text or a list. A table is taken as it is.
func (t *translator) valueOf(value *tree.Node, r *row) (*tree.Node, error) {
	switch {
	case isFile(value):
		return t.load(value.Text(), value)
	case strings.HasPrefix(value.Text(), "package:"):
		return nil, refuseForeign(value.Text())
	case value.Kind() == tree.String:
		text, _, err := t.templates.render(value.Text(), r.vars)
		return tree.NewText(text), err
	case value.Kind() != tree.List:
		return t.inline(value)
	}
	items := slices.Clone(value.Children())
	for i, item := range items {
		var err error
		if items[i], err = t.valueOf(item, r); err != nil {
			return nil, err
		}
	}
	return tree.NewList(items...), nil
}

// checkOfSet passes if all the members do or, with a threshold, if the mean of their scores by weight reaches it.
func (t *translator) checkOfSet(members []*tree.Node, threshold *tree.Node, r *row) (set check, err error) {
	if t.depth++; t.depth > maxFileDepth {
		return set, errFileLoop
	}
	defer func() { t.depth-- }()
	conditions, terms, total := []string{}, []string{}, 0.0
	for _, member := range members {
		weight, err := weightOf(member)
		if err != nil {
			return set, err
		}
		if weight == 0 {
			continue
		}
		c, err := t.checkOf(member, r)
		if err != nil {
			return set, fmt.Errorf("its verdict rests on %s: %w", member.Get("type").Text(), err)
		}
		fill := strings.NewReplacer(slot, literal(c.value)).Replace
		conditions = append(conditions, "("+fill(c.holds)+")")
		terms = append(terms, fmt.Sprintf("%s * (%s)", draft.Format(weight), fill(cmp.Or(c.score, "("+c.holds+") ? 1 : 0"))))
		total += weight
	}
	set = check{holds: "true", score: "0"}
	if total > 0 {
		set = check{holds: strings.Join(conditions, " and "), score: fmt.Sprintf("(%s) / %s", strings.Join(terms, " + "), draft.Format(total))}
	}
	if threshold.Kind() != tree.Null {
		least, ok := threshold.Number()
		if !ok {
			return set, errors.New("threshold must be a number")
		}
		set.holds = set.score + " >= " + draft.Format(least)
	}
	return set, nil
}

func weightOf(assertion *tree.Node) (float64, error) {
	if assertion.Get("weight") == nil {
		return 1, nil
	}
	weight, ok := assertion.Get("weight").Number()
	if !ok || weight < 0 {
		return 0, errors.New("weight must be a number, 0 or more")
	}
	return weight, nil
}

// literal writes a string or a []string in an expression.
func literal(value any) string {
	if texts, isList := value.([]string); isList {
		quoted := make([]string, len(texts))
		for i, text := range texts {
			quoted[i] = literal(text)
		}
		return "[" + strings.Join(quoted, ", ") + "]"
	}
	text, _ := value.(string)
	if strings.ContainsAny(text, `"\`) && strconv.CanBackquote(text) {
		return "`" + text + "`"
	}
	return strconv.Quote(text)
}

// text refuses an empty value, which every output would contain.
func (a *assertion) text() (string, error) {
	if a.value.Text() == "" {
		return "", fmt.Errorf("%s needs a value that is a text, and not an empty one", a.kind)
	}
	return nunjucks.Text(a.value), nil
}

func (a *assertion) texts() (texts []string, err error) {
	if a.value.IsScalar() {
		texts, err = splitList(a.value.Text())
	}
	for _, item := range a.value.Children() {
		texts = append(texts, nunjucks.Text(item))
		if item.Text() == "" || a.value.Kind() != tree.List {
			return nil, fmt.Errorf("%s needs a list of texts, and no empty one", a.kind)
		}
	}
	if len(texts) == 0 && err == nil {
		err = fmt.Errorf("%s needs a list of values", a.kind)
	}
	return texts, err
}

func (a *assertion) threshold(fallback float64) string {
	if given, ok := a.node.Get("threshold").Number(); ok {
		return draft.Format(given)
	}
	return draft.Format(fallback)
}

func (a *assertion) scored(score string, least float64, value any) check {
	return check{holds: score + " >= " + a.threshold(least), score: score, value: value}
}
