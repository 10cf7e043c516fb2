package html

import (
	"fmt"

	"github.com/jostle/jostle/engine/report/internal/show"
)

// gauge places a figure, its interval and its gate along a line, as percentages. Without a figure, At is empty.
type gauge struct {
	show.Reading
	At, Low, Span, Mark string
	Range               string
}

// scale is what the two ends of a line stand for.
type scale struct{ low, high float64 }

// scaleOf runs from 0 to 1, or as much further as the readings need.
func scaleOf(readings ...show.Reading) scale {
	const room = 1.2
	s := scale{0, 1}
	for _, r := range readings {
		for _, x := range []*float64{r.Figure, r.Limit} {
			if x != nil && (*x < 0 || *x > 1) {
				s = scale{min(s.low, room**x), max(s.high, room**x)}
			}
		}
	}
	return s
}

func (s scale) place(x float64) string { return along((x - s.low) / (s.high - s.low)) }

func along(share float64) string { return fmt.Sprintf("%.2f%%", 100*min(max(share, 0), 1)) }

func newGauge(r show.Reading, s scale) gauge {
	g := gauge{Reading: r, Range: show.Range(r.Interval)}
	if r.Figure == nil {
		return g
	}
	g.At = s.place(*r.Figure)
	if r.Interval != nil {
		g.Low, g.Span = s.place(r.Interval[0]), along((r.Interval[1]-r.Interval[0])/(s.high-s.low))
	}
	if r.Limit != nil {
		g.Mark = s.place(*r.Limit)
	}
	return g
}
