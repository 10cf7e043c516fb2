package show

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/jostle/jostle/engine/internal/metric"
	"github.com/jostle/jostle/engine/report"
)

// Reading is a figure that a test is judged by, against its gate. Its Value always has the digits
// that show on which side of the gate it lies.
type Reading struct {
	// Name is empty for the pass rate.
	Name, Value string
	// Gate is a limit, as in "≥ 0.5", and Basis what it was worked out from, unless it was given as a number.
	Gate, Basis string
	Margin      string
	Missed      bool
	// Figure and Limit are the numbers, where they are known.
	Figure, Limit *float64
	// Interval is that of the pass rate, for a figure that is the same thing.
	Interval *[2]float64
}

// Result writes the figure after its name.
func (r Reading) Result() string { return strings.TrimSpace(r.Name + " " + r.Value) }

// Demand writes the gate with its basis and, for a metric, the margin.
func (r Reading) Demand() string {
	if r.Name != "" && r.Margin != "" {
		return r.fullGate() + ", " + r.Margin
	}
	return r.fullGate()
}

func (r Reading) fullGate() string {
	if r.Basis != "" {
		return r.Gate + " (" + r.Basis + ")"
	}
	return r.Gate
}

// Sentence says how the figure stands to its limit.
func (r Reading) Sentence() string {
	text, gate := cmp.Or(r.Name, "the pass rate")+" is "+r.Value, r.fullGate()
	switch {
	case r.Gate == allPass && r.Missed:
		return text + ", and every case must pass"
	case r.Limit == nil || r.Gate == allPass:
		return text
	case !r.Missed:
		return text + ", which is " + gate
	case r.Margin == "":
		return text + " and must be " + gate
	}
	return text + " and must be " + gate + ": " + r.Margin
}

// Readings returns at least one for any test. Those that miss their gate come first.
func Readings(t *report.Test) []Reading {
	if t.MinPassRate != nil || Gate(t) == allPass || t.Verdict == report.Skip {
		return []Reading{passRate(t)}
	}
	var missed, met []Reading
	for _, b := range t.Bounds {
		if reading := bounded(t, b); reading.Missed {
			missed = append(missed, reading)
		} else {
			met = append(met, reading)
		}
	}
	if len(t.Bounds) > 0 {
		return append(missed, met...)
	}
	if named := namedFigures(t); len(named) > 0 {
		return named
	}
	return []Reading{passRate(t)}
}

const allPass = "all pass"

// Gate writes what a test needs to pass.
func Gate(t *report.Test) string {
	switch {
	case t.MinPassRate != nil && *t.MinPassRate < 1:
		return "≥ " + percentage(*t.MinPassRate)
	case t.Threshold == "true":
		return "none"
	case t.MinPassRate != nil || t.Threshold == "" || t.Threshold == "failed == 0":
		return allPass
	}
	return Clip(t.Threshold, 2*MaxName)
}

// percentage writes a limit in full.
func percentage(share float64) string { return strconv.FormatFloat(100*share, 'g', 10, 64) + "%" }

func passRate(t *report.Test) Reading {
	reading := Reading{Value: Rate(t.Counts), Gate: Gate(t), Figure: t.PassRate, Limit: t.MinPassRate, Interval: t.Interval}
	switch {
	case t.PassRate == nil:
	case t.MinPassRate == nil:
		for _, limit := range numbersIn(t.Threshold) {
			reading.Value = longer(reading.Value, rateBeside(*t.PassRate, limit))
		}
	case *t.MinPassRate < 1:
		return bounded(t, report.Bound{Name: "pass_rate", Value: *t.PassRate, Operator: ">=", Limit: *t.MinPassRate})
	default:
		reading.Missed = t.Failed > 0
	}
	return reading
}

