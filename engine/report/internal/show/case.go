package show

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jostle/jostle/engine/report"
)

// maxInputs is how many input columns of a case are shown.
const maxInputs = 8

// Part is a stretch of a line. A marked one is what changed, or what a rule matched.
type Part struct {
	Text   string
	Marked bool
	// Note says that the words are jostle's, and not the data's or the model's.
	Note bool
}

func note(text string) Part { return Part{Text: text, Note: true} }

// Line is a labelled line of a case. Sign is "-" for what should have held, "+" for what came
// instead, and otherwise empty.
type Line struct {
	Sign  string
	Label string
	Parts []Part
}

// Plain returns the line's text with its marked parts in brackets.
func (l Line) Plain() string {
	var b strings.Builder
	for _, part := range l.Parts {
		if part.Marked {
			b.WriteString("[" + part.Text + "]")
		} else {
			b.WriteString(part.Text)
		}
	}
	return b.String()
}

// Where names a case's row and, where that says more, its file and line.
func Where(c *report.Case, data report.Data) string {
	var known []string
	if c.ID != "" {
		known = append(known, Clip(c.ID, MaxName/2))
	}
	severalFiles := len(data.Files) > 1 || len(data.Files) == 1 && strings.ContainsAny(data.Files[0], "*?[")
	switch {
	case c.File == "", c.File == "stdin" && c.Line == c.Row:
	case c.Line > 0 && (c.Original == nil || severalFiles):
		// A perturbed text is in no file, so its line is of less use.
		known = append(known, fmt.Sprintf("%s:%d", Message(c.File), c.Line))
	case severalFiles:
		known = append(known, Message(c.File))
	}
	if c.Group != "" {
		known = append(known, Clip(c.Group, MaxName/2)+" swapped in")
	}
	if known == nil {
		return fmt.Sprintf("row %d", c.Row)
	}
	return fmt.Sprintf("row %d (%s)", c.Row, strings.Join(known, ", "))
}

// Telling returns at most limit cases. It prefers different rows, and those that the model had right
// before they were perturbed.
func Telling(cases []report.Case, limit int) []report.Case {
	var first, wrongAnyway, repeats []report.Case
	for i, c := range cases {
		switch {
		case i > 0 && cases[i-1].Row == c.Row:
			repeats = append(repeats, c)
		case c.Original != nil && c.Expected != nil && Value(c.Expected) != Value(c.Original.Output):
			wrongAnyway = append(wrongAnyway, c)
		default:
			first = append(first, c)
		}
	}
	return slices.Concat(first, wrongAnyway, repeats)[:min(limit, len(cases))]
}

// Shrinking says how far a case was shrunk, if it was.
func Shrinking(c *report.Case) string {
	if c.Minimal == nil || len(c.Minimal.Edits) >= len(c.Edits) {
		return ""
	}
	return fmt.Sprintf("shrunk from %s edits to %s", Count(len(c.Edits)), Count(len(c.Minimal.Edits)))
}

// Smallest returns the minimal form of a case that has one, and otherwise the case.
func Smallest(c *report.Case) *report.Case {
	if Shrinking(c) == "" {
		return c
	}
	small, m := *c, c.Minimal
	small.Input, small.Output, small.Edits, small.Message = m.Input, m.Output, m.Edits, m.Message
	small.Span, small.Entities, small.Speech, small.Score = m.Span, m.Entities, m.Speech, nil
	small.Matches, small.Scores = m.Matches, m.Scores
	if score, known := m.Scores[Value(m.Output)]; known {
		small.Score = &score
	}
	// The exchange is that of the case as it first failed.
	small.Exchange = report.Exchange{}
	if small.Lists, small.ToolCalls = m.Lists, m.ToolCalls; m.Expected != nil {
		small.Expected = m.Expected
	}
	return &small
}

// Lines lays out a case's texts, each in about width characters.
func Lines(c *report.Case, data report.Data, width int) []Line {
	if c.Redacted {
		return []Line{{Parts: []Part{note("(text redacted)")}}}
	}
	inputIsMatched := slices.ContainsFunc(matchesOf(c), func(m report.Matches) bool { return c.Input == m.Text })
	if inputIsMatched && c.Original == nil {
		return Outputs(c, width)
	}
	return slices.Concat(Inputs(c, data, width), speechLines(c, width), Outputs(c, width), exchangeLines(c, width))
}

// exchangeLines lays out a refusal and the judge's reasons, unless the case's message has them.
func exchangeLines(c *report.Case, width int) (lines []Line) {
	add := func(label, text string) {
		if text != "" && (width == Whole || !strings.Contains(c.Message, text)) {
			lines = append(lines, plainLine(label, text, width))
		}
	}
	add("refusal", c.Refusal)
	for _, judgement := range c.Judgements {
		add("judge", judgement.Reason)
	}
	return lines
}

// Inputs lays out a case's inputs, as a pair of lines for each that was edited.
func Inputs(c *report.Case, data report.Data, width int) []Line {
	texts := inputTexts(c.Input)
	if len(c.Messages) > 0 {
		texts = nil
	}
	var originals []string
	if c.Original != nil {
		originals = inputTexts(c.Original.Input)
	}
	var lines []Line
	if width != Whole {
		texts = texts[:min(len(texts), maxInputs)]
	}
	for i, text := range texts {
		label := ""
		if len(texts) > 1 && i < len(data.Inputs) {
			label = Clip(data.Inputs[i], 16)
		}
		if i >= len(originals) || originals[i] == text {
			lines = append(lines, plainLine(cmp.Or(label, "input"), text, width))
			continue
		}
		edits := slices.DeleteFunc(slices.Clone(c.Edits), func(e report.Edit) bool { return e.Column != i || e.List != "" })
		lines = append(lines, editedLines(label, label, originals[i], text, edits, width)...)
	}
	return append(lines, listLines(c, width)...)
}

