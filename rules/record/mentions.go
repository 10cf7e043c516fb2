package record

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jostle/jostle/rules/internal/order"
	"github.com/jostle/jostle/sdk"
)

// readMentions reads an object from each type to the texts of its entities, as a generative model writes
// it. It has no offsets, so each place where the text has those words counts, but for one inside a longer mention.
func readMentions(byType map[string]any, text string) ([]sdk.Entity, error) {
	var found []sdk.Entity
	for _, label := range slices.Sorted(maps.Keys(byType)) {
		for _, mention := range asList(byType[label]) {
			words, _ := mention.(string)
			places := placesOf(strings.TrimSpace(words), label, text)
			if len(places) == 0 {
				return nil, fmt.Errorf("%s, listed under %s, is not in the text; give entities with label, start and end", Shown(mention), Shown(label))
			}
			found = append(found, places...)
		}
	}
	order.By(found, func(a, b sdk.Entity) int {
		if a.Start != b.Start {
			return a.Start - b.Start
		}
		return b.End - a.End
	})
	entities, widest := []sdk.Entity{}, sdk.Entity{}
	for _, entity := range found {
		if entity.End > widest.End {
			widest = entity
		}
		if entity.Start == widest.Start && entity.End == widest.End {
			entities = append(entities, entity)
		}
	}
	return entities, nil
}

func placesOf(words, label, text string) (places []sdk.Entity) {
	for from := 0; words != ""; {
		i := strings.Index(text[from:], words)
		if i < 0 {
			break
		}
		start := from + i
		if from = start + len(words); !cutsWord(text, start) && !cutsWord(text, from) {
			places = append(places, sdk.Entity{Label: label, Start: start, End: from})
		}
	}
	return places
}

// cutsWord knows the words of scripts with case, which all put spaces between them.
func cutsWord(text string, at int) bool {
	inWord := func(r rune, _ int) bool { return unicode.In(r, unicode.Lu, unicode.Ll, unicode.Nd) }
	return inWord(utf8.DecodeLastRuneInString(text[:at])) && inWord(utf8.DecodeRuneInString(text[at:]))
}
