package junit

import (
	"io"

	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/engine/report/internal/show"
)

// WriteMatrix writes one test suite for each cell.
func WriteMatrix(w io.Writer, m *report.Matrix, options Options) error {
	all, seconds := document{totals: totals{Name: show.MatrixTitle(m)}}, 0.0
	for _, cell := range m.Cells {
		if options.ComparisonOnly && cell.Report.Comparison == nil {
			continue
		}
		s := newSuite(cell.Report, all.Name+" / "+show.Clip(cell.Name, maxName), options)
		all.Tests, all.Failures, all.Errors = all.Tests+s.Tests, all.Failures+s.Failures, all.Errors+s.Errors
		all.Suites = append(all.Suites, s)
		seconds += cell.Report.Seconds
	}
	all.Time = duration(seconds)
	return all.write(w)
}
