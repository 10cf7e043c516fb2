package html

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/engine/report/internal/show"
)

// The plot area within a chart, whose whole is 340 by 220 in chart.html.
const plotLeft, plotRight, plotTop, plotBottom = 40, 326, 10, 180

const maxCurves = 12

type chart struct {
	Title, Caption, XLabel string
	XTicks, YTicks         []tick
	// Guide is a dashed line to read the curves against, and Band an interval around the first.
	Guide, Band string
	Series      []series
	// Steps lead to the cases behind the points of the first series, which StepsAre names.
	Steps    []step
	StepsAre string

	low, high [2]float64
}

type tick struct{ At, Label string }

type series struct {
	Name, Line string
	Dots       []dot
}

type dot struct {
	X, Y, Radius, Tip string
	Cases             *link
}

type step struct {
	At    string
	Cases *link
}

func newChart(title, caption, xLabel string, xs []float64, yLow, yHigh float64) chart {
	c := chart{Title: title, Caption: caption, XLabel: xLabel}
	c.low, c.high = [2]float64{slices.Min(xs), yLow}, [2]float64{slices.Max(xs), yHigh}
	const leastGap = 30
	last := math.Inf(-1)
	for _, x := range xs {
		if c.x(x)-last >= leastGap {
			last = c.x(x)
			c.XTicks = append(c.XTicks, tick{coordinate(last), show.Short(x)})
		}
	}
	for i := range 5 {
		y := yLow + (yHigh-yLow)*float64(i)/4
		c.YTicks = append(c.YTicks, tick{coordinate(c.y(y)), show.Short(y)})
	}
	return c
}

func (c *chart) share(axis int, value float64) float64 {
	if c.high[axis] == c.low[axis] {
		return 0.5
	}
	return min(max((value-c.low[axis])/(c.high[axis]-c.low[axis]), 0), 1)
}

func (c *chart) x(value float64) float64 { return plotLeft + c.share(0, value)*(plotRight-plotLeft) }
func (c *chart) y(value float64) float64 { return plotBottom - c.share(1, value)*(plotBottom-plotTop) }

func coordinate(value float64) string { return fmt.Sprintf("%.1f", value) }

func (c *chart) line(points [][2]float64) string {
	var b strings.Builder
	for _, p := range points {
		fmt.Fprintf(&b, "%.1f,%.1f ", c.x(p[0]), c.y(p[1]))
	}
	return b.String()
}

func (c *chart) dot(p [2]float64, radius float64, tip string, cases *link) dot {
	return dot{X: coordinate(c.x(p[0])), Y: coordinate(c.y(p[1])), Radius: coordinate(radius), Tip: tip, Cases: cases}
}

// addCurve links each point to the cases that are known for its x.
func (c *chart) addCurve(name string, points [][2]float64, cases map[float64]*link) {
	if len(points) == 0 {
		return
	}
	s := series{Name: name, Line: c.line(points)}
	for _, p := range points {
		s.Dots = append(s.Dots, c.dot(p, 3, fmt.Sprintf("%s %s at %s", name, show.Number(p[1]), show.Short(p[0])), cases[p[0]]))
	}
	c.Series = append(c.Series, s)
}

func newCharts(r *report.Report, ls *links) []chart {
	var names []string
	sweeps := map[string][]*report.Test{}
	for i := range r.Tests {
		if t := &r.Tests[i]; t.Sweep != nil && (t.PassRate != nil || len(t.Metrics) > 0) {
			if sweeps[t.Sweep.Name] == nil {
				names = append(names, t.Sweep.Name)
			}
			sweeps[t.Sweep.Name] = append(sweeps[t.Sweep.Name], t)
		}
	}
	charts := searchCurves(r, ls)
	for _, name := range names[:min(len(names), maxCurves)] {
		charts = append(charts, noiseCurve(sweeps[name], ls))
	}
	if d := r.Details; d != nil && len(d.Calibration) > 0 {
		charts = append(charts, calibration(d.Calibration, ls))
	}
	if d := r.Details; d != nil && len(d.RiskCoverage) > 0 {
		charts = append(charts, riskCoverage(d.RiskCoverage))
	}
	return charts
}

func quarters() []float64 { return []float64{0, 0.25, 0.5, 0.75, 1} }

func calibration(bins []report.Bin, ls *links) chart {
	c := newChart("Calibration", "Under the dashed line, the model is surer than it is right. Larger dots hold more rows.", "confidence", quarters(), 0, 1)
	c.Guide = c.line([][2]float64{{0, 0}, {1, 1}})
	most := slices.MaxFunc(bins, func(a, b report.Bin) int { return a.Rows - b.Rows }).Rows
	s := series{Name: "accuracy"}
	var points [][2]float64
	for _, bin := range bins {
		if bin.Rows > 0 {
			p := [2]float64{bin.Confidence, bin.Accuracy}
			tip := fmt.Sprintf("%s: confidence %s, accuracy %s", show.Plural(bin.Rows, "row"), show.Number(bin.Confidence), show.Number(bin.Accuracy))
			radius := 2 + 5*math.Sqrt(float64(bin.Rows)/float64(most))
			points, s.Dots = append(points, p), append(s.Dots, c.dot(p, radius, tip, ls.to(bin.Rows, inRows(), inBin(bin))))
		}
	}
	s.Line = c.line(points)
	c.Series = []series{s}
	return c
}

func riskCoverage(curve []report.RiskPoint) chart {
	points, high := make([][2]float64, len(curve)), 0.2
	for i, p := range curve {
		points[i] = [2]float64{p.Coverage, p.Risk}
		high = max(high, math.Ceil(p.Risk*5)/5)
	}
	c := newChart("Risk and coverage", "The error rate if the model answers only the share of rows that it is surest of.", "coverage", quarters(), 0, high)
	c.Series = []series{{Name: "error rate", Line: c.line(points)}}
	return c
}
