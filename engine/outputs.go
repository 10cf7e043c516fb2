package engine

import (
	"github.com/jostle/jostle/engine/internal/unperturbed"
	"github.com/jostle/jostle/engine/report"
)

// outputPicker stands between a run that describes every case and the host's recorder, and takes
// each row's output from one of its cases, an unperturbed one if there is any.
type outputPicker struct {
	Recorder
	take func(*report.Case) error
	// allCases says that the recorder wants passed cases too.
	allCases bool
	// allRows says that the task records every row, whatever the recorder wants.
	allRows bool
	// pending waits for the row's other cases, any of which may keep its text out of the reports.
	pending *report.Case
	// perturbed says that it came from a variant's case.
	perturbed bool
}

func newOutputPicker(options Options, allRows bool) *outputPicker {
	p := &outputPicker{Recorder: options.Recorder, take: options.Outputs, allCases: options.AllCases, allRows: allRows}
	if p.Recorder == nil {
		p.Recorder = EachCase(func(*report.Case) error { return nil })
	}
	return p
}

func (p *outputPicker) Case(c *report.Case) error {
	if p.pending != nil && p.pending.Row != c.Row {
		if err := p.flush(); err != nil {
			return err
		}
	}
	if p.pending == nil || c.Redacted || p.perturbed && c.Original == nil {
		p.pending, p.perturbed = unperturbed.Row(c), c.Original != nil && !c.Redacted
	}
	if c.Verdict == report.Pass && !p.allCases {
		return nil
	}
	return p.Recorder.Case(c)
}

func (p *outputPicker) Row(c *report.Case) error {
	if c.Verdict == report.Pass && !p.allCases && !p.allRows {
		return nil
	}
	return p.Recorder.Row(c)
}

func (p *outputPicker) flush() error {
	if p == nil || p.pending == nil {
		return nil
	}
	last := p.pending
	p.pending = nil
	return p.take(last)
}
