package serve

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/jostle/jostle/rules"
)

const (
	// maxLabelBytes is more than a detector reads before a value, and keeps the cost of a record linear.
	maxLabelBytes = 128
	// minRecurringRunes is the shortest find of a detector that is starred in other texts too.
	minRecurringRunes = 4
)

// concealer stars a record for the log: what the rules matched and what the policy's detectors find,
// where that is and wherever else it stands.
type concealer struct {
	detect func(string) string
	// violations and detected are by the text that they are about.
	violations map[string]rules.Violations
	detected   map[string]string
	recurring  map[string]bool
}

// concealed returns a starred copy of a record.
func concealed(record map[string]any, policy *Policy, violations rules.Violations) map[string]any {
	c := concealer{policy.Mask, map[string]rules.Violations{}, map[string]string{}, map[string]bool{}}
	for _, v := range violations {
		c.noteMatches(v)
	}
	for name, column := range record {
		c.survey(name, column)
		c.surveyAsJSON(column)
	}
	star := c.starrer()
	line := c.copyOf(record, star).(map[string]any)
	// The proxy's own measurement is no text of the model's, and a run over the log reads it as a number.
	if latency, measured := record["latency_ms"].(float64); measured {
		line["latency_ms"] = latency
	}
	return line
}

func (c *concealer) noteMatches(v rules.Violation) {
	var source string
	for _, span := range v.Spans() {
		c.recurring[span.Text()] = true
		for _, spelling := range inJSON(span.Text()) {
			c.recurring[spelling] = true
		}
		if span.Source() != source {
			source = span.Source()
			c.violations[source] = append(c.violations[source], v)
		}
	}
}

// inJSON spells a text as the raw arguments of a call may have it: with JSON's escapes, and in ASCII alone.
func inJSON(text string) []string {
	var quoted, ascii strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text)
	escaped := strings.TrimSuffix(quoted.String()[1:], "\"\n")
	for _, unit := range utf16.Encode([]rune(escaped)) {
		if unit < utf8.RuneSelf {
			ascii.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&ascii, `\u%04x`, unit)
		}
	}
	return []string{escaped, ascii.String()}
}

// survey runs the detectors on each string and number, also behind its key: a password is only known
// by its label.
func (c *concealer) survey(key string, value any) {
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			c.survey(key, item)
		}
	case map[string]any:
		for inner, member := range v {
			c.survey(inner, member)
		}
	default:
		text := written(value)
		c.noteDetected(text, c.detect(text))
		c.noteDetected(text, c.detectBehind(key[max(0, len(key)-maxLabelBytes):]+`: "`, text))
	}
}

// surveyAsJSON reads a list or an object as a rule with toJSON does, where a label may stand further off.
func (c *concealer) surveyAsJSON(column any) {
	switch column.(type) {
	case []any, map[string]any:
		text := written(column)
		c.noteDetected(text, c.detect(text))
	}
}

func (c *concealer) detectBehind(label, text string) string {
	whole := label + text + `"`
	masked := c.detect(whole)
	if masked == whole {
		return text
	}
	chars := []rune(masked)
	return string(chars[utf8.RuneCountInString(label) : len(chars)-1])
}

func (c *concealer) noteDetected(text, masked string) {
	if masked == text {
		return
	}
	c.detected[text] = withStarsOf(cmp.Or(c.detected[text], text), masked)
	plain, start := []rune(text), 0
	for i, char := range []rune(masked + " ") {
		if char == '*' {
			continue
		}
		if i-start >= minRecurringRunes {
			c.recurring[string(plain[start:i])] = true
		}
		start = i + 1
	}
}

// starrer finds each kind of star in the plain text, since those of one could hide a match from another.
func (c *concealer) starrer() func(string) string {
	var pairs []string
	for _, match := range slices.SortedFunc(maps.Keys(c.recurring), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
		pairs = append(pairs, match, strings.Repeat("*", utf8.RuneCountInString(match)))
	}
	replacer := strings.NewReplacer(pairs...)
	return func(text string) string {
		starred := withStarsOf(rules.Decision{Violations: c.violations[text]}.Hidden(text), replacer.Replace(text))
		return withStarsOf(starred, cmp.Or(c.detected[text], starred))
	}
}

// withStarsOf joins two maskings of one text.
func withStarsOf(text, other string) string {
	if text == other {
		return text
	}
	chars := []rune(text)
	for i, char := range []rune(other) {
		if char == '*' && i < len(chars) {
			chars[i] = char
		}
	}
	return string(chars)
}

// copyOf makes a text of a number that is starred. Keys meet only the detectors, so that columns keep their names.
func (c *concealer) copyOf(value any, star func(string) string) any {
	switch v := value.(type) {
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = c.copyOf(item, star)
		}
		return items
	case map[string]any:
		members := make(map[string]any, len(v)+1)
		for key, member := range v {
			members[c.detect(key)] = c.copyOf(member, star)
		}
		return members
	}
	text := written(value)
	if starred := star(text); starred != text {
		return starred
	}
	return value
}

// written returns a string's text, "" for null and a truth value, and any other value's JSON.
func written(value any) string {
	switch v := value.(type) {
	case nil, bool:
		return ""
	case string:
		return v
	}
	text, _ := json.Marshal(value)
	return string(text)
}
