package table

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
)

// Input is data that can be read more than once, for a pass of its own before a run.
type Input struct {
	// Source is the data as last opened.
	Source  *Source
	paths   []string
	options Options
	// used says that Source has been read. spool holds standard input where it is read again.
	used  bool
	spool *os.File
}

// OpenInput makes the columns known. If the data may be read again, it first copies standard input to a file.
func OpenInput(paths []string, options Options, rereads bool) (_ *Input, err error) {
	in := &Input{paths: paths, options: options}
	if rereads && options.Stdin != nil && slices.Contains(paths, "-") {
		if in.spool, err = os.CreateTemp("", "jostle-input-"); err == nil {
			_, err = io.Copy(in.spool, options.Stdin)
		}
		if err != nil {
			in.Close()
			return nil, fmt.Errorf("copying standard input, which has to be read twice: %w", err)
		}
	}
	if err := in.open(); err != nil {
		in.Close()
		return nil, err
	}
	return in, nil
}

func (in *Input) open() (err error) {
	if in.spool != nil {
		in.options.Stdin = io.NewSectionReader(in.spool, 0, 1<<62)
	}
	in.Source, err = Open(in.paths, in.options)
	return err
}

// String names the data for a message.
func (in *Input) String() string {
	if len(in.paths) == 0 {
		return "data.templates"
	}
	names := slices.Clone(in.paths)
	if i := slices.Index(names, "-"); i >= 0 {
		names[i] = "standard input"
	}
	return strings.Join(names, ", ")
}

// Rewind returns the source at its first row, with the columns selected.
func (in *Input) Rewind(columns []Column) (*Source, error) {
	if in.used {
		_ = in.Source.Close()
		if err := in.open(); err != nil {
			return nil, err
		}
	}
	in.used = true
	in.Source.Select(columns)
	return in.Source, nil
}

// Each visits the rows from the first, all of them if limit is zero. A row's memory is used again.
func (in *Input) Each(ctx context.Context, columns []Column, limit int, visit func(*Row) error) error {
	return in.each(ctx, (*Source).Next, columns, limit, visit)
}

// EachBorrowed is Each for all the rows, and a visit that keeps none of their strings.
func (in *Input) EachBorrowed(ctx context.Context, columns []Column, visit func(*Row) error) error {
	return in.each(ctx, (*Source).Borrow, columns, 0, visit)
}

func (in *Input) each(ctx context.Context, next func(*Source, int) (*Chunk, error), columns []Column, limit int, visit func(*Row) error) error {
	source, err := in.Rewind(columns)
	if err != nil {
		return err
	}
	var rows []Row
	for ctx.Err() == nil {
		chunk, err := next(source, 256)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			rows, err = chunk.Decode(rows)
		}
		if err != nil {
			return err
		}
		for i := range rows {
			if err := visit(&rows[i]); err != nil || rows[i].Number == limit {
				return err
			}
		}
		chunk.Release()
	}
	return context.Cause(ctx)
}

// Close closes the data, and removes any copy of it.
func (in *Input) Close() {
	if in.Source != nil {
		_ = in.Source.Close()
	}
	if in.spool != nil {
		_ = in.spool.Close()
		_ = os.Remove(in.spool.Name())
	}
}
