package show

import (
	"slices"

	"github.com/jostle/jostle/engine/report"
)

// maxNamed is how many tests a line at the top names.
const maxNamed = 8

// Headline is Verdict with what a comparison adds: a run that got worse is not shown in green.
func Headline(r *report.Report) (Status, string) {
	status, word := Verdict(r)
	return withChange(status, word, gotWorse(r.Comparison))
}

// MatrixHeadline is Headline for a matrix, whose cells may each have a baseline.
func MatrixHeadline(m *report.Matrix) (Status, string) {
	status, word := MatrixVerdict(m)
	return withChange(status, word, slices.ContainsFunc(m.Cells, func(cell report.Cell) bool { return gotWorse(cell.Report.Comparison) }))
}

func withChange(status Status, word string, worse bool) (Status, string) {
	switch {
	case worse && status == Pass:
		return Warn, word + ", but worse"
	case worse && status == Fail:
		return Fail, word + ", and worse"
	}
	return status, word
}

func gotWorse(c *report.Comparison) bool { return len(WorseAlert(c)) > 0 }

// WorseAlert names the tests, and then the metrics of the unperturbed rows, that got worse, if any did.
func WorseAlert(c *report.Comparison) []Alert {
	if c == nil {
		return nil
	}
	var names []string
	for _, t := range c.Tests {
		if t.Change == report.Worse {
			names = append(names, Name(t.Name))
		}
	}
	for _, m := range WorseMetrics(c) {
		if !slices.Contains(names, Name(m.Name)) {
			names = append(names, Name(m.Name))
		}
	}
	return alert(Fail, "worse", names)
}

// Troubled returns the places of the tests that broke, then of those that failed, then of those that warned.
// A run that did not finish has none, since it judged no test.
func Troubled(r *report.Report) (places []int) {
	if r.Partial != "" {
		return nil
	}
	for _, status := range []Status{Error, Fail, Warn} {
		for i := range r.Tests {
			if StatusOf(&r.Tests[i]) == status {
				places = append(places, i)
			}
		}
	}
	return places
}

// Alert names the tests to which one thing happened.
type Alert struct {
	Status Status
	Word   string
	// Cell is set in a matrix.
	Cell  string
	Names []string
	// More counts those that there was no room for.
	More int
}

// Alerts are the lines at the top of a view: what broke, failed, warned and got worse.
func Alerts(r *report.Report) []Alert {
	names := map[Status][]string{}
	for _, i := range Troubled(r) {
		status := StatusOf(&r.Tests[i])
		names[status] = append(names[status], Name(r.Tests[i].Name))
	}
	return slices.Concat(
		alert(Error, "broke", names[Error]), alert(Fail, "failed", names[Fail]), alert(Warn, "warned", names[Warn]), WorseAlert(r.Comparison),
	)
}

// MatrixAlerts are the first of the cells' alerts.
func MatrixAlerts(m *report.Matrix) (alerts []Alert) {
	for _, cell := range m.Cells {
		for _, own := range Alerts(cell.Report) {
			own.Cell = Name(cell.Name)
			alerts = append(alerts, own)
		}
	}
	return alerts[:min(len(alerts), 2*maxNamed)]
}

// alert returns none for no names.
func alert(status Status, word string, names []string) []Alert {
	if len(names) == 0 {
		return nil
	}
	shown := min(len(names), maxNamed)
	return []Alert{{Status: status, Word: word, Names: names[:shown], More: len(names) - shown}}
}
