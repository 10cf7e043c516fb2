package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
)

// WriteJSON writes the report as report.json has it.
func (r *Report) WriteJSON(w io.Writer) error { return encode(w, r.stored(), "  ") }

// stored returns a copy that JSON can hold.
func (r *Report) stored() *Report {
	stored := *r
	if stored.Metrics == nil {
		stored.Metrics = Metrics{}
	}
	stored.Tests = append([]Test{}, r.Tests...)
	for i := range stored.Tests {
		samples := slices.Clone(stored.Tests[i].Samples)
		for j := range samples {
			samples[j] = samples[j].finite()
		}
		stored.Tests[i].Samples = samples
		if o := stored.Tests[i].Overlap; o != nil && o.LeastAlike != nil {
			stored.Tests[i].Overlap = &Overlap{Cases: o.Cases, LeastAlike: new(o.LeastAlike.finite()), Likeness: o.Likeness}
		}
	}
	return &stored
}

// WriteJSON writes the case as a line of cases.jsonl.
func (c *Case) WriteJSON(w io.Writer) error {
	stored := c.finite()
	return encode(w, &stored, "")
}

func encode(w io.Writer, value any, indent string) error {
	encoder := json.NewEncoder(controlEscaper{w})
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	return encoder.Encode(value)
}

// controlEscaper escapes the C1 controls, which JSON allows as they are but a terminal obeys.
// An Encoder hands it one whole value at a time.
type controlEscaper struct{ w io.Writer }

func (e controlEscaper) Write(data []byte) (int, error) {
	const lead, firstPrintable = 0xc2, 0xa0
	if bytes.IndexByte(data, lead) < 0 {
		return e.w.Write(data)
	}
	escaped := make([]byte, 0, len(data)+16)
	for i := 0; i < len(data); i++ {
		if data[i] == lead && i+1 < len(data) && data[i+1] < firstPrintable {
			i++
			escaped = fmt.Appendf(escaped, `\u%04x`, data[i])
		} else {
			escaped = append(escaped, data[i])
		}
	}
	if _, err := e.w.Write(escaped); err != nil {
		return 0, err
	}
	return len(data), nil
}

// finite returns a copy without NaN or infinity, which data can hold and JSON cannot.
func (c Case) finite() Case {
	c.Output, c.Expected, c.Score = finiteValue(c.Output), finiteValue(c.Expected), finiteScore(c.Score)
	if c.Scores = finiteScores(c.Scores); c.Columns != nil {
		c.Columns = finiteValue(c.Columns).(map[string]any)
	}
	if c.Original != nil {
		original := *c.Original
		original.Output, original.Score = finiteValue(original.Output), finiteScore(original.Score)
		original.Scores = finiteScores(original.Scores)
		c.Original = &original
	}
	if c.Minimal != nil {
		minimal := *c.Minimal
		minimal.Output, minimal.Scores = finiteValue(minimal.Output), finiteScores(minimal.Scores)
		c.Minimal = &minimal
	}
	return c
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

func finiteScore(score *float64) *float64 {
	if score != nil && !isFinite(*score) {
		return nil
	}
	return score
}

func finiteScores(scores map[string]float64) map[string]float64 {
	scores = maps.Clone(scores)
	maps.DeleteFunc(scores, func(_ string, score float64) bool { return !isFinite(score) })
	return scores
}

func finiteValue(value any) any {
	switch v := value.(type) {
	case float64:
		if !isFinite(v) {
			return strconv.FormatFloat(v, 'g', -1, 64)
		}
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = finiteValue(item)
		}
		return items
	case map[string]any:
		fields := make(map[string]any, len(v))
		for key, field := range v {
			fields[key] = finiteValue(field)
		}
		return fields
	}
	return value
}
