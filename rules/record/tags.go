package record

import (
	"strings"

	"github.com/jostle/jostle/sdk"
)

// untyped is the label of an entity whose tags name no type.
const untyped = "ENTITY"

// SplitTag reads the tags of the BIO, IO, BIOES, BMES and BILOU schemes, written as B-PER, B_PER, b-per,
// PER-B or a bare B. The prefix comes in upper case, and that of a bare label is 0.
func SplitTag(tag string) (prefix byte, label string) {
	last := len(tag) - 1
	switch {
	case tag == "O" || tag == "o":
		return 'O', ""
	case len(tag) == 1 && strings.Contains("BIESU", tag):
		return tag[0], untyped
	case len(tag) <= 2:
	case hasUsualPrefix(tag):
		return tag[0], tag[2:]
	case tag[1] == '-' && strings.Contains("bimeslu", tag[:1]) && tag != "e-mail":
		return tag[0] - 'a' + 'A', tag[2:]
	case isTagDash(tag[last-1]) && strings.Contains("BIES", tag[last:]):
		return tag[last], tag[:last-1]
	}
	return 0, tag
}

func isTagDash(c byte) bool { return c == '-' || c == '_' }

func hasUsualPrefix(tag string) bool {
	return len(tag) > 2 && isTagDash(tag[1]) && strings.Contains("BIMESLU", tag[:1])
}

// JoinTags turns words, each labelled with its tag, into entities, in place. As in seqeval by default,
// an entity may open with I-.
func JoinTags(words []sdk.Entity) []sdk.Entity {
	entities, open := words[:0], false
	for _, word := range words {
		prefix, label := SplitTag(word.Label)
		last := len(entities) - 1
		// Elsewhere these two letters may well be types.
		if mayContinue := label == "M" || label == "L"; prefix == 0 && mayContinue && open && entities[last].Label == untyped {
			prefix, label = label[0], untyped
		}
		opens := prefix == 'B' || prefix == 'S' || prefix == 'U'
		switch {
		case prefix == 'O':
		case open && !opens && entities[last].Label == label:
			entities[last].End = word.End
		default:
			entities = append(entities, sdk.Entity{Label: label, Start: word.Start, End: word.End})
		}
		open = prefix == 'B' || prefix == 'I' || prefix == 'M' || prefix == 0
	}
	return entities
}

// joinTaggedSpans makes entities of spans that are still labelled word by word, as a token classifier gives
// them. The spans are in order. Any word between two of them was outside.
func joinTaggedSpans(spans []sdk.Entity, text string) []sdk.Entity {
	tagged := false
	for _, span := range spans {
		// A type such as E-MAIL alone does not show a scheme.
		tagged = tagged || span.Label == "O" || hasUsualPrefix(span.Label) && strings.Contains("BISU", span.Label[:1])
	}
	if !tagged {
		return spans
	}
	var words, whole []sdk.Entity
	end := 0
	for _, span := range spans {
		if span.Label != "O" && !hasUsualPrefix(span.Label) {
			whole = append(whole, span)
			continue
		}
		if span.Start < end || strings.TrimSpace(text[end:span.Start]) != "" {
			words = append(words, sdk.Entity{Label: "O"})
		}
		words, end = append(words, span), span.End
	}
	return append(whole, JoinTags(words)...)
}
