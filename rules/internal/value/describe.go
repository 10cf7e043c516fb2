package value

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// shownLength is the most code points of a value in a message.
const shownLength = 60

// Show writes a value for a message. The caller chooses it, since a row's text may be secret.
type Show func(any) string

// Described is an error whose message holds values from a row.
type Described interface {
	error
	Describe(Show) string
}

// Mismatch is a value that is null or of the wrong type. It fails a case, whatever negates it.
type Mismatch struct {
	// Source is the expression that gave the value, and Want what it should have been, as in "a number".
	Source string
	Value  any
	Want   string
}

func (m *Mismatch) Error() string { return m.Describe(TypeName) }

// Describe says what the value is and what it should be.
func (m *Mismatch) Describe(show Show) string {
	if m.Value == nil {
		return m.Source + " is null or missing"
	}
	if f, ok := m.Value.(float64); ok && !Defined(f) {
		return m.Source + " is undefined"
	}
	return fmt.Sprintf("%s is %s, which is not %s", m.Source, show(m.Value), m.Want)
}

// Broken is a check that could not be made. It makes a case an error.
type Broken struct{ Err error }

func (b *Broken) Error() string { return b.Err.Error() }

func (b *Broken) Unwrap() error { return b.Err }

// Brokenf formats a Broken.
func Brokenf(format string, args ...any) error { return &Broken{fmt.Errorf(format, args...)} }

// TypeName is a Show that gives nothing of the value away.
func TypeName(v any) string {
	switch v.(type) {
	case nil:
		return "null"
	case string:
		return "text"
	case int, float64:
		return "a number"
	case bool:
		return "true or false"
	case []any:
		return "a list"
	case map[string]any:
		return "an object"
	}
	return "of an unknown type"
}

// Quote is a Show that writes the start of a value.
func Quote(v any) string { return Masked(func(text string) string { return text })(v) }

// Masked returns a Show that masks a value before it shortens it, so that no cut hides a secret from the mask.
func Masked(mask func(string) string) Show {
	return func(v any) string {
		if text, ok := v.(string); ok {
			return strconv.Quote(shorten(mask(text)))
		}
		if whole, ok := v.(int); ok {
			return mask(strconv.Itoa(whole))
		}
		var written strings.Builder
		encoder := json.NewEncoder(&written)
		encoder.SetEscapeHTML(false)
		if encoder.Encode(maskMembers(v, mask)) != nil {
			return TypeName(v)
		}
		return shorten(mask(strings.TrimSpace(written.String())))
	}
}

func maskMembers(v any, mask func(string) string) any {
	switch v := v.(type) {
	case string:
		return mask(v)
	case []any:
		masked := make([]any, min(len(v), shownLength))
		for i := range masked {
			masked[i] = maskMembers(v[i], mask)
		}
		return masked
	case map[string]any:
		masked := make(map[string]any, len(v))
		for key, member := range v {
			masked[key] = maskMembers(member, mask)
		}
		return masked
	}
	return v
}

func shorten(text string) string {
	count := 0
	for at := range text {
		if count++; count > shownLength {
			return text[:at] + "…"
		}
	}
	return text
}
