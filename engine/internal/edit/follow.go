package edit

import "github.com/jostle/jostle/sdk"

// Follow is Move for a span that edits may cut: it takes in the whole of each that touches it.
func Follow(span sdk.Entity, edits []sdk.Edit) sdk.Entity {
	widened := span
	for _, e := range edits {
		if Touches(e, span) {
			widened.Start, widened.End = min(widened.Start, e.Start), max(widened.End, e.End)
		}
	}
	return Move([]sdk.Entity{widened}, edits)[0]
}
