package slot

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

const (
	maxValues = 2000
	maxDepth  = 32
)

var errTooDeep = fmt.Errorf("nested more deeply than the limit of %d levels; flatten it", maxDepth)

// reading keeps the first error, and counts towards the limits.
type reading struct {
	Reader
	text          string
	values, depth int
	err           error
	// rewrites says that each mention is to have its respell.
	rewrites bool
}

// Read takes an object from names to values, a list of entities, or the JSON text of either.
// Offsets in a list count code points of text.
func (r Reader) Read(source any, text string) ([]Slot, error) {
	source, err := record.Slots(source)
	if err != nil {
		return nil, err
	}
	state := reading{Reader: r, text: text}
	slots := state.group(source)
	return slots, state.err
}

// FromEntities makes a slot of each span of the text.
func (r Reader) FromEntities(entities []sdk.Entity, text string) ([]Slot, error) {
	state := reading{Reader: r}
	var slots []Slot
	for _, e := range entities {
		if e.Start < 0 || e.Start > e.End || e.End > len(text) {
			return nil, fmt.Errorf("the entity %s from %d to %d lies outside the text", e.Label, e.Start, e.End)
		}
		slots = append(slots, Slot{name: e.Label, plain: state.value(text[e.Start:e.End]), place: e})
	}
	return slots, state.err
}

// Written returns the slots of FromEntities as an annotation has them, or nil for none.
func Written(slots []Slot) any {
	if len(slots) == 0 {
		return nil
	}
	object := map[string]any{}
	for _, s := range slots {
		if earlier, repeated := object[s.name]; repeated {
			object[s.name] = append(asList(earlier), s.String())
		} else {
			object[s.name] = s.String()
		}
	}
	return object
}

func (r *reading) fail(format string, args ...any) {
	r.err = cmp.Or(r.err, fmt.Errorf(format, args...))
}

// enter counts a value and reports whether to go on. It is paired with leave.
func (r *reading) enter() bool {
	r.values, r.depth = r.values+1, r.depth+1
	if r.values > maxValues {
		r.fail("more values than the limit of %d; split the utterance", maxValues)
	} else if r.depth > maxDepth {
		r.fail("%w", errTooDeep)
	}
	return r.err == nil
}

func (r *reading) leave() { r.depth-- }

// group reads slots that all hold together.
func (r *reading) group(source any) []Slot {
	slots := []Slot{}
	defer r.leave()
	if !r.enter() {
		return slots
	}
	switch source := source.(type) {
	case nil:
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(source)) {
			slots = append(slots, r.named(source, name)...)
		}
	case []any:
		type mention struct {
			name, value string
			place       sdk.Entity
		}
		seen := map[mention]bool{}
		for _, item := range source {
			s, listed := r.listed(item)
			if !listed {
				slots = append(slots, r.group(item)...)
				continue
			}
			// Two extractors may report the same span.
			if m := (mention{s.name, s.String(), s.place}); !seen[m] || r.rewrites {
				seen[m] = s.place.End > 0
				slots = append(slots, s)
			}
		}
	default:
		r.fail(`%s is not a set of slots; write an object, as in {"SIZE": "large"}`, record.Shown(source))
	}
	return slots
}

func (r *reading) named(parent map[string]any, key string) (slots []Slot) {
	name, source := strings.TrimSpace(key), parent[key]
	switch name {
	case And:
		return r.group(source)
	case Or:
		return []Slot{{name: Or, children: r.options(source)}}
	case Not:
		for _, item := range asList(source) {
			slots = append(slots, Slot{name: Not, children: r.group(item)})
		}
		return slots
	}
	if name == "" || name[0] == '$' {
		r.fail("%q is neither the name of an entity nor an operator; the operators are %s, %s and %s", name, And, Or, Not)
	}
	for i, item := range asList(source) {
		if item == nil {
			continue
		}
		s := r.mention(name, item)
		if r.rewrites {
			s.respell = respellNamed(parent, key, i)
		}
		slots = append(slots, s)
	}
	return slots
}

// options reads the operands of or: each item of a list, or each mention in an object.
func (r *reading) options(source any) []Slot {
	list, ok := source.([]any)
	if !ok {
		return r.group(source)
	}
	options := []Slot{}
	for _, item := range list {
		together := r.group([]any{item})
		if len(together) > 1 {
			together = []Slot{{name: And, children: together}}
		}
		options = append(options, together...)
	}
	return options
}

