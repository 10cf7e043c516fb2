// Package view prints a run in the format that the user asked for.
package view

import (
	"fmt"
	"io"

	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/engine/report/junit"
	"github.com/jostle/jostle/engine/report/markdown"
	"github.com/jostle/jostle/engine/report/text"
)

// Options describe the terminal and what to show on it.
type Options struct {
	Colour bool
	// Width is the terminal's, or zero elsewhere.
	Width int
	// ComparisonOnly leaves out all but the report's comparison, except in JSON.
	ComparisonOnly bool
}

// Formats lists the values of --format.
func Formats() []string { return []string{"text", "json", "junit", "markdown"} }

// ShowsOutputs reports whether a matrix in a format has its cells' answers side by side, passed ones too.
func ShowsOutputs(format string) bool { return format == "text" || format == "markdown" }

// Check returns an error for an unknown format, so that a run can be refused before it starts.
func Check(format string) error { return Write(io.Discard, format, &report.Report{}, Options{}) }

// Write prints the report in one of Formats.
func Write(w io.Writer, format string, r *report.Report, options Options) error {
	switch format {
	case "text":
		return Text(w, r, options)
	case "json":
		return r.WriteJSON(w)
	case "junit":
		return junit.Write(w, r, junit.Options{ComparisonOnly: options.ComparisonOnly})
	case "markdown":
		return markdown.Write(w, r, markdown.Options{ComparisonOnly: options.ComparisonOnly})
	}
	return fmt.Errorf("unknown format %q: use text, json, junit or markdown", format)
}

// Text prints the report for a person.
func Text(w io.Writer, r *report.Report, options Options) error {
	return text.Write(w, r, options.layout())
}

// WriteMatrix is Write for a matrix. ComparisonOnly makes JUnit fail the tests that got worse, and no others.
func WriteMatrix(w io.Writer, format string, m *report.Matrix, options Options) error {
	switch format {
	case "text":
		return text.WriteMatrix(w, m, options.layout())
	case "json":
		return m.WriteJSON(w)
	case "junit":
		return junit.WriteMatrix(w, m, junit.Options{ComparisonOnly: options.ComparisonOnly})
	case "markdown":
		return markdown.WriteMatrix(w, m)
	}
	return Check(format)
}

func (options Options) layout() text.Options {
	layout := text.Options{Width: options.Width, ComparisonOnly: options.ComparisonOnly}
	if options.Colour {
		layout.Paint = paint
	}
	return layout
}

// paint keeps to the basic colours, which follow the terminal's theme.
func paint(style text.Style, s string) string {
	codes := [...]string{
		text.Strong: "1", text.Faint: "2", text.Good: "1;32", text.Bad: "1;31", text.Caution: "1;33",
		text.Removed: "4;31", text.Added: "4;32",
	}
	return "\x1b[" + codes[style] + "m" + s + "\x1b[0m"
}
