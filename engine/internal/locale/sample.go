package locale

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"unicode"
	"unicode/utf8"
)

const (
	// SampleRows are the first rows, which tell the script of the data.
	SampleRows = 200
	// sampleBytes of a text are enough, and keep a long one from outweighing the rest.
	sampleBytes = 1000
	// Data is plainly in another script if that has minLetters, and the language's own under
	// maxOwnShare of all. The margin is for names, addresses and code, which are Latin everywhere.
	minLetters  = 8
	maxOwnShare = 0.2
)

type script struct {
	name    string
	letters *unicode.RangeTable
	// codes are the ISO 15924 codes of the writing systems that use it, and example a language that does.
	codes   []string
	example string
}

var scripts = [...]script{
	{"Latin", unicode.Latin, []string{"Latn"}, "en"},
	{"Cyrillic", unicode.Cyrillic, []string{"Cyrl"}, "ru"},
	{"Arabic", unicode.Arabic, []string{"Arab"}, "ar"},
	{"Devanagari", unicode.Devanagari, []string{"Deva"}, "hi"},
	{"Han", unicode.Han, []string{"Hans", "Hant", "Hani", "Jpan", "Kore"}, "zh"},
	{"Hiragana", unicode.Hiragana, []string{"Jpan"}, "ja"},
	{"Katakana", unicode.Katakana, []string{"Jpan"}, "ja"},
	{"Hangul", unicode.Hangul, []string{"Kore"}, "ko"},
	{"Greek", unicode.Greek, []string{"Grek"}, "el"},
	{"Hebrew", unicode.Hebrew, []string{"Hebr"}, "he"},
	{"Thai", unicode.Thai, []string{"Thai"}, "th"},
	{"Bengali", unicode.Bengali, []string{"Beng"}, "bn"},
	{"Tamil", unicode.Tamil, []string{"Taml"}, "ta"},
	{"Telugu", unicode.Telugu, []string{"Telu"}, "te"},
	{"Georgian", unicode.Georgian, []string{"Geor"}, "ka"},
	{"Armenian", unicode.Armenian, []string{"Armn"}, "hy"},
	{"Ethiopic", unicode.Ethiopic, []string{"Ethi"}, "am"},
}

// Sample counts the letters of the first rows by script. It is safe for concurrent use.
type Sample struct {
	mutex   sync.Mutex
	letters [len(scripts)]int
}

// Add counts the texts of a row, numbered from 1, if it is among the first.
func (s *Sample) Add(row int, texts ...string) {
	if row > SampleRows {
		return
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, text := range texts {
		for _, r := range text[:min(len(text), sampleBytes)] {
			if r < utf8.RuneSelf && !unicode.IsLetter(r) {
				continue
			}
			if i := slices.IndexFunc(scripts[:], func(s script) bool { return unicode.Is(s.letters, r) }); i >= 0 {
				s.letters[i]++
			}
		}
	}
}

// Warning says that the sample is plainly in another script than the language's, or is "". The
// setting is how the user names a language, with %s for its tag.
func (s *Sample) Warning(tag Tag, setting string) string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	code, known := tag.Script(), false
	own, all, most := 0, 0, 0
	for i, count := range s.letters {
		if all += count; slices.Contains(scripts[i].codes, code) {
			own, known = own+count, true
		}
		if count > s.letters[most] {
			most = i
		}
	}
	if !known || all-own < minLetters || float64(own) >= maxOwnShare*float64(all) {
		return ""
	}
	return fmt.Sprintf("the language is %s, but the text is in %s script; name its language, as in %s",
		cmp.Or(tag, English), scripts[most].name, fmt.Sprintf(setting, scripts[most].example))
}
