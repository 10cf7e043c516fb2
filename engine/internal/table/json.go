package table

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/jostle/jostle/rules/record"
)

// jsonStream cuts the values of an array, or values that follow one another over any number of lines.
type jsonStream struct {
	*window
	// inArray says that the values are items, and wrapped that the array is a member of an object.
	inArray, wrapped bool
	afterItem, done  bool
}

// looksLikeJSON tells JSON from text that starts with a bracket, such as "[INFO] ready" or "{name}".
func looksLikeJSON(w *window, first string) bool {
	if strings.HasPrefix(first, "//") {
		text, _, _ := w.peek(sampleBytes)
		for first = range w.ends.lines(text) {
			if first = strings.TrimSpace(first); first != "" && !strings.HasPrefix(first, "//") {
				break
			}
		}
	}
	if first == "" || first[0] != '{' && first[0] != '[' {
		return false
	}
	inside := strings.TrimSpace(first[1:])
	return inside == "" || inside == "}" || inside == "]" || inside[0] == '"' || first[0] == '[' && inside[0] == '{' ||
		strings.HasPrefix(first, "{'")
}

func (f *file) startJSON(w *window) error {
	s := &jsonStream{window: w}
	if err := s.skipSpace(true); err != nil {
		return err
	}
	layout := &jsonLayout{file: f, window: w}
	f.cut, f.layout, f.output.row = s.cut, layout, layout.appendRecord
	squad := f.format == SQuAD
	if strings.HasPrefix(w.rest, "[") {
		w.drop(1)
		s.inArray, f.format, f.output.head = true, JSON, "["
	} else if err := s.findRecords(); err != nil {
		return err
	}
	if s.inArray {
		f.output.items, f.output.tail = true, f.output.newline+"]"+f.output.newline
	}
	if s.inArray && !squad {
		for r := range f.sample {
			squad = isArticle(r.text)
			break
		}
	}
	if squad {
		f.startSQuAD()
	}
	return nil
}

// findRecords tells JSON Lines from values of several lines, and from one object around an array.
func (s *jsonStream) findRecords() error {
	f := s.file
	if f.format != JSONLines {
		if key, offset := s.wrappedArray(); offset > 0 {
			if key != "data" {
				f.note(s.line, `the rows are the items of %q; set data.format = "jsonl" if the whole object is one row`, key)
			}
			f.output.head = strings.Clone(asUTF8(s.rest[:offset+1]))
			s.drop(offset + 1)
			s.inArray, s.wrapped, f.format = true, true, JSON
			return nil
		}
	}
	f.format = JSONLines
	end, next, err := s.lineAt(0, true)
	if errors.Is(err, io.EOF) {
		return f.fault(0, "it is empty, so there are no rows")
	} else if err != nil {
		return err
	}
	after, fault := record.Skip(s.rest[:end], 0)
	if fault == nil && !strings.HasPrefix(strings.TrimSpace(s.rest[after:end]), "{") {
		f.cut = s.cutLine
	} else if fault != nil && s.need(next+1) == nil && strings.HasPrefix(s.rest[next:], "{") {
		f.cut = s.cutLine
	}
	return nil
}

// wrappedArray finds the rows in a document such as {"version": 1, "data": [...]}. An object that has
// a known column, or another after it, is itself a row.
func (s *jsonStream) wrappedArray() (key string, offset int) {
	if !strings.HasPrefix(s.rest, "{") {
		return "", 0
	}
	_, fault := record.Skip(s.rest, 0)
	if fault != nil && s.need(lookaheadBytes) != nil {
		return "", 0
	}
	text := s.rest[:min(len(s.rest), lookaheadBytes)]
	members, _ := record.Scan(nil, text)
	for _, m := range members {
		if s.file.isKnownName(m.Key) {
			return "", 0
		}
		listsObjects := strings.HasPrefix(m.Raw, "[") && strings.HasPrefix(m.Raw[afterSpace(m.Raw, 1):], "{")
		if offset == 0 && isListName(m.Key) && listsObjects {
			key, offset = m.Key, m.Offset
		}
	}
	end, fault := record.Skip(text, 0)
	if fault != nil || offset == 0 {
		return key, offset
	}
	if s.need(end+sampleBytes) != nil || strings.HasPrefix(s.rest[afterSpace(s.rest, end):], "{") {
		return "", 0
	}
	return key, offset
}

