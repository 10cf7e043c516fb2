package pipeline

import (
	"testing"

	"github.com/jostle/jostle/engine/report"
)

func TestACaseIsDescribedInCodePointsAndMasked(t *testing.T) {
	const source = "[[test]]\nname = 'refunds'\noperator = 'not_contains'\nvalue = 'refund'\n[[test]]\nassert = 'not has_pii(output)'"
	f := newFixture(t, source, "output\né refund to ann@example.com\n", Settings{})
	r, refunds := &f.rows[0], f.plan.running[0]
	o := &outcome{finding: f.find(t.Context(), refunds, &r.item), test: refunds, item: &r.item}
	c := describe(t.Context(), f.evaluator, r, o, false)
	wantEqual(t, []any{c.Test, c.Line, c.Output, c.Span}, []any{"refunds", 2, "é refund to ***************", &report.Span{Start: 2, End: 8}})
	redacted := describe(t.Context(), f.evaluator, r, o, true)
	wantEqual(t, redacted, &report.Case{Test: "refunds", Row: 1, File: c.File, Line: 2, Verdict: report.Fail, Message: "the row's text is redacted", Redacted: true})
}
