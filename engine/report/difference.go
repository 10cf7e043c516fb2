package report

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"slices"
)

// maxAllPairs is the most cells of which every two are compared. Of more, each is compared with the first.
const maxAllPairs = 12

// Difference says that one cell of a matrix does better than another, by more than chance.
type Difference struct {
	// Test is empty for a metric of the unperturbed rows, and Metric is empty for a test's pass rate.
	Test   string `json:"test,omitempty"`
	Metric string `json:"metric,omitempty"`
	Better string `json:"better"`
	Worse  string `json:"worse"`
	// PValue is that of a comparison of the two runs, raised by Holm's method for the number of pairs.
	PValue float64 `json:"p_value"`
	// Note warns of a win that misleads.
	Note string `json:"note,omitempty"`
}

// figure is a test's pass rate or a metric, whose pairs of cells are corrected together.
type figure struct{ test, metric string }

// contests has each figure's comparisons, real or not.
type contests struct {
	order []figure
	of    map[figure][]Difference
}

func (m *Matrix) findDifferences() error {
	cells := slices.DeleteFunc(slices.Clone(m.Cells), func(c Cell) bool {
		return c.Report.DryRun || c.Report.Shard != "" || c.Report.Rows == 0
	})
	for i := range cells {
		if err := cells[i].prepare(cells[0].Report); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(cells, Cell.choosesInput) {
		m.note("The cells read their inputs from different columns, so their cases are paired by row.")
	}
	firsts := cells
	if len(cells) > maxAllPairs {
		firsts = cells[:1]
		m.note(fmt.Sprintf("With over %d cells, each is compared only with the first, %s.", maxAllPairs, cells[0].Name))
	}
	all := contests{of: map[figure][]Difference{}}
	for i, a := range firsts {
		for _, b := range cells[i+1:] {
			comparison, err := Compare(a.Report, b.Report, a.Cases, b.Cases)
			if err != nil {
				return err
			}
			all.addPair(a.Name, b.Name, comparison)
			m.noteUnpaired(a, b, comparison)
		}
	}
	for _, f := range all.order {
		m.Differences = append(m.Differences, holm(all.of[f])...)
	}
	m.warnOfSteadiness()
	return nil
}

func (c Cell) choosesInput() bool { return c.Set["data.input"] != nil }

// prepare reads what pairing needs of the cases once, for all the cell's comparisons.
func (c *Cell) prepare(first *Report) error {
	var cases []Case
	err := eachCase(c.Cases, func(whole *Case) {
		slim := Case{Test: whole.Test, Row: whole.Row, Variant: whole.Variant, Verdict: whole.Verdict, Redacted: whole.Redacted, Speech: whole.Speech}
		if !c.choosesInput() {
			slim.Input, slim.Lists = whole.Input, whole.Lists
		}
		cases = append(cases, slim)
	})
	c.Cases = func(yield func(Case, error) bool) {
		for i := 0; i < len(cases) && yield(cases[i], nil); i++ {
		}
	}
	if _, inMatrix := c.Set["data.input"]; inMatrix {
		sameRows := *c.Report
		sameRows.Data.Fingerprint = first.Data.Fingerprint
		c.Report = &sameRows
	}
	return err
}

// eachCase takes a file that is absent for an empty one: a report kept alone still has its figures.
func eachCase(cases iter.Seq2[Case, error], visit func(*Case)) error {
	if cases == nil {
		return nil
	}
	for c, err := range cases {
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err != nil {
			return err
		}
		visit(&c)
	}
	return nil
}

func (all *contests) addPair(a, b string, comparison *Comparison) {
	add := func(f figure, pValue float64, secondWins bool) {
		d := Difference{Test: f.test, Metric: f.metric, Better: a, Worse: b, PValue: pValue}
		if secondWins {
			d.Better, d.Worse = b, a
		}
		if all.of[f] == nil {
			all.order = append(all.order, f)
		}
		all.of[f] = append(all.of[f], d)
	}
	addMetrics := func(test string, changes []MetricChange) {
		for _, change := range changes {
			if change.PValue != nil {
				add(figure{test, change.Name}, *change.PValue, !change.worsened())
			} else if change.Change == Same {
				add(figure{test, change.Name}, 1, false)
			}
		}
	}
	addMetrics("", comparison.Metrics)
	for _, t := range comparison.Tests {
		if t.PValue != nil {
			add(figure{test: t.Name}, *t.PValue, t.Fixed > t.NewlyFailing)
			addMetrics(t.Name, t.Metrics)
		}
	}
}

// holm keeps the differences that stand once it is allowed for that several pairs were tried.
func holm(pairs []Difference) (kept []Difference) {
	slices.SortStableFunc(pairs, func(a, b Difference) int { return cmp.Compare(a.PValue, b.PValue) })
	floor := 0.0
	for i, d := range pairs {
		floor = max(floor, d.PValue*float64(len(pairs)-i))
		if d.PValue = floor; floor < significance {
			kept = append(kept, d)
		}
	}
	return kept
}

// warnOfSteadiness marks the wins of a model that agrees with itself because it reads its input less.
func (m *Matrix) warnOfSteadiness() {
	for i, d := range m.Differences {
		varies := slices.ContainsFunc(m.Cells[0].Report.Tests, func(t Test) bool { return t.Name == d.Test && t.varies() })
		losesUnperturbed := func(other Difference) bool {
			return other.Test == "" && other.Better == d.Worse && other.Worse == d.Better
		}
		if varies && d.Metric == "" && slices.ContainsFunc(m.Differences, losesUnperturbed) {
			m.Differences[i].Note = "steadier, but worse on the unperturbed rows"
		}
	}
}

func (m *Matrix) noteUnpaired(a, b Cell, comparison *Comparison) {
	for _, t := range comparison.Tests {
		skipped := t.Change == Unpaired && t.Before.Verdict == Skip && t.After.Verdict == Skip
		switch {
		case t.Change == Added || t.Change == Removed:
			m.note("Not every run has the test " + t.Name + ".")
		case t.Change == Unpaired && !skipped:
			m.note(fmt.Sprintf("Some differences in %s are not tested: %s.", t.Name, cmp.Or(t.Note, "the cases could not be paired")))
		}
	}
	if otherData(a.Report, b.Report) {
		m.note("The runs are on different data, so a difference may come from the data.")
		if mayDifferInOutputsAlone(a.Report, b.Report) {
			m.note(nameTheRows)
		}
	}
	if otherJudge(a.Report, b.Report) {
		m.note("The cells have different judges, so a difference may come from the judge.")
	}
}

func (m *Matrix) note(text string) {
	if !slices.Contains(m.Notes, text) {
		m.Notes = append(m.Notes, text)
	}
}
