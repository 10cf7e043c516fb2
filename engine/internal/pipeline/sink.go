package pipeline

import (
	"slices"
	"sort"

	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/report"
)

// Recorder is told of cases and rows in order, from one goroutine.
type Recorder interface {
	Case(*report.Case) error
	Row(*report.Case) error
	File(name string, data []byte) error
}

// shown is the cases and rows that describe has made for the recorder.
type shown struct {
	cases []shownCase
	rows  []*report.Case
}

type shownCase struct {
	*report.Case
	// file is the variant itself, where inputs are files.
	file []byte
}

// sink hands cases, rows and each test's first files to the recorder.
type sink struct {
	recorder Recorder
	files    task.Files
	kept     task.Attachments
	// holds keeps cases and rows back until flush, for a run that visits rows out of order.
	holds bool
	held  shown
}

func (s *sink) write(some shown) error {
	for i, c := range some.cases {
		if name := s.kept.Keep(s.files, c.Case); name != "" {
			if err := s.recorder.File(name, c.file); err != nil {
				return err
			}
		}
		some.cases[i].file = nil
	}
	if !s.holds {
		return s.record(some)
	}
	s.held.cases, s.held.rows = append(s.held.cases, some.cases...), append(s.held.rows, some.rows...)
	return nil
}

func (s *sink) flush() error {
	sort.SliceStable(s.held.cases, func(i, j int) bool { return s.held.cases[i].Row < s.held.cases[j].Row })
	slices.SortFunc(s.held.rows, func(a, b *report.Case) int { return a.Row - b.Row })
	return s.record(s.held)
}

func (s *sink) record(some shown) error {
	for _, c := range some.cases {
		if err := s.recorder.Case(c.Case); err != nil {
			return err
		}
	}
	for _, r := range some.rows {
		if err := s.recorder.Row(r); err != nil {
			return err
		}
	}
	return nil
}
