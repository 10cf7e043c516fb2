package variant

import (
	"slices"
	"sort"

	"github.com/jostle/jostle/engine/internal/edit"
	"github.com/jostle/jostle/sdk"
)

// spanIndex finds the spans that an edit touches without a look at each, so that the time for a long
// text with many spans stays linear. Spans may overlap.
type spanIndex struct {
	spans []sdk.Entity
	// reach[i] is the furthest end among spans[:i+1].
	reach []int
}

func (x *spanIndex) reset(spans []sdk.Entity) {
	if len(spans) == 0 && len(x.spans) == 0 {
		return
	}
	x.spans, x.reach = append(x.spans[:0], spans...), x.reach[:0]
	if len(spans) > 1 {
		slices.SortFunc(x.spans, func(a, b sdk.Entity) int { return a.Start - b.Start })
	}
	furthest := 0
	for _, span := range x.spans {
		furthest = max(furthest, span.End)
		x.reach = append(x.reach, furthest)
	}
}

func (x *spanIndex) any(e sdk.Edit, test func(sdk.Entity) bool) bool {
	for i := sort.SearchInts(x.reach, e.Start+1); i < len(x.spans) && x.spans[i].Start < e.End; i++ {
		if edit.Touches(e, x.spans[i]) && test(x.spans[i]) {
			return true
		}
	}
	return false
}
