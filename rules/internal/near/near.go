// Package near measures how alike two texts are, and finds the name that a user probably meant.
package near

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jostle/jostle/rules/align"
)

const (
	longestName = 100
	mostListed  = 16
)

// Name returns the valid name nearest to name, or "" if none is near.
func Name(name string, valid []string) string {
	if len(name) > longestName {
		return ""
	}
	plain := strings.NewReplacer("-", "_", " ", "_")
	typed := plain.Replace(strings.ToLower(name))
	best, least := "", max(1, (utf8.RuneCountInString(typed)+1)/3)+1
	for _, candidate := range valid {
		if len(candidate) > longestName {
			continue
		}
		if d := typos([]rune(typed), []rune(plain.Replace(strings.ToLower(candidate)))); d < least {
			best, least = candidate, d
		}
	}
	if best != "" || len(typed) < 3 {
		return best
	}
	for _, candidate := range valid {
		if len(candidate) >= 4 && (strings.Contains(candidate, typed) || strings.HasPrefix(typed, candidate)) {
			return candidate
		}
	}
	return ""
}

// Hint returns the end of a message about an unknown name: the nearest valid one, else a short list.
func Hint(name string, valid []string) string {
	if nearest := Name(name, valid); nearest != "" {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	switch {
	case len(valid) == 0:
		return "; there are none to choose from"
	case len(valid) > mostListed:
		return "; choose from " + strings.Join(valid[:mostListed], ", ") + " and others"
	}
	return "; choose from " + strings.Join(valid, ", ")
}

// typos is the edit distance, with one swap of neighbours counted as one edit.
func typos(a, b []rune) int {
	least := align.Distance(string(a), string(b))
	for i := 1; i < len(a); i++ {
		swapped := slices.Concat(a[:i-1], []rune{a[i], a[i-1]}, a[i+1:])
		least = min(least, 1+align.Distance(string(swapped), string(b)))
	}
	return least
}