func (r *reading) mention(name string, source any) Slot {
	s := Slot{name: name}
	object, ok := source.(map[string]any)
	if !ok {
		s.plain = r.value(source)
		if s.plain != nil && strings.Contains(s.plain.raw, "|") {
			for choice := range strings.SplitSeq(s.plain.raw, "|") {
				if v := r.value(strings.TrimSpace(choice)); v != nil && v.raw != "" {
					s.plain.choices = append(s.plain.choices, v)
				}
			}
		}
		return s
	}
	defer r.leave()
	if !r.enter() {
		return s
	}
	rest := maps.Clone(object)
	take := func(key string) any {
		defer delete(rest, key)
		return rest[key]
	}
	s.literal = r.value(take("literal"))
	s.formatted = cmp.Or(r.value(take("formattedLiteral")), r.value(take("formatted_literal")))
	r.setCanonical(&s, take("canonical"))
	if children := take("entities"); children != nil {
		s.children = r.group(children)
	}
	if len(rest) > 0 {
		r.setCanonical(&s, rest)
	}
	return s
}

// listed reads an entity that carries its own name, as Rasa and many taggers write it.
func (r *reading) listed(item any) (Slot, bool) {
	object, _ := item.(map[string]any)
	text := func(key string) string {
		found, _ := object[key].(string)
		return found
	}
	s := Slot{name: cmp.Or(text("entity"), text("slot"), text("label"), text("name"))}
	start, hasStart := offset(object["start"], r.text)
	end, hasEnd := offset(object["end"], r.text)
	literal := cmp.Or(text("literal"), text("text"))
	if hasStart && hasEnd && start < end {
		s.place = sdk.Entity{Start: start, End: end}
		literal = cmp.Or(literal, r.text[start:end])
	}
	if s.name == "" || literal == "" && object["value"] == nil {
		return s, false
	}
	if r.rewrites {
		s.respell = respellListed(object, s.place.End > 0)
	}
	if role := text("role"); role != "" {
		s.name += ":" + role
	}
	if r.setCanonical(&s, object["value"]); literal != "" {
		s.literal = r.value(literal)
	}
	if children := object["entities"]; children != nil {
		s.children = r.group(children)
	}
	return s, true
}

// offset turns a count of code points into one of bytes.
func offset(source any, text string) (int, bool) {
	count, ok := source.(float64)
	if whole, isInt := source.(int); isInt {
		count, ok = float64(whole), true
	}
	for at := range text {
		if count == 0 {
			return at, ok
		}
		count--
	}
	return len(text), ok && count == 0
}

func (r *reading) setCanonical(s *Slot, source any) {
	switch source.(type) {
	case map[string]any, []any:
		if s.fields == nil {
			s.fields = map[string]*value{}
		}
		r.flatten(s.fields, "", source)
	default:
		if source != "" {
			s.canonical = r.value(source)
		}
	}
}

func (r *reading) flatten(fields map[string]*value, prefix string, source any) {
	defer r.leave()
	if !r.enter() {
		return
	}
	switch source := source.(type) {
	case nil:
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(source)) {
			r.flatten(fields, prefix+key+".", source[key])
		}
	case []any:
		for i, item := range source {
			r.flatten(fields, prefix+strconv.Itoa(i)+".", item)
		}
	default:
		fields[strings.TrimSuffix(prefix, ".")] = r.value(source)
	}
}

// value returns nil for nil, and after an error.
func (r *reading) value(source any) *value {
	if source == nil {
		return nil
	}
	defer r.leave()
	if !r.enter() {
		return nil
	}
	var v value
	switch source := source.(type) {
	case string:
		v.raw = source
	case bool:
		v.raw = strconv.FormatBool(source)
	case int:
		v.raw, v.isNumber = strconv.Itoa(source), true
	case float64:
		v.raw, v.isNumber = strconv.FormatFloat(source, 'f', -1, 64), true
	default:
		r.fail("%s stands where a text or a number belongs", record.Shown(source))
	}
	text, err := r.Rules.Text(v.raw)
	v.key, r.err = text.Key, cmp.Or(r.err, err)
	return &v
}

func asList(v any) []any {
	if list, ok := v.([]any); ok {
		return list
	}
	return []any{v}
}
