package html

import (
	"cmp"
	"maps"
	"slices"

	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/engine/report/internal/show"
)

// toolTable counts the page's own cases, since a report has no totals by tool.
func toolTable(cases []*caseView) table {
	t := table{
		Title: "By tool", Header: []string{"tool", "failed"},
		Note: "The failed cases on this page in which the tool was called or expected.",
	}
	failed := map[string]int{}
	for _, c := range cases {
		if c.verdict != report.Fail || slices.Contains(c.facets, inRows()) {
			continue
		}
		for _, f := range c.facets {
			if f == calling(f.value) {
				failed[f.value]++
			}
		}
	}
	mostFirst := func(a, b string) int { return cmp.Or(failed[b]-failed[a], cmp.Compare(a, b)) }
	for _, tool := range firstOf(&t, slices.SortedFunc(maps.Keys(failed), mostFirst)) {
		count := failed[tool]
		t.add(plain(show.Name(tool)), &link{Href: address(calling(tool), withVerdict(report.Fail)), Text: show.Count(count), Count: count, Held: count})
	}
	return t
}
