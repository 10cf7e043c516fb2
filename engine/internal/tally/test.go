package tally

import (
	"cmp"
	"errors"
	"slices"
	"sort"

	"github.com/jostle/jostle/engine/internal/digest"
	"github.com/jostle/jostle/engine/report"
)

// How many of a test's first failed and broken cases its result keeps.
const (
	failedSamples = 8
	brokenSamples = 2
)

// Test is the totals of one test.
type Test struct {
	Group
	// Original has the metrics of the same rows unperturbed, where they are not those of the whole run.
	Original Metrics  `json:"original"`
	Numbers  []Number `json:"numbers,omitempty"`
	Slices   []Slices `json:"slices,omitempty"`
	// Distinct has a hash of each row, for a threshold on duplicate_rows.
	Distinct map[uint64]bool `json:"distinct,omitempty"`
	// NullRows have a null value. Those that only lack a key are in Widths.
	NullRows int           `json:"null_rows,omitempty"`
	Widths   Widths        `json:"widths,omitzero"`
	Causes   Causes        `json:"causes"`
	Samples  []report.Case `json:"samples,omitempty"`
	Shrunk   []Shrunk      `json:"shrunk,omitempty"`
	Overlap  Overlap       `json:"overlap,omitzero"`
	Searches Searches      `json:"searches,omitzero"`
	// Stop is set once an early stop has settled the test.
	Stop *Stop `json:"-"`
}

// Stop is the verdict of an early stop.
type Stop struct {
	Rows int
	Pass bool
}

// Shrunk is the number of edits of one case before and after shrinking.
type Shrunk struct {
	Row     int  `json:"row"`
	Variant int  `json:"variant"`
	Before  int  `json:"before"`
	After   int  `json:"after"`
	Minimal bool `json:"minimal"`
}

func newTest(plan *Plan, metricsOf func(uses func(string) bool, parts int) Metrics) *Test {
	t := &Test{}
	if plan.Skip != "" {
		return t
	}
	if plan.Measured && (plan.Varies() || plan.Subset) {
		t.Metrics = metricsOf(plan.Gate.Uses, blockCount)
	}
	if plan.Measured && plan.Varies() && plan.Subset {
		t.Original = metricsOf(plan.Gate.Uses, 1)
	}
	for _, aggregate := range plan.Gate.Aggregates {
		t.Numbers = append(t.Numbers, Number{aggregate: aggregate})
	}
	for range plan.By {
		t.Slices = append(t.Slices, Slices{Groups: map[string]*Group{}, newGroup: func() *Group {
			if !plan.Measured {
				return &Group{}
			}
			return &Group{Metrics: metricsOf(func(string) bool { return false }, 1)}
		}})
	}
	if plan.Gate.Uses("duplicate_rows") {
		t.Distinct = map[uint64]bool{}
	}
	if plan.Gate.Uses("null_rows") {
		t.Widths = newWidths()
	}
	return t
}

func (t *Test) merge(other *Test) error {
	if other == nil || len(other.Numbers) != len(t.Numbers) || len(other.Slices) != len(t.Slices) || t.Distinct == nil && other.Distinct != nil {
		return errors.New("the totals do not fit the test")
	}
	err := errors.Join(t.Group.merge(&other.Group), t.Original.merge(other.Original))
	for i := range t.Numbers {
		t.Numbers[i].merge(&other.Numbers[i])
	}
	for i := range t.Slices {
		err = errors.Join(err, t.Slices[i].merge(&other.Slices[i]))
	}
	for hash := range other.Distinct {
		t.Distinct[hash] = true
	}
	t.NullRows += other.NullRows
	t.Widths.merge(other.Widths)
	t.Causes.merge(&other.Causes)
	t.Overlap.merge(other.Overlap)
	t.Searches.merge(other.Searches)
	for i := range other.Samples {
		t.Sample(&other.Samples[i])
	}
	t.Shrunk = append(t.Shrunk, other.Shrunk...)
	sort.Slice(t.Shrunk, func(i, j int) bool {
		a, b := &t.Shrunk[i], &t.Shrunk[j]
		return cmp.Or(a.Row-b.Row, a.Variant-b.Variant) < 0
	})
	return err
}

