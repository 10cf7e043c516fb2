package tally

import (
	"maps"
	"slices"

	"github.com/jostle/jostle/engine/report"
)

// Searches are the totals of a test's searches.
type Searches struct {
	Calls int `json:"calls"`
	// Found counts the failed cases by their number of edits.
	Found map[int]int `json:"found,omitempty"`
}

// Add counts the search of one row.
func (s *Searches) Add(row *report.Searched, failed bool) {
	if s.Calls += row.Calls; failed {
		s.addFound(row.Edits, 1)
	}
}

func (s *Searches) addFound(edits, cases int) {
	if s.Found == nil {
		s.Found = map[int]int{}
	}
	s.Found[edits] += cases
}

func (s *Searches) merge(other Searches) {
	s.Calls += other.Calls
	for edits, cases := range other.Found {
		s.addFound(edits, cases)
	}
}

// report completes the limits that the plan has set, if the test searches.
func (s *Searches) report(limits *report.Search, counts report.Counts) *report.Search {
	if limits == nil {
		return nil
	}
	result := *limits
	if result.Calls = s.Calls; counts.Cases == 0 {
		return &result
	}
	// A row that failed before its search, as where can make it, holds against nothing and took no edits.
	found, total := 0, 0
	for edits, cases := range s.Found {
		found, total = found+cases, total+edits*cases
	}
	holding := counts.Passed + found
	most := slices.Max(slices.AppendSeq([]int{1}, maps.Keys(s.Found)))
	for edits := 1; edits <= most; edits++ {
		holding -= s.Found[edits]
		result.Curve = append(result.Curve, report.Holding{Edits: edits, Rows: holding, Share: float64(holding) / float64(counts.Cases)})
	}
	if found > 0 {
		result.MeanEdits = float64(total) / float64(found)
	}
	return &result
}
