// Package filter perturbs a stream of rows and writes them out again, with no model. It makes the
// variants that a run with the same test and seed makes.
package filter

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/jostle/jostle/engine/internal/invalid"
	"github.com/jostle/jostle/engine/internal/locale"
	"github.com/jostle/jostle/engine/internal/pool"
	"github.com/jostle/jostle/engine/internal/table"
	"github.com/jostle/jostle/engine/internal/variant"
	"github.com/jostle/jostle/rules/suite"
)

// chunkVariants are made at a time by one worker.
const chunkVariants = 1024

// Config says what to perturb and how.
type Config struct {
	Test *suite.Test
	Seed int64
	// Language is what the text should be in.
	Language locale.Tag
	// Path is "-" for Table.Stdin. Table.Data.Input names the columns to change, and Expected that of
	// their entities.
	Path  string
	Table table.Options
	// Edits writes the edits as JSON Lines in place of the rows.
	Edits bool
	// Changed leaves out the rows that nothing changed.
	Changed bool
	// KeepsNoText says that no perturbation holds on to an input, so that its memory can be used again.
	KeepsNoText bool
	Jobs        int
	// Note tells the user of a guess or a loss.
	Note func(string)
}

type filter struct {
	Config
	// inputs are the first selected columns. Then come entities, further ones and slots, where there are such.
	inputs          []string
	entities, slots string
	// further are the columns for the test's cell, or those that a suite reads. cell is the index of the first kind, or 0.
	further []table.Column
	cell    int
	// readsSpans says that the columns are table.SpanColumns, and changesLines that the one input is a whole line.
	readsSpans, changesLines bool
	maker                    *variant.Maker
	format                   string
	sample                   locale.Sample
	// passedOver counts the rows without text, and unreadSlots the variants whose slots could not be moved.
	passedOver, unreadSlots atomic.Int64
}

// Run writes the perturbed rows to out, in their order.
func Run(ctx context.Context, out io.Writer, config Config) error {
	f := &filter{Config: config}
	f.Table.KeepBlankLines = true
	f.Table.Hints = slices.Concat(usualInputs()...)
	input, err := f.openUnlessStopped(ctx)
	if err != nil {
		return cmp.Or(context.Cause(ctx), invalid.Mark(err))
	}
	defer input.Close()
	source := input.Source
	f.warnOfMeaning(source)
	defer f.tell(source)
	if f.Edits {
		return f.stream(ctx, source, out)
	}
	writer, format, err := source.NewWriter(out)
	if err != nil {
		return invalid.Mark(err)
	}
	if format != f.format {
		f.Note(fmt.Sprintf("%s is read but not written, so the rows come out as %s", f.format, format))
	}
	if err := f.stream(ctx, source, writer); err != nil {
		return err
	}
	return writer.Close()
}

func (f *filter) tell(source *table.Source) {
	for _, note := range source.Notes() {
		f.Note(note)
	}
	if warning := f.sample.Warning(f.Language, "--language %s"); warning != "" {
		f.Note(warning)
	}
	if n := f.passedOver.Load(); n > 0 {
		f.Note(fmt.Sprintf("rows left as they are, since an input column is missing, null or not text: %d", n))
	}
	if n := f.unreadSlots.Load(); n > 0 {
		f.Note(fmt.Sprintf("changed rows whose column %q does not read as slots, and is left as it is: %d", f.slots, n))
	}
}

// warnOfMeaning speaks only where the rows have something beside their text.
func (f *filter) warnOfMeaning(source *table.Source) {
	for _, step := range f.Test.Steps {
		if step.Perturbation.ChangesMeaning && len(source.Columns()) > len(f.inputs) {
			f.Note(step.Perturbation.Name + " changes the meaning, so the labels and expected answers that are kept may become wrong")
		}
	}
}

// openUnlessStopped gives way to the context while opening waits for the first bytes of a pipe.
func (f *filter) openUnlessStopped(ctx context.Context) (*table.Input, error) {
	var input *table.Input
	opened := make(chan error)
	go func() {
		var err error
		input, err = f.open(ctx)
		select {
		case opened <- err:
		case <-ctx.Done():
			if err == nil {
				input.Close()
			}
		}
	}()
	select {
	case err := <-opened:
		return input, err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func (f *filter) open(ctx context.Context) (*table.Input, error) {
	input, err := table.OpenInput([]string{f.Path}, f.Table, variant.NeedsNames(f.Test))
	if err != nil {
		return nil, err
	}
	if err = f.findColumns(input.Source); err == nil {
		f.maker, err = variant.New(f.Test, f.Seed, f.inputs, func() (map[string][]string, error) { return f.collectNames(ctx, input) })
	}
	if err == nil {
		_, err = input.Rewind(f.columns())
	}
	if err != nil {
		input.Close()
		return nil, err
	}
	return input, nil
}

// job is a chunk with its output.
type job struct {
	chunk *table.Chunk
	out   []byte
}

func (f *filter) stream(ctx context.Context, source *table.Source, out io.Writer) error {
	workers := cmp.Or(f.Jobs, runtime.GOMAXPROCS(0))
	// Jobs go round, so that their buffers are used again.
	jobs := sync.Pool{New: func() any { return new(job) }}
	pass := pool.Pool[*job]{Ahead: workers}
	next := source.Next
	if f.KeepsNoText {
		next = source.Borrow
	}
	pass.Next = func() (j *job, err error) {
		j = jobs.Get().(*job)
		if j.chunk, err = next(max(1, chunkVariants/f.maker.Count())); err != nil {
			return nil, invalid.Mark(err)
		}
		return j, nil
	}
	for range workers {
		w := &worker{filter: f, scratch: variant.Scratch{ReusesTexts: true}}
		pass.Workers = append(pass.Workers, func(ctx context.Context, j *job) (err error) {
			defer j.chunk.Release()
			j.out, err = w.perturb(ctx, j.chunk, j.out[:0])
			return err
		})
	}
	pass.Take = func(ctx context.Context, j *job, _ error) error {
		defer jobs.Put(j)
		if ctx.Err() != nil || len(j.out) == 0 {
			return nil
		}
		if _, err := out.Write(j.out); err != nil {
			return fmt.Errorf("writing the output: %w", err)
		}
		return nil
	}
	return pass.Run(ctx)
}
