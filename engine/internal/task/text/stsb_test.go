//go:build integration

package text

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/sdk"
)

func TestParaphrasesOfSTSBAgree(t *testing.T) {
	data, err := os.ReadFile("../../../../../shared/data/stsb/dev.tsv")
	must(t, err)
	scorer := scorerFor(t, "generation", task.Config{})
	pairs, agreeing := 0, 0
	for line := range strings.Lines(string(data)) {
		cells := strings.Split(strings.TrimSpace(line), "\t")
		if score, _ := strconv.ParseFloat(cells[9], 64); score < 4.5 {
			continue
		}
		item := answeredRow(t, scorer, "", cells[7], sdk.Answer{Output: cells[8]})
		if pairs++; scorer.Correct(item) {
			agreeing++
		} else if why := scorer.Explain(item); strings.Contains(why, "differ in") {
			t.Logf("%s\n%s\n%s", why, cells[7], cells[8])
		}
	}
	t.Logf("%d of %d pairs agree", agreeing, pairs)
	if pairs != 128 || agreeing < 62 {
		t.Error("want at least 62 of 128")
	}
}