func bounded(t *report.Test, b report.Bound) Reading {
	reading := Reading{Name: Name(b.Name), Figure: &b.Value, Limit: &b.Limit, Missed: !meets(b.Value, b.Operator, b.Limit)}
	if _, err := strconv.ParseFloat(cmp.Or(b.Against, "0"), 64); err != nil {
		reading.Basis = Name(b.Against)
	}
	scale, unit, points := 1.0, "", ""
	least := usualDecimals(b.Name, b.Value)
	if reading.Value = metricBeside(b.Name, b.Value, b.Limit); b.Name == "pass_rate" {
		reading.Name, reading.Value = "", rateBeside(b.Value, b.Limit)
		scale, unit, points, least = 100, "%", " points", 1
	}
	if b.Name == "pass_rate" || isPassRate(t, t.Counts, b.Name, b.Value) {
		reading.Interval = t.Interval
	}

	value, limit := scale*b.Value, scale*b.Limit
	if least == 0 && limit != math.Trunc(limit) {
		least = usualDecimals("", limit)
	}
	decimals := metric.Decimals(value, limit, least)
	written := strconv.FormatFloat(limit, 'g', 10, 64)
	if reading.Basis != "" {
		written = fixed(limit, decimals)
	}
	sign := cmp.Or(map[string]string{">=": "≥", "<=": "≤", "==": "=", "!=": "≠"}[b.Operator], Name(b.Operator))
	reading.Gate = sign + " " + written + unit

	distance := fixed(math.Abs(metric.Round(value, decimals)-metric.Round(limit, decimals)), decimals) + points
	switch order := metric.Order(b.Value, b.Limit); {
	case b.Operator == "==" || b.Operator == "!=":
	case order == 0:
		reading.Margin = "at the limit"
	case !reading.Missed:
		reading.Margin = distance + " to spare"
	case order < 0:
		reading.Margin = distance + " short"
	default:
		reading.Margin = distance + " over"
	}
	return reading
}

func meets(value float64, operator string, limit float64) bool {
	order := metric.Order(value, limit)
	if operator == "!=" {
		return order != 0
	}
	return strings.Contains(operator, [...]string{"<", "=", ">"}[order+1])
}

// isPassRate reports whether a metric counts just what the cases do, as accuracy does on unperturbed rows.
func isPassRate(t *report.Test, c report.Counts, name string, value float64) bool {
	perturbed := len(t.Perturb) > 0 || t.Repeat > 0
	return name == "accuracy" && !perturbed && c.PassRate != nil && metric.Order(value, *c.PassRate) == 0
}

// namedFigures stands in for the bounds of a threshold that has none: one with an or, or from the first release.
func namedFigures(t *report.Test) (readings []Reading) {
	figures := report.Metrics{}
	for _, name := range namedMetrics(t) {
		figures[name] = t.Metrics[name]
	}
	maps.Copy(figures, t.Totals)
	for _, name := range MetricNames(figures) {
		readings = append(readings, Reading{Name: Name(name), Value: metricOf(t, name, figures[name]), Figure: new(figures[name])})
	}
	if len(readings) > 0 {
		readings[0].Gate = Gate(t)
	}
	if len(readings) > 0 && slices.Contains(thresholdWord.FindAllString(t.Threshold, -1), "pass_rate") {
		rate := passRate(t)
		rate.Gate = ""
		readings = append(readings, rate)
	}
	return readings
}

var thresholdWord = regexp.MustCompile(`[\pL\d_.]+`)

// namedMetrics are those of a test's own metrics that its threshold names, the best known first.
func namedMetrics(t *report.Test) []string {
	words := thresholdWord.FindAllString(t.Threshold, -1)
	return slices.DeleteFunc(MetricNames(t.Metrics), func(name string) bool { return !slices.Contains(words, name) })
}

func numbersIn(threshold string) (numbers []float64) {
	for _, word := range thresholdWord.FindAllString(threshold, -1) {
		if x, err := strconv.ParseFloat(word, 64); err == nil {
			numbers = append(numbers, x)
		}
	}
	return numbers
}

// metricOf writes a metric with the digits that tell it from the limits that a test sets for it.
func metricOf(t *report.Test, name string, value float64) string {
	var limits []float64
	for _, b := range t.Bounds {
		if b.Name == name {
			limits = append(limits, b.Limit)
		}
	}
	if len(t.Bounds) == 0 && strings.Contains(t.Threshold, name) {
		limits = numbersIn(t.Threshold)
	}
	text := Metric(name, value)
	for _, limit := range limits {
		text = longer(text, metricBeside(name, value, limit))
	}
	return text
}

