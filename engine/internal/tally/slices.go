package tally

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/jostle/jostle/engine/report"
)

// MaxSlices is the most values that a column may have for results to be broken down by it.
const MaxSlices = 200

// Slices totals a test for each value of one column.
type Slices struct {
	Groups map[string]*Group `json:"groups"`
	// TooMany says that the groups were given up: to keep only the first would depend on the order of rows.
	TooMany bool `json:"too_many,omitempty"`

	newGroup func() *Group
}

// Group returns the totals for a value, or nil once there are too many values.
func (s *Slices) Group(value string) *Group {
	group := s.Groups[value]
	if group != nil || s.TooMany {
		return group
	}
	if len(s.Groups) == MaxSlices {
		s.Groups, s.TooMany = nil, true
		return nil
	}
	group = s.newGroup()
	s.Groups[strings.Clone(value)] = group
	return group
}

func (s *Slices) merge(other *Slices) (err error) {
	if other.TooMany {
		s.Groups, s.TooMany = nil, true
	}
	for value, theirs := range other.Groups {
		if group := s.Group(value); group != nil && theirs != nil {
			err = errors.Join(err, group.merge(theirs))
		}
	}
	return err
}

// report puts the weakest slice first.
func (s *Slices) report(column string) []report.Slice {
	var out []report.Slice
	for _, value := range slices.Sorted(maps.Keys(s.Groups)) {
		group := s.Groups[value]
		slice := report.Slice{Column: column, Value: value, Counts: group.report()}
		if group.Metrics.wanted() {
			slice.Metrics = group.Metrics.totals().Metrics()
		}
		out = append(out, slice)
	}
	rate := func(slice report.Slice) float64 { return *cmp.Or(slice.PassRate, new(2.0)) }
	sort.SliceStable(out, func(i, j int) bool { return rate(out[i]) < rate(out[j]) })
	return out
}
