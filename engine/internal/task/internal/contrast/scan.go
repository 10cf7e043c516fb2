package contrast

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/jostle/jostle/engine/internal/task/internal/overlap"
)

// piece is a word, a run of digits or a mark, as the text has it.
type piece struct {
	// text is in lower case.
	text  string
	shape shape
	// joined says that no space comes before it.
	joined, capitalised, allCapitals bool
}

type shape int

const (
	mark shape = iota
	letters
	digits
)

// scan cuts a text into pieces. An apostrophe stays in its word, and the separators of a number in it.
func scan(text string) []piece {
	runes := []rune(norm.NFKC.String(strings.Map(plainRune, withoutListNumbers(setFractionsApart(text)))))
	pieces := make([]piece, 0, len(runes)/4)
	joined := false
	for start := 0; start < len(runes); {
		r, end, p := runes[start], start+1, piece{joined: joined}
		switch {
		case r != '\n' && unicode.IsSpace(r):
			start, joined = end, false
			continue
		case unicode.IsDigit(r):
			p.shape, end = digits, endOfDigits(runes, start)
		case overlap.StandsAlone(r):
			p.shape = letters
		case unicode.IsLetter(r):
			p.shape, end = letters, endOfWord(runes, start)
		}
		written := string(runes[start:end])
		p.text, p.capitalised = strings.ToLower(written), unicode.IsUpper(r)
		p.allCapitals = p.capitalised && written == strings.ToUpper(written)
		pieces, start, joined = append(pieces, p), end, r != '\n'
	}
	return pieces
}

// plainRune gives look-alike marks one form, and drops those that are invisible or only add emphasis.
func plainRune(r rune) rune {
	switch r {
	case '−', '–', '‐', '‑', '‒':
		return '-'
	case '’', 'ʼ':
		return '\''
	case '*', '`':
		return -1
	}
	if r > unicode.MaxASCII && unicode.In(r, unicode.Cf, unicode.Variation_Selector) {
		return -1
	}
	return r
}

var afterDigit = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\d)([\p{No}*])`) })

// setFractionsApart keeps 1½, 10² and 2*3 from being read as 11/2, 102 and 23.
func setFractionsApart(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r == '*' || r > unicode.MaxASCII && unicode.Is(unicode.No, r) }) {
		return text
	}
	return afterDigit().ReplaceAllString(text, "$1 $2")
}

var listNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^[ \t]*\d{1,2}[.)][ \t]`) })

// withoutListNumbers drops the numbers of a list's items, which say no more than bullets do.
func withoutListNumbers(text string) string {
	if !strings.Contains(text, "\n") || len(listNumber().FindAllString(text, 2)) < 2 {
		return text
	}
	return listNumber().ReplaceAllString(text, "")
}

func endOfWord(runes []rune, i int) int {
	inWord := func(i int) bool {
		return i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsMark(runes[i])) && !overlap.StandsAlone(runes[i])
	}
	for inWord(i) || i < len(runes) && runes[i] == '\'' && inWord(i+1) {
		i++
	}
	return i
}

func endOfDigits(runes []rune, i int) int {
	run := func(from int) (length int) {
		for from+length < len(runes) && unicode.IsDigit(runes[from+length]) {
			length++
		}
		return length
	}
	for i += run(i); i < len(runes); i += 1 + run(i+1) {
		following := run(i + 1)
		groupsThousands := runes[i] == ',' && following == 3
		if following == 0 || !groupsThousands && !strings.ContainsRune(".:/⁄", runes[i]) {
			break
		}
	}
	return i
}
