package tally

import (
	"cmp"

	"github.com/jostle/jostle/engine/report"
)

// Overlap totals the cases that passed on shared words alone.
type Overlap struct{ report.Overlap }

// Add counts a case, and reports whether it is the least alike so far, which the caller must then set.
func (o *Overlap) Add(likeness float64, row, variant int) (least bool) {
	o.Cases++
	if least = o.wants(likeness, row, variant); least {
		o.Likeness = likeness
	}
	return least
}

// wants prefers the first of equals, so that the choice does not depend on the order of rows.
func (o *Overlap) wants(likeness float64, row, variant int) bool {
	return o.LeastAlike == nil || cmp.Or(cmp.Compare(likeness, o.Likeness), row-o.LeastAlike.Row, variant-o.LeastAlike.Variant) < 0
}

func (o *Overlap) merge(other Overlap) {
	o.Cases += other.Cases
	if c := other.LeastAlike; c != nil && o.wants(other.Likeness, c.Row, c.Variant) {
		o.LeastAlike, o.Likeness = c, other.Likeness
	}
}

func (o *Overlap) report() *report.Overlap {
	if o.Cases == 0 {
		return nil
	}
	return new(o.Overlap)
}
