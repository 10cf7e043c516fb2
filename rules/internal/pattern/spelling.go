package pattern

import (
	"fmt"
	"strings"
)

// delimited refuses /bad/i, which as it stands matches almost nothing. A path, such as /usr/bin/, /v1/i or
// /static/img, has no such flags, or a further slash.
func delimited(source string) error {
	last := strings.LastIndexByte(source, '/')
	if last < 2 || source[0] != '/' {
		return nil
	}
	inner, flags := source[1:last], source[last+1:]
	isPath := strings.Count(inner, "/") > strings.Count(inner, `\/`) && !strings.ContainsAny(inner, `\|^$`)
	if isPath || !strings.Contains(" i g gi ig gm im mi gim igm gis gu iu giu ", " "+flags+" ") {
		return nil
	}
	if flags = strings.Trim(strings.ReplaceAll(flags, "g", ""), "u"); flags != "" {
		inner = "(?" + flags + ")" + inner
	}
	return fmt.Errorf("a regex has no slashes round it: write %s, or [/]%s to look for the slashes", inner, source[1:])
}

// spelling says how to write what Python or JavaScript has and this dialect lacks.
func spelling(source string) string {
	switch {
	case strings.Contains(source, `\N{`), strings.Contains(source, `\u{`):
		return `; write the character itself, or its number as in \x{2014}`
	case strings.Contains(source, "(?a"):
		return `; for ASCII alone write [0-9] and [A-Za-z0-9_]`
	}
	return ""
}
