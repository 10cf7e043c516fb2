package promptfoo

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/jostle/jostle/rules/importer/internal/draft"
	"github.com/jostle/jostle/rules/importer/internal/tree"
	"github.com/jostle/jostle/rules/internal/near"
	"github.com/jostle/jostle/rules/suite"
)

// maxListedRows is the most rows that a test names by their numbers.
const maxListedRows = 10

// shape is what the assertions of several rows have in common.
type shape struct {
	name, holds, skip string
	reportsOnly       bool
	// turn tells a row's second assertion of one shape from its first.
	turn int
}

// test is the assertions of one shape, each with its row and its value.
type test struct {
	shape
	rows   []*row
	values []any
}

// tests gathers assertions by their shape, in the order of first use.
type tests struct {
	list    []*test
	byShape map[shape]*test
}

func (all *tests) add(s shape, r *row, value any) {
	found := all.byShape[s]
	for found != nil && found.rows[len(found.rows)-1] == r && s.skip == "" {
		s.turn++
		found = all.byShape[s]
	}
	if found == nil {
		found = &test{shape: s}
		all.list, all.byShape[s] = append(all.list, found), found
	}
	found.rows, found.values = append(found.rows, r), append(found.values, value)
}

func unknownType(kind string) error {
	if kind == "" {
		return errors.New("an assertion needs a type, such as contains")
	}
	return fmt.Errorf("unknown assertion type %q%s", kind, near.Hint(kind, knownTypes()))
}

func assertionKeys() []string {
	return []string{"type", "value", "threshold", "weight", "metric", "provider", "rubricPrompt", "config", "transform", "contextTransform", "assert", "normalizeUnicode"}
}

func (t *translator) writeTests() {
	all := tests{byShape: map[shape]*test{}}
	total, skipped := 0, 0
	for _, r := range t.rows {
		total += len(r.assertions)
		left := t.gather(&all, r)
		if skipped += left; left == len(r.assertions) {
			// promptfoo asks the model all the same, and fails the test if that breaks.
			all.add(shape{name: "answers", holds: t.tools.output() + " != nil"}, r, nil)
		}
	}
	if total == 0 {
		t.Note("The config has no assertions, so any answer passes.")
	}
	if skipped > 0 {
		t.Note("%d of %d assertions are skipped.", skipped, total)
	}
	for i, test := range all.list {
		t.writeTest(test, fmt.Sprintf("_value%d", i+1))
	}
}

// gather adds a row's assertions, and returns how many of them are skipped.
func (t *translator) gather(all *tests, r *row) (skipped int) {
	add := func(at *tree.Node, s shape, c check, err error, members int) {
		if _, ok := errors.AsType[unsupported](err); ok {
			s.skip, s.reportsOnly, skipped = err.Error(), false, skipped+members
		} else if s.holds = c.holds; err != nil {
			t.Mistake(at, "%v", err)
		}
		all.add(s, r, c.value)
	}
	scoredByCode := r.test.Get("assertScoringFunction") != nil
	scored := len(r.assertions) > 0 && (r.threshold.Kind() != tree.Null || scoredByCode)
	if scored {
		c, err := t.checkOfSet(r.assertions, r.threshold, r)
		if scoredByCode {
			err = unsupported("assertScoringFunction is custom code")
		}
		if add(r.test, shape{name: "score"}, c, err, len(r.assertions)); err != nil {
			return skipped
		}
	}
	for _, node := range r.assertions {
		for _, field := range node.Children() {
			// promptfoo passes over any other key, but one that is nearly right would change a verdict.
			if !slices.Contains(assertionKeys(), field.Key) && suite.Nearest(field.Key, assertionKeys()) != "" {
				t.Unknown(field, "key", field.Key, assertionKeys())
			}
		}
		weight, wrongWeight := weightOf(node)
		metric, _, _ := t.templates.render(node.Get("metric").Text(), r.vars)
		c, err := t.checkOf(node, r)
		add(node, shape{name: cmp.Or(excerpt(metric), node.Get("type").Text()), reportsOnly: scored || weight == 0}, c, cmp.Or(wrongWeight, err), 1)
	}
	return skipped
}

// writeTest spells out a value that all the test's rows share, and puts any other in a column.
func (t *translator) writeTest(test *test, column string) {
	if test.skip != "" {
		t.Skip(test.name, test.skip+" ("+rowsOf(test)+")")
		return
	}
	var keys draft.Table
	value := literal(test.values[0])
	varies := slices.ContainsFunc(test.values, func(v any) bool { return !reflect.DeepEqual(v, test.values[0]) })
	if varies {
		value = "row." + column
		for i, r := range test.rows {
			r.columns.Set(column, test.values[i])
		}
	}
	switch {
	case len(test.rows) == len(t.rows):
	case varies:
		keys.Set("where", value+" != nil")
	case len(test.rows) > maxListedRows:
		keys.Set("where", "row."+column+" != nil")
		for _, r := range test.rows {
			r.columns.Set(column, true)
		}
	default:
		keys.Set("where", fmt.Sprintf("row.%s in [%s]", numberColumn, strings.Join(numbers(test.rows), ", ")))
	}
	keys.Set("assert", strings.ReplaceAll(test.holds, slot, value))
	if test.reportsOnly {
		keys.Set("threshold", "true")
	}
	t.Test(test.name, keys...)
}

func numbers(rows []*row) (texts []string) {
	for _, r := range rows {
		texts = append(texts, strconv.Itoa(r.number))
	}
	return slices.Compact(texts)
}

func rowsOf(test *test) string {
	switch all := numbers(test.rows); {
	case len(all) == 1:
		return "row " + all[0]
	case len(all) > maxListedRows:
		return fmt.Sprintf("rows %s and %d more", strings.Join(all[:maxListedRows], ", "), len(all)-maxListedRows)
	default:
		return "rows " + strings.Join(all, ", ")
	}
}
