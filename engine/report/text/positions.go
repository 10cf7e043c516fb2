package text

import (
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/engine/report/internal/show"
)

func (p *page) positions(r *report.Report) {
	all, column := show.PositionsOf(r), 0
	if len(all) == 0 {
		return
	}
	all = all[:min(len(all), maxFailedTests)]
	for _, positions := range all {
		column = max(column, width(p.name(positions.Name)))
	}
	p.gap()
	p.hang("", Faint, show.PositionsHeading)
	for _, positions := range all {
		p.flow("  "+pad(p.name(positions.Name), column, false)+"  ", ", ", positions.Items())
	}
}
