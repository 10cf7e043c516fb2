package record

import (
	"crypto/sha256"
	"fmt"
	"math"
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
// spaces around it, as 1 or 1.0, and as TRUE for 1 or FALSE for 0. Its name is for people.
func Label(value any) (key, name string, ok bool) {
	if name, ok = scalar(value); !ok {
		return "", "", false
	}
	given := strings.TrimSpace(name)
	name = wholeNumber(given)
	key = strings.ToLower(name)
	if len(given) > minPhoneDigits && given[0] == '+' {
		name = given
	}
	if strings.ContainsFunc(key, func(r rune) bool { return r > unicode.MaxASCII }) {
		name = strings.ToValidUTF8(name, "\uFFFD")
		key = norm.NFC.String(cases.Fold().String(name))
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
	if !ok {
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
