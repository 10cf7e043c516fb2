package show

import (
	"fmt"
	"strings"

	"github.com/jostle/jostle/engine/report"
)

// maxHoldings is how many points of a search's curve a line has.
const maxHoldings = 6

// searched says what a search spent. It never says that nothing can be found.
func searched(t *report.Test) string {
	s := t.Search
	if t.Failed == 0 {
		return "none found in " + Plural(s.Calls, "call")
	}
	text := fmt.Sprintf("%s, mean edits %.1f", Plural(s.Calls, "call"), s.MeanEdits)
	if t.Passed > 0 {
		text += "; none found for " + Plural(t.Passed, "row")
	}
	return text
}

// Holdings lists the share of rows that holds against each number of edits: the first few, and the last.
func Holdings(t *report.Test) []string {
	if t.Search == nil {
		return nil
	}
	var points []string
	for i, h := range t.Search.Curve {
		if i < maxHoldings-1 || i == len(t.Search.Curve)-1 {
			points = append(points, Plural(h.Edits, "edit")+" "+Percent(h.Share))
		}
	}
	return points
}

func holdings(t *report.Test) string { return strings.Join(Holdings(t), ", ") }
