package table

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

// Change gives a column of a row a new value.
type Change struct {
	Column string
	Value  any
}

// Revision is how a row differs from the one that was read. All else is written as it was.
type Revision struct {
	Changes []Change
	// Repeat says that another revision of this row was written before.
	Repeat bool
	// For CoNLL the first change is the text. Edits lead to it, and Spans are its entities, in bytes.
	Edits []sdk.Edit
	Spans []sdk.Entity
}

// output says how to write a file again, as UTF-8.
type output struct {
	// format is set where it is not the one that was read.
	format, newline string
	// tail is final once the file has been read to its end.
	head, tail string
	// items says that rows are those of an array. Each then starts with a comma, which the first drops.
	items bool
	row   func(dst []byte, r *rawRow, revision *Revision) ([]byte, error)
}

// Writer writes a source's one file again, with what surrounds its rows.
type Writer struct {
	to      io.Writer
	output  *output
	started bool
}

// NewWriter returns a writer of the rows that Chunk.Append makes, and the format that it writes. That
// is CSV for a spreadsheet, JSON Lines for another format that the host handed in, and otherwise the
// one that is read.
func (s *Source) NewWriter(to io.Writer) (*Writer, string, error) {
	f := s.first
	if len(s.waiting) > 0 || f.output.row == nil {
		return nil, "", f.fault(0, "only one file at a time can be written again")
	}
	format := f.output.format
	if format == "" {
		format = f.format
	}
	return &Writer{to: to, output: &f.output}, format, nil
}

// Write writes whole rows.
func (w *Writer) Write(rows []byte) (int, error) {
	size := len(rows)
	if !w.started {
		if w.started = true; w.output.items {
			rows = bytes.TrimPrefix(rows, []byte(","))
		}
		if w.output.head != "" {
			rows = append([]byte(w.output.head), rows...)
		}
	}
	if _, err := w.to.Write(rows); err != nil {
		return 0, err
	}
	return size, nil
}

// Close ends the file. Call it once Next has returned io.EOF.
func (w *Writer) Close() error {
	_, err := w.Write([]byte(w.output.tail))
	return err
}

// Append appends the chunk's ith row, revised, in the format of a Writer. The row must have been decoded.
func (c *Chunk) Append(dst []byte, i int, revision *Revision) ([]byte, error) {
	return c.file.output.row(dst, &c.records[i], revision)
}

// flatten puts spaces for what a format without quoting cannot hold.
func (f *file) flatten(text, separator string) string {
	hasLineEnd := strings.IndexByte(text, '\n') >= 0 || f.output.newline == "\r" && strings.IndexByte(text, '\r') >= 0
	if !hasLineEnd && (separator == "\n" || !strings.Contains(text, separator)) {
		return text
	}
	f.note(0, "this format cannot hold the line breaks or separators that some changed texts have, so they are written as spaces")
	return strings.NewReplacer("\r\n", " ", "\n", " ", "\r", " ", separator, " ").Replace(text)
}

func (f *file) appendLine(dst []byte, r *rawRow, revision *Revision) ([]byte, error) {
	text := r.text
	for i := range revision.Changes {
		text = f.flatten(record.Written(revision.Changes[i].Value), "\n")
	}
	return appendShort(append(dst, text...), f.output.newline), nil
}

// AppendLine is Append for plain text, given the whole line.
func (c *Chunk) AppendLine(dst []byte, text string) []byte {
	return appendShort(append(dst, c.file.flatten(text, "\n")...), c.file.output.newline)
}

// changeAt returns the change to the column with an index, if there is one.
func (l *namedLayout) changeAt(index int, revision *Revision) *Change {
	for i := range revision.Changes {
		if p, _ := l.find(revision.Changes[i].Column); p.index == index {
			return &revision.Changes[i]
		}
	}
	return nil
}

// checkChanges refuses a change to a part of a cell.
func (l *namedLayout) checkChanges(revision *Revision) error {
	for _, change := range revision.Changes {
		if p, _ := l.find(change.Column); p.within != "" {
			return l.file.cannotChange(change.Column)
		}
	}
	return nil
}

func (f *file) cannotChange(column string) error {
	return f.fault(0, "%q is part of a larger value, and cannot be changed in this format; name a whole column, or ask for the edits", column)
}

func (l *namedLayout) appendCells(dst []byte, r *rawRow, revision *Revision) ([]byte, error) {
	d := l.dialect
	for index, rest, more := 0, r.text, true; more; index++ {
		from := rest
		var cell string
		cell, rest, more = d.cutCell(from, r.quoted)
		switch change := l.changeAt(index, revision); {
		case change == nil:
			dst = append(dst, cell...)
		case r.quoted:
			dst = appendCell(dst, record.Written(change.Value), d.separator, strings.HasPrefix(cell, `"`))
		default:
			dst = append(dst, l.file.flatten(record.Written(change.Value), d.separator)...)
		}
		dst = append(dst, from[len(cell):len(from)-len(rest)]...)
	}
	return append(dst, l.file.output.newline...), l.checkChanges(revision)
}

