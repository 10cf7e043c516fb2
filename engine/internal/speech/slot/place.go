package slot

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jostle/jostle/engine/internal/edit"
	"github.com/jostle/jostle/engine/internal/speech/adjudicate"
	"github.com/jostle/jostle/sdk"
)

// Locate finds each slot's words in the text, and returns the innermost spans in order. A slot
// known only by a canonical value has none.
func Locate(slots []Slot, text string) []sdk.Entity {
	var spans, taken []sdk.Entity
	locate(slots, text, sdk.Entity{End: len(text)}, &taken)
	walk(slots, func(s *Slot) {
		if s.place.End > 0 {
			spans = append(spans, sdk.Entity{Label: s.name, Start: s.place.Start, End: s.place.End})
		}
	})
	slices.SortStableFunc(spans, func(a, b sdk.Entity) int { return cmp.Or(a.End-b.End, b.Start-a.Start) })
	innermost := spans[:0]
	for _, span := range spans {
		if len(innermost) == 0 || innermost[len(innermost)-1].End <= span.Start {
			innermost = append(innermost, span)
		}
	}
	return innermost
}

func walk(slots []Slot, visit func(*Slot)) {
	for i := range slots {
		visit(&slots[i])
		walk(slots[i].children, visit)
	}
}

// locate places long values first, so that a short one is not found inside them.
func locate(slots []Slot, text string, within sdk.Entity, taken *[]sdk.Entity) {
	order := make([]*Slot, len(slots))
	for i := range slots {
		order[i] = &slots[i]
	}
	slices.SortStableFunc(order, func(a, b *Slot) int { return b.spokenLength() - a.spokenLength() })
	for _, s := range order {
		for _, v := range s.spoken() {
			if s.place.End == 0 {
				s.place = find(strings.TrimSpace(v.raw), text, within, *taken)
			}
		}
		if s.place.End == 0 {
			locate(s.children, text, within, taken)
			continue
		}
		*taken = append(*taken, s.place)
		locate(s.children, text, s.place, new([]sdk.Entity))
	}
}

func (s *Slot) spokenLength() int {
	if spoken := s.spoken(); len(spoken) > 0 {
		return len(spoken[0].raw)
	}
	return 0
}

func find(words, text string, within sdk.Entity, taken []sdk.Entity) sdk.Entity {
	for start := within.Start; words != "" && start+len(words) <= within.End; start++ {
		end := start + len(words)
		if isBorder(text, start) && strings.EqualFold(text[start:end], words) && isBorder(text, end) &&
			!slices.ContainsFunc(taken, func(t sdk.Entity) bool { return t.Start < end && start < t.End }) {
			return sdk.Entity{Start: start, End: end}
		}
	}
	return sdk.Entity{}
}

func isBorder(text string, at int) bool {
	if at < len(text) && !utf8.RuneStart(text[at]) {
		return false
	}
	inWord := func(r rune, _ int) bool {
		return (unicode.IsLetter(r) || unicode.IsDigit(r)) && !adjudicate.Unspaced(r)
	}
	return !inWord(utf8.DecodeLastRuneInString(text[:at])) || !inWord(utf8.DecodeRuneInString(text[at:]))
}

// Move returns located slots that also accept what the edits made of their words in the edited text.
func (r Reader) Move(slots []Slot, edited string, edits []sdk.Edit) []Slot {
	if len(edits) == 0 {
		return slots
	}
	slots = clone(slots)
	walk(slots, func(s *Slot) {
		if s.place.End == 0 {
			return
		}
		span := edit.Follow(s.place, edits)
		// If the map breaks on these words, the slot keeps only its first value, which is no laxer.
		if words, err := r.Rules.Text(edited[span.Start:span.End]); err == nil {
			s.moved = &value{raw: words.Shown, key: words.Key}
		}
	})
	return slots
}

func clone(slots []Slot) []Slot {
	slots = slices.Clone(slots)
	for i := range slots {
		slots[i].children = clone(slots[i].children)
	}
	return slots
}

// AsExpected turns an answer about text into what an answer with the same meaning must have: the
// same canonical values and, only where there are none, the same words.
func AsExpected(found []Slot, text string) []Slot {
	slots := clone(found)
	Locate(slots, text)
	walk(slots, func(s *Slot) {
		switch {
		case s.literal != nil && s.literal.equals(s.canonical):
			s.plain, s.literal, s.canonical = s.canonical, nil, nil
		case s.canonical != nil || s.fields != nil || len(s.children) > 0:
			s.literal = nil
		}
		if s.formatted = nil; s.children == nil {
			s.children = []Slot{}
		}
	})
	return slots
}
