package rules

import (
	"encoding/json"
	"strconv"
	"unicode/utf8"
)

// MarshalJSON writes what AppendJSON does.
func (d Decision) MarshalJSON() ([]byte, error) { return d.AppendJSON(nil), nil }

// AppendJSON appends the decision as one line, without its line break: allow; output, input and error
// where they are set; and violations, each with its spans in code points.
func (d Decision) AppendJSON(dst []byte) []byte {
	dst = strconv.AppendBool(append(dst, `{"allow":`...), d.Allow)
	if text, isText := d.Output.(string); isText {
		dst = appendString(append(dst, `,"output":`...), text)
	} else if d.Output != nil {
		if written, err := json.Marshal(d.Output); err == nil {
			dst = append(append(dst, `,"output":`...), written...)
		}
	}
	if d.Input != "" {
		dst = appendString(append(dst, `,"input":`...), d.Input)
	}
	if d.Error != "" {
		dst = appendString(append(dst, `,"error":`...), d.Error)
	}
	return append(appendList(append(dst, `,"violations":`...), d.Violations, appendViolation), '}')
}

func appendViolation(dst []byte, v Violation) []byte {
	dst = appendString(append(dst, `{"test":`...), v.Test)
	dst = appendString(append(dst, `,"verdict":`...), string(v.Verdict))
	dst = appendString(append(dst, `,"severity":`...), string(v.Severity))
	dst = appendString(append(dst, `,"action":`...), string(v.Action))
	dst = appendString(append(dst, `,"message":`...), v.Message)
	return append(appendList(append(dst, `,"spans":`...), v.Spans(), appendSpan), '}')
}

func appendSpan(dst []byte, s Span) []byte {
	dst = appendString(append(dst, `{"column":`...), s.Column)
	dst = strconv.AppendInt(append(dst, `,"start":`...), int64(s.runeStart), 10)
	dst = strconv.AppendInt(append(dst, `,"end":`...), int64(s.runeEnd), 10)
	return append(dst, '}')
}

func appendList[T any](dst []byte, items []T, appendItem func([]byte, T) []byte) []byte {
	dst = append(dst, '[')
	for i, item := range items {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = appendItem(dst, item)
	}
	return append(dst, ']')
}

// appendString also escapes the characters that some readers of lines take for a line break.
func appendString(dst []byte, text string) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	done := 0
	for at := 0; at < len(text); {
		r, size := rune(text[at]), 1
		if ' ' <= r && r < utf8.RuneSelf && r != '"' && r != '\\' {
			at++
			continue
		}
		if r >= utf8.RuneSelf {
			r, size = utf8.DecodeRuneInString(text[at:])
			if breaksLine := r == '\u0085' || r == '\u2028' || r == '\u2029'; size > 1 && !breaksLine {
				at += size
				continue
			}
		}
		switch dst = append(dst, text[done:at]...); r {
		case '"', '\\':
			dst = append(dst, '\\', byte(r))
		case '\n':
			dst = append(dst, `\n`...)
		default:
			dst = append(dst, '\\', 'u', hex[r>>12], hex[r>>8&15], hex[r>>4&15], hex[r&15])
		}
		at += size
		done = at
	}
	return append(append(dst, text[done:]...), '"')
}
