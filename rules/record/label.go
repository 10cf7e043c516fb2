package record

import (
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/jostle/jostle/sdk"
)

// maxLabelBytes bounds what totals keep of a label, which may be a model's whole essay.
const maxLabelBytes = 120

// minPhoneDigits is the length from which a name keeps its plus sign, by which the mask knows a phone number.
const minPhoneDigits = 8

// Label reads a class or an entity type. Its key is equal for all ways to write it: in any case, with
// spaces, quotes or a full stop around it, after reasoning, as 1 or 1.0, and as TRUE for 1 or FALSE for 0.
// Its name is for people.
func Label(value any) (key, name string, ok bool) {
	if name, ok = scalar(value); !ok {
		return "", "", false
	}
	given, _ := FinalAnswer(name)
	given = strings.TrimSpace(given)
	name = wholeNumber(given)
	bare := wholeNumber(undecorated(given))
	if keys, isSet := labelSet(given); isSet {
		bare = keys
	}
	key = strings.ToLower(bare)
	if len(given) > minPhoneDigits && given[0] == '+' {
		name = given
	}
	if strings.ContainsFunc(key, func(r rune) bool { return r > unicode.MaxASCII }) {
		name = strings.ToValidUTF8(name, "\uFFFD")
		key = norm.NFC.String(cases.Fold().String(strings.ToValidUTF8(bare, "\uFFFD")))
	}
	switch {
	case key == "true":
		key = "1"
	case key == "false":
		key = "0"
	case len(key) > maxLabelBytes:
		key = fmt.Sprintf("%x", sha256.Sum256([]byte(key)))
		name = "(long text " + key[:8] + ")"
	}
	return key, name, true
}

// undecorated drops the stop after a label, and the quotes or emphasis round it, that a generative model
// adds. A label made of such marks alone keeps them.
func undecorated(text string) string {
	if last := len(text) - 1; last < 0 || isDigit(text[last]) || 'a' <= text[last] && text[last] <= 'z' {
		return text
	}
	bare := withoutStop(text)
	for _, marks := range [...][2]string{{"**", "**"}, {"*", "*"}, {"`", "`"}, {`"`, `"`}, {"'", "'"}, {"“", "”"}} {
		if inside, ok := between(bare, marks[0], marks[1]); ok {
			bare = withoutStop(inside)
		}
	}
	if !strings.ContainsFunc(bare, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
		return text
	}
	return bare
}

func withoutStop(text string) string {
	for _, stop := range [...]string{".", "!", "。"} {
		if bare, ok := strings.CutSuffix(text, stop); ok && !strings.HasSuffix(bare, stop) {
			return bare
		}
	}
	return text
}

// labelSet writes a cell's list of labels in one order. A list with numbers or repeats may be a vector,
// whose order counts.
func labelSet(cell string) (keys string, ok bool) {
	if !strings.HasPrefix(cell, "[") {
		return "", false
	}
	items, isList := list(cell)
	set := make([]string, len(items))
	for i, item := range items {
		text, isText := item.(string)
		if _, isNumber := Number(text); !isText || isNumber {
			return "", false
		}
		set[i] = strings.ToLower(strings.TrimSpace(text))
	}
	slices.Sort(set)
	if len(set) == 1 {
		return set[0], true
	}
	return Written(set), isList && len(slices.Compact(slices.Clone(set))) == len(set)
}

// wholeNumber writes +1, 1.0 and 1,0 as 1. Other numbers stay as they are, since 1.1 and 1.10, or 7
// and 007, may be different codes.
func wholeNumber(text string) string {
	unsigned := strings.TrimPrefix(strings.TrimPrefix(text, "+"), "-")
	fraction := strings.TrimLeft(unsigned, "0123456789")
	if fraction == unsigned {
		return text
	}
	if fraction == "" || fraction == ",0" || fraction == ",00" || fraction != "." && strings.TrimRight(fraction, "0") == "." {
		return strings.TrimPrefix(text[:len(text)-len(fraction)], "+")
	}
	return text
}

func expectLabel(item *Item) error {
	if blank(item.Expected) {
		item.Expected = nil
		return nil
	}
	_, name, ok := Label(item.Expected)
	if _, isList := item.Expected.([]any); isList {
		return fmt.Errorf("the expected value is %s, not one label; set task = %q, or name the column of labels with expected in [data]", Shown(item.Expected), MultiLabel)
	} else if !ok {
		return fmt.Errorf("the expected value is %s, not one label; name the column of labels with expected in [data]", Shown(item.Expected))
	}
	if text, isText := item.Expected.(string); isText && len(text) <= maxLabelBytes {
		item.Expected = name
	}
	return nil
}

func readLabel(item *Item) error {
	answer := &item.Answer
	if answer.Output == nil && len(answer.Scores) > 0 {
		answer.Output = likeliest(answer.Scores)
	}
	key, name, ok := Label(answer.Output)
	if !ok {
		return fmt.Errorf("the output is %s, not a label", Shown(answer.Output))
	}
	item.Score = confidence(answer, key, name)
	return nil
}

func likeliest(scores map[string]float64) (best string) {
	top := math.Inf(-1)
	for name, score := range scores {
		if score > top || score == top && name < best {
			best, top = name, score
		}
	}
	return best
}

// confidence is the score of the answered label, or nil if the model gave none.
func confidence(answer *sdk.Answer, key, name string) any {
	if score, ok := answer.Scores[name]; ok {
		return score
	}
	best := math.Inf(-1)
	for other, score := range answer.Scores {
		if otherKey, _, _ := Label(other); score > best && otherKey == key {
			best = score
		}
	}
	if !math.IsInf(best, 0) {
		return best
	}
	return statedConfidence(answer)
}

func statedConfidence(answer *sdk.Answer) any {
	for _, name := range [...]string{"score", "confidence"} {
		if score, ok := answer.Meta[name].(float64); ok {
			return score
		}
	}
	return nil
}