// MetricIn writes a metric of a run or of one of its tests, with as many digits as a gate on that figure shows.
func MetricIn(r *report.Report, name string, value float64) string {
	text := Metric(name, value)
	for i := range r.Tests {
		if own, has := r.Tests[i].Metrics[name]; has && own == value {
			text = longer(text, metricOf(&r.Tests[i], name, value))
		}
	}
	return text
}

// RunFigures writes out the metrics of the unperturbed rows, the best known first.
func RunFigures(r *report.Report) (figures []Figure) {
	for _, name := range MetricNames(r.Metrics) {
		figures = append(figures, Figure{Name(name), MetricIn(r, name, r.Metrics[name])})
	}
	return figures
}

func longer(a, b string) string {
	if len(b) > len(a) {
		return b
	}
	return a
}

func isCount(name string) bool {
	return slices.Contains([]string{"cases", "passed", "failed", "errors", "unchanged"}, name)
}

// usualDecimals is how many decimals a metric is written with where no gate is near.
func usualDecimals(name string, value float64) int {
	if isCount(name) || math.Abs(value) >= 1000 || value == math.Trunc(value) && !strings.Contains(Metric(name, value), ".") {
		return 0
	}
	return 3
}

func metricBeside(name string, value, limit float64) string {
	usual := usualDecimals(name, value)
	if decimals := metric.Decimals(value, limit, usual); decimals > usual || usual == 0 && math.Abs(value) < 1e15 {
		return fixed(value, decimals)
	}
	return Metric(name, value)
}

// rateBeside writes a rate as Percent does, unless that would put it on the wrong side of a limit, or on it.
func rateBeside(rate, limit float64) string {
	text := Percent(rate)
	if read, _ := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64); metric.Order(read/100, limit) == metric.Order(rate, limit) {
		return text
	}
	clearOfEnds := metric.Decimals(100*rate, 100*math.Round(rate), 2)
	return fixed(100*rate, metric.Decimals(100*rate, 100*limit, clearOfEnds)) + "%"
}

// fixed writes a number with so many decimals, and with thousands separators.
func fixed(x float64, decimals int) string {
	text := strconv.FormatFloat(x, 'f', decimals, 64)
	whole, _, _ := strings.Cut(text, ".")
	if n, err := strconv.Atoi(whole); err == nil && n != 0 {
		return Count(n) + text[len(whole):]
	}
	return text
}

// Measured writes the metrics that a test's readings leave out: those within a sum in its gate, and the main
// one for a sweep or a test with no gate. An unperturbed value is given where it is not the run's.
func Measured(r *report.Report, t *report.Test) string {
	readings := Readings(t)
	isRead := func(name string) bool {
		return slices.ContainsFunc(readings, func(reading Reading) bool { return reading.Name == Name(name) })
	}
	names, all := namedMetrics(t), MetricNames(t.Metrics)
	if len(names) == 0 && len(all) > 0 && t.Repeat == 0 && (t.Sweep != nil || t.Threshold == "true") {
		names = all[:1]
	}
	var parts []string
	for _, name := range names {
		original, perturbed := t.Original[name]
		ownOriginal := perturbed && original != r.Metrics[name]
		switch figure := Name(name) + " " + Metric(name, t.Metrics[name]); {
		case isRead(name) && ownOriginal:
			parts = append(parts, Name(name)+" was "+Metric(name, original))
		case isRead(name):
		case ownOriginal:
			parts = append(parts, figure+" (was "+Metric(name, original)+")")
		default:
			parts = append(parts, figure)
		}
	}
	for _, name := range MetricNames(t.Totals) {
		if !isRead(name) {
			parts = append(parts, Name(name)+" "+Metric(name, t.Totals[name]))
		}
	}
	return Message(strings.Join(parts, ", "))
}