// AddWholeRow counts a row, given as an object, towards duplicate_rows and null_rows.
func (t *Test) AddWholeRow(whole any) {
	if t.Distinct != nil {
		t.Distinct[digest.Value(0, whole)] = true
	}
	width := t.Widths.AddColumns(whole)
	values, _ := whole.(map[string]any)
	for _, value := range values {
		if value == nil || value == "" {
			t.NullRows++
			return
		}
	}
	if t.Widths.wanted() {
		t.Widths.Rows[width]++
	}
}

// Sample keeps a failed or broken case if it is among the first of its kind.
func (t *Test) Sample(c *report.Case) {
	at, _ := t.findSample(c.Row, c.Variant)
	room := map[report.Verdict]int{report.Fail: failedSamples, report.Error: brokenSamples}
	t.Samples = slices.DeleteFunc(slices.Insert(t.Samples, at, *c), func(have report.Case) bool {
		room[have.Verdict]--
		return room[have.Verdict] < 0
	})
}

func (t *Test) findSample(row, variant int) (at int, found bool) {
	return slices.BinarySearchFunc(t.Samples, row, func(have report.Case, row int) int {
		return cmp.Or(have.Row-row, have.Variant-variant)
	})
}

// WantsSample reports whether Sample would keep a case that is the latest of its row.
func (t *Test) WantsSample(verdict report.Verdict, row int) bool {
	// Samples are in row order, and most rows come after a full set of them.
	if all := len(t.Samples); verdict == report.Fail && all == failedSamples && t.Errors == 0 && t.Samples[all-1].Row <= row {
		return false
	}
	earlier := 0
	for i := range t.Samples {
		if t.Samples[i].Verdict == verdict && t.Samples[i].Row <= row {
			earlier++
		}
	}
	return verdict == report.Fail && earlier < failedSamples || verdict == report.Error && earlier < brokenSamples
}

// AddShrunk counts a case that has been given its minimal form.
func (t *Test) AddShrunk(c *report.Case, minimal bool) {
	t.Shrunk = append(t.Shrunk, Shrunk{Row: c.Row, Variant: c.Variant, Before: len(c.Edits), After: len(c.Minimal.Edits), Minimal: minimal})
	if at, found := t.findSample(c.Row, c.Variant); found {
		t.Samples[at].Minimal = c.Minimal
	}
}

// KeepFirstShrunk forgets all but the first shrunk cases, as a merge of shards that each shrank their own must.
func (t *Test) KeepFirstShrunk(count int) {
	t.Shrunk = t.Shrunk[:min(count, len(t.Shrunk))]
	for i := range t.Samples {
		t.DropUnkeptMinimal(&t.Samples[i])
	}
}

// DropUnkeptMinimal takes the minimal form from a case that is not among the shrunk ones.
func (t *Test) DropUnkeptMinimal(c *report.Case) {
	if c.Minimal != nil && !slices.ContainsFunc(t.Shrunk, func(s Shrunk) bool { return s.Row == c.Row && s.Variant == c.Variant }) {
		c.Minimal = nil
	}
}

func (t *Test) shrunk() *report.Shrunk {
	if len(t.Shrunk) == 0 {
		return nil
	}
	summary := &report.Shrunk{Cases: len(t.Shrunk)}
	var before, after []float64
	for _, s := range t.Shrunk {
		before, after = append(before, float64(s.Before)), append(after, float64(s.After))
		if !s.Minimal {
			summary.Unfinished++
		}
	}
	summary.MedianBefore, summary.MedianAfter = percentile(before, 50), percentile(after, 50)
	return summary
}
