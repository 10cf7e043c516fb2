package html

import "github.com/jostle/jostle/engine/report"

type bar struct{}

func newBar(report.Counts, *float64) *bar { return nil }
