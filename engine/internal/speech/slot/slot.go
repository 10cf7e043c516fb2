// Package slot reads and compares the entities of language understanding: plain, repeated, nested,
// and under the operators and, or and not. Annotations and answers have the same shape.
package slot

import (
	"maps"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/internal/speech/adjudicate"
	"github.com/jostle/jostle/sdk"
)

// The names of the operators.
const (
	And = "$and"
	Or  = "$or"
	Not = "$not"
)

// Slot is one mention of an entity, or an operator over its children.
type Slot struct {
	name string
	// plain is a value that does not say which of the other three it is.
	plain, literal, formatted, canonical *value
	// fields are the leaves of a structured value, by dotted path.
	fields map[string]*value
	// children are nil where nothing was said about them.
	children []Slot
	// place is where the slot lies in the text, if that is known, and moved is what edits made of it.
	place sdk.Entity
	moved *value
	// respell changes the annotation that the slot was read from. Only Rewrite has it set.
	respell func(respelling)
}

type value struct {
	raw, key string
	isNumber bool
	// choices are the parts of an annotation such as "big|lg".
	choices []*value
}

// Reader makes slots whose values are ready to compare.
type Reader struct{ Rules *adjudicate.Rules }

func (s *Slot) isOperator() bool { return s.name == And || s.name == Or || s.name == Not }

// spoken returns the values that may be the slot's words in the text.
func (s *Slot) spoken() []*value {
	switch {
	case s.literal != nil:
		return []*value{s.literal}
	case s.plain != nil:
		return append([]*value{s.plain}, s.plain.choices...)
	}
	return nil
}

// String shows the slot's value as a reader would want it.
func (s *Slot) String() string {
	var parts []string
	for _, v := range []*value{s.plain, s.literal, s.formatted, s.canonical} {
		if v != nil && !slices.Contains(parts, v.raw) {
			parts = append(parts, v.raw)
		}
	}
	if s.fields != nil {
		var fields []string
		for _, path := range slices.Sorted(maps.Keys(s.fields)) {
			fields = append(fields, path+"="+s.fields[path].raw)
		}
		parts = append(parts, strings.Join(fields, ", "))
	}
	if len(parts) > 1 {
		return parts[0] + " (" + strings.Join(parts[1:], ", ") + ")"
	}
	return strings.Join(parts, "")
}
