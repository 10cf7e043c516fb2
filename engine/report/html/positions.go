package html

import (
	"strconv"

	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/engine/report/internal/show"
)

func positionTables(r *report.Report, ls *links) (tables []table) {
	for _, p := range show.PositionsOf(r) {
		t := table{Title: "By position: " + p.Name, Header: []string{"position", "chosen", "share", "right answer", "share", "accuracy there"}}
		among := inRows()
		if p.Test != nil {
			among = inTest(p.Test.Name)
		}
		for place, position := range firstOf(&t, p.Places) {
			chosen, expected := p.Shares(place)
			t.add(plain(strconv.Itoa(place+1)), counted(ls, position.Chosen, among, choosing(place)), plain(chosen),
				counted(ls, position.Expected, among, rightAt(place)), plain(expected), plain(show.Share(position.Correct, position.Expected)))
		}
		tables = append(tables, t)
	}
	return tables
}
