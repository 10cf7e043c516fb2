package record

import (
	"strings"

	"github.com/jostle/jostle/sdk"
)

// SplitTag reads the tags of the BIO, IO, BIOES and BILOU schemes. The prefix of a bare label is 0.
func SplitTag(tag string) (prefix byte, label string) {
	switch {
	case tag == "O":
		return 'O', ""
	case len(tag) > 2 && (tag[1] == '-' || tag[1] == '_') && strings.IndexByte("BIESLU", tag[0]) >= 0:
		return tag[0], tag[2:]
	}
	return 0, tag
}

// JoinTags turns words, each labelled with its tag, into entities, in place. As in seqeval by default,
// an entity may open with I-.
func JoinTags(words []sdk.Entity) []sdk.Entity {
	entities, open := words[:0], false
	for _, word := range words {
		prefix, label := SplitTag(word.Label)
		opens := prefix == 'B' || prefix == 'S' || prefix == 'U'
		switch last := len(entities) - 1; {
		case prefix == 'O':
		case open && !opens && entities[last].Label == label:
			entities[last].End = word.End
		default:
			entities = append(entities, sdk.Entity{Label: label, Start: word.Start, End: word.End})
		}
		open = prefix == 'B' || prefix == 'I' || prefix == 0
	}
	return entities
}
