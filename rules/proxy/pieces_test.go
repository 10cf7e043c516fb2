package proxy_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// listFrom returns what the client gets of a list that comes in deltas, or "" if the reply is blocked.
func listFrom(t *testing.T, policy string, deltas ...string) string {
	var events []any
	for _, items := range deltas {
		events = append(events, `{"choices":[{"delta":{"new":[`+items+`]}}]}`)
	}
	stream := strings.NewReader(eventStream(append(events, "[DONE]")...))
	sent := eventsOf(through(t, compile(t, policy), chatPath, replying(200, stream, "Content-Type", "text/event-stream")).Body.String())
	return gjson.Get(sent[len(sent)-2].Raw, "choices.0.delta.new").Raw
}

func TestReasoningWithoutAnIndexIsJoinedUpToItsSignature(t *testing.T) {
	const redacted = `{"type":"redacted_thinking","data":"eA"}`
	thinking := func(text, signature string) string {
		return `{"type":"thinking","thinking":"` + text + `","signature":"` + signature + `"}`
	}
	got := listFrom(t, flowing, thinking("#12", ""), thinking("3-éé", ""), thinking("", "c2ln"), thinking("a", "YQ"), redacted, redacted)
	if want := "[" + strings.Join([]string{thinking(stars, "c2ln"), thinking("a", "YQ"), redacted, redacted}, ",") + "]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	const pieces = 5000
	if got := listFrom(t, flowing, slices.Repeat([]string{thinking("a", "")}, pieces)...); got != "["+thinking(strings.Repeat("a", pieces), "")+"]" {
		t.Errorf("a long thought became %.80s", got)
	}
}

func TestOtherItemsKeepTheirShapeAndAreCheckedJoined(t *testing.T) {
	for _, policy := range []string{flowing, waiting} {
		for _, shape := range []string{`"TEXT"`, `{"thought":"TEXT"}`, `{"type":"note","parts":[{"text":"TEXT"}],"n":null}`} {
			item := func(text string) string { return strings.Replace(shape, "TEXT", text, 1) }
			if got, want := listFrom(t, policy, item("a #12"), item("3-éé b")), "["+item("a ***")+","+item("**** b")+"]"; got != strings.ReplaceAll(want, `,"n":null`, "") {
				t.Errorf("got %s, want %s", got, want)
			}
			if got := listFrom(t, policy, item("Zeb"), "null", item("ra😀Z")); got != "" {
				t.Errorf("got %s", got)
			}
		}
	}
}

func TestItemsThatStandAloneAreNotJoined(t *testing.T) {
	const (
		policy   = flowing + "[[test]]\nassert = 'all(urls(output), url_host(#) == \"example.com\")'"
		citation = `{"type":"url_citation","url_citation":{"url":"https://example.com","title":"See https://example.com"}}`
	)
	for _, deltas := range [][]string{{citation, citation}, {`"https://example.com"`, `"https://example.com"`}, {`"#12","3-éé"`}} {
		if got := listFrom(t, policy, deltas...); got != "["+strings.Join(deltas, ",")+"]" {
			t.Errorf("%s became %s", deltas, got)
		}
	}
}
