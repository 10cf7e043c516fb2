package html

import (
	"slices"

	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/engine/report/internal/show"
)

const (
	maxCauses = 5
	maxSlices = 12
)

// outcome leads to the cases of a test, or of a part of one, by their verdicts.
type outcome struct{ Failed, Passed, Broke *link }

func newOutcome(ls *links, c report.Counts, facets ...facet) outcome {
	to := func(count int, verdict report.Verdict) *link {
		return counted(ls, count, append(slices.Clip(facets), withVerdict(verdict))...)
	}
	var o outcome
	if c.Cases > 0 {
		o.Failed, o.Passed = to(c.Failed, report.Fail), to(c.Passed, report.Pass)
	}
	if c.Errors > 0 {
		o.Broke = to(c.Errors, report.Error)
	}
	return o
}

// counted is a link, or a plain 0 where there is nothing to lead to.
func counted(ls *links, count int, facets ...facet) *link {
	if count == 0 {
		return plain("0")
	}
	return ls.to(count, facets...)
}

// named is a link whose text is no count of cases.
func named(ls *links, text string, facets ...facet) *link {
	l := ls.to(uncounted, facets...)
	l.Text = text
	return l
}

func plain(text string) *link { return &link{Text: text} }

type testRow struct {
	outcome
	Name             *link
	Status           show.Status
	Readings         []gauge
	Remarks, Account string
}

func newTestRow(r *report.Report, t *report.Test, ls *links) *testRow {
	row := &testRow{
		outcome: newOutcome(ls, t.Counts, inTest(t.Name)), Name: named(ls, show.Name(t.Name), inTest(t.Name)),
		Status: show.StatusOf(t), Account: show.Account(t),
	}
	unchanged := ""
	if t.Verdict != report.Skip && t.Cases+t.Errors == 0 && t.Unchanged > 0 {
		unchanged = "nothing was changed"
	}
	row.Remarks = show.Join(append([]string{show.Measured(r, t), unchanged}, show.Notes(t)...)...)
	for _, reading := range show.Readings(t) {
		row.Readings = append(row.Readings, newGauge(reading, scaleOf(reading)))
	}
	return row
}

// card tells what breaks one test.
type card struct {
	Test       *testRow
	Shrunk     string
	Samples    []*caseView
	Causes     []cause
	CausesFrom int
	// SliceColumn is set where all slices are of one column, which their names then leave out.
	SliceColumn, SliceFigure string
	Slices                   []slice
	MoreSlices               int
}

type cause struct {
	outcome
	Name  *link
	Words []string
	Share string
}

type slice struct {
	outcome
	Name  *link
	Weak  bool
	Gauge gauge
	// Spread is set where the slices are the test's result.
	Spread string
}

func newCard(t *report.Test, row *testRow, data report.Data, ls *links) card {
	c := card{Test: row, Shrunk: show.Shrunk(t), CausesFrom: t.CausesFrom, SliceFigure: show.SliceFigure(t), Slices: newSlices(t, ls)}
	c.SliceColumn = show.Name(onlyColumn(t))
	c.MoreSlices = len(t.Slices) - len(c.Slices)
	const width = 160
	samples := 1
	if len(t.Causes)+len(t.Slices) == 0 {
		samples = 2
	}
	for _, sample := range show.Telling(t.Samples, samples) {
		sample.Test = t.Name
		c.Samples = append(c.Samples, newSample(&sample, data, width, ls))
	}
	for _, found := range show.TopCauses(t, maxCauses) {
		c.Causes = append(c.Causes, newCause(t, found, ls))
	}
	return c
}

func newCause(t *report.Test, found report.Cause, ls *links) cause {
	facets := []facet{inTest(t.Name), withCause(found)}
	c := cause{Name: ls.to(uncounted, facets...), Words: show.CauseWords(found), Share: along(float64(found.Failed) / float64(max(found.Cases, 1)))}
	counts := report.Counts{Cases: found.Cases, Failed: found.Failed, Passed: found.Cases - found.Failed}
	if t.CausesFrom > 0 {
		// These are counts in a sample, which no list of cases would match.
		c.Failed, c.Passed = plain(show.Count(counts.Failed)), plain(show.Count(counts.Passed))
	} else {
		c.outcome = newOutcome(ls, counts, facets...)
	}
	return c
}

func newSlices(t *report.Test, ls *links) (views []slice) {
	worst := show.WorstSlices(t, maxSlices)
	readings := make([]show.Reading, len(worst))
	for i, s := range worst {
		readings[i] = s.Reading
	}
	shared, oneColumn := scaleOf(readings...), onlyColumn(t) != ""
	for _, s := range worst {
		facets := []facet{inTest(t.Name), inSlice(s.Slice)}
		view := slice{
			outcome: newOutcome(ls, s.Counts, facets...), Name: named(ls, show.Slice(s.Slice), facets...),
			Weak: s.Weak, Gauge: newGauge(s.Reading, shared),
		}
		if oneColumn {
			view.Name.Text = show.SliceValue(s.Slice)
		}
		if show.ComparesGroups(t) {
			view.Spread = s.Spread()
		}
		views = append(views, view)
	}
	return views
}

func onlyColumn(t *report.Test) string {
	if len(t.Slices) == 0 || slices.ContainsFunc(t.Slices, func(s report.Slice) bool { return s.Column != t.Slices[0].Column }) {
		return ""
	}
	return t.Slices[0].Column
}
