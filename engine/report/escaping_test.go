package report_test

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"
)

var awkward = []string{
	"</script><script>x()</script>", `"><img src=x onerror=x()>`, "<!--", "</code></summary></details>", "]]>", "&amp;", "{{.Title}}",
	"a|b", `a\|b`, "`", "```", "\n```\n# heading", "[link](x) @someone #1 *b*", "=1+1", "\n::error::x", "::error::x", "[[ATTACHMENT|x]]",
	"\x1b[2J", "\x1b]0;title\a", "\u009b2J", "\x00\r\b\x7f", "\u202e", "\u2028", "\uffff", "\xff\xc2",
}

func TestUsersTextStaysText(t *testing.T) {
	plain := draw(t, everyField("plain"))
	for _, s := range awkward {
		checkViews(t, s, plain)
	}
	rapid.Check(t, func(t *rapid.T) {
		piece := rapid.OneOf(rapid.SampledFrom(awkward), rapid.StringN(1, 5, -1))
		checkViews(t, "x"+strings.Join(rapid.SliceOfN(piece, 1, 3).Draw(t, "pieces"), ""), plain)
	})
}

// checkViews checks that s leaves each view with the structure that it has for plain text.
func checkViews(t rapid.TB, s string, plain map[string]string) {
	views := draw(t, everyField(s))
	for name, view := range views {
		control := func(r rune) bool {
			isLayout := r == '\n' || r == '\t' && name == "html"
			return !isLayout && r != 0x7f && unicode.IsControl(r)
		}
		if !utf8.ValidString(view) || strings.ContainsFunc(view, control) || name != "json" && strings.ContainsAny(view, "\x7f\u202e\u2028") {
			t.Fatalf("%q leaves a control character or an invalid byte in %s", s, name)
		}
	}
	var stored struct{ Suite string }
	if err := json.Unmarshal([]byte(views["json"]), &stored); err != nil || stored.Suite != string([]rune(s)) {
		t.Fatalf("JSON gives back %q for %q: %v", stored.Suite, s, err)
	}
	if workflowCommand.MatchString(views["text"]) {
		t.Fatalf("%q starts a line of the log with a workflow command", s)
	}
	for _, name := range []string{"junit", "junit comparison"} {
		if got, want := xmlElements(t, views[name]), xmlElements(t, plain[name]); !slices.Equal(got, want) {
			t.Fatalf("%q gives %s the elements %v, want %v", s, name, got, want)
		}
	}
	if got, want := htmlShape(views["html"]), htmlShape(plain["html"]); got != want {
		t.Fatalf("%q changes the tags of the page", s)
	}
	if got, want := markdownShape(views["markdown"]), markdownShape(plain["markdown"]); got != want {
		t.Fatalf("%q reaches outside code in Markdown:\n%s\nwant:\n%s", s, got, want)
	}
}

var (
	workflowCommand = regexp.MustCompile(`(?m)^\s*::`)
	// Marks come and go with the text, so they are no part of a page's shape.
	htmlMark      = regexp.MustCompile(`</?(ins|del|mark)>`)
	htmlValue     = regexp.MustCompile(`="[^"]*"`)
	htmlTag       = regexp.MustCompile(`<[^>]*>`)
	htmlCode      = regexp.MustCompile(`<code>[^<]*</code>`)
	markdownTicks = regexp.MustCompile("`+")
)

func xmlElements(t rapid.TB, document string) (names []string) {
	decoder := xml.NewDecoder(strings.NewReader(document))
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return names
		}
		if err != nil {
			t.Fatalf("%v in\n%s", err, document)
		}
		if data, ok := token.(xml.CharData); ok && strings.Contains(string(data), "[[ATTACHMENT|") {
			t.Fatalf("the output would attach a file: %s", data)
		}
		if start, ok := token.(xml.StartElement); ok {
			names = append(names, start.Name.Local)
		}
	}
}

func htmlShape(page string) string {
	_, body, _ := strings.Cut(page, "</style>")
	return strings.Join(htmlTag.FindAllString(htmlValue.ReplaceAllString(htmlMark.ReplaceAllString(body, ""), ""), -1), "")
}

// markdownShape drops fenced blocks and code spans by the rules of CommonMark, splitting a table's
// row at its pipes first, as GitHub does.
func markdownShape(document string) string {
	var shape strings.Builder
	fence := ""
	for line := range strings.Lines(document) {
		ticks := markdownTicks.FindString(line)
		switch {
		case fence != "":
			if strings.TrimSpace(line) == ticks && len(ticks) >= len(fence) {
				fence = ""
			}
		case strings.HasPrefix(line, "```") && strings.Count(line, "`") == len(ticks):
			fence = ticks
		case strings.HasPrefix(line, "<summary>"):
			shape.WriteString(htmlCode.ReplaceAllString(line, ""))
		case strings.HasPrefix(line, "|"):
			for cell := range strings.SplitSeq(strings.NewReplacer(`\\`, "", `\|`, "").Replace(line), "|") {
				shape.WriteString(dropSpans(cell) + "|")
			}
		default:
			shape.WriteString(dropSpans(line))
		}
	}
	return shape.String()
}

func dropSpans(line string) string {
	runs := markdownTicks.FindAllStringIndex(line, -1)
	for _, run := range runs[min(1, len(runs)):] {
		if run[1]-run[0] == runs[0][1]-runs[0][0] {
			return line[:runs[0][0]] + dropSpans(line[run[1]:])
		}
	}
	return line
}
