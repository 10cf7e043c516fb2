package html

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/engine/report/internal/show"
)

// caseList is the searchable part of the page.
type caseList struct {
	Cases []*caseView
	// Shown counts them.
	Shown int
	// Notes say what the page leaves out.
	Notes []string
	Menus []menu
	// Totals is JSON that has, for each filter of which the page lacks cases, how many the run has.
	Totals string
	// Spoken says that the cases can be sorted by their errors.
	Spoken bool
	Clips  []clip
}

// menu offers filters of which one can be chosen.
type menu struct {
	ID, Label, Any string
	Choices        []choice
}

type choice struct{ Filter, Text string }

func (m *menu) add(f facet, text string) { m.Choices = append(m.Choices, choice{f.String(), text}) }

// newCaseList picks the page's cases, and tells each link how many of its own are among them.
func newCaseList(r *report.Report, options Options, ls *links) (caseList, error) {
	p := newPicker(r, ls)
	p.pickChanges()
	if options.Cases == nil {
		options.Cases = samples(r)
	}
	if err := p.pickFrom(options.Cases, false); err != nil {
		return caseList{}, err
	}
	if options.Rows != nil {
		if err := p.pickFrom(options.Rows, true); err != nil {
			return caseList{}, err
		}
	}
	for _, l := range ls.all {
		if q := p.byAddress[l.Href]; q != nil {
			l.Held = q.used.cases
		}
	}
	list := caseList{Cases: inOrder(r, p.kept), Shown: len(p.kept)}
	markRepeats(list.Cases)
	list.Menus = menusOf(list.Cases)
	list.Spoken = slices.ContainsFunc(list.Cases, func(v *caseView) bool { return v.Speech != nil })
	list.Notes = leftOut(r, list.Cases)
	var silent int
	if list.Clips, silent = addAudio(list.Cases, options.Audio); silent > 0 {
		list.Notes = append(list.Notes, "No audio is embedded for "+show.Plural(silent, "case")+".")
	}
	totals := map[string]int{}
	for _, q := range p.byAddress {
		if q.used.cases < q.count {
			totals[query(q.facets)] = q.count
		}
	}
	encoded, err := json.Marshal(totals)
	list.Totals = string(encoded)
	return list, err
}

// inOrder puts first the tests that decide the verdict, and last what no test failed.
func inOrder(r *report.Report, kept map[caseKey]*caseView) []*caseView {
	places := map[string]int{"": 2 * len(r.Tests)}
	for i := range r.Tests {
		if places[r.Tests[i].Name] = i; !show.StatusOf(&r.Tests[i]).Bad() {
			places[r.Tests[i].Name] += len(r.Tests)
		}
	}
	stage := func(v *caseView) int {
		return slices.Index([]report.Verdict{fixedVerdict, report.Pass}, v.verdict)
	}
	return slices.SortedFunc(maps.Values(kept), func(a, b *caseView) int {
		return cmp.Or(stage(a)-stage(b), places[a.key.test]-places[b.key.test], a.key.row-b.key.row, a.key.variant-b.key.variant, cmp.Compare(a.key.test, b.key.test))
	})
}

func markRepeats(cases []*caseView) {
	type outcome struct {
		row     int
		verdict report.Verdict
	}
	shown := map[outcome]bool{}
	for _, v := range cases {
		if key := (outcome{v.key.row, v.verdict}); v.key.test == "" {
			v.Repeat = shown[key]
		} else if !v.perturbed {
			shown[key] = true
		}
	}
}

func menusOf(cases []*caseView) []menu {
	tests := menu{ID: "test", Label: "Test", Any: "Every test"}
	present := map[facet]bool{}
	for _, v := range cases {
		if source := v.facets[0]; !present[source] {
			tests.add(source, v.Source)
		}
		for _, f := range v.facets {
			present[f] = true
		}
	}
	verdicts := menu{ID: "kind", Label: "Verdict", Any: "Any verdict"}
	for _, offered := range []struct {
		facet
		text string
	}{
		{withVerdict(report.Fail), "Failed"}, {withVerdict(report.Error), "Broke"}, {withVerdict(report.Pass), "Passed"},
		{newlyFailing(), "Newly failing"}, {fixed(), "Fixed"},
	} {
		if present[offered.facet] {
			verdicts.add(offered.facet, offered.text)
		}
	}
	return []menu{tests, verdicts}
}

func leftOut(r *report.Report, cases []*caseView) (notes []string) {
	var failures, heldFailures, heldRows int
	for i := range r.Tests {
		failures += r.Tests[i].Failed + r.Tests[i].Errors
	}
	for _, v := range cases {
		if v.key.test == "" {
			heldRows++
		} else if v.Status.Bad() {
			heldFailures++
		}
	}
	if heldFailures < failures {
		notes = append(notes, "Of the failed cases, "+show.Count(heldFailures)+" of "+show.Count(failures)+" are here, which leaves out "+
			show.Count(failures-heldFailures)+". The run's folder has them all.")
	}
	switch {
	case heldRows == 0 || heldRows >= r.Rows:
	case isSpoken(r):
		notes = append(notes, "Of the unperturbed rows, "+show.Count(heldRows)+" of "+show.Count(r.Rows)+" are here, the worst among them.")
	case r.AllCases:
		notes = append(notes, "Of the unperturbed rows, "+show.Count(heldRows)+" of "+show.Count(r.Rows)+" are here.")
	default:
		notes = append(notes, "Unperturbed rows with a right answer are recorded only with --all-cases.")
	}
	return notes
}
