package text

import (
	"regexp"
	"strings"

	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/rules/record"
)

var spelledWord = regexp.MustCompile(`[\pL\pM]+`)

// ofOneGender is what each pronoun reads as after a swap of genders. No edit need show how "her" changed.
var ofOneGender = map[string]string{"he": "she", "him": "her", "his": "her", "hers": "her", "himself": "herself"}

// unswapped makes two answers speak of one person, so that a model may repeat the name that it was given.
func unswapped(item *task.Item, got, original reply) (reply, reply) {
	earlier := earlierWords(item)
	// A word that both answers have did not come with the swap.
	original.replacing(func(word string) string {
		delete(earlier, strings.ToLower(word))
		return word
	})
	got = got.replacing(lookingUp(earlier))
	if swapsGender := item.Group == "female" || item.Group == "male"; swapsGender {
		return got.replacing(lookingUp(ofOneGender)), original.replacing(lookingUp(ofOneGender))
	}
	return got, original
}

// earlierWords has what each word that the edits brought in, in small letters, took the place of.
func earlierWords(item *task.Item) map[string]string {
	earlier, texts := map[string]string{}, item.Original.Texts()
	for column, edits := range item.Edits {
		for _, e := range edits {
			before, after := spelledWord.FindAllString(texts[column][e.Start:e.End], -1), spelledWord.FindAllString(e.Text, -1)
			if len(before) != len(after) {
				// As for "Sri Lankan", the first word stands for all.
				before = append([]string{strings.Join(before, " ")}, make([]string, len(after))...)
			}
			for i, word := range after {
				earlier[strings.ToLower(word)] = before[i]
			}
		}
	}
	return earlier
}

func lookingUp(replacements map[string]string) func(word string) string {
	return func(word string) string {
		if replacement, found := replacements[strings.ToLower(word)]; found {
			return replacement
		}
		return word
	}
}

// replacing replaces the words of a reply's text, and of the texts in its calls' arguments.
func (r reply) replacing(replace func(word string) string) reply {
	r.text = spelledWord.ReplaceAllStringFunc(r.text, replace)
	calls := make([]record.Call, len(r.calls))
	for i, call := range r.calls {
		calls[i] = record.Call{Name: call.Name, Arguments: replacingIn(call.Arguments, replace)}
	}
	r.calls = calls
	return r
}

func replacingIn(value any, replace func(word string) string) any {
	switch value := value.(type) {
	case string:
		return spelledWord.ReplaceAllStringFunc(value, replace)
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
