package remote

import (
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"
)

// Scrubber returns a function that puts each secret's stand-in wherever a text has the secret: as it
// is, in base64, or with any characters escaped as in JSON, URLs or HTML. It spares secrets shorter
// than minBytes, or than two. The function is safe for concurrent use.
func Scrubber(standIns map[string]string, minBytes int, anyCase bool) (func(text string) string, error) {
	secrets := slices.DeleteFunc(slices.Sorted(maps.Keys(standIns)), func(secret string) bool { return len(secret) < max(minBytes, 2) })
	if len(secrets) == 0 {
		return func(text string) string { return text }, nil
	}
	pattern, err := echoes(secrets, anyCase)
	if err != nil {
		return nil, err
	}
	standIn := func(echo string) string {
		return standIns[secrets[slices.Index(pattern().FindStringSubmatch(echo)[1:], echo)]]
	}
	return func(text string) string { return pattern().ReplaceAllStringFunc(text, standIn) }, nil
}

// Masker is like Scrubber, but puts a star for each code point of a secret, so offsets stay true.
func Masker(secrets []string) (func(text string) string, error) {
	secrets = slices.DeleteFunc(slices.Clone(secrets), func(secret string) bool { return len(secret) < 2 })
	if len(secrets) == 0 {
		return func(text string) string { return text }, nil
	}
	pattern, err := echoes(secrets, false)
	if err != nil {
		return nil, err
	}
	stars := func(echo string) string { return strings.Repeat("*", utf8.RuneCountInString(echo)) }
	var plain []string
	for _, secret := range secrets {
		plain = append(plain, plainForms(secret)...)
	}
	return func(text string) string {
		// The pattern is slow, and a text with no sign of an escape can only have a plain form.
		if !strings.ContainsAny(text, `\%&+`) && !slices.ContainsFunc(plain, func(form string) bool { return strings.Contains(text, form) }) {
			return text
		}
		return pattern().ReplaceAllStringFunc(text, stars)
	}, nil
}

// echoes returns a pattern with a group for each secret. Most runs never need it and it is slow to
// compile, so that waits for its first use unless it might fail.
func echoes(secrets []string, anyCase bool) (func() *regexp.Regexp, error) {
	const surelyCompilesBytes = 1024
	compile := sync.OnceValues(func() (*regexp.Regexp, error) { return compileEchoes(secrets, anyCase) })
	if len(strings.Join(secrets, "")) > surelyCompilesBytes {
		if _, err := compile(); err != nil {
			return nil, err
		}
	}
	return func() *regexp.Regexp {
		pattern, _ := compile()
		return pattern
	}, nil
}

func compileEchoes(secrets []string, anyCase bool) (*regexp.Regexp, error) {
	var groups []string
	for _, secret := range secrets {
		groups = append(groups, "("+spellings(secret)+")")
	}
	source := strings.Join(groups, "|")
	if anyCase {
		source = "(?i)" + source
	}
	pattern, err := regexp.Compile(source)
	if err != nil { // its message would spell the secrets
		return nil, errors.New("a secret is too long")
	}
	pattern.Longest()
	return pattern, nil
}

func spellings(secret string) string {
	forms := plainForms(secret)
	for i, form := range forms {
		forms[i] = escaped(form)
	}
	return strings.Join(forms, "|")
}

// plainForms returns the secret as it is, and in base64.
func plainForms(secret string) []string {
	forms := []string{secret}
	// In base64 a secret has three spellings, by where it starts. Its neighbours share the characters at its ends.
	for shift := range 3 {
		for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
			encoded := encoding.EncodeToString([]byte(strings.Repeat(" ", shift) + secret))
			forms = append(forms, encoded[(shift*8+5)/6:(shift+len(secret))*8/6])
		}
	}
	return slices.Compact(forms)
}

func escaped(value string) string {
	var pattern strings.Builder
	for _, r := range value {
		var unicodeEscape, percentEscape string
		for _, unit := range utf16.AppendRune(nil, r) {
			unicodeEscape += fmt.Sprintf(`\\+u%04x`, unit)
		}
		for _, b := range []byte(string(r)) {
			percentEscape += fmt.Sprintf("%%%02x", b)
		}
		literal := regexp.QuoteMeta(string(r))
		if strings.ContainsRune(`/"\`, r) {
			literal = `\\*` + literal
		}
		if entity, ok := map[rune]string{'&': "&amp;", '<': "&lt;", '>': "&gt;", '"': "&quot;", ' ': `\+`}[r]; ok {
			literal += "|" + entity
		}
		fmt.Fprintf(&pattern, "(?:%s|(?i:%s|%s|&#%d;|&#x%x;))", literal, unicodeEscape, percentEscape, r, r)
	}
	return pattern.String()
}
