// Package table is the one way in for tabular data. An ordinary file reads like a clean one; an
// ambiguous one gives a message with the file, the line, the cause and the key that settles it.
//
// Reading has two steps: Next cuts records out of the stream, serially and cheaply, and Decode turns
// them into the selected values, on any goroutine.
package table

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/jostle/jostle/engine/data"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/rules/suite"
)

// Options says how to read.
type Options struct {
	Data    suite.Data
	Formats []data.Format
	Stdin   io.Reader
	Copies  Copies
	// Hints are further columns that the caller may ask for. They help to tell a header from a title.
	Hints []string
	// KeepBlankLines makes a row of each blank line of plain text.
	KeepBlankLines bool
	// Task is the suite's, where there is one.
	Task string
}

// Column is a column to decode. The name record.Whole is the whole row, as a map[string]any.
type Column = suite.Column

// Error is a fault in the data. Line is 0 where it concerns the whole file.
type Error struct {
	File    string
	Line    int
	Message string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.File + ": " + e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
}

// Source yields the rows of one or more files in turn. Only Notes, AssumedEncoding and Close may be called while
// another call is under way.
type Source struct {
	options  Options
	first    *file
	waiting  []string
	selected []Column
	decode   decoder
	started  bool
	rows     int
	err      error
	// totalBytes is that of the files on disk, and doneBytes that of those before the current one.
	totalBytes, doneBytes int64
	blocks                sync.Pool
	spare                 chan []rawRow

	mu      sync.Mutex
	current *file
	guesses guesses
}

// Open opens the first of the paths, in which "-" is Options.Stdin and a pattern such as *.jsonl
// stands for its matches. Without paths the rows come from Data.Templates.
func Open(paths []string, options Options) (*Source, error) {
	s := &Source{options: options, spare: make(chan []rawRow, 16)}
	paths, err := expand(options.Copies.Expand(paths), options.Copies)
	switch {
	case err != nil:
		return nil, err
	case len(paths) > 0:
		s.waiting = paths[1:]
		s.first, err = openFile(paths[0], &s.options, &s.guesses)
	case len(options.Data.Templates) > 0:
		s.first, err = openTemplates(&s.options)
	default:
		err = errors.New("there is no data: name a file on the command line or in data.path, or give data.templates")
	}
	if err != nil {
		return nil, err
	}
	s.current = s.first
	return s, nil
}

// Columns names the columns of the first file: for JSON, the keys of its first records.
func (s *Source) Columns() []string { return s.first.layout.columns() }

// Format names the format of the first file, as data.format would.
func (s *Source) Format() string { return s.first.format }

// Has reports whether the first file has a column: by its exact name, else ignoring case and spaces.
// A dotted path reaches into nested JSON. For JSON only the first records count. Call it before Next.
func (s *Source) Has(column string) bool { return column == record.Whole || s.first.layout.has(column) }

// Require returns an error that names the file's columns and the cure, unless the first file has the
// column. Unlike Has, it looks through the whole of a JSON file on disk. Call it before Next.
func (s *Source) Require(column string) error { return s.first.require(column) }

// First returns a column's value in the first record, or nil if that cannot be read. Call it before Next.
func (s *Source) First(column string) any {
	var values [1]any
	for r := range s.first.sample {
		if decode, err := s.first.layout.bind([]Column{{Name: column, Optional: true}}); err == nil && decode(r, values[:]) == nil {
			return values[0]
		}
		break
	}
	return nil
}

// Advice says which guess about the first file may be why a column is missing, and its cure, or is "".
func (s *Source) Advice() string { return s.first.advice }

// Select says which columns make up Row.Values. Call it once, before Next.
func (s *Source) Select(columns []Column) { s.selected = slices.Clone(columns) }

// Next returns up to maxRows records, or io.EOF. Once it has one record it does not wait for more.
// The first call checks the columns of all later files on disk, so that no work is wasted.
func (s *Source) Next(maxRows int) (*Chunk, error) {
	if !s.started {
		s.started = true
		s.err = s.start()
	}
	for s.err == nil {
		f := s.current
		keys, recycles := f.layout.(*jsonLayout)
		if recycles && keys.window.pool == nil && f.ahead == nil {
			keys.window.pool = &s.blocks
		}
		var spare []rawRow
		select {
		case spare = <-s.spare:
		default:
		}
		records, err := f.read(max(maxRows, 1), spare)
		if len(records) > 0 {
			chunk := &Chunk{file: f, decode: s.decode, width: len(s.selected), records: records, before: s.rows, spare: s.spare}
			if recycles {
				chunk.lease = keys.window.lease.hold()
			}
			if s.rows += len(records); s.totalBytes > 0 && f.size > 0 {
				chunk.fraction = min(1, float64(s.doneBytes+f.raw.read-int64(len(f.raw.rest)))/float64(s.totalBytes))
			}
			return chunk, nil
		}
		if s.err = err; errors.Is(err, io.EOF) && len(s.waiting) > 0 {
			s.err = s.advance()
		}
	}
	return nil, s.err
}

func (s *Source) start() (err error) {
	s.totalBytes = s.first.size
	for _, path := range s.waiting {
		if !onDisk(s.options.Copies.local(path)) {
			continue
		}
		f, _, err := s.openLater(path)
		if err != nil {
			return err
		}
		s.totalBytes += f.size
		f.close()
	}
	s.decode, err = s.first.layout.bind(s.selected)
	return err
}

func (s *Source) advance() error {
	next, decode, err := s.openLater(s.waiting[0])
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.doneBytes += s.current.size
	s.current.close()
	s.current, s.decode, s.waiting = next, decode, s.waiting[1:]
	return nil
}

func (s *Source) openLater(path string) (*file, decoder, error) {
	f, err := openFile(path, &s.options, &s.guesses)
	if err != nil {
		return nil, nil, err
	}
	decode, err := f.layout.bind(s.selected)
	for _, column := range s.selected {
		if err == nil && !column.Optional {
			err = f.require(column.Name)
		}
	}
	if err != nil {
		f.close()
		return nil, nil, err
	}
	return f, decode, nil
}

// Close closes the file that is open. It leaves Options.Stdin alone.
func (s *Source) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.current.close()
	return nil
}
