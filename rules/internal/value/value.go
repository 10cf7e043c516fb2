// Package value says how the values of a row read as text, numbers and truth, and when two are equal.
// A value is one that JSON can hold: nil, bool, int, float64, string, []any or map[string]any.
package value

import (
	"cmp"
	"maps"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// largestExact bounds the whole numbers that a float64 holds exactly.
const largestExact = 1 << 53

// Text reads text, or writes out a number or a truth value.
func Text(v any) (string, bool) {
	switch v := v.(type) {
	case string:
		return v, true
	case int:
		return strconv.Itoa(v), true
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64), Defined(v)
	case bool:
		return strconv.FormatBool(v), true
	}
	return "", false
}

// Defined reports whether a number is neither NaN nor infinite.
func Defined(f float64) bool { return !math.IsNaN(f) && !math.IsInf(f, 0) }

// Number reads a defined number, or text that is one.
func Number(v any) (float64, bool) {
	switch v := v.(type) {
	case int:
		return float64(v), true
	case float64:
		return v, Defined(v)
	case string:
		return parseNumber(strings.TrimSpace(v))
	}
	return 0, false
}

// parseNumber takes a decimal comma, except where it could as well separate thousands, as in 2,500.
func parseNumber(text string) (float64, bool) {
	if text == "" || strings.Trim(text, "0123456789+-.,eE") != "" || strings.ContainsAny(text, "_xX") {
		return 0, false
	}
	if whole, fraction, comma := strings.Cut(text, ","); comma {
		if fraction == "" || whole == "" || len(fraction) == 3 && strings.TrimLeft(whole, "+-") != "0" {
			return 0, false
		}
		text = whole + "." + fraction
	}
	f, err := strconv.ParseFloat(text, 64)
	return f, err == nil
}

// Int reads a whole number, exactly also where a float64 could not hold it.
func Int(v any) (int, bool) {
	switch v := v.(type) {
	case int:
		return v, true
	case string:
		if n, err := strconv.Atoi(strings.TrimSpace(v)); err == nil {
			return n, true
		}
	}
	f, ok := Number(v)
	return int(f), ok && f == math.Trunc(f) && math.Abs(f) <= largestExact
}

// FromFloat returns a number as an int if it is whole.
func FromFloat(f float64) any {
	if f == math.Trunc(f) && math.Abs(f) <= largestExact {
		return int(f)
	}
	return f
}

// Bool reads a truth value, or the text true or false in any case.
func Bool(v any) (truth, ok bool) {
	switch v := v.(type) {
	case bool:
		return v, true
	case string:
		v = strings.TrimSpace(v)
		truth = strings.EqualFold(v, "true")
		return truth, truth || strings.EqualFold(v, "false")
	}
	return false, false
}

// CompareNumbers orders two values that read as numbers. Those within the tolerance are equal.
func CompareNumbers(a, b any, tolerance float64) (order int, ok bool) {
	x, okA := Number(a)
	y, okB := Number(b)
	if !okA || !okB {
		return 0, false
	}
	if math.Abs(x) >= largestExact {
		i, okA := longInt(a)
		if j, okB := longInt(b); okA && okB {
			return i.Cmp(j), true
		}
	}
	if math.Abs(x-y) <= tolerance {
		return 0, true
	}
	return cmp.Compare(x, y), true
}

// longInt reads a whole number of any length. Number has bounded that by the range of a float64.
func longInt(v any) (*big.Int, bool) {
	if whole, ok := Int(v); ok {
		return big.NewInt(int64(whole)), true
	}
	text, _ := v.(string)
	return new(big.Int).SetString(strings.TrimSpace(text), 10)
}

// Equal compares two values, of which text is read as the other's type. They are not comparable if
// either is nil or their types differ. Inside lists and objects, such values are simply unequal.
func Equal(a, b any, tolerance float64) (equal, comparable bool) {
	if _, isText := a.(string); isText {
		a, b = b, a
	}
	switch x := a.(type) {
	case string:
		y, ok := b.(string)
		return ok && x == y, ok
	case int, float64:
		order, ok := CompareNumbers(x, b, tolerance)
		return ok && order == 0, ok
	case bool:
		y, ok := Bool(b)
		return ok && x == y, ok
	case []any:
		y, ok := b.([]any)
		return ok && slices.EqualFunc(x, y, same), ok
	case map[string]any:
		y, ok := b.(map[string]any)
		return ok && maps.EqualFunc(x, y, same), ok
	}
	return false, false
}

func same(a, b any) bool {
	equal, _ := Equal(a, b, 0)
	return equal || a == nil && b == nil
}
