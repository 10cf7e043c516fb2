package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/sdk"
)

// wordyAfterCapitals adds the most words for every fifth parcel, so the least alike cases tie across shards.
func wordyAfterCapitals(suite string) (scenario, []string) {
	model := answering(func(prompt string) sdk.Answer {
		reply := "the parcel left our depot this morning and should reach your street before the shops close"
		if strings.HasPrefix(prompt, "WHERE") {
			reply += " safely"
			if strings.HasSuffix(prompt, "3") || strings.HasSuffix(prompt, "8") {
				reply += " at dusk"
			}
		}
		return sdk.Answer{Output: reply}
	})
	rows := rowsOf(20, func(i int) string { return line("prompt", fmt.Sprint("where is parcel ", i)) })
	return scenario{suite: "model.type = 'fake'\n[[test]]\nperturb = 'uppercase'\n" + suite, model: model}, rows
}

func TestOverlapMergesAcrossShardsInAnyOrder(t *testing.T) {
	s, rows := wordyAfterCapitals("")
	whole := run(t, s.suite, rows, s.model(), engine.Options{}).Tests[0].Overlap
	if whole == nil || whole.Cases != 20 || whole.LeastAlike.Row != 4 {
		t.Fatalf("got %s", asJSON(whole))
	}
	for _, count := range []int{2, 3, 7} {
		dirs := runShards(t, t.TempDir(), s, rows, count, engine.Options{})
		for range count {
			dirs = append(dirs[1:], dirs[0])
			merged, err := engine.Merge(dirs, engine.Options{})
			must(t, err)
			same(t, asJSON(merged.Tests[0].Overlap), asJSON(whole))
		}
	}
}

func TestRedactKeepsTheLeastAlikeCaseOutOfFilesAndViews(t *testing.T) {
	for _, redacting := range []string{"redact = true", "[[test]]\nassert = 'not (input endsWith \"3\")'\nredact = true"} {
		s, rows := wordyAfterCapitals(redacting)
		// The other rows that are as unlike are not there, so each that may be shown is a redacted one.
		rows = rows[:8]
		dirs := runShards(t, t.TempDir(), s, rows, 3, engine.Options{})
		merged, err := engine.Merge(dirs, engine.Options{})
		must(t, err)
		if got := merged.Tests[0].Overlap; got.Cases != 8 || got.LeastAlike.Row != 4 || !got.LeastAlike.Redacted {
			t.Errorf("%s: got %s", redacting, asJSON(got))
		}
		written := viewsOf(t, merged)
		for _, dir := range dirs {
			for _, name := range []string{"shard.json", "report.json", "cases.jsonl"} {
				data, err := os.ReadFile(filepath.Join(dir, name))
				must(t, err)
				written[name] += string(data)
			}
		}
		for name, text := range written {
			if strings.Contains(text, "dusk") || strings.Contains(strings.ToLower(text), "parcel 3") {
				t.Errorf("%s: %s has the row's text", redacting, name)
			}
		}
	}
}
