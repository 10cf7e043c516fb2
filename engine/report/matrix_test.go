package report_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/engine/report/html"
	"github.com/jostle/jostle/engine/report/junit"
	"github.com/jostle/jostle/engine/report/markdown"
	"github.com/jostle/jostle/engine/report/text"
)

// matrixOf makes a cell, named from 0, of each argument of runOf.
func matrixOf(t *testing.T, cellRows ...string) *report.Matrix {
	t.Helper()
	var cells []report.Cell
	for i, rows := range cellRows {
		r := runOf(rows, false)
		cells = append(cells, report.Cell{Name: fmt.Sprint(i), Report: r.report, Cases: sequence(r.cases...)})
	}
	m, err := report.NewMatrix(cells)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestDifferencesAllowForTheNumberOfPairs(t *testing.T) {
	right, wrong := strings.Repeat("p ", 6), strings.Repeat("f ", 6)
	for want, m := range map[string]*report.Matrix{
		// Six rows that all go one way have p = 2/2^6, which three pairs raise past 0.05.
		"[1>0 0.03125]":                 matrixOf(t, wrong, right),
		"[]":                            matrixOf(t, wrong, right, right),
		"[0>1 0.0234375 2>1 0.0234375]": matrixOf(t, right+"p p", wrong+"f f", right+"p p"),
	} {
		var got []string
		for _, d := range m.Differences {
			got = append(got, fmt.Sprintf("%s>%s %v", d.Better, d.Worse, d.PValue))
		}
		if fmt.Sprint(got) != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func TestEqualCellsRarelyDiffer(t *testing.T) {
	const trials = 200
	random, marked := rand.New(rand.NewPCG(1, 2)), 0
	for range trials {
		cells := make([]string, 5)
		for i := range cells {
			for range 60 {
				cells[i] += []string{"f ", "p ", "p "}[random.IntN(3)]
			}
		}
		if len(matrixOf(t, cells...).Differences) > 0 {
			marked++
		}
	}
	if marked > trials/20 {
		t.Errorf("%d of %d matrices of equal cells show a difference", marked, trials)
	}
}

func TestTheVerdictIsTheWorstCells(t *testing.T) {
	for want, reports := range map[report.Verdict][]report.Report{
		report.Pass:  {{Verdict: report.Pass}, {Verdict: report.Pass}},
		report.Fail:  {{Verdict: report.Pass}, {Verdict: report.Fail}, {Verdict: report.Pass}},
		report.Skip:  {{Verdict: report.Skip}, {Verdict: report.Fail}},
		report.Error: {{Verdict: report.Skip}, {Verdict: report.Pass, Partial: "interrupted"}},
	} {
		var cells []report.Cell
		for i := range reports {
			cells = append(cells, report.Cell{Report: &reports[i]})
		}
		if m, err := report.NewMatrix(cells); err != nil || m.Verdict != want {
			t.Errorf("got %v, %v; want %s", m, err, want)
		}
	}
}

func drawMatrix(t *testing.T, m *report.Matrix) (terminal, page, comment, xml string) {
	var views [4]strings.Builder
	err := errors.Join(text.WriteMatrix(&views[0], m, text.Options{}), html.WriteMatrix(&views[1], m),
		markdown.WriteMatrix(&views[2], m), junit.WriteMatrix(&views[3], m, junit.Options{}))
	if err != nil {
		t.Fatal(err)
	}
	return views[0].String(), views[1].String(), views[2].String(), views[3].String()
}

func TestUsersTextStaysTextInAMatrix(t *testing.T) {
	everywhere := func(s string) *report.Matrix {
		r := everyField(s)
		cell := report.Cell{Name: s, Set: map[string]any{s: s}, Report: r, Cases: sequence(r.Tests[0].Samples...)}
		return &report.Matrix{
			Suite: s, Cells: []report.Cell{cell, cell}, Notes: []string{s},
			Differences: []report.Difference{{Test: s, Better: s, Worse: s, Note: s}, {Metric: s, Better: s, Worse: s, Note: s}},
		}
	}
	_, plainPage, plainComment, plainXML := drawMatrix(t, everywhere("plain"))
	for _, s := range awkward {
		terminal, page, comment, xml := drawMatrix(t, everywhere(s))
		if strings.ContainsAny(terminal+page+comment+xml, "\x00\r\x1b\u009b\u202e") || workflowCommand.MatchString(terminal) {
			t.Errorf("%q leaves a control character or a workflow command", s)
		}
		if htmlShape(page) != htmlShape(plainPage) || !slices.Equal(xmlElements(t, xml), xmlElements(t, plainXML)) {
			t.Errorf("%q changes the tags of the page or of JUnit", s)
		}
		if markdownShape(comment) != markdownShape(plainComment) {
			t.Errorf("%q reaches outside code in Markdown:\n%s", s, comment)
		}
	}
}

func TestARowThatOneCellRedactsIsHiddenInAll(t *testing.T) {
	m := matrixOf(t, "f", "f")
	m.Cells[0].Cases = sequence(report.Case{Row: 1, Verdict: report.Fail, Input: "private", Output: "private", Message: "private"})
	m.Cells[1].Cases = sequence(report.Case{Row: 1, Verdict: report.Fail, Redacted: true})
	terminal, page, comment, _ := drawMatrix(t, m)
	for _, view := range []string{terminal, page, comment} {
		if strings.Contains(view, "private") || !strings.Contains(view, "(text redacted)") {
			t.Errorf("got:\n%s", view)
		}
	}
}
