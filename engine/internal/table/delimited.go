package table

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// delimited cuts the records of a CSV or TSV file, and checks their shape.
type delimited struct {
	*window
	dialect dialect
	// Until settled, no quote has been seen, and it does not matter what one would mean.
	quoting, settled bool
	header           header
	headerText       string
	// named is the width up to the last column with a name.
	named int
	// trimmed is the width of the last record, if it was short of cells. usualWidth is exempt.
	trimmed, usualWidth int
	last                rawRow
}

func (f *file) startDelimited(w *window) error {
	d := &delimited{window: w}
	text, all, err := d.findDialect()
	if err != nil {
		return err
	}
	if set := f.options.Data.Quoting; set != nil || d.dialect.quotingIsUsual() {
		d.quoting, d.settled = set == nil || *set, true
	} else if strings.Contains(text, `"`) {
		if err := d.settleQuoting(); err != nil {
			return err
		}
	}
	if err := d.readHeader(text, all); err != nil {
		return err
	}
	if f.sniffed && d.named == 1 && d.header.line > 0 {
		f.note(d.header.line, `this line is taken for the name of the one column; set data.format = "text" if it is an input`)
	}
	if f.format = CSV; d.dialect.separator == "\t" {
		f.format = TSV
	}
	f.cut = d.cut
	layout := &namedLayout{file: f, names: d.header.names, line: d.header.line, dialect: &d.dialect}
	if f.layout, f.output.row = layout, layout.appendCells; d.header.line > 0 {
		f.output.head += d.headerText + f.output.newline
	}
	return nil
}

// findDialect passes over what is known not to be part of the table, and returns a sample of the rest.
func (d *delimited) findDialect() (text string, all bool, err error) {
	set := &d.file.options.Data
	separator := set.Delimiter
	switch strings.ToLower(separator) {
	case "tab", `\t`:
		separator = "\t"
	case "comma":
		separator = ","
	case "semicolon":
		separator = ";"
	case "pipe":
		separator = "|"
	case "space":
		separator = " "
	}
	if strings.ContainsAny(separator, "\"\r\n") {
		return "", false, d.file.fault(0, "data.delimiter cannot hold a quote or a line end")
	}
	if text, _, err = d.peek(sampleBytes); err != nil {
		return "", false, err
	}
	from := set.HeaderLine
	if told, ok := separatorLine(text, d.ends); ok {
		d.file.output.head = "sep=" + told + d.file.output.newline
		if from = max(from, 2); separator == "" {
			separator = told
		}
	}
	for d.line < from {
		if _, err := d.nextLine(true); errors.Is(err, io.EOF) {
			return "", false, d.file.fault(0, "data.header_line is %d, but the file has only %d lines", from, d.line-1)
		} else if err != nil {
			return "", false, err
		}
	}
	if text, all, err = d.peek(sampleBytes); err != nil {
		return "", false, err
	}
	if separator == "" {
		d.dialect = d.file.guessDialect(text, all, d.ends)
	} else {
		d.dialect = d.file.withPadding(dialect{separator: separator, ends: d.ends}, text, all)
	}
	return text, all, nil
}

func (d *delimited) settleQuoting() error {
	text, all, err := d.peek(lookaheadBytes)
	if err != nil {
		return err
	}
	guess := d.dialect.guessQuoting(text, all)
	d.quoting, d.settled = guess.quoting, true
	switch line := d.line + guess.line; {
	case guess.ambiguous:
		return d.file.fault(line, "a quote here may open a cell of several lines, or be part of the text; set data.quoting to true for the first or false for the second")
	case guess.unsure && guess.quoting:
		d.file.note(line, "the quotes around a cell are taken to enclose it; set data.quoting = false if they are part of the text")
	case guess.unsure:
		d.file.note(line, "the quotes around a cell are kept as part of the text; set data.quoting = true if they only enclose it")
	}
	return nil
}

