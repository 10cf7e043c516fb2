package table

import (
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/jostle/jostle/rules/record"
)

// jsonLayout finds columns by key in each record. A record that is a string is the column "text".
type jsonLayout struct {
	file   *file
	window *window
	// sampled holds the members of the sample's records, as far as they have been looked at.
	sampled []record.Object
}

// members checks a whole record, and appends its members.
func (l *jsonLayout) members(dst record.Object, r *rawRow) (record.Object, error) {
	members, fault := record.Scan(dst, r.text)
	if fault != nil && !fault.Truncated && strings.TrimSpace(r.text[fault.Offset:]) == "," {
		// Lines copied out of an array keep their commas.
		if again, still := record.Scan(dst, r.text[:fault.Offset]); still == nil {
			return again, nil
		}
	}
	if fault != nil {
		return nil, l.file.jsonFault(r, fault)
	}
	return members, nil
}

func (f *file) jsonFault(r *rawRow, fault *record.SyntaxError) error {
	before := r.text[:fault.Offset]
	line := r.line + strings.Count(before, "\n")
	switch {
	case fault.Truncated:
		return f.fault(r.line, "this is not valid JSON: %s; is the record cut short, or broken over lines?", fault.Cause)
	case fault.Offset == 0:
		return f.fault(line, "a row must be a JSON object: %s; set data.format if the file is not JSON", fault.Cause)
	}
	character := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
	return f.fault(line, "this is not valid JSON at character %d: %s", character, fault.Cause)
}

// sample yields the members of the first records. Those of a faulty record are nil.
func (l *jsonLayout) sample(yield func(record.Object) bool) {
	i := 0
	for r := range l.file.sample {
		if i == len(l.sampled) {
			members, _ := l.members(nil, r)
			l.sampled = append(l.sampled, members)
		}
		if !yield(l.sampled[i]) {
			return
		}
		i++
	}
}

func (l *jsonLayout) columns() []string {
	var names []string
	seen := map[string]bool{}
	for members := range l.sample {
		for _, m := range members {
			if !seen[m.Key] {
				seen[m.Key], names = true, append(names, m.Key)
			}
		}
	}
	return names
}

func (l *jsonLayout) has(column string) bool {
	for members := range l.sample {
		if _, found, _ := members.Get(column); found {
			return true
		}
	}
	return false
}

// search looks for a column that the sample lacks in all the records, where they can be read twice. A
// faulty record is the likelier cause, so it is reported first.
func (l *jsonLayout) search(column string) (bool, error) {
	f := l.file
	for r := range f.sample {
		if _, err := l.members(nil, r); err != nil {
			return false, err
		}
	}
	if errors.Is(f.err, io.EOF) {
		return false, nil
	}
	if f.err != nil || !onDisk(f.options.Copies.local(f.path)) {
		return false, f.err
	}
	again, err := openFile(f.path, f.options, new(guesses))
	if err != nil {
		return false, err
	}
	defer again.close()
	var members record.Object
	for {
		records, err := again.read(sampleRecords, nil)
		if errors.Is(err, io.EOF) {
			return false, nil
		}
		for i := 0; err == nil && i < len(records); i++ {
			members, err = l.members(members[:0], &records[i])
			if _, found, _ := members.Get(column); found {
				return true, nil
			}
		}
		if err != nil {
			return false, err
		}
	}
}

func (l *jsonLayout) bind(columns []Column) (decoder, error) {
	l.sampled = nil
	return func(r *rawRow, values []any) error {
		var buffer [16]record.Member
		members, err := l.members(buffer[:0], r)
		if err != nil {
			return err
		}
		for i, column := range columns {
			var twice bool
			if values[i], _, twice = members.Get(column.Name); twice {
				return l.file.keyTwice(r, column.Name)
			}
		}
		return nil
	}, nil
}

func (f *file) keyTwice(r *rawRow, key string) error {
	return f.fault(r.line, "the key %q comes twice in this record, so its value is in doubt; remove one", key)
}
