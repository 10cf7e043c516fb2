package html

import (
	"strconv"

	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/engine/report/internal/show"
)

func positionTables(r *report.Report) (tables []table) {
	for _, p := range show.PositionsOf(r) {
		t := table{Title: "By position: " + p.Name, Header: []string{"position", "chosen", "share", "right answer", "share", "accuracy there"}}
		for place, position := range p.Places {
			chosen, expected := p.Shares(place)
			t.add(strconv.Itoa(place+1), show.Count(position.Chosen), chosen, show.Count(position.Expected), expected, show.Share(position.Correct, position.Expected))
		}
		tables = append(tables, t)
	}
	return tables
}
