package text

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/rules/record"
)

var (
	spelledWord = regexp.MustCompile(`[\pL\pM]+`)
	// withArticle takes "an" with its word, since that follows the word's sound.
	withArticle = regexp.MustCompile(`(?:\b[Aa]n? )?[\pL\pM]+`)
)

// ofOneGender is what each pronoun reads as after a swap of genders. No edit need show how "her" changed.
var ofOneGender = map[string]string{"he": "she", "him": "her", "his": "her", "hers": "her", "himself": "herself"}

// unswapped makes two answers speak of one person, so that a model may repeat the name that it was given.
func unswapped(swap *task.Swap, got, original reply) (reply, reply) {
	earlier := earlierWords(swap)
	takenOut := strings.Fields(strings.ToLower(strings.Join(slices.Collect(maps.Values(earlier)), " ")))
	// A word that both answers have did not come with the swap, unless two people changed places.
	original.replacing(func(phrase string) string {
		if _, word := cutArticle(strings.ToLower(phrase)); !slices.Contains(takenOut, word) {
			delete(earlier, word)
		}
		return phrase
	})
	got = got.replacing(lookingUp(earlier))
	if swapsGender := swap.Group == "female" || swap.Group == "male"; swapsGender {
		return got.replacing(lookingUp(ofOneGender)), original.replacing(lookingUp(ofOneGender))
	}
	return got, original
}

// earlierWords has what each word that a swap brought in, in small letters, took the place of.
func earlierWords(swap *task.Swap) map[string]string {
	earlier := map[string]string{}
	for _, texts := range swap.Replaced {
		before, after := spelledWord.FindAllString(texts[0], -1), spelledWord.FindAllString(texts[1], -1)
		if len(before) != len(after) {
			// As for "Sri Lankan", the first word stands for all.
			before = append([]string{strings.Join(before, " ")}, make([]string, len(after))...)
		}
		for i, word := range after {
			earlier[strings.ToLower(word)] = before[i]
		}
	}
	return earlier
}

func cutArticle(phrase string) (article, word string) {
	start := strings.IndexByte(phrase, ' ') + 1
	return phrase[:start], phrase[start:]
}

// lookingUp replaces an article only with its word.
func lookingUp(replacements map[string]string) func(phrase string) string {
	return func(phrase string) string {
		article, word := cutArticle(phrase)
		replacement, found := replacements[strings.ToLower(word)]
		if !found {
			return phrase
		}
		if other, changed := replacements[strings.ToLower(strings.TrimSpace(article))]; changed {
			article = other + " "
		}
		return article + replacement
	}
}

// replacing replaces the words of a reply's text, and of the texts in its calls' arguments.
func (r reply) replacing(replace func(phrase string) string) reply {
	r.text = withArticle.ReplaceAllStringFunc(r.text, replace)
	calls := make([]record.Call, len(r.calls))
	for i, call := range r.calls {
		calls[i] = record.Call{Name: call.Name, Arguments: replacingIn(call.Arguments, replace)}
	}
	r.calls = calls
	return r
}

func replacingIn(value any, replace func(phrase string) string) any {
	switch value := value.(type) {
	case string:
		return withArticle.ReplaceAllStringFunc(value, replace)
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = replacingIn(item, replace)
		}
		return items
	case map[string]any:
		members := make(map[string]any, len(value))
		for key, member := range value {
			members[key] = replacingIn(member, replace)
		}
		return members
	}
	return value
}
