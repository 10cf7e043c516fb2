package show

import (
	"fmt"

	"github.com/jostle/jostle/engine/report"
)

// Overlap tells of the cases of a run that passed on shared words alone.
type Overlap struct {
	// Summary counts them and names the cure. Heading introduces LeastAlike, which may be nil.
	Summary, Heading string
	LeastAlike       *report.Case
}

// OverlapOf returns nil if no case passed in that way.
func OverlapOf(r *report.Report) *Overlap {
	var o Overlap
	cases, least := 0, 0.0
	for i := range r.Tests {
		own := r.Tests[i].Overlap
		if own == nil {
			continue
		}
		cases += own.Cases
		if own.LeastAlike != nil && (o.LeastAlike == nil || own.Likeness < least) {
			o.LeastAlike, least = own.LeastAlike, own.Likeness
			o.Heading = fmt.Sprintf("the least alike (%.2f), in %s", least, Name(r.Tests[i].Name))
		}
	}
	if cases == 0 {
		return nil
	}
	o.Summary = Plural(cases, "case") + " passed on word overlap alone, which can miss a change of meaning; add a [judge] model to have them read"
	return &o
}

// PlainOverlap lays that out as the lines of a unified diff.
func PlainOverlap(r *report.Report, width int) []string {
	o := OverlapOf(r)
	switch {
	case o == nil:
		return nil
	case o.LeastAlike == nil:
		return []string{"# " + o.Summary}
	}
	return append([]string{"# " + o.Summary, "# " + o.Heading}, PlainCase(o.LeastAlike, r.Data, width)...)
}
