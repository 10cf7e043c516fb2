package value

import (
	"unicode/utf8"

	"github.com/jostle/jostle/sdk"
)

// Entities gives spans of a text the shape that expressions and reports see, with offsets in code
// points. One that does not lie in the text keeps its offsets, and has no text of its own.
func Entities(entities []sdk.Entity, text string) []any {
	list := make([]any, len(entities))
	done, points := 0, 0
	for i, e := range entities {
		entity := map[string]any{"label": e.Label, "start": e.Start, "end": e.End}
		if inText := 0 <= e.Start && e.Start <= e.End && e.End <= len(text); inText {
			if e.Start < done {
				done, points = 0, 0
			}
			done, points = e.Start, points+utf8.RuneCountInString(text[done:e.Start])
			entity["text"] = text[e.Start:e.End]
			entity["start"], entity["end"] = points, points+utf8.RuneCountInString(text[e.Start:e.End])
		}
		list[i] = entity
	}
	return list
}
