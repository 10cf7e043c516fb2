package html

import (
	"cmp"
	"math"
	"slices"

	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/engine/report/internal/show"
)

// curvesOf names what a sweep's chart draws, with "" for the pass rate: the figure that its gate is on, which
// comes first, the pass rate, and the best-known metrics.
func curvesOf(last *report.Test) []string {
	const most = 3
	names := append([]string{""}, show.MetricNames(last.Metrics)...)
	gated := show.Readings(last)[0].Name
	if at := slices.IndexFunc(names, func(name string) bool { return show.Name(name) == gated }); at > 0 {
		names = slices.Concat(names[at:at+1], names[:at], names[at+1:])
	}
	return names[:min(len(names), most)]
}

func noiseCurve(levels []*report.Test, ls *links) chart {
	slices.SortStableFunc(levels, func(a, b *report.Test) int { return cmp.Compare(a.Sweep.Value, b.Sweep.Value) })
	names := curvesOf(levels[len(levels)-1])
	curves := make([][][2]float64, len(names))
	var xs []float64
	var lower, upper, gate [][2]float64
	var steps []step
	failed := map[float64]*link{}
	low, high := 0.0, 1.0
	for _, t := range levels {
		x := t.Sweep.Value
		xs = append(xs, x)
		for i, name := range names {
			y, known := t.Metrics[name]
			if name == "" && t.PassRate != nil {
				y, known = *t.PassRate, true
			}
			if known {
				curves[i] = append(curves[i], [2]float64{x, y})
				low, high = min(low, math.Floor(y)), max(high, math.Ceil(y))
			}
		}
		if names[0] == "" && t.Interval != nil {
			lower, upper = append(lower, [2]float64{x, t.Interval[0]}), append(upper, [2]float64{x, t.Interval[1]})
		}
		for _, reading := range show.Readings(t) {
			if reading.Name == show.Name(names[0]) && reading.Limit != nil {
				gate = append(gate, [2]float64{x, *reading.Limit})
				break
			}
		}
		if t.Cases > 0 {
			failed[x] = counted(ls, t.Failed, inTest(t.Name), withVerdict(report.Fail))
			steps = append(steps, step{show.Short(x), failed[x]})
		}
	}
	sweep := levels[0].Sweep
	c := newChart(show.Name(sweep.Name), "How results move with the noise.", show.Name(sweep.Key), xs, low, high)
	c.Steps, c.StepsAre = steps, "failed"
	if slices.Reverse(upper); len(upper) > 0 {
		c.Band = c.line(append(lower, upper...))
		c.Caption += " The band is the 95% interval."
	}
	if len(gate) > 0 {
		c.Guide = c.line(gate)
		c.Caption += " The dashed line is the gate on " + cmp.Or(show.Name(names[0]), "the pass rate") + "."
	}
	for i, name := range names {
		c.addCurve(cmp.Or(show.Name(name), "pass rate"), curves[i], failed)
	}
	return c
}
