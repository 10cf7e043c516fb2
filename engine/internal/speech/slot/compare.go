package slot

import (
	"maps"
	"slices"
	"strconv"
	"unicode"

	"github.com/jostle/jostle/engine/report"
)

// Compare pairs expected slots with found ones of the same name, whatever their order, and returns
// an outcome for each mention. A nested one is named by its path, as in PIZZA.SIZE or $not.TOPPING.
func Compare(expected, found []Slot) []report.Slot { return compare(nil, "", expected, found) }

// Errors counts the outcomes that are not hits.
func Errors(outcomes []report.Slot) int {
	errors := 0
	for _, outcome := range outcomes {
		if outcome.Op != report.OpHit {
			errors++
		}
	}
	return errors
}

func compare(outcomes []report.Slot, prefix string, expected, found []Slot) []report.Slot {
	// Keeping every pair's outcomes compares each pair once, however deep the nesting.
	pairs := make([][][]report.Slot, len(expected))
	costs := make([][]int, len(expected))
	for i := range expected {
		pairs[i], costs[i] = make([][]report.Slot, len(found)), make([]int, len(found))
		for j := range found {
			if costs[i][j] = unpairable; expected[i].name == found[j].name {
				pairs[i][j] = comparePair(prefix, &expected[i], &found[j])
				costs[i][j] = Errors(pairs[i][j])
			}
		}
	}
	owners := assign(costs, len(found))
	for i := range expected {
		if j := slices.Index(owners, i); j >= 0 {
			outcomes = append(outcomes, pairs[i][j]...)
		} else {
			outcomes = unpaired(outcomes, prefix, &expected[i], report.OpDeletion)
		}
	}
	for j := range found {
		if owners[j] < 0 {
			outcomes = unpaired(outcomes, prefix, &found[j], report.OpInsertion)
		}
	}
	return outcomes
}

func comparePair(prefix string, expected, found *Slot) (outcomes []report.Slot) {
	if !expected.isOperator() {
		outcome := report.Slot{Name: prefix + expected.name, Op: report.OpSubstitution, Expected: expected.String(), Actual: found.String()}
		if expected.accepts(found) {
			outcome.Op = report.OpHit
		}
		outcomes = append(outcomes, outcome)
	}
	if expected.children == nil {
		return outcomes
	}
	return compare(outcomes, prefix+expected.name+".", expected.children, found.children)
}

func unpaired(outcomes []report.Slot, prefix string, s *Slot, op string) []report.Slot {
	if outcome := (report.Slot{Name: prefix + s.name, Op: op}); !s.isOperator() {
		if op == report.OpDeletion {
			outcome.Expected = s.String()
		} else {
			outcome.Actual = s.String()
		}
		outcomes = append(outcomes, outcome)
	}
	for i := range s.children {
		outcomes = unpaired(outcomes, prefix+s.name+".", &s.children[i], op)
	}
	return outcomes
}

const unpairable = -1

// assign returns the expected slot that owns each found one, or -1. It makes as many right pairs as
// can be, which first come first served would not, and gives each slot left over its nearest.
func assign(costs [][]int, found int) []int {
	owners := slices.Repeat([]int{-1}, found)
	var claim func(i int, tried []bool) bool
	claim = func(i int, tried []bool) bool {
		for _, displace := range []bool{false, true} {
			for j, cost := range costs[i] {
				if cost != 0 || tried[j] || (owners[j] >= 0) != displace {
					continue
				}
				if tried[j] = true; !displace || claim(owners[j], tried) {
					owners[j] = i
					return true
				}
			}
		}
		return false
	}
	var rest []int
	for i := range costs {
		if !claim(i, make([]bool, found)) {
			rest = append(rest, i)
		}
	}
	for _, i := range rest {
		nearest := -1
		for j, cost := range costs[i] {
			if cost != unpairable && owners[j] < 0 && (nearest < 0 || cost < costs[i][nearest]) {
				nearest = j
			}
		}
		if nearest >= 0 {
			owners[nearest] = i
		}
	}
	return owners
}

// accepts reports whether the found slot has all that the expected one states, children aside.
func (s *Slot) accepts(found *Slot) bool {
	said := func(v *value, forms ...*value) bool { return v == nil || v.among(forms) || s.moved.among(forms) }
	switch {
	case s.plain != nil && s.plain.raw == "" && found.literal != nil:
		return found.canonical == nil && found.fields == nil
	case !said(s.plain, found.plain, found.literal, found.formatted, found.canonical),
		!said(s.literal, found.literal, found.plain),
		!said(s.formatted, found.formatted, found.literal, found.plain),
		s.canonical != nil && !s.canonical.among([]*value{found.canonical, found.plain}):
		return false
	case s.fields == nil:
		return true
	case found.fields == nil:
		return hasFields(found.children, s.fields)
	}
	return maps.EqualFunc(s.fields, found.fields, func(a, b *value) bool { return a.among([]*value{b}) })
}

// hasFields lets {"PIZZA": {"SIZE": "large"}} stand for nested entities as well as for a structure.
func hasFields(children []Slot, fields map[string]*value) bool {
	leaves := 0
	var walk func(prefix string, slots []Slot) bool
	walk = func(prefix string, slots []Slot) bool {
		seen := map[string]int{}
		for i := range slots {
			child := &slots[i]
			path := prefix + child.name
			if seen[path]++; seen[path] > 1 || slices.ContainsFunc(slots[i+1:], func(s Slot) bool { return s.name == child.name }) {
				path += "." + strconv.Itoa(seen[path]-1)
			}
			if v := fields[path]; v != nil && (&Slot{plain: v}).accepts(child) {
				leaves++
			} else if len(child.children) == 0 || !walk(path+".", child.children) {
				return false
			}
		}
		return true
	}
	return walk("", children) && leaves == len(fields)
}

func (v *value) among(others []*value) bool {
	if v == nil {
		return false
	}
	return slices.ContainsFunc(others, v.equals) || slices.ContainsFunc(v.choices, func(c *value) bool { return c.among(others) })
}

// isCode reports whether the value has a leading zero, as in "02134", which a number would lose.
func (v *value) isCode() bool {
	return len(v.raw) > 1 && v.raw[0] == '0' && unicode.IsDigit(rune(v.raw[1]))
}

// equals compares an expected value with a found one: as numbers only where one side is a number, so
// that "007" is not "7".
func (v *value) equals(other *value) bool {
	if other == nil {
		return false
	}
	if v.isNumber || other.isNumber && !v.isCode() {
		a, errA := strconv.ParseFloat(v.raw, 64)
		b, errB := strconv.ParseFloat(other.raw, 64)
		if errA == nil && errB == nil {
			return a == b
		}
	}
	return v.key == other.key
}
