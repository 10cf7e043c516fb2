package adjudicate

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"
	"github.com/jostle/jostle/rules/regex"
	"golang.org/x/text/encoding/charmap"
	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// MaxMapBytes is the size of the largest adjudication map.
	MaxMapBytes  = 4 << 20
	matchTimeout = 2 * time.Second
	// A map may make a text maxGrowth times as long, and by growthSlack bytes more.
	maxGrowth   = 16
	growthSlack = 1 << 16
)

// Map is an adjudication map: Perl substitutions, applied in order.
type Map []rule

type rule struct {
	place       string
	pattern     *regexp2.Regexp
	replacement replacement
	// count is -1 for every match.
	count int
}

// ParseMap reads one s/pattern/replacement/flags; on each line, and reports all mistakes together.
func ParseMap(name string, file []byte) (Map, error) {
	if len(file) > MaxMapBytes {
		return nil, fmt.Errorf("%s: the map is larger than the limit of %d MiB; check that data.adjmap names the right file", name, MaxMapBytes>>20)
	}
	var rules Map
	var mistakes []error
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(decode(file)), "\n") {
		for line = strings.TrimSpace(line); line != "" && line[0] != '#'; {
			r := rule{place: fmt.Sprintf("%s:%d", name, i+1)}
			var err error
			if line, err = r.parse(line); err != nil {
				mistakes = append(mistakes, fmt.Errorf("%s: %w", r.place, err))
				break
			}
			rules = append(rules, r)
		}
	}
	return rules, errors.Join(mistakes...)
}

// decode follows a byte-order mark, and otherwise takes what is not UTF-8 as Windows-1252.
func decode(file []byte) string {
	fallback := textunicode.UTF8.NewDecoder()
	if !utf8.Valid(file) {
		fallback = charmap.Windows1252.NewDecoder()
	}
	text, _, _ := transform.Bytes(textunicode.BOMOverride(fallback), file)
	return string(text)
}

// parse reads the rule that a line starts with, and returns the rest of the line.
func (r *rule) parse(line string) (rest string, err error) {
	if len(line) < 2 || line[0] != 's' || !strings.Contains("/|!#,:~@%", line[1:2]) {
		return "", errors.New("this is not a rule; write s/pattern/replacement/flags; or start a comment with #")
	}
	pattern, rest, _ := cutUnescaped(line[2:], line[1])
	replacement, rest, closed := cutUnescaped(rest, line[1])
	if !closed {
		return "", fmt.Errorf("the rule lacks a closing %[1]c; write s%[1]cpattern%[1]creplacement%[1]cflags;", line[1])
	}
	end := strings.IndexAny(rest+";", "; \t#")
	pattern, _ = regex.Translate(pattern, true)
	r.count = 1
	for _, flag := range rest[:end] {
		switch flag {
		case 'g':
			r.count = -1
		case 'i', 'm', 's', 'x':
			pattern = "(?" + string(flag) + ")" + pattern
		case 'u', 'o':
		default:
			return "", fmt.Errorf(`%q is not a flag; use g, i, m, s or x, and write \%[2]c for a %[2]c inside the rule`, flag, line[1])
		}
	}
	if r.pattern, err = regexp2.Compile(pattern, regexp2.OptionMaintainCaptureOrder()); err != nil {
		return "", fmt.Errorf("the pattern is wrong: %w", err)
	}
	r.pattern.MatchTimeout = matchTimeout
	r.replacement, err = parseReplacement(replacement, r.pattern)
	return strings.TrimLeft(rest[end:], "; \t"), err
}

func cutUnescaped(text string, delimiter byte) (before, after string, found bool) {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case delimiter:
			return text[:i], text[i+1:], true
		}
	}
	return text, "", false
}

// Apply runs every rule on the text.
func (m Map) Apply(text string) (string, error) {
	limit := maxGrowth*len(text) + growthSlack
	for _, r := range m {
		size := len(text)
		var err error
		text, err = r.pattern.ReplaceFunc(text, func(match regexp2.Match) string {
			if size > limit {
				return ""
			}
			replaced := r.replacement.expand(&match, limit)
			size += len(replaced) - len(match.String())
			return replaced
		}, -1, r.count)
		if err != nil { // regexp2's own message quotes the whole text
			return "", fmt.Errorf("%s: the rule backtracks beyond its limit of %v; avoid a repeat inside a repeat", r.place, matchTimeout)
		}
		if size > limit {
			return "", fmt.Errorf("%s: the rules up to here make the text over %d times as long; check their replacements", r.place, maxGrowth)
		}
	}
	return text, nil
}
