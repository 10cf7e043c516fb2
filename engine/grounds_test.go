package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine"
)

func TestPassesOnOverlapAreCountedAndTheLeastAlikeIsKept(t *testing.T) {
	const reference = "the parcel left our depot this morning and should reach your street before the shops close"
	outputs := []string{reference, reference + " safely", reference + " for the evening meal", "ask someone else"}
	rows := rowsOf(12, func(i int) string { return line("output", outputs[i%4], "expected", reference) })
	for _, redact := range []bool{false, true} {
		s := scenario{suite: fmt.Sprint("[[test]]\nmin_pass_rate = 0.5\nredact = ", redact), model: func() *fake { return nil }}
		whole := run(t, s.suite, rows, nil, engine.Options{})
		got := whole.Tests[0].Overlap
		if got == nil || got.Cases != 6 || got.LeastAlike.Row != 3 || strings.Contains(asJSON(got), "evening") == redact || len(whole.cases) != 3 {
			t.Fatalf("redact = %v: got %s", redact, asJSON(got))
		}
		merged, err := engine.Merge(runShards(t, t.TempDir(), s, rows, 3, engine.Options{}), engine.Options{})
		must(t, err)
		same(t, asJSON(merged.Tests[0].Overlap), asJSON(got))
	}
}

func TestAGuessedEncodingIsReported(t *testing.T) {
	r := run(t, "data.format = 'csv'\n[[test]]\nassert = 'output == \"café crème\"'", []string{"output", "caf\xe9 cr\xe8me"}, nil, engine.Options{})
	if got := fmt.Sprint(r.Data.Assumed); !strings.Contains(got, "{encoding windows-1252}") {
		t.Errorf("got %s", got)
	}
}
