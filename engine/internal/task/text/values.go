package text

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// scalar writes out a string, a number or a truth value.
func scalar(value any) (string, bool) {
	switch value := value.(type) {
	case string:
		return value, true
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64), true
	case bool, json.Number, float32, int, int32, int64, uint32, uint64:
		return fmt.Sprint(value), true
	}
	return "", false
}

// written returns any value as text: a list or an object as JSON, and nil as nothing.
func written(value any) string {
	if text, ok := scalar(value); ok || value == nil {
		return text
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(value) != nil {
		return fmt.Sprint(value)
	}
	return strings.TrimSuffix(text.String(), "\n")
}

// number reads a finite number, also from text with a decimal point or comma.
func number(value any) (float64, bool) {
	parsed, ok := value.(float64)
	if !ok {
		text, _ := scalar(value)
		var err error
		if parsed, err = strconv.ParseFloat(strings.Replace(strings.TrimSpace(text), ",", ".", 1), 64); err != nil {
			return 0, false
		}
	}
	return parsed, !math.IsNaN(parsed) && !math.IsInf(parsed, 0)
}

func blank(value any) bool {
	text, isText := value.(string)
	return value == nil || isText && strings.TrimSpace(text) == ""
}

const emptyOutput = "the output is empty"

// list returns the elements of a list, also of one that a cell holds as JSON.
func list(value any) ([]any, bool) {
	switch value := value.(type) {
	case []any:
		return value, true
	case []string:
		elements := make([]any, len(value))
		for i, element := range value {
			elements[i] = element
		}
		return elements, true
	case string:
		var elements []any
		if strings.HasPrefix(strings.TrimSpace(value), "[") && json.Unmarshal([]byte(value), &elements) == nil {
			return elements, true
		}
	}
	return nil, false
}

// maxShownBytes is the longest value that a message quotes. A longer one is named by its length,
// since a report can mask a secret only if it sees all of it.
const maxShownBytes = 80

// shown describes a value for a message.
func shown(value any) string {
	if value == nil {
		return "null"
	}
	text := written(value)
	if len(text) > maxShownBytes {
		return fmt.Sprintf("a value of %d characters", utf8.RuneCountInString(text))
	}
	if _, isText := value.(string); isText {
		return strconv.Quote(text)
	}
	return text
}

// ratio is zero where whole is, as in scikit-learn and seqeval.
func ratio(part, whole int) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}

// tolerance keeps rounding from deciding a value that lies on a bound.
const tolerance = 1e-9
