package web

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"unicode"
)

// secrets are the values taken from the environment, each with the name that stands in for it.
type secrets map[string]string

// expand replaces each ${NAME} in text.
func (s secrets) expand(text string) (expanded string, err error) {
	expanded = regexp.MustCompile(`\$\{[^{}]+\}`).ReplaceAllStringFunc(text, func(reference string) string {
		name := reference[2 : len(reference)-1]
		value := strings.TrimSpace(os.Getenv(name))
		switch {
		case value == "" && !regexp.MustCompile(`^[A-Z_][A-Z0-9_]*$`).MatchString(name):
			// What stands there may be the secret itself, so it is not shown.
			err = errors.New("it names no environment variable that is set: give the name of one, such as OPENAI_API_KEY, and never the secret itself")
		case value == "":
			err = fmt.Errorf("the environment variable %s is not set: set it before the run", name)
		case strings.ContainsFunc(value, unicode.IsControl):
			err = fmt.Errorf("the environment variable %s has a line break or another control character in it", name)
		}
		s[value] = reference
		return value
	})
	return expanded, err
}

// Hidden copies a decoded JSON value without its secrets. A message must be made of such a copy, since
// no mask knows a secret that an excerpt has cut.
func (c *Client) Hidden(value any) any {
	switch value := value.(type) {
	case string:
		return c.inFail(value)
	case []any:
		hidden := make([]any, len(value))
		for i, item := range value {
			hidden[i] = c.Hidden(item)
		}
		return hidden
	case map[string]any:
		hidden := make(map[string]any, len(value))
		for key, item := range value {
			hidden[c.inFail(key)] = c.Hidden(item)
		}
		return hidden
	}
	return value
}
