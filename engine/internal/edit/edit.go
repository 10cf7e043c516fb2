// Package edit applies edits to a text, moves spans through them, and composes them. A list of edits
// is always in order and without overlaps; several insertions may share a place.
package edit

import (
	"sort"
	"strings"
	"unsafe"

	"github.com/jostle/jostle/sdk"
)

// Apply returns the text with the edits made.
func Apply(text string, edits []sdk.Edit) string {
	if len(edits) == 0 {
		return text
	}
	if e := edits[0]; len(edits) == 1 && e.Start == 0 && e.End == len(text) {
		return e.Text
	}
	return ApplyIn(make([]byte, Size(text, edits)), text, edits)
}

// Size returns the length of the text after the edits.
func Size(text string, edits []sdk.Edit) int {
	size := len(text)
	for i := range edits {
		size += growth(edits[i])
	}
	return size
}

// ApplyIn is Apply with the memory for the result, of its Size, which must not change while that is in use.
func ApplyIn(room []byte, text string, edits []sdk.Edit) string {
	done, filled := 0, 0
	for i := range edits {
		e := &edits[i]
		filled += copy(room[filled:], text[done:e.Start])
		filled += copy(room[filled:], e.Text)
		done = e.End
	}
	copy(room[filled:], text[done:])
	return unsafe.String(unsafe.SliceData(room), len(room))
}

func growth(e sdk.Edit) int { return len(e.Text) - (e.End - e.Start) }

// Move returns the spans as they lie after the edits, none of which may cut one. Text inserted at a
// span's border falls outside it.
func Move(spans []sdk.Entity, edits []sdk.Edit) []sdk.Entity {
	if len(spans) == 0 || len(edits) == 0 {
		return spans
	}
	shift := make([]int, 1, 16)
	for i, e := range edits {
		shift = append(shift, shift[i]+growth(e))
	}
	moved := make([]sdk.Entity, len(spans))
	for i, span := range spans {
		before := sort.Search(len(edits), func(j int) bool { return edits[j].End > span.Start })
		through := max(before, sort.Search(len(edits), func(j int) bool { return edits[j].Start >= span.End }))
		moved[i] = sdk.Entity{Label: span.Label, Start: span.Start + shift[before], End: span.End + shift[through]}
	}
	return moved
}

// Touches reports whether an edit changes anything inside the span.
func Touches(e sdk.Edit, span sdk.Entity) bool { return e.Start < span.End && e.End > span.Start }

// Harms reports whether the edits reach across a border of the span, or leave only space in it.
func Harms(text string, edits []sdk.Edit, span sdk.Entity) bool {
	done, touched, kept := span.Start, false, false
	first := sort.Search(len(edits), func(i int) bool { return edits[i].End > span.Start })
	for _, e := range edits[first:] {
		if !Touches(e, span) {
			break
		}
		if e.Start < span.Start || e.End > span.End {
			return true
		}
		touched = true
		kept = kept || !blank(text[done:e.Start]) || !blank(e.Text)
		done = e.End
	}
	return touched && !kept && blank(text[done:span.End])
}

func blank(text string) bool { return strings.TrimSpace(text) == "" }
