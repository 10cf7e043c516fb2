package sensitive

import (
	"encoding/json"
	"strconv"
	"testing"
)

func TestAValueIsFoundAsWellInsideJSON(t *testing.T) {
	values := []string{
		"Phone:\n4155550132", "SSN:\t536221234", "Password:\r\nTr0b&4dor3x", "password = Müller2024!",
		"Password:\n```text\nTr0ub4dor3x\n```",
		"API key:\n```text\nZq81LmXw0P" + "d7Rt5Yb2Nc", "电话：13812345678", "jürgen@bücher.de",
	}
	for _, texts := range samples() {
		values = append(values, texts...)
	}
	quotings := map[string]func(string) string{
		"as Python does": strconv.QuoteToASCII,
		"as Go does": func(text string) string {
			quoted, _ := json.Marshal(text)
			return string(quoted)
		},
	}
	for _, value := range values {
		for _, frame := range [][2]string{{"<td>", " </td>"}, {"Hi,\n", "\nBye"}, {"a\t", "\t"}, {"“", "”"}} {
			text := frame[0] + value + frame[1]
			plain := (Personal | Key).Find(text)
			for how, quote := range quotings {
				quoted := quote(text)
				escaped := (Personal | Key).Find(quoted)
				if len(plain) == 0 || len(escaped) != len(plain) {
					t.Errorf("%s, %s: %d matches, and %d in the plain text", quoted, how, len(escaped), len(plain))
					continue
				}
				for i, span := range escaped {
					if got, want := `"`+quoted[span[0]:span[1]]+`"`, quote(text[plain[i][0]:plain[i][1]]); got != want {
						t.Errorf("%s, %s: found %s, want %s", quoted, how, got, want)
					}
				}
			}
		}
	}
}