func appendCell(dst []byte, text, separator string, quote bool) []byte {
	if !quote && !strings.ContainsAny(text, "\"\r\n") && !strings.Contains(text, separator) {
		return append(dst, text...)
	}
	return append(append(append(dst, '"'), strings.ReplaceAll(text, `"`, `""`)...), '"')
}

func appendCSV(dst []byte, cells []string) []byte {
	for i, cell := range cells {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = appendCell(dst, cell, ",", false)
	}
	return append(dst, '\n')
}

// revised returns a record's values with the changes made, one at least for each name.
func (l *namedLayout) revised(r *rawRow, revision *Revision) []any {
	values := make([]any, max(len(r.values), len(l.names)))
	copy(values, r.values)
	for i := range values {
		if change := l.changeAt(i, revision); change != nil {
			values[i] = change.Value
		}
	}
	return values
}

func (l *namedLayout) appendGridRow(dst []byte, r *rawRow, revision *Revision) ([]byte, error) {
	if err := l.unreadCell(r, []place{{whole: true}}); err != nil {
		return dst, err
	}
	var cells []string
	for _, value := range l.revised(r, revision) {
		cells = append(cells, record.Written(value))
	}
	return appendCSV(dst, cells), l.checkChanges(revision)
}

// appendObject goes by way of JSON text, so that a change can reach into a nested value.
func (l *namedLayout) appendObject(dst []byte, r *rawRow, revision *Revision) ([]byte, error) {
	object := []byte{'{'}
	for i, value := range l.revised(r, &Revision{})[:len(l.names)] {
		if i > 0 {
			object = append(object, ',')
		}
		object = AppendJSON(append(AppendJSON(object, l.names[i]), ':'), value)
	}
	return (&jsonLayout{file: l.file}).appendRecord(dst, &rawRow{text: string(object) + "}", line: r.line}, revision)
}

func (l *jsonLayout) appendRecord(dst []byte, r *rawRow, revision *Revision) ([]byte, error) {
	dst, err := l.appendRevised(l.file.output.openItem(dst), r, revision)
	return l.file.output.closeItem(dst), err
}

func (o *output) openItem(dst []byte) []byte {
	if o.items {
		return append(append(dst, ','), o.newline...)
	}
	return dst
}

func (o *output) closeItem(dst []byte) []byte {
	if o.items {
		return dst
	}
	return append(dst, o.newline...)
}

// appendRevised splices the new values into a record's text.
func (l *jsonLayout) appendRevised(dst []byte, r *rawRow, revision *Revision) ([]byte, error) {
	type splice struct {
		record.Member
		value any
	}
	members, err := l.members(make(record.Object, 0, 16), r)
	if err != nil {
		return dst, err
	}
	splices := make([]splice, 0, 4)
	for _, change := range revision.Changes {
		m, within, _ := members.Locate(change.Column)
		if within != "" || m.Raw == "" {
			return dst, l.file.cannotChange(change.Column)
		}
		splices = append(splices, splice{m, change.Value})
	}
	slices.SortStableFunc(splices, func(a, b splice) int { return a.Offset - b.Offset })
	done := 0
	for _, s := range splices {
		if s.Offset < done {
			return dst, l.file.cannotChange(s.Key)
		}
		dst, done = AppendJSON(append(dst, r.text[done:s.Offset]...), s.value), s.Offset+len(s.Raw)
	}
	return append(dst, r.text[done:]...), nil
}

// appendQuestion makes an article of each question, which SQuAD's layout allows.
func (f *file) appendQuestion(dst []byte, r *rawRow, revision *Revision) ([]byte, error) {
	for _, change := range revision.Changes {
		if !record.SameName(change.Column, "question") {
			return dst, f.fault(0, "only the question of a SQuAD file can be changed, since its answers are spans of the context; ask for the edits to change %q", change.Column)
		}
	}
	dst = AppendJSON(append(f.output.openItem(dst), `{"title":`...), r.values[1])
	dst = AppendJSON(append(dst, `,"paragraphs":[{"context":`...), r.values[2])
	dst, err := (&jsonLayout{file: f}).appendRevised(append(dst, `,"qas":[`...), r, revision)
	return f.output.closeItem(append(dst, "]}]}"...)), err
}

// AppendJSON appends a value that was read, or one like it, as JSON.
func AppendJSON(dst []byte, value any) []byte {
	switch value := value.(type) {
	case string:
		return AppendString(dst, value)
	case nil:
		return append(dst, "null"...)
	}
	return append(dst, record.Written(value)...)
}

// AppendString appends text as a JSON string. It also escapes the characters that some readers of
// lines take for a line end.
func AppendString(dst []byte, text string) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	done := 0
	for i, r := range text {
		if r >= ' ' && r != '"' && r != '\\' && r != '\u0085' && r != '\u2028' && r != '\u2029' {
			continue
		}
		dst, done = append(dst, text[done:i]...), i+utf8.RuneLen(r)
		if short := strings.IndexRune("\n\"\\\t\r", r); short >= 0 {
			dst = append(dst, '\\', `n"\tr`[short])
		} else {
			dst = append(dst, '\\', 'u', hex[r>>12], hex[r>>8&15], hex[r>>4&15], hex[r&15])
		}
	}
	return append(append(dst, text[done:]...), '"')
}
