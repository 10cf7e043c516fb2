package transforms

import (
	_ "embed"
	"strings"
	"unicode"

	"github.com/jostle/jostle/sdk"
)

//go:embed words.txt
var words string

var spellings = map[string]string{}

func init() {
	for pair := range strings.FieldsSeq(words) {
		word, spelling, _ := strings.Cut(pair, "=")
		spellings[word] = spelling
	}
}

// swap spells the words of a dictionary as in a text message.
func swap(in *sdk.Input, out *sdk.Proposal) error {
	end := 0
	for word := range strings.FieldsFuncSeq(in.Text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		start := end + strings.Index(in.Text[end:], word)
		end = start + len(word)
		if spelling, ok := spellings[strings.ToLower(word)]; ok {
			out.Replace(start, end, spelling)
		}
	}
	return nil
}
