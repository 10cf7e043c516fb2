package show

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/report"
)

// maxHoldings is how many points of a search's curve a line has.
const maxHoldings = 6

// searched says what a search spent. It never says that nothing can be found.
func searched(t *report.Test) string {
	s := t.Search
	if s.MeanEdits == 0 {
		return "none found in " + Plural(s.Calls, "call")
	}
	text := fmt.Sprintf("%s, mean edits %.1f", Plural(s.Calls, "call"), s.MeanEdits)
	if t.Passed > 0 {
		text += "; none found for " + Plural(t.Passed, "row")
	}
	return text
}

// FirstHoldings returns the first few points of a search's curve, and the last.
func FirstHoldings(t *report.Test) []report.Holding {
	if t.Search == nil {
		return nil
	}
	curve := t.Search.Curve
	if len(curve) <= maxHoldings {
		return curve
	}
	return slices.Concat(curve[:maxHoldings-1], curve[len(curve)-1:])
}

// Holdings lists the share of rows that holds against each of those numbers of edits.
func Holdings(t *report.Test) (points []string) {
	for _, h := range FirstHoldings(t) {
		points = append(points, Plural(h.Edits, "edit")+" "+Percent(h.Share))
	}
	return points
}

func holdings(t *report.Test) string { return strings.Join(Holdings(t), ", ") }
