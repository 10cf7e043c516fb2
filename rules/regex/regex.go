// Package regex translates the regexes that users write into the dialect of regexp2.
package regex

import (
	"regexp"
	"regexp/syntax"
	"strings"
)

// Translate reads a regex as Go, Python and JavaScript users write it, or as Perl does: there $ and \Z
// allow a last line break, and POSIX classes know Unicode. regexp2's RE2 option is no substitute, as it
// makes \w ASCII while \b stays Unicode. atomic, never set with perl, says that the regex has an atomic
// group or a possessive quantifier, which regexp2's parse does not tell from an optimisation.
func Translate(source string, perl bool) (translated string, atomic bool) {
	var out strings.Builder
	multiline := setsMultiline(source)
	inClass, afterRepeat := false, false
	for rest := source; rest != ""; {
		take, put := 1, ""
		repeat := false
		switch c := rest[0]; {
		case c == '\\':
			take, put = escape(rest, perl)
		case (inClass || perl) && strings.HasPrefix(rest, "[:"):
			take, put = posixClass(rest, perl)
		case perl: // regexp2 reads the rest as Perl does
		case inClass && c == '[' && !strings.HasSuffix(out.String(), "-"):
			put = `\[`
		case inClass:
			inClass = c != ']'
		case c == '[':
			// A bracket that comes first in a class is a member of it.
			inClass, take = true, len(rest)-len(strings.TrimPrefix(strings.TrimPrefix(rest[1:], "^"), "]"))
		case c == '$' && !multiline:
			put = `\z`
		case strings.HasPrefix(rest, "{,") && strings.HasPrefix(strings.TrimLeft(rest[2:], "0123456789"), "}"):
			put = "{0"
		case strings.HasPrefix(rest, "(?P<"):
			take, put = len("(?P<"), "(?<"
		case strings.HasPrefix(rest, "(?P=") && strings.Contains(rest, ")"):
			take = strings.IndexByte(rest, ')') + 1
			put = `\k<` + rest[len("(?P="):take-1] + ">"
		case strings.HasPrefix(rest, "(?>"), c == '+' && afterRepeat:
			atomic = true
		default:
			repeat = strings.IndexByte("*+?", c) >= 0 || c == '}' && endsCount(out.String())
		}
		if put == "" {
			put = rest[:take]
		}
		out.WriteString(put)
		rest, afterRepeat = rest[take:], repeat
	}
	return out.String(), atomic
}

// endsCount reports whether a closing brace after the text ends a count, as in a{2,3}.
func endsCount(text string) bool {
	before := strings.TrimRight(text, "0123456789,")
	return before != text && strings.HasSuffix(before, "{")
}

func setsMultiline(source string) bool {
	for _, group := range strings.Split(source, "(?")[1:] {
		if flags := group[:len(group)-len(strings.TrimLeft(group, "imnsx"))]; strings.Contains(flags, "m") {
			return true
		}
	}
	return false
}

// escape returns the length of the escape that the text starts with, and its replacement if any.
func escape(text string, perl bool) (length int, replacement string) {
	if len(text) < 2 {
		return 1, ""
	}
	switch text[1] {
	case '_':
		return 2, `\x5f`
	case '<', '\'', 'Z':
		if !perl {
			return 2, map[byte]string{'<': `\x3c`, '\'': `\x27`, 'Z': `\z`}[text[1]]
		}
	case 'Q':
		quoted, rest, _ := strings.Cut(text[len(`\Q`):], `\E`)
		if perl { // regexp2's own quoting ignores the flag i
			replacement = regexp.QuoteMeta(quoted)
		}
		return len(text) - len(rest), replacement
	case 'U':
		const length = len(`\U0001F600`)
		if !perl && len(text) >= length {
			return length, `\x{` + text[2:length] + "}"
		}
	case 'p', 'P', 'x':
		if end := strings.IndexByte(text, '}'); end > 2 && text[2] == '{' {
			return end + 1, ""
		}
	}
	return 2, ""
}

var unicodeClasses = map[string]string{
	"alnum": `\p{L}\p{M}\d`, "alpha": `\p{L}\p{M}`, "ascii": `\x00-\x7f`, "^ascii": `\x80-\x{10ffff}`, "blank": `\t\p{Zs}`,
	"cntrl": `\p{Cc}`, "digit": `\d`, "lower": `\p{Ll}`, "punct": "\\p{P}$+<=>^`|~", "space": `\s`, "upper": `\p{Lu}`,
	"word": `\w`, "xdigit": `0-9A-Fa-f`,
}

// posixClass expands [:alpha:] and its like, which regexp2 misreads. Unless Perl's, they are ASCII as
// in Go, and an unknown one is left to fail the parse.
func posixClass(text string, perl bool) (length int, replacement string) {
	name, _, closed := strings.Cut(text[len("[:"):], ":]")
	if perl && closed && unicodeClasses[name] != "" {
		return len("[::]") + len(name), unicodeClasses[name]
	} else if perl {
		return 1, ""
	}
	if !closed || name == "" || strings.Trim(name, "^abcdefghijklmnopqrstuvwxyz") != "" {
		return 1, `\[`
	}
	members := `\p{posix-` + strings.TrimPrefix(name, "^") + `}`
	if class, err := syntax.Parse("[[:"+name+":]]", syntax.Perl); err == nil && !strings.HasPrefix(name, "^") {
		members = strings.Trim(class.String(), "[]")
	}
	return len("[::]") + len(name), members
}
