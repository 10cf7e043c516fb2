package text

import (
	"sort"
	"strings"
	"unicode"

	"github.com/jostle/jostle/sdk"
)

// change is an edit with the place of its text in the variant.
type change struct {
	sdk.Edit
	newStart, newEnd int
}

// alignment relates the positions of a text to those of a variant of it.
type alignment struct {
	before, after string
	changes       []change
}

func align(before, after string, edits []sdk.Edit) alignment {
	changes, shift := make([]change, len(edits)), 0
	for i, edit := range edits {
		changes[i] = change{edit, edit.Start + shift, edit.Start + shift + len(edit.Text)}
		shift += len(edit.Text) - (edit.End - edit.Start)
	}
	return alignment{before, after, changes}
}

// bounds are the positions of the variant, both included, that one position may have become.
type bounds struct{ low, high int }

func (b bounds) has(position int) bool { return b.low <= position && position <= b.high }

// move returns where a position went: one place, or all of the text that was put at or over it.
func (a alignment) move(position int) bounds {
	i := sort.Search(len(a.changes), func(i int) bool { return a.changes[i].End >= position })
	plain := position
	if i > 0 {
		plain += a.changes[i-1].newEnd - a.changes[i-1].End
	}
	moved := bounds{plain, plain}
	for n, c := range a.changes[i:] {
		if c.Start > position {
			break
		}
		here := bounds{c.newStart, c.newEnd}
		if c.Start < c.End && position == c.Start {
			here.high = c.newStart
		} else if c.Start < c.End && position == c.End {
			here.low = c.newEnd
		}
		if moved.high = here.high; n == 0 {
			moved.low = here.low
		}
	}
	return moved
}

// cuts reports whether an edit replaced the text on both sides of a position.
func (a alignment) cuts(position int) bool {
	i := sort.Search(len(a.changes), func(i int) bool { return a.changes[i].End > position })
	return i < len(a.changes) && a.changes[i].Start < position
}

func inWord(r rune) bool { return unicode.In(r, unicode.L, unicode.N, unicode.M, unicode.Cf) }

// place returns where an entity may start and end in the variant. A model may count or leave out the
// letters that a typo glued to it, and the punctuation that an edit put at its ends, but no new word.
func (a alignment) place(entity sdk.Entity) (start, end bounds) {
	start, end = a.move(entity.Start), a.move(entity.End)
	if !a.cuts(entity.Start) {
		start.low += len(strings.TrimRightFunc(a.after[start.low:start.high], inWord))
	}
	if !a.cuts(entity.End) {
		end.high -= len(strings.TrimLeftFunc(a.after[end.low:end.high], inWord))
	}
	if start.high >= end.low {
		return start, end
	}
	old, now := a.before[entity.Start:entity.End], a.after[start.high:end.low]
	mark := func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) }
	if strings.TrimFunc(now, mark) != "" {
		if old == strings.TrimLeftFunc(old, mark) {
			start.high += len(now) - len(strings.TrimLeftFunc(now, mark))
		}
		if old == strings.TrimRightFunc(old, mark) {
			end.low -= len(now) - len(strings.TrimRightFunc(now, mark))
		}
	}
	return start, end
}

// inserted reports whether an entity of the variant lies in text that an edit added: an insertion, or
// what a replacement has before or after the text that it replaces.
func (a alignment) inserted(entity sdk.Entity) bool {
	i := sort.Search(len(a.changes), func(i int) bool { return a.changes[i].newEnd >= entity.End })
	if i == len(a.changes) || a.changes[i].newStart > entity.Start {
		return false
	}
	c := a.changes[i]
	old := a.before[c.Start:c.End]
	added := len(c.Text) - len(old)
	return added > 0 && (strings.EqualFold(c.Text[added:], old) && entity.End <= c.newStart+added ||
		strings.EqualFold(c.Text[:len(old)], old) && entity.Start >= c.newEnd-added)
}

// matching sorts entities by their fate. Those of extra are spans of the variant, the others of the text.
type matching struct{ found, missed, extra []sdk.Entity }

func (m matching) equal() bool { return len(m.missed) == 0 && len(m.extra) == 0 }

// match pairs the entities of the text with those of the variant. Both lists are in order. It leaves
// out entities that an edit deleted, and those that an edit brought.
func (a alignment) match(want, got []sdk.Entity) matching {
	var m matching
	taken := make([]bool, len(got))
next:
	for _, entity := range want {
		start, end := a.place(entity)
		first := sort.Search(len(got), func(i int) bool { return got[i].Start >= start.low })
		for i := first; i < len(got) && start.has(got[i].Start); i++ {
			if !taken[i] && end.has(got[i].End) && labelKey(got[i].Label) == labelKey(entity.Label) {
				taken[i], m.found = true, append(m.found, entity)
				continue next
			}
		}
		if start.low < end.high {
			m.missed = append(m.missed, entity)
		}
	}
	for i, entity := range got {
		if !taken[i] && !a.inserted(entity) {
			m.extra = append(m.extra, entity)
		}
	}
	return m
}
