package html

import (
	"iter"
	"maps"
	"slices"

	"github.com/jostle/jostle/engine/report"
)

const (
	// maxCases is how many failed cases a page has, and as many changed ones, passed ones and unperturbed rows.
	maxCases    = 2000
	maxCaseText = 6 << 20
	// Past these, no case is taken for the sake of one figure alone.
	maxPageText = 12 << 20
	maxRead     = 20_000
)

// fixedVerdict marks a case of the baseline that no longer fails.
const fixedVerdict report.Verdict = "fixed"

type caseKey struct {
	test         string
	row, variant int
	fixed        bool
}

func keyOf(c *report.Case) caseKey {
	return caseKey{c.Test, c.Row, c.Variant, c.Verdict == fixedVerdict}
}

// picker chooses the cases that a page has room for.
type picker struct {
	*quotas
	report  *report.Report
	faceter *faceter
	kept    map[caseKey]*caseView
	bytes   int
}

func newPicker(r *report.Report, ls *links) *picker {
	p := &picker{quotas: newQuotas(), report: r, faceter: newFaceter(r), kept: map[caseKey]*caseView{}}
	var failures, passes, changes, linked []*quota
	for i := range r.Tests {
		t := &r.Tests[i]
		failures = append(failures, p.add(t.Failed, inTest(t.Name), withVerdict(report.Fail)), p.add(t.Errors, inTest(t.Name), withVerdict(report.Error)))
		recorded := t.Failed + t.Errors
		if r.AllCases {
			passes, recorded = append(passes, p.add(t.Passed, inTest(t.Name), withVerdict(report.Pass))), recorded+t.Passed
		}
		p.add(recorded, inTest(t.Name))
	}
	for _, t := range changedTests(r) {
		changes = append(changes, p.add(t.NewlyFailing, inTest(t.Name), newlyFailing()), p.add(t.Fixed, inTest(t.Name), fixed()))
	}
	rows := p.add(uncounted, inRows())
	if rows.room = (budget{maxCases, maxCaseText / 2}); r.AllCases || isSpoken(r) {
		rows.count = r.Rows
	}
	for _, l := range ls.all {
		unrecorded := !r.AllCases && slices.Contains(l.facets, withVerdict(report.Pass))
		if q := p.add(l.Count, l.facets...); q != nil && !unrecorded {
			q.spare, linked = true, append(linked, q)
		}
	}
	budget{maxCases, maxCaseText}.share(failures)
	budget{maxCases, maxCaseText}.share(changes)
	budget{maxCases, maxCaseText / 2}.share(passes)
	budget{maxCases / 2, maxCaseText / 2}.share(linked)
	return p
}

func isSpoken(r *report.Report) bool { return r.Details != nil && r.Details.Speech != nil }

func changedTests(r *report.Report) []report.TestChange {
	if r.Comparison == nil {
		return nil
	}
	return r.Comparison.Tests
}

// offer keeps a case if a filter that shows it has room. It reports whether that filled a quota.
func (p *picker) offer(c *report.Case, more ...facet) (filled bool) {
	if p.kept[keyOf(c)] != nil {
		return false
	}
	facets := slices.Concat(identity(c), []facet{withVerdict(c.Verdict)}, tags(c), more)
	for _, f := range p.faceter.figures(c) {
		if p.used[f] {
			facets = append(facets, f)
		}
	}
	facets = distinct(facets)
	taking := p.taking(facets)
	if !slices.ContainsFunc(taking, func(q *quota) bool { return q.open() && (!q.spare || p.bytes < maxPageText) }) {
		return false
	}
	view := newListedCase(c, p.report.Data, facets)
	size := view.size()
	p.kept[keyOf(c)], p.bytes = view, p.bytes+size
	for _, q := range taking {
		wasOpen := q.open()
		q.used.cases, q.used.bytes = q.used.cases+1, q.used.bytes+size
		filled = filled || wasOpen && !q.open()
	}
	return filled
}

func distinct(facets []facet) (once []facet) {
	for _, f := range facets {
		if !slices.Contains(once, f) {
			once = append(once, f)
		}
	}
	return once
}

// pickChanges comes first, since only the comparison knows which cases are newly failing.
func (p *picker) pickChanges() {
	for _, t := range changedTests(p.report) {
		failing, mended := t.Cases()
		for _, c := range failing {
			c.Test = t.Name
			p.offer(&c, newlyFailing())
		}
		for _, c := range mended {
			c.Test, c.Verdict = t.Name, fixedVerdict
			p.offer(&c)
		}
	}
}

// pickFrom reads the tests' cases, or the unperturbed rows, until no quota of theirs has room.
func (p *picker) pickFrom(cases iter.Seq2[report.Case, error], areRows bool) error {
	own := slices.DeleteFunc(slices.Collect(maps.Values(p.byAddress)), func(q *quota) bool {
		return slices.Contains(q.facets, inRows()) != areRows || slices.Contains(q.facets, fixed()) || slices.Contains(q.facets, newlyFailing())
	})
	if isSpoken(p.report) {
		worst, err := worstOf(cases)
		if err != nil {
			return err
		}
		for i := range worst {
			p.offer(&worst[i])
		}
	}
	read := 0
	wanting := func(q *quota) bool { return q.open() && (!q.spare || read < maxRead) }
	if !slices.ContainsFunc(own, wanting) {
		return nil
	}
	for c, err := range cases {
		if err != nil {
			return err
		}
		read++
		if mayBeDone := p.offer(&c) || read == maxRead; mayBeDone && !slices.ContainsFunc(own, wanting) {
			break
		}
	}
	return nil
}

// worstOf returns each test's cases with the most errors, after those whose perturbed recording was kept.
func worstOf(cases iter.Seq2[report.Case, error]) ([]report.Case, error) {
	byTest := map[string][]report.Case{}
	keepWorst := func(list []report.Case) []report.Case {
		slices.SortStableFunc(list, func(a, b report.Case) int { return speechRank(b.Speech) - speechRank(a.Speech) })
		return list[:min(len(list), maxCases)]
	}
	for c, err := range cases {
		if err != nil {
			return nil, err
		}
		if byTest[c.Test] = append(byTest[c.Test], c); len(byTest[c.Test]) == 2*maxCases {
			byTest[c.Test] = keepWorst(byTest[c.Test])
		}
	}
	var worst []report.Case
	for _, name := range slices.Sorted(maps.Keys(byTest)) {
		worst = append(worst, keepWorst(byTest[name])...)
	}
	return worst, nil
}

func samples(r *report.Report) iter.Seq2[report.Case, error] {
	return func(yield func(report.Case, error) bool) {
		for i := range r.Tests {
			for _, c := range r.Tests[i].Samples {
				c.Test = r.Tests[i].Name
				if !yield(c, nil) {
					return
				}
			}
		}
	}
}
