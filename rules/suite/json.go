package suite

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jostle/jostle/rules/record"
)

// maxShapes bounds the shapes of record that an evaluator remembers, and maxShapeBytes the keys of one.
const (
	maxShapes     = 16
	maxShapeBytes = 4 << 10
)

// jsonRecord is a row as checked JSON, which is decoded only where it is read.
type jsonRecord struct {
	members record.Object
	// nested collects the answers of Has that rest on more than the keys.
	nested []nestedPath
}

type nestedPath struct {
	path  string
	found bool
}

func (r *jsonRecord) Format() string { return "json" }

func (r *jsonRecord) Columns() []string {
	keys := make([]string, len(r.members))
	for i, m := range r.members {
		keys[i] = strings.Clone(m.Key)
	}
	return keys
}

func (r *jsonRecord) Has(column string) bool {
	found := r.has(column)
	if strings.ContainsAny(column, ".[") {
		r.nested = append(r.nested, nestedPath{column, found})
	}
	return found
}

func (r *jsonRecord) has(column string) bool {
	if m, within, _ := r.members.Locate(column); within == "" && column != record.Whole {
		return m.Raw != ""
	}
	_, found, _ := r.members.Get(column)
	return found
}

func (r *jsonRecord) read(column string) (v any, twice bool) {
	v, _, twice = r.members.Get(column)
	return v, twice
}

// shapeOfRecord is the reading of all records that have these keys and these nested paths.
type shapeOfRecord struct {
	keys   []string
	nested []nestedPath
	reading
}

func (s *shapeOfRecord) fits(r *jsonRecord) bool {
	return slices.EqualFunc(s.keys, r.members, func(key string, m record.Member) bool { return key == m.Key }) &&
		!slices.ContainsFunc(s.nested, func(n nestedPath) bool { return r.has(n.path) != n.found })
}

// jsonReader makes one case after another in the same memory.
type jsonReader struct {
	record jsonRecord
	shapes []shapeOfRecord
	room   caseRoom
}

// CaseOfJSON is CaseOf for a row that is one JSON object. The case lasts until the next call, and
// shares no memory with the text.
func (e *Evaluator) CaseOfJSON(text string) (*Case, error) {
	r := &e.json
	defer func() { clear(r.record.members) }()
	if err := r.record.scan(strings.TrimPrefix(text, "\ufeff")); err != nil {
		return nil, err
	}
	return e.suite.fill(&r.room, &r.record, r.reading(e.suite)), nil
}

func (r *jsonRecord) scan(text string) error {
	if !utf8.ValidString(text) {
		return errors.New("the record is not valid UTF-8")
	}
	if !strings.HasPrefix(text, "{") && !strings.HasPrefix(strings.TrimSpace(text), "{") {
		return errors.New(`a record must be a JSON object, as in {"output": "Hello"}`)
	}
	var fault *record.SyntaxError
	if r.members, fault = record.Scan(r.members[:0], text); fault != nil {
		return fmt.Errorf("the record is not valid JSON at character %d: %w", utf8.RuneCountInString(text[:fault.Offset])+1, fault)
	}
	return nil
}

func (r *jsonReader) reading(s *Suite) reading {
	r.record.nested = nil
	for i := range r.shapes {
		if r.shapes[i].fits(&r.record) {
			return r.shapes[i].reading
		}
	}
	found := s.reading(&r.record)
	keys, size := r.record.Columns(), 0
	for _, key := range keys {
		size += len(key) + 1
	}
	if size <= maxShapeBytes {
		r.shapes = slices.Insert(r.shapes[:min(len(r.shapes), maxShapes-1)], 0, shapeOfRecord{keys, r.record.nested, found})
	}
	return found
}