func (d *delimited) readHeader(text string, all bool) error {
	sample := d.dialect.read(text, all, d.quoting, maxSampleRows)
	rows := sample.cells(&d.dialect)
	if len(rows) == 0 {
		// Reading the first record for real says what is wrong.
		r, _, err := d.next(true)
		if err == nil {
			return d.file.fault(r.line, "the first row has a quoted cell of very many lines; put a header above it, or set data.quoting = false")
		}
		if !errors.Is(err, io.EOF) {
			return err
		}
	}
	for i := range sample.lines {
		sample.lines[i] += d.line
	}
	for _, row := range rows[:min(len(rows), maxTitleRows)] {
		for i, cell := range row {
			row[i] = asUTF8(cell)
		}
	}
	var err error
	if d.header, err = d.file.findHeader(rows, sample.lines); err != nil {
		return err
	}
	for range d.header.skip {
		r, _, err := d.next(true)
		if err != nil {
			return err
		}
		d.headerText = strings.Clone(r.text)
	}
	d.named = len(withoutTrailingBlanks(d.header.names))
	if width, records := sample.width(); records > 2 {
		d.usualWidth = width
	}
	return nil
}

// next cuts the next record that is not empty, and counts its cells.
func (d *delimited) next(wait bool) (rawRow, shape, error) {
	for {
		if d.eof && d.rest == "" {
			return rawRow{}, shape{}, io.EOF
		}
		s, err := d.dialect.scan(d.rest, d.eof, d.quoting)
		switch {
		case err == nil && !d.settled && strings.IndexByte(d.rest[:s.end], '"') >= 0:
			if err = errWait; wait {
				err = d.settleQuoting()
			}
		case err == nil && s.cells > MaxColumns:
			err = d.file.fault(d.line, "this row has %d cells, and the limit is %d; check data.delimiter and data.format", s.cells, MaxColumns)
		case err == nil:
			r, err := d.take(s.end, s.next, s.lines)
			if r.quoted = d.quoting; err != nil || !d.dialect.isEmpty(r.text, r.quoted) {
				return r, s, err
			}
		case errors.Is(err, errWait):
			err = d.more(wait)
		default:
			err = d.file.fault(d.line, `%v; write a quote inside a quoted cell as "", or set data.quoting = false if quotes are part of the text`, err)
		}
		if err != nil {
			return rawRow{}, s, err
		}
	}
}

func (d *delimited) cut(wait bool) (rawRow, error) {
	for {
		r, s, err := d.next(wait)
		if err != nil {
			if errors.Is(err, io.EOF) && d.last.text != "" {
				d.file.noteTotals(d.last.line, d.dialect.split(nil, d.last.text, d.last.quoted))
			}
			return r, err
		}
		if d.named > 1 && d.header.line > 0 && strings.TrimPrefix(r.text, byteOrderMark) == d.headerText {
			d.file.note(0, "the header comes again further down, as in files that were joined, and is passed over")
			continue
		}
		d.last = r
		if s.cells == d.named {
			d.trimmed = 0
			return r, nil
		}
		return r, d.checkWidth(&r, s)
	}
}

// checkWidth allows blank cells past the last column. It also allows a row of a TSV to lack its last
// cells, since editors trim tabs, unless that looks like a row that is broken in two or cut short.
func (d *delimited) checkWidth(r *rawRow, s shape) error {
	previous, width := d.trimmed, len(d.header.names)
	d.trimmed = 0
	if s.cells > d.named {
		cells := d.dialect.split(nil, r.text, r.quoted)
		if !slices.ContainsFunc(cells[min(width, len(cells)):], func(cell string) bool { return !isBlank(cell) }) {
			return nil
		}
		return d.file.fault(r.line, "this row has %s where %s; put a cell that holds %q in quotes, or set data.delimiter, data.header_line or data.columns", countCells(s.cells), d.expectedWidth(), d.dialect.separator)
	}
	broken := previous+s.cells-1 == d.named || s.next == s.end
	if d.dialect.separator == "\t" && s.cells > 1 && (!broken || s.cells == d.usualWidth) {
		d.trimmed = s.cells
		return nil
	}
	return d.file.fault(r.line, "this row has %s where %s; put a cell that holds a line break in quotes and keep the %q before an empty one, or set data.delimiter, data.quoting or data.header_line", countCells(s.cells), d.expectedWidth(), d.dialect.separator)
}

func (d *delimited) expectedWidth() string {
	switch {
	case len(d.file.options.Data.Columns) > 0:
		return fmt.Sprintf("data.columns names %d", d.named)
	case d.header.line > 0:
		return fmt.Sprintf("the header on line %d has %d", d.header.line, d.named)
	}
	return fmt.Sprintf("other rows have %d", d.named)
}

func countCells(n int) string {
	if n == 1 {
		return "1 cell"
	}
	return fmt.Sprint(n, " cells")
}
