package contrast

import (
	"regexp"
	"slices"
	"strconv"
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
	// lateCapital says that a letter after the first is a capital, as in "mAh".
	lateCapital bool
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
		case unicode.IsSpace(r) && (r != '\n' || wrapsLine(pieces, runes[end:])):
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
		p.lateCapital = slices.ContainsFunc(runes[start+1:end], unicode.IsUpper)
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

var listNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|\s)(\d{1,2})[.)][ \t]`) })

// withoutListNumbers puts a stop for the numbers of a list's items, which say no more than bullets do.
// A list starts with 1 on a new line or after a colon, and counts on.
func withoutListNumbers(text string) string {
	if !strings.Contains(text, "2. ") && !strings.Contains(text, "2) ") {
		return text
	}
	var rest strings.Builder
	done, last, items := 0, 0, 0
	for _, at := range listNumber().FindAllStringSubmatchIndex(text, -1) {
		before := strings.TrimRight(text[:at[2]], " \t")
		startsList := before == "" || strings.HasSuffix(before, "\n") || strings.HasSuffix(before, ":")
		if n, _ := strconv.Atoi(text[at[2]:at[3]]); n == 1 && startsList || last > 0 && n == last+1 {
			rest.WriteString(text[done:at[2]])
			rest.WriteByte(';')
			done, last, items = at[1], n, items+1
		}
	}
	if items < 2 {
		return text
	}
	return rest.String() + text[done:]
}

// wrapsLine reports whether a line break only continues a sentence.
func wrapsLine(pieces []piece, after []rune) bool {
	return len(pieces) > 0 && pieces[len(pieces)-1].shape == letters && len(after) > 0 && unicode.IsLower(after[0])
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
