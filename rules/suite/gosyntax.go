package suite

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// appendGoSyntax writes a value as %#v does, but several times as fast for the tables and lists of a suite,
// which may have all its rows in it.
func appendGoSyntax(out []byte, value any) []byte {
	switch value := value.(type) {
	case nil:
		return append(out, "interface {}(nil)"...)
	case string:
		return appendQuoted(out, value)
	case []any:
		out = append(out, "[]interface {}{"...)
		for i, item := range value {
			out = appendGoSyntax(appendComma(out, i), item)
		}
		return append(out, '}')
	case map[string]any:
		out = append(out, "map[string]interface {}{"...)
		keys := slices.AppendSeq(make([]string, 0, 8), maps.Keys(value))
		slices.Sort(keys)
		for i, key := range keys {
			out = appendGoSyntax(append(appendQuoted(appendComma(out, i), key), ':'), value[key])
		}
		return append(out, '}')
	}
	return fmt.Appendf(out, "%#v", value)
}

func appendComma(out []byte, item int) []byte {
	if item == 0 {
		return out
	}
	return append(out, ", "...)
}

func appendQuoted(out []byte, text string) []byte {
	for _, c := range []byte(text) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			return strconv.AppendQuote(out, text)
		}
	}
	return append(append(append(out, '"'), text...), '"')
}
