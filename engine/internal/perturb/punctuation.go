package perturb

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jostle/jostle/engine/internal/locale"
	"github.com/jostle/jostle/engine/internal/perturb/internal/prose"
	"github.com/jostle/jostle/sdk"
)

const (
	// stops end a sentence, and closingMarks a text, in any of the scripts.
	stops        = ".!?…。！？．।॥؟۔"
	closingMarks = "!?,.-:;…。！？，．、；：।॥؟۔،؛"
)

// punctuation is how a language sets its marks.
type punctuation struct {
	// endings are what add_punctuation chooses from.
	endings []string
	// quotes and innerQuotes are the opening and the closing mark for " and for '.
	quotes, innerQuotes [2]string
	// dash stands for a hyphen between spaces.
	dash, ellipsis string
	// typedStops are other characters that people type for a stop.
	typedStops string
	// inverts says that ¿ and ¡ open what ? and ! close.
	inverts bool
}

var (
	latinEndings = []string{"!", "?", ",", ".", "-", ":", ";"}
	curled       = [2]string{"“", "”"}
	curledSingle = [2]string{"‘", "’"}
	guillemets   = [2]string{"«", "»"}
	lowQuotes    = [2]string{"„", "“"}
)

var punctuations = map[string]punctuation{
	"en": {endings: latinEndings},
	"de": {endings: latinEndings, quotes: lowQuotes, innerQuotes: [2]string{"‚", "‘"}},
	"fr": {endings: []string{" !", " ?", ",", ".", " :", " ;"}, quotes: [2]string{"«\u00a0", "\u00a0»"}, innerQuotes: curled},
	"es": {endings: latinEndings, quotes: guillemets, innerQuotes: curled, inverts: true},
	"pt": {endings: latinEndings, quotes: curled, innerQuotes: curledSingle},
	"ru": {endings: latinEndings, quotes: guillemets, innerQuotes: lowQuotes, dash: "—"},
	"tr": {endings: latinEndings, quotes: curled, innerQuotes: curledSingle},
	"hi": {endings: []string{"।", "!", "?", ",", ";"}, quotes: curled, innerQuotes: curledSingle, typedStops: "|"},
	"ar": {endings: []string{".", "!", "؟", "،", "؛", ":"}, quotes: guillemets, innerQuotes: curledSingle},
	"zh": {endings: []string{"。", "！", "？", "，", "；", "："}, quotes: curled, innerQuotes: curledSingle, ellipsis: "……"},
	"ja": {endings: []string{"。", "！", "？", "、"}, quotes: [2]string{"「", "」"}, innerQuotes: [2]string{"『", "』"}},
}

func punctuationOf(params sdk.Params) punctuation {
	if tag := languageOf(params); !tag.IsEnglish() {
		return punctuations[tag.Key()]
	}
	return punctuations["en"]
}

// withPunctuation serves the languages of punctuations, and any other once there is a whitelist.
var withPunctuation = inLanguagesWith("punctuation", func(tag locale.Tag, params sdk.Params) bool {
	_, known := punctuations[tag.Key()]
	return known || len(params.Strings("whitelist")) > 0
})

// invertedMarks open a Spanish question or exclamation.
var invertedMarks = map[rune]string{'?': "¿", '!': "¡"}

// sentenceStart returns where the last sentence before an offset starts, after any dash.
func sentenceStart(d *prose.Draft, end int) int {
	start := 0
	for at, r := range d.Text[:end] {
		next := at + utf8.RuneLen(r)
		if r == '\n' || strings.ContainsRune(stops, r) && next < end && unicode.IsSpace(d.After(next)) {
			start = next
		}
	}
	return end - len(strings.TrimLeft(d.Text[start:end], " \t\r\n-—"))
}

// marksOf reads a whitelist into one string, or returns the usual marks where there is none.
func marksOf(params sdk.Params, usual string) (string, error) {
	whitelist := params.Strings("whitelist")
	if len(whitelist) == 0 {
		return usual, nil
	}
	for _, mark := range whitelist {
		if isBlank(mark) || strings.ContainsFunc(mark, prose.IsAlphanumeric) {
			return "", fmt.Errorf("whitelist has %q, which is not a punctuation mark: remove it", mark)
		}
	}
	return strings.Join(whitelist, ""), nil
}

// isPlainEnd knows the usual last bytes of a text, which are neither space nor a closing quote or bracket.
func isPlainEnd(c byte) bool { return c == '.' || c == '!' || c == '?' || c >= 'a' && c <= 'z' }

// markSet holds punctuation marks, with a table for those in ASCII.
type markSet struct {
	all   string
	ascii [utf8.RuneSelf]bool
}

func newMarkSet(marks string) *markSet {
	set := &markSet{all: marks}
	for _, mark := range marks {
		if mark < utf8.RuneSelf {
			set.ascii[mark] = true
		}
	}
	return set
}

func (s *markSet) has(r rune) bool {
	if r < utf8.RuneSelf {
		return s.ascii[r]
	}
	return strings.ContainsRune(s.all, r)
}

// runStart returns where the marks at the end of a text start.
func (s *markSet) runStart(text string) int {
	start := len(text)
	for start > 0 && text[start-1] < utf8.RuneSelf {
		if !s.ascii[text[start-1]] {
			return start
		}
		start--
	}
	return len(strings.TrimRight(text[:start], s.all))
}

// sentenceEnd returns where the text's last mark would end: before white space, and before the
// quotes and brackets that close over a finished sentence.
func sentenceEnd(d *prose.Draft) int {
	if n := len(d.Text); n > 0 && isPlainEnd(d.Text[n-1]) {
		return n
	}
	_, end := d.Trimmed()
	inside := len(strings.TrimRight(d.Text[:end], "\"'”’»)] “‘«」』）\u00a0\u202f"))
	if strings.ContainsRune(stops, d.Before(inside)) {
		return inside
	}
	return end
}
