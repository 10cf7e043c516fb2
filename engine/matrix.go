package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/jostle/jostle/engine/internal/invalid"
	"github.com/jostle/jostle/engine/internal/mask"
	"github.com/jostle/jostle/engine/internal/pipeline"
	"github.com/jostle/jostle/engine/internal/predict"
	"github.com/jostle/jostle/engine/internal/table"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/suite"
)

// Matrix runs the cells of a suite's [matrix], one at a time. They share standard input, the answers
// of a model that they have in common, a server's rate limit and MaxCalls.
type Matrix struct {
	// stdin is a copy of standard input, where that is the data.
	stdin  *os.File
	copies table.Copies
	shared *predict.Shared
}

// OpenMatrix checks every cell against the data without calling a model, so that a mistake in the
// last does not show only once the others are paid for. The caller must close the result.
func OpenMatrix(ctx context.Context, cells []suite.Cell, options Options) (*Matrix, error) {
	if err := options.check(); err != nil {
		return nil, invalid.Mark(err)
	}
	m := &Matrix{shared: &predict.Shared{MaxCalls: options.MaxCalls}, copies: table.Copies{}}
	options.copies = m.copies
	for _, cell := range cells {
		if err := m.check(ctx, cell, options); err != nil {
			m.Close()
			return nil, fmt.Errorf("cell %s: %w", cell.Name, err)
		}
	}
	return m, nil
}

func (m *Matrix) check(ctx context.Context, cell suite.Cell, options Options) error {
	s, plugins, err := compile(ctx, cell.Document, options)
	if err != nil {
		return err
	}
	defer plugins.Close()
	if options.DryRun && len(s.Data.Paths)+len(s.Data.Templates) == 0 {
		return nil
	}
	if m.stdin == nil && options.Stdin != nil && slices.Contains(s.Data.Paths, "-") {
		if m.stdin, err = os.CreateTemp("", "jostle-input-"); err == nil {
			_, err = io.Copy(m.stdin, options.Stdin)
		}
		if err != nil {
			return fmt.Errorf("copying standard input, which each cell reads: %w", err)
		}
	}
	if err := options.fetchData(ctx, &s.Data); err != nil {
		return err
	}
	// The run itself says what there is to say.
	options.Log, options.Stdin = nil, m.input()
	masker := mask.Masker(s.Mask)
	p, err := pipeline.Open(ctx, s, taskNamed(s.Task), options.settings(plugins.Fingerprint), options.host(masker))
	if err != nil {
		return masker.Error(err)
	}
	p.Close()
	return nil
}

func (m *Matrix) input() io.Reader {
	if m.stdin == nil {
		return nil
	}
	return io.NewSectionReader(m.stdin, 0, 1<<62)
}

// Run is the package's Run for one cell. The options are those given to OpenMatrix, with the cell's
// own Recorder, Outputs and Baseline.
func (m *Matrix) Run(ctx context.Context, cell suite.Cell, options Options) (*report.Report, error) {
	options.Stdin, options.shared, options.copies = m.input(), m.shared, m.copies
	return Run(ctx, cell.Document, options)
}

// Close removes the copy of standard input.
func (m *Matrix) Close() {
	if m.stdin != nil {
		_ = errors.Join(m.stdin.Close(), os.Remove(m.stdin.Name()))
	}
}