func editedLines(oldLabel, newLabel, original, text string, edits []report.Edit, width int) []Line {
	pieces, ok := editPieces(original, edits)
	if ok && newText(pieces) == text {
		pieces, _ = editPieces(original, spellEdits(edits))
	} else {
		pieces = textPieces(original, text)
	}
	return pair(oldLabel, newLabel, pieces, width)
}

func newText(pieces []piece) string {
	var b strings.Builder
	for _, p := range pieces {
		b.WriteString(p.new)
	}
	return b.String()
}

func inputTexts(input any) []string {
	switch v := input.(type) {
	case nil:
		return nil
	case []string:
		return v
	case []any:
		texts := make([]string, len(v))
		for i, item := range v {
			texts[i] = Value(item)
		}
		return texts
	}
	return []string{Value(input)}
}

// Outputs lays out what the model answered. Short of Whole, it leaves out what the case's message already quotes.
func Outputs(c *report.Case, width int) []Line {
	if matches := matchesOf(c); matches != nil {
		return matchLines(c, matches, width)
	}
	quoted := func(value string) bool {
		return width != Whole && length(value) <= MaxName && strings.Contains(c.Message, strconv.Quote(value))
	}
	bothCall := len(c.ToolCalls) > 0 && (c.Original != nil || ExpectedCalls(c) != nil)
	c = withCalls(c, width)
	if c.Verdict == report.Error && c.Output == nil {
		return nil
	}
	// An alignment or an intent already shows the answer.
	if s := c.Speech; s != nil && (len(s.Alignment) > 0 || s.Intent != "" || reheard(c)) {
		if c.Original == nil || reheard(c) || quoted(Value(c.Original.Output)) {
			return nil
		}
		return []Line{plainLine("was", Value(c.Original.Output), width)}
	}
	if c.Original != nil && len(c.Entities)+len(c.Original.Entities) > 0 {
		return []Line{
			plainLine("was", entityList(c.Original.Input, c.Original.Entities), width),
			plainLine("now", entityList(c.Input, c.Entities), width),
		}
	}
	output := Value(c.Output)
	if len(c.Entities) > 0 {
		output = entityList(c.Input, c.Entities)
	}
	label, own, other := "expected", "output", expectedOf(c)
	var otherScore *float64
	if c.Original != nil {
		label, own, other, otherScore = "was", "now", c.Original.Output, c.Original.Score
	}
	switch {
	case quoted(output) && (other == nil || quoted(Value(other))):
		return nil
	case other == nil || Value(other) == output:
		return []Line{withScore(plainLine("output", output, width), c.Score, width)}
	case bothCall:
	case c.Original == nil && c.Verdict != report.Pass, !strings.Contains(output, " "):
		// These texts may share nothing, and so have no diff worth showing.
		return []Line{withScore(plainLine(label, Value(other), width), otherScore, width), withScore(plainLine(own, output, width), c.Score, width)}
	}
	lines := pair(label, own, textPieces(Value(other), output), width)
	for i := range lines {
		lines[i].Sign = ""
		if len(lines[i].Parts) == 1 {
			lines[i].Parts[0].Marked = false
		}
	}
	return lines
}

func withScore(l Line, score *float64, width int) Line {
	if score != nil && width == Whole {
		l.Parts = append(l.Parts, note(" score "+Number(*score)))
	}
	return l
}

func plainLine(label, text string, width int) Line {
	switch {
	case text == "":
		return Line{Label: label, Parts: []Part{note("(empty)")}}
	case width == Whole:
		return Line{Label: label, Parts: []Part{{Text: Paragraphs(text, maxWhole)}}}
	}
	return Line{Label: label, Parts: []Part{{Text: Clip(text, lineWidth(label, width))}}}
}

func pair(oldLabel, newLabel string, pieces []piece, width int) []Line {
	old, new := sides(pieces, min(lineWidth(oldLabel, width), lineWidth(newLabel, width)))
	return []Line{{Sign: "-", Label: oldLabel, Parts: old}, {Sign: "+", Label: newLabel, Parts: new}}
}

// lineWidth leaves room for a label, padded to the longest of the usual ones.
func lineWidth(label string, width int) int {
	if width == Whole {
		return Whole
	}
	if label != "" {
		width -= max(length(label), len("expected")) + 2
	}
	return max(width, 24)
}

// LabelWidth is the width to pad the labels of lines to.
func LabelWidth(lines []Line) int {
	width := 0
	for _, l := range lines {
		width = max(width, length(l.Label))
	}
	return width
}

// PlainCase lays out a case, at its smallest, as the lines of a unified diff.
func PlainCase(c *report.Case, data report.Data, width int) []string {
	small := Smallest(c)
	out := []string{"@@ " + Join(Where(c, data), Message(small.Message), Shrinking(c))}
	lines := Lines(small, data, width)
	for _, l := range lines {
		label := ""
		if l.Label != "" {
			label = fmt.Sprintf("%-*s  ", LabelWidth(lines), l.Label)
		}
		out = append(out, cmp.Or(l.Sign, " ")+" "+label+l.Plain())
	}
	return out
}