// afterSpace returns the first offset from i that holds none of JSON's white space.
func afterSpace(text string, i int) int {
	return len(text) - len(strings.TrimLeft(text[i:], " \n\t\r"))
}

func isListName(key string) bool {
	return slices.Contains([]string{"data", "rows", "records", "items", "examples", "samples", "results", "instances"}, key)
}

// cutLine cuts a line of JSON Lines. Checking it is left to the decoder, which runs in parallel.
func (s *jsonStream) cutLine(wait bool) (rawRow, error) {
	for {
		r, err := s.nextLine(wait)
		if err != nil || strings.HasPrefix(r.text, "{") {
			return r, err
		}
		r.text = strings.TrimSpace(strings.TrimPrefix(r.text, byteOrderMark))
		if r.text != "" && !strings.HasPrefix(r.text, "//") {
			return r, nil
		}
	}
}

// skipSpace passes over white space and comment lines, up to a byte or the end.
func (s *jsonStream) skipSpace(wait bool) error {
	for {
		s.drop(afterSpace(s.rest, 0))
		switch {
		case strings.HasPrefix(s.rest, "//"):
			if _, err := s.nextLine(wait); err != nil {
				return err
			}
		case s.eof || s.rest != "" && s.rest != "/":
			return nil
		default:
			if err := s.more(wait); err != nil {
				return err
			}
		}
	}
}

func (s *jsonStream) cut(wait bool) (rawRow, error) {
	for {
		if err := s.skipSpace(wait); err != nil {
			return rawRow{}, err
		}
		switch {
		case s.rest == "" && s.inArray && !s.done:
			return rawRow{}, s.file.fault(s.line, "the file ends before its array is closed, so it was cut short")
		case s.rest == "":
			return rawRow{}, io.EOF
		case s.done:
			return rawRow{}, s.file.fault(s.line, `there is more after the end of the array; a file is one array of objects, or one object a line (data.format = "jsonl")`)
		case s.inArray && s.rest[0] == ']':
			if err := s.closeArray(wait); err != nil {
				return rawRow{}, err
			}
		case s.afterItem && s.rest[0] == ',':
			s.drop(1)
			s.afterItem = false
		case s.afterItem && s.inArray:
			return rawRow{}, s.file.fault(s.line, "this is not valid JSON: a comma or ] should follow the last item")
		default:
			return s.cutValue(wait)
		}
	}
}

// closeArray also checks the members that follow an array in its object.
func (s *jsonStream) closeArray(wait bool) error {
	if !s.wrapped {
		s.drop(1)
		s.done = true
		return nil
	}
	for !s.eof {
		if err := s.more(wait); err != nil {
			return err
		}
	}
	const opening = `{"":[`
	end, fault := record.Skip(opening+s.rest, 0)
	if fault != nil {
		return s.file.fault(s.lineOf(fault.Offset-len(opening)), "this is not valid JSON: %s", fault.Cause)
	}
	s.file.output.tail = s.file.output.newline + asUTF8(s.rest[:end-len(opening)]) + s.file.output.newline
	s.drop(end - len(opening))
	s.done = true
	return nil
}

func (s *jsonStream) cutValue(wait bool) (rawRow, error) {
	for {
		end, fault := record.Skip(s.rest, 0)
		if fault == nil {
			s.afterItem = true
			return s.take(end, end, s.ends.count(s.rest[:end]))
		}
		if !fault.Truncated || s.eof {
			return rawRow{}, s.file.jsonFault(&rawRow{text: s.rest, line: s.line}, fault)
		}
		if err := s.more(wait); err != nil {
			return rawRow{}, err
		}
	}
}
