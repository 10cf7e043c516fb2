package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/engine/report"
)

// mended has rows that all fail by the column bad, and all but the last two pass by good.
func mended() (lines []string) {
	for i, text := range []string{"plain words", "mail zelda@corp.com", "card\n4111 1111 1111 1111", "host 203.0.113.9", "still zelda@corp.com", "still plain"} {
		lines = append(lines, line("text", text, "expected", "yes", "bad", "no", "good", []string{"yes", "no"}[i/4]))
	}
	return lines
}

func TestABaselineShowsNothingThatTheLaterRunHides(t *testing.T) {
	const (
		all    = "[[test]]\nassert = 'not has_pii(output)'\n"
		emails = "[[test]]\nassert = 'not has_pii(output, \"email\")'\n"
		secret = "[[test]]\nname = 'secret'\nredact = true\nassert = 'not (input contains \"zelda\")'\n"
	)
	runOn := func(column, more string) *result {
		return run(t, fmt.Sprintf("task = 'classification'\ndata.output = %q\n[[test]]\nname = 'right'\n%s", column, more), mended(), nil, engine.Options{})
	}
	unlisted := func(r *result) *result {
		r.Masks = nil
		return asFirstRelease(r)
	}
	for name, c := range map[string]struct {
		before *result
		after  string
		// shown has the first word of each fixed case, or - for one without its text.
		shown string
	}{
		"a new mask":                   {runOn("bad", ""), all, "plain - - -"},
		"a new mask of one kind":       {runOn("bad", ""), emails, "plain - card host"},
		"a wider mask":                 {runOn("bad", emails), all, "plain mail - -"},
		"no more mask":                 {runOn("bad", all), "", "plain mail card host"},
		"the first release's mask":     {unlisted(runOn("bad", all)), all, "plain mail card host"},
		"another test redacts":         {runOn("bad", ""), secret, "- - - -"},
		"another test still redacts":   {runOn("bad", secret), secret, "plain - card host"},
		"the first release's redact":   {unlisted(runOn("bad", secret)), secret, "plain - card host"},
		"a row now fails under redact": {runOn("bad", "[[test]]\nname = 'secret'\nredact = true\nassert = 'true'"), secret, "plain - card host"},
	} {
		t.Run(name, func(t *testing.T) {
			change := compared(t, c.before, runOn("good", c.after)).Tests[0]
			var shown []string
			for _, fixed := range change.FixedSamples {
				text, _ := fixed.Input.(string)
				shown = append(shown, strings.Fields(text + " -")[0])
			}
			same(t, strings.Join(shown, " "), c.shown)
			if lacks(t, asJSON(change), "zelda"); change.Change == report.Unpaired || change.StillFailing != 2 {
				t.Errorf("got %s", asJSON(change))
			}
		})
	}
	broken := runOn("bad", "")
	broken.Partial = "no answer to zelda@corp.com"
	lacks(t, asJSON([]any{compared(t, broken, runOn("good", all)), compared(t, broken, runOn("good", secret))}), "zelda")
}
