package function

import (
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jostle/jostle/rules/internal/expression"
	"github.com/jostle/jostle/rules/internal/match"
)

func urls() *expression.Function {
	f := onText("urls", "The http, https and ftp addresses in a text.",
		`all(urls(output), # startsWith "https://")`, expression.List, func(text string) any {
			spans, _ := scanURLs(text, 0, true)
			return textsAt(text, spans)
		})
	f.Items = match.Resumable(scanURLs)
	return f
}

func parseURL(text string) *url.URL {
	u, err := url.Parse(text)
	if err != nil || strings.ContainsFunc(text, unicode.IsSpace) || !hasWord(u.Hostname()) || strings.Contains(u.Hostname(), "..") ||
		u.Scheme != "http" && u.Scheme != "https" && u.Scheme != "ftp" {
		return nil
	}
	return u
}

func isURL(text string) bool { return parseURL(text) != nil }

func urlHost(text string) any {
	if u := parseURL(strings.TrimSpace(text)); u != nil {
		return strings.ToLower(u.Hostname())
	}
	return nil
}

var schemes = [...]string{"https://", "http://", "ftp://"}

// scanURLs is a match.Resumable. It also finds addresses that are not valid, so that a rule on all of
// them misses none.
func scanURLs(text string, from int, final bool) (spans [][2]int, open int) {
	for {
		start := nextScheme(text, from)
		if start < 0 {
			break
		}
		length, settled := urlLength(text[start:])
		if !settled && !final {
			return spans, start
		}
		from = start + length
		spans = append(spans, [2]int{start, start + len(strings.TrimRight(text[start:from], ".,;:!?'*|([．"))})
	}
	if !final {
		for open = max(from, len(text)-len("https://")); open < len(text); open++ {
			if _, partly := startsWithScheme(text[open:]); partly {
				return spans, open
			}
		}
	}
	return spans, len(text)
}

// nextScheme returns where the first address at or after from starts, or -1.
func nextScheme(text string, from int) int {
	for after := from; ; {
		sign := strings.Index(text[after:], "://")
		if sign < 0 {
			return -1
		}
		after += sign + len("://")
		for _, scheme := range schemes {
			if start := after - len(scheme); start >= from && strings.EqualFold(text[start:after], scheme) {
				return start
			}
		}
	}
}

// startsWithScheme reports whether a text does, or else whether it is the first part of one.
func startsWithScheme(text string) (wholly, partly bool) {
	for _, scheme := range schemes {
		if n := min(len(text), len(scheme)); strings.EqualFold(text[:n], scheme[:n]) {
			return n == len(scheme), n < len(scheme)
		}
	}
	return false, false
}

// urlLength ends an address at a space, a quote, a bracket that it did not open, the punctuation of another
// script, or a second address. The length is settled if no more text can change it.
func urlLength(text string) (length int, settled bool) {
	host := strings.Index(text, "://") + len("://")
	brackets, inHost := 0, true
	for i, r := range text[host:] {
		at := host + i
		switch {
		case r == '(' || r == '[':
			brackets++
		case (r == ')' || r == ']') && brackets > 0:
			brackets--
		case unicode.IsSpace(r) || strings.ContainsRune(")]<>\"`“”。，、）", r):
			return at, true
		case r == '/' || r == '?' || r == '#':
			inHost = false
		case strings.ContainsRune("！？；：（［］｛｝｜＂＇＜＞～「」『』【】《》〈〉〔〕〖〗｢｣､«»„…،؛؟।॥", r), escapesSpaceOrQuote(text[at:]):
			// A browser takes what stands before an @ for a user's name, and goes to what follows.
			rest := strings.TrimLeftFunc(text[at+utf8.RuneLen(r):], inUserName)
			if !inHost || !strings.HasPrefix(rest, "@") {
				return at, !inHost || rest != ""
			}
		case r|0x20 == 'h' || r|0x20 == 'f':
			// After one of these signs, the second address is a part of the first, as in ?next=https://.
			if second, _ := startsWithScheme(text[at:]); second && strings.IndexByte("=/?#", text[at-1]) < 0 {
				return at, true
			}
		}
	}
	return len(text), false
}

// escapesSpaceOrQuote reports whether a text starts as the end of an address does inside a string of JSON.
func escapesSpaceOrQuote(text string) bool {
	return len(text) > 1 && text[0] == '\\' && strings.IndexByte(`nrt"`, text[1]) >= 0
}

func inUserName(r rune) bool { return r > ' ' && r <= '~' && !strings.ContainsRune("@/?#", r) }
