// Package junit writes a run as the JUnit XML that CI systems read.
package junit

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/engine/report/internal/show"
)

const (
	maxSamples = 10
	lineWidth  = 200
	// maxName is generous, since CI systems follow a test across runs by its name.
	maxName = 1000
)

// Options choose what is written.
type Options struct {
	// ComparisonOnly writes the report's comparison in place of its tests. A test then fails if it got worse.
	ComparisonOnly bool
}

type totals struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Time     string `xml:"time,attr"`
}

type document struct {
	XMLName xml.Name `xml:"testsuites"`
	totals
	Suites []suite `xml:"testsuite"`
}

type suite struct {
	totals
	Skipped int        `xml:"skipped,attr"`
	Cases   []testCase `xml:"testcase"`
	Output  *body      `xml:"system-out"`
}

type testCase struct {
	Name    string `xml:"name,attr"`
	Class   string `xml:"classname,attr"`
	Time    string `xml:"time,attr"`
	Skipped *body  `xml:"skipped"`
	Error   *body  `xml:"error"`
	Failure *body  `xml:"failure"`
	Output  *body  `xml:"system-out"`
}

type body struct {
	Message string `xml:"message,attr,omitempty"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",cdata"`
}

// Write writes one test case for each test. A run that is partial, or that did not pass for a reason
// that no test shows, gets one more, so that it never looks green.
func Write(w io.Writer, r *report.Report, options Options) error {
	s := newSuite(r, show.Title(r), options)
	return document{totals: s.totals, Suites: []suite{s}}.write(w)
}

func newSuite(r *report.Report, name string, options Options) suite {
	var s suite
	if options.ComparisonOnly && r.Comparison != nil {
		s = comparisonSuite(r)
	} else {
		s = runSuite(r)
	}
	s.Name, s.Tests, s.Time = name, len(s.Cases), duration(r.Seconds)
	for i := range s.Cases {
		c := &s.Cases[i]
		// Tests share their model calls, so none has a time of its own.
		c.Class, c.Time = s.Name, "0"
		switch {
		case c.Error != nil:
			s.Errors++
		case c.Failure != nil:
			s.Failures++
		case c.Skipped != nil:
			s.Skipped++
		}
	}
	return s
}

func duration(seconds float64) string { return fmt.Sprintf("%.3f", seconds) }

func (d document) write(w io.Writer) error {
	data, err := xml.MarshalIndent(d, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, data)
	return err
}

func runSuite(r *report.Report) suite {
	var s suite
	red := false
	for i := range r.Tests {
		c := caseOf(r, &r.Tests[i])
		red = red || c.Error != nil || c.Failure != nil
		s.Cases = append(s.Cases, c)
	}
	status, word := show.Verdict(r)
	if r.Partial != "" || !red && status != show.Pass && status != show.Open {
		message := cmp.Or(show.Caveat(r), word+": "+show.Tally(r))
		s.Cases = append(s.Cases, testCase{Name: "the run", Error: &body{Message: message, Type: "run"}})
	}
	lines := opening(show.Subject(r), r)
	for _, f := range show.RunFigures(r) {
		lines = append(lines, f.Name+" "+f.Value)
	}
	for _, warning := range show.Warnings(r) {
		lines = append(lines, "warning: "+warning)
	}
	s.Output = text(append(lines, show.PlainOverlap(r, lineWidth)...))
	return s
}

func opening(heading string, r *report.Report) []string {
	return slices.DeleteFunc([]string{heading, show.Assumed(r.Data), show.Provenance(r)}, func(line string) bool { return line == "" })
}

func caseOf(r *report.Report, t *report.Test) testCase {
	c := testCase{Name: show.Clip(t.Name, maxName)}
	parts := []string{show.Passed(t.Counts)}
	for _, reading := range show.Readings(t) {
		if parts = append(parts, reading.Result()); reading.Gate != "" {
			parts = append(parts, "gate: "+reading.Demand())
		}
	}
	summary := "# " + show.Join(slices.Concat(parts, []string{show.Measured(r, t)}, show.Remarks(t))...)
	details := text(append([]string{summary}, show.PlainTest(t, r.Data, maxSamples, lineWidth)...))
	switch show.StatusOf(t) {
	case show.Fail:
		c.Failure = &body{Message: show.Finding(t), Type: "gate", Text: details.Text}
	case show.Error:
		c.Error = &body{Message: show.Finding(t), Type: "error", Text: details.Text}
	case show.Skip:
		c.Skipped = &body{Message: show.Join(show.Remarks(t)...)}
	case show.Open:
		c.Skipped = &body{Message: show.Caveat(r)}
	case show.Warn:
		c.Output = &body{Text: "warning: this test did not pass, and its severity is warning\n" + details.Text}
	default:
		c.Output = details
	}
	return c
}

func comparisonSuite(r *report.Report) suite {
	var s suite
	for i := range r.Comparison.Tests {
		t := &r.Comparison.Tests[i]
		c := testCase{Name: show.Clip(t.Name, maxName)}
		change := show.ChangeOf(r, t)
		message := fmt.Sprintf("%s: %s → %s, %s newly failing, %s fixed, p %s", show.Name(string(t.Change)),
			strings.TrimSpace(change.Metric+" "+change.Before), change.After, change.Failing, change.Fixed, cmp.Or(change.P, "1"))
		message = show.Join(message, change.Remark)
		details := text(append([]string{"# " + message}, show.PlainChange(t, r.Data, maxSamples, lineWidth)...))
		switch {
		case t.Change == report.Worse:
			c.Failure = &body{Message: message, Type: "regression", Text: details.Text}
		case t.PValue == nil:
			c.Skipped = &body{Message: show.Join(show.Name(string(t.Change)), change.Remark)}
		default:
			c.Output = details
		}
		s.Cases = append(s.Cases, c)
	}
	if worse := show.MetricChanges(r, show.WorseMetrics(r.Comparison)); len(worse) > 0 {
		message := worse[0].Name + " " + worse[0].Value
		s.Cases = append(s.Cases, testCase{Name: "the unperturbed rows", Failure: &body{Message: message, Type: "regression"}})
	}
	lines := opening(show.Sides(r.Comparison), r)
	for _, note := range r.Comparison.Notes {
		lines = append(lines, "note: "+show.Message(note))
	}
	s.Output = text(lines)
	return s
}

// text defuses the marker with which Jenkins and GitLab publish a file that a test's output names.
func text(lines []string) *body {
	return &body{Text: strings.ReplaceAll(strings.Join(lines, "\n"), "[[ATTACHMENT|", `[[ATTACHMENT\x7c`)}
}
