package promptfoo

import (
	"fmt"
	"strings"

	"github.com/jostle/jostle/rules/internal/pattern"
)

const asciiWord = `[0-9A-Za-z_]`

// In JavaScript these know ASCII alone, and in jostle all of Unicode.
var (
	escapes = map[byte]string{
		'd': `[0-9]`, 'D': `[^0-9]`, 'w': asciiWord, 'W': `[^0-9A-Za-z_]`,
		'b': `(?:(?<=` + asciiWord + `)(?!` + asciiWord + `)|(?<!` + asciiWord + `)(?=` + asciiWord + `))`,
		'B': `(?:(?<=` + asciiWord + `)(?=` + asciiWord + `)|(?<!` + asciiWord + `)(?!` + asciiWord + `))`,
	}
	escapesInClass = map[byte]string{
		'd': `0-9`, 'D': `\x00-/:-\x{10ffff}`, 'w': `0-9A-Z_a-z`, 'W': `\x00-/:-@\[-\^\x60{-\x{10ffff}`,
	}
)

// regex checks a pattern only once, since one of defaultTest comes again with every row.
func (t *translator) regex(source string) (rewritten string, err error) {
	if known, ok := t.regexes[source]; ok {
		return known, nil
	}
	if rewritten, err = fromJavaScript(source); err == nil {
		t.regexes[source] = rewritten
	}
	return rewritten, err
}

// fromJavaScript rewrites a regex without flags so that jostle's dialect reads it alike.
func fromJavaScript(source string) (string, error) {
	var out strings.Builder
	inClass, dotTakesAll := false, strings.HasPrefix(source, "(?s") || strings.HasPrefix(source, "(?is")
	for i := 0; i < len(source); i++ {
		put := source[i : i+1]
		switch c := source[i]; {
		case c == '\\' && i+1 < len(source):
			i++
			if put = escapes[source[i]]; inClass {
				put = escapesInClass[source[i]]
			}
			switch {
			case put == "":
				put = source[i-1 : i+1]
			case inClass && strings.HasPrefix(source[i+1:], "-"): // as in [\w-.], where it makes no range
				put, i = put+`\-`, i+1
			}
		case inClass:
			inClass = c != ']'
		case strings.HasPrefix(source[i:], "[^]"):
			put, i = `[\s\S]`, i+len("^]")
		case c == '[':
			inClass = true
		case c == '.' && !dotTakesAll:
			put = `[^\n\r\u2028\u2029]`
		case c == '/' && i == 0:
			put = "[/]"
		}
		out.WriteString(put)
	}
	if _, err := pattern.Compile(out.String()); err != nil {
		return "", fmt.Errorf("the regex %.60q: %w", source, err)
	}
	return out.String(), nil
}
