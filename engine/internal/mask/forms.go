package mask

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jostle/jostle/engine/internal/edit"
	"github.com/jostle/jostle/sdk"
)

// minFormBytes is the shortest form that is looked for. A shorter one would match ordinary text.
const minFormBytes = 4

// Forms collects what is masked in some texts, to mask it wherever it recurs. A form is known by its
// letters and digits alone, so case, punctuation and escapes do not hide it.
type Forms struct {
	Mask  Masker
	known map[string]bool
}

// Add takes in what is masked in each text of a value.
func (f *Forms) Add(value any) {
	switch v := value.(type) {
	case string:
		f.add(v, f.Mask(v))
	case []any:
		for _, item := range v {
			f.Add(item)
		}
	case map[string]any:
		for _, item := range v {
			f.Add(item)
		}
	}
}

// AddEdited takes in what is masked in the originals, and what the edits make of it.
func (f *Forms) AddEdited(originals []string, edits [][]sdk.Edit) {
	for column, original := range originals {
		masked := f.Mask(original)
		if f.add(original, masked); masked != original && column < len(edits) {
			own := edits[column]
			f.add(edit.Apply(original, own), f.Mask.edits([]rune(original), []rune(masked), AppendEdits(nil, column, original, own)))
		}
	}
}

func (f *Forms) add(text, masked string) {
	if text == masked {
		return
	}
	plain, starred := []rune(text), []rune(masked)
	for i, size := 0, min(len(plain), len(starred)); i < size; i++ {
		start := i
		for i < size && plain[i] != starred[i] {
			i++
		}
		if i == start {
			continue
		}
		if form, _ := letters(plain[start:i]); len(form) >= minFormBytes {
			if f.known == nil {
				f.known = map[string]bool{}
			}
			f.known[form] = true
		}
	}
}

// Masker returns Mask, widened to the forms so far.
func (f *Forms) Masker() Masker {
	if len(f.known) == 0 {
		return f.Mask
	}
	var pairs []string
	for _, form := range slices.SortedFunc(maps.Keys(f.known), func(a, b string) int { return len(b) - len(a) }) {
		pairs = append(pairs, form, strings.Repeat("*", len(form)-1)+".")
	}
	// Each form becomes as many bytes: stars, and a dot for its last.
	marker := strings.NewReplacer(pairs...)
	return func(text string) string {
		masked := f.Mask(text)
		all, places := letters([]rune(text))
		marked := marker.Replace(all)
		if marked == all {
			return masked
		}
		starred := []rune(masked)
		for i := 0; i < len(marked); i++ {
			if marked[i] != '*' {
				continue
			}
			start := places[i][0]
			i += strings.IndexByte(marked[i:], '.')
			for at := start; at < min(places[i][1], len(starred)); at++ {
				starred[at] = '*'
			}
		}
		return string(starred)
	}
}

// letters returns a text's letters and digits in lower case, with escapes read, and for each of
// their bytes the span of the text that it comes from.
func letters(text []rune) (string, [][2]int) {
	var kept []byte
	var places [][2]int
	for i := 0; i < len(text); {
		r, size := unescape(text[i:])
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			for kept = utf8.AppendRune(kept, unicode.ToLower(r)); len(places) < len(kept); {
				places = append(places, [2]int{i, i + size})
			}
		}
		i += size
	}
	return string(kept), places
}

// unescape reads the first character of a text, which may be an escape of JSON, Go or Python.
func unescape(text []rune) (r rune, size int) {
	if text[0] != '\\' || len(text) == 1 {
		return text[0], 1
	}
	switch text[1] {
	case 'n', 'r', 't':
		return ' ', 2
	case 'x':
		size = 4
	case 'u':
		size = 6
	case 'U':
		size = 10
	}
	if size > 0 && size <= len(text) {
		if code, err := strconv.ParseUint(string(text[2:size]), 16, 31); err == nil {
			return rune(code), size
		}
	}
	return text[0], 1
}
