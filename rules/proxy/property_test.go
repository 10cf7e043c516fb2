package proxy_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func init() { _ = flag.Set("rapid.seed", "17") }

var (
	fragments = []string{
		"a ", "Hello", "\n", `"`, `\`, "é", "😀", "#12", "3-é", "é", "#123-é", ticket, " 912345 ", "91234", "Zeb", "ra😀", "Zebra😀", "ok. ", "<b>", "\u2028",
	}
	ticketPattern = regexp.MustCompile(`#\d{3}-é+|\b9\d{5}\b`)
)

func drawText(t *rapid.T, name string) string {
	text := join(rapid.SliceOfN(rapid.SampledFrom(fragments), 0, 6).Draw(t, name))
	if rapid.IntRange(0, 7).Draw(t, name+" is blocked") == 7 {
		text += codeWord + " and more"
	}
	return text
}

// cut returns a text a character at a time, whole, or in random pieces.
func cut(t *rapid.T, text string) []string {
	pieces, longest := []string{}, rapid.SampledFrom([]int{1, 1, 4, 1000}).Draw(t, "longest piece")
	for chars := letters(text); len(chars) > 0; {
		n := min(len(chars), rapid.IntRange(1, longest).Draw(t, "piece"))
		pieces, chars = append(pieces, join(chars[:n])), chars[n:]
	}
	return pieces
}

// argumentsOf writes a text in JSON, with some characters as escapes.
func argumentsOf(t *rapid.T, text string) string {
	var out strings.Builder
	for _, char := range text {
		if char < ' ' || strings.ContainsRune("\"\\<>\u2028", char) || rapid.Bool().Draw(t, "escape") {
			for _, unit := range utf16.AppendRune(nil, char) {
				fmt.Fprintf(&out, `\u%04x`, unit)
			}
		} else {
			out.WriteRune(char)
		}
	}
	return `{"note":"` + out.String() + `"}`
}

// want is the reference: a text after masking, up to the code word.
func want(text string) (passed string, blocked bool) {
	masked := ticketPattern.ReplaceAllStringFunc(text, func(match string) string { return strings.Repeat("*", utf8.RuneCountInString(match)) })
	passed, _, blocked = strings.Cut(masked, codeWord)
	return passed, blocked
}

func noteOf(t *rapid.T, arguments string) string {
	var decoded struct{ Note string }
	if err := json.Unmarshal([]byte(arguments), &decoded); err != nil && arguments != "" {
		t.Fatalf("the arguments are no longer JSON: %s", arguments)
	}
	return decoded.Note
}

// The texts are cut between any two characters, and the stream that has them at every byte.
func TestNoCutLeaksOrChangesAReply(t *testing.T) {
	for name, f := range formats {
		for mode, source := range map[string]string{"flowing": flowing, "holding": holding, "waiting": waiting} {
			policy := compile(t, source)
			t.Run(name+"/"+mode, func(outer *testing.T) {
				rapid.Check(outer, func(t *rapid.T) {
					reasoning, text, note := drawText(t, "reasoning"), drawText(t, "text")+drawText(t, "more text"), drawText(t, "note")
					chars := letters(text)
					border := rapid.IntRange(0, len(chars)).Draw(t, "border of the parts")
					s := script{cut(t, reasoning), cut(t, argumentsOf(t, note)), [][]string{cut(t, join(chars[:border])), cut(t, join(chars[border:]))}}
					stream := strings.ReplaceAll(eventStream(f.events(s)...), "\n", rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(t, "line end"))
					wholeReply, streamedReply := through(outer, policy, f.path, sending(f.whole(s))), through(outer, policy, f.path, streaming(stream))
					whole, streamed := f.hear(outer, wholeReply), f.hear(outer, streamedReply)

					for _, wire := range []string{wholeReply.Body.String(), streamedReply.Body.String()} {
						if strings.Contains(wire, codeWord) || strings.Contains(wire, "#123-é") || strings.Contains(wire, `"bytes"`) {
							t.Fatalf("a match is on the wire: %s", wire)
						}
					}
					blocked := mode == "holding" && len(chars) >= 40
					for _, c := range [][3]string{
						{reasoning, whole.reasoning, streamed.reasoning},
						{text, whole.text(), streamed.text()},
						{note, noteOf(t, whole.arguments), noteOf(t, streamed.arguments)},
					} {
						passed, blocks := want(c[0])
						blocked = blocked || blocks
						switch {
						case !whole.filtered && (c[1] != passed || c[2] != passed):
							t.Fatalf("got %q whole and %q streamed, want %q", c[1], c[2], passed)
						case whole.filtered && (c[1] != "" || !strings.HasPrefix(passed, c[2]) || mode != "flowing" && c[2] != ""):
							t.Fatalf("a blocked reply gave %q whole and %q streamed, of %q", c[1], c[2], passed)
						}
					}
					if whole.filtered != blocked || streamed.filtered != blocked || streamed.failed {
						t.Fatalf("blocked is %t, and got %+v whole and %+v streamed", blocked, whole, streamed)
					}
					if !blocked && !slices.Equal(whole.parts, streamed.parts) {
						t.Fatalf("the parts are %q whole and %q streamed", whole.parts, streamed.parts)
					}
				})
			})
		}
	}
}

func TestAStreamThatDiesAtAnyByteKeepsWhatIsHeld(t *testing.T) {
	policy := compile(t, flowing)
	for name, f := range formats {
		stream := eventStream(f.events(script{reasoning: []string{"See #1", "23-é"}, parts: [][]string{{"Use #12", "3-", "é now"}}})...)
		// Chat is whole once its choice has ended.
		last := strings.LastIndex(strings.TrimSuffix(stream, "\n\ndata: [DONE]\n\n"), "}")
		for end := range last {
			reply := through(t, policy, f.path, replying(200, strings.NewReader(stream[:end]), "Content-Type", "text/event-stream"))
			if h := f.hear(t, reply); !h.failed || strings.Contains(reply.Body.String(), "#") {
				t.Fatalf("%s, cut at byte %d: %s", name, end, reply.Body)
			}
		}
	}
}
