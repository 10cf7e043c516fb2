package show

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/internal/metric"
	"github.com/jostle/jostle/engine/report"
)

// RankedSlice is a slice with the figure that its test is judged by.
type RankedSlice struct {
	report.Slice
	// Reading has no Figure where the slice lacks it. Its Limit is the whole test's, which Missed is against.
	Reading Reading
	// Weak says that the figure is the pass rate, and that its whole interval lies under the test's.
	Weak bool
}

// sliceMetric returns the metric by which a test's slices are ranked, or "" for the pass rate.
func sliceMetric(t *report.Test) string {
	var names []string
	for _, reading := range Readings(t) {
		if reading.Name == "" || reading.Name == "gap" {
			break
		}
		// A reading may be a sum, such as original.f1 - f1.
		for _, word := range thresholdWord.FindAllString(reading.Name, -1) {
			names = append(names, strings.TrimPrefix(word, "gap."))
		}
	}
	for _, name := range names {
		if slices.ContainsFunc(t.Slices, func(s report.Slice) bool { _, has := s.Metrics[name]; return has }) {
			return name
		}
	}
	return ""
}

// SliceFigure names what a test's slices are ranked by.
func SliceFigure(t *report.Test) string { return cmp.Or(Name(sliceMetric(t)), "pass rate") }

// Slice names a slice.
func Slice(s report.Slice) string {
	return Clip(s.Column, MaxName/2) + " = " + SliceValue(s)
}

// SliceValue names a slice among those of its column.
func SliceValue(s report.Slice) string { return cmp.Or(Clip(s.Value, MaxName/2), "(empty)") }

func rank(t *report.Test, s report.Slice, name string) RankedSlice {
	ranked := RankedSlice{Slice: s}
	bound := report.Bound{Name: cmp.Or(name, "pass_rate"), Operator: ">="}
	at := slices.IndexFunc(t.Bounds, func(b report.Bound) bool { return b.Name == bound.Name })
	reading := &ranked.Reading
	if at >= 0 {
		bound, reading.Limit = t.Bounds[at], &t.Bounds[at].Limit
	} else if t.MinPassRate != nil {
		bound.Limit, reading.Limit = *t.MinPassRate, t.MinPassRate
	}
	value, has := s.Metrics[name]
	switch {
	case name == "" && s.PassRate != nil:
		reading.Figure, reading.Value = s.PassRate, rateBeside(*s.PassRate, bound.Limit)
	case name != "" && has:
		reading.Name, reading.Figure, reading.Value = Name(name), &value, metricOf(t, name, value)
	default:
		return ranked
	}
	reading.Missed = reading.Limit != nil && !meets(*reading.Figure, bound.Operator, bound.Limit)
	if name == "" || isPassRate(t, s.Counts, name, value) {
		reading.Interval = s.Interval
		ranked.Weak = t.PassRate != nil && s.Interval != nil && s.Interval[1] < *t.PassRate
	}
	return ranked
}

// WorstSlices returns at most limit of a test's slices, the worst first. If some must be left out, the weak ones stay.
func WorstSlices(t *report.Test, limit int) []RankedSlice {
	name := sliceMetric(t)
	var weak, rest, unknown []RankedSlice
	for _, s := range t.Slices {
		switch ranked := rank(t, s, name); {
		case ranked.Reading.Figure == nil:
			unknown = append(unknown, ranked)
		case ranked.Weak:
			weak = append(weak, ranked)
		default:
			rest = append(rest, ranked)
		}
	}
	worstFirst := func(a, b RankedSlice) int {
		if metric.LowerIsBetter(name) {
			a, b = b, a
		}
		return cmp.Compare(*a.Reading.Figure, *b.Reading.Figure)
	}
	slices.SortStableFunc(weak, worstFirst)
	slices.SortStableFunc(rest, worstFirst)
	kept := slices.Concat(weak, rest)[:min(limit, len(weak)+len(rest))]
	if slices.SortStableFunc(kept, worstFirst); ComparesGroups(t) {
		kept = together(kept, func(s RankedSlice) string { return s.Column })
	}
	return append(kept, unknown...)[:min(limit, len(t.Slices))]
}

// together moves each item up to the earlier ones that have its key.
func together[T any](items []T, key func(T) string) []T {
	first := map[string]int{}
	for i, item := range slices.Backward(items) {
		first[key(item)] = i
	}
	return slices.SortedStableFunc(slices.Values(items), func(a, b T) int { return first[key(a)] - first[key(b)] })
}

// SlicedTests returns at most limit tests whose slices are worth a line, those that are ranked by one figure
// together. A sweep's worst level stands for all, and the tests that did not pass are the last to be left out.
func SlicedTests(r *report.Report, limit int) []*report.Test {
	var tests []*report.Test
	for i := range r.Tests {
		t := &r.Tests[i]
		if len(t.Slices) == 0 || t.Failed == 0 && t.Verdict != report.Fail && !ComparesGroups(t) {
			continue
		}
		last := len(tests) - 1
		sameSweep := last >= 0 && t.Sweep != nil && tests[last].Sweep != nil && tests[last].Sweep.Name == t.Sweep.Name
		if !sameSweep {
			tests = append(tests, t)
		} else if t.Failed > tests[last].Failed {
			tests[last] = t
		}
	}
	for i := len(tests) - 1; i >= 0 && len(tests) > limit; i-- {
		if !StatusOf(tests[i]).Bad() {
			tests = slices.Delete(tests, i, i+1)
		}
	}
	return together(tests[:min(limit, len(tests))], SliceFigure)
}

// Slices lists at most limit of a test's slices, the worst first, and then how many more there are.
func Slices(t *report.Test, limit int) []string {
	var list []string
	compares := ComparesGroups(t)
	if compares {
		limit = max(limit, maxGroups)
	}
	worst := WorstSlices(t, limit)
	for i, s := range worst {
		text := Slice(s.Slice) + " " + s.Measure()
		if i > 0 && worst[i-1].Column == s.Column {
			text = strings.TrimPrefix(text, Clip(s.Column, MaxName/2)+" = ")
		}
		if s.Interval != nil && compares {
			text += " [" + s.Spread() + "]"
		}
		if s.Weak {
			text += " (weak)"
		}
		list = append(list, text)
	}
	if more := len(t.Slices) - len(list); more > 0 {
		list = append(list, Count(more)+" more")
	}
	return list
}

// Spread writes the interval of the slice's pass rate, and names it where the figure is another.
func (s RankedSlice) Spread() string {
	if s.Interval != nil && s.Reading.Interval == nil {
		return "pass rate " + Range(s.Interval)
	}
	return Range(s.Interval)
}

// Measure writes the slice's figure, and how much it rests on. A metric also covers what no perturbation changed.
func (s RankedSlice) Measure() string {
	switch {
	case s.Reading.Figure == nil && s.Cases == 0:
		return "no cases"
	case s.Reading.Figure == nil:
		return "undefined"
	case s.Reading.Name == "":
		return s.Reading.Value + " of " + Count(s.Cases)
	}
	return s.Reading.Value + " (n=" + Count(s.Cases+s.Errors+s.Unchanged) + ")"
}
