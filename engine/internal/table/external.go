package table

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/data"
	"github.com/jostle/jostle/rules/record"
)

// external reads through a format that the host handed in. A line is the number of a record.
type external struct {
	file   *file
	reader data.Reader
	layout *namedLayout
	line   int
	// grid says that the reader names no columns. The rows in which the header was sought are ready.
	grid  bool
	ready []rawRow
	last  rawRow
}

func (f *file) startExternal(format data.Format, disk *io.SectionReader, w *window) error {
	if disk == nil {
		all, err := io.ReadAll(io.LimitReader(w, MaxBufferedBytes+1))
		if err != nil {
			return f.fault(0, "cannot read it: %v", err)
		}
		if len(all) > MaxBufferedBytes {
			return f.fault(0, "%s from a pipe or from gzip is limited to %d MiB; save it as a plain file", format.Name, MaxBufferedBytes>>20)
		}
		disk = io.NewSectionReader(bytes.NewReader(all), 0, int64(len(all)))
	}
	var notes []string
	note := func(text string) {
		f.note(0, "%s", text)
		notes = append(notes, text)
	}
	set := &f.options.Data
	classNames := set.ClassNames != nil && *set.ClassNames
	reader, err := format.Open(data.File{ReaderAt: disk, Size: disk.Size(), Sheet: set.Sheet, ClassNames: classNames, Note: note})
	if err != nil {
		return f.fault(0, "%v", err)
	}
	f.closers = append(f.closers, reader)
	head := header{names: reader.Columns()}
	e := &external{file: f, reader: reader, grid: head.names == nil}
	if e.grid {
		if head, err = e.readHeader(); err != nil {
			return err
		}
	}
	if len(notes) > 0 {
		f.advice = strings.Join(notes, "; ")
	}
	layout := &namedLayout{file: f, names: head.names, line: head.line}
	e.layout = layout
	f.cut, f.layout, f.output = e.cut, layout, output{newline: "\n", format: JSONLines, row: layout.appendObject}
	if e.grid {
		f.output.format, f.output.row = CSV, layout.appendGridRow
		if head.line > 0 {
			f.output.head = string(appendCSV(nil, head.names))
		}
	}
	return nil
}

func (e *external) readHeader() (header, error) {
	var rows [][]string
	var lines []int
	for size := 0; len(rows) < maxSampleRows && size < lookaheadBytes; {
		r, err := e.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return header{}, err
		}
		if r.line >= e.file.options.Data.HeaderLine {
			e.ready, rows, lines = append(e.ready, r), append(rows, cellsOf(r.values)), append(lines, r.line)
			size += r.size()
		}
	}
	head, err := e.file.findHeader(rows, lines)
	e.ready = e.ready[head.skip:]
	return head, err
}

// cut passes over a row that is blank but for unreadable cells that nothing reads, as a formula filled down leaves.
func (e *external) cut(bool) (rawRow, error) {
	for {
		r, err := e.take()
		if err != nil || !e.grid || slices.ContainsFunc(r.values, hasText) {
			return r, err
		}
		if e.layout.bound == nil || e.layout.unreadCell(&r, e.layout.bound) != nil {
			return r, nil
		}
	}
}

func hasText(value any) bool {
	text, _ := record.Text(value)
	return !isBlank(text)
}

func isUnread(value any) bool {
	_, unread := value.(error)
	return unread
}

func (e *external) take() (r rawRow, err error) {
	if len(e.ready) > 0 {
		r, e.ready = e.ready[0], e.ready[1:]
	} else if r, err = e.next(); e.grid && errors.Is(err, io.EOF) && e.last.values != nil {
		e.file.noteTotals(e.last.line, cellsOf(e.last.values))
	}
	e.last = r
	return r, err
}

func (e *external) next() (rawRow, error) {
	for {
		values, err := e.reader.Next()
		if errors.Is(err, io.EOF) {
			return rawRow{}, io.EOF
		}
		if e.line++; err != nil {
			return rawRow{}, e.file.fault(e.line, "%v", err)
		}
		r := rawRow{line: e.line, values: values}
		if r.size() > MaxRecordBytes {
			return rawRow{}, e.file.fault(e.line, "this record is over the limit of %d MiB", MaxRecordBytes>>20)
		}
		if !e.grid || slices.ContainsFunc(values, hasText) || slices.ContainsFunc(values, isUnread) {
			return r, nil
		}
	}
}

func cellsOf(values []any) []string {
	cells := make([]string, len(values))
	for i, value := range values {
		cells[i], _ = record.Text(value)
	}
	return cells
}
