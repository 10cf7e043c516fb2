package text

import (
	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/record"
)

// callTotals are about the rows that expect calls of tools, or expect that there is none.
type callTotals struct {
	Rows       int `json:"rows"`
	RightCalls int `json:"right_calls"`
	RightTools int `json:"right_tools"`
	// Made, Expected and Matched count calls.
	Made     int `json:"made"`
	Expected int `json:"expected"`
	Matched  int `json:"matched"`
}

func (t *callTotals) add(s *freeText, item *task.Item) {
	var best callTotals
	for _, want := range s.wanted(item, "") {
		if !want.onlyCalls && len(want.calls) == 0 {
			continue
		}
		if row := scoreCalls(item, want.calls); best.Rows == 0 || row.RightCalls > best.RightCalls {
			best = row
		}
	}
	t.merge(best)
}

func scoreCalls(item *task.Item, want []record.Call) callTotals {
	row := callTotals{Rows: 1, Expected: len(want)}
	got := readAnswer(&item.Answer)
	if item.Answer.Err != nil || got.missing != "" {
		return row
	}
	extra, lacking := unmatched(got.calls, want, sameCall)
	row.Made, row.Matched = len(got.calls), len(want)-len(lacking)
	if len(extra)+len(lacking) == 0 {
		row.RightCalls = 1
	}
	if extra, lacking = unmatched(got.calls, want, sameTool); len(extra)+len(lacking) == 0 {
		row.RightTools = 1
	}
	return row
}

func (t *callTotals) merge(other callTotals) {
	t.Rows += other.Rows
	t.RightCalls += other.RightCalls
	t.RightTools += other.RightTools
	t.Made += other.Made
	t.Expected += other.Expected
	t.Matched += other.Matched
}

func (t *callTotals) metrics() report.Metrics {
	if t.Rows == 0 {
		return report.Metrics{}
	}
	return report.Metrics{
		"tool_call_accuracy":  ratio(t.RightCalls, t.Rows),
		"tool_name_accuracy":  ratio(t.RightTools, t.Rows),
		"tool_call_precision": ratio(t.Matched, t.Made),
		"tool_call_recall":    ratio(t.Matched, t.Expected),
		"tool_call_f1":        ratio(2*t.Matched, t.Made+t.Expected),
	}
}
