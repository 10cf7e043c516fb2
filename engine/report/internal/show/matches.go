package show

import (
	"cmp"

	"github.com/jostle/jostle/engine/report"
)

// matchesOf returns all that a case's rule matched, with an entry for each text.
func matchesOf(c *report.Case) []report.Matches {
	if s := c.Span; s != nil && len(c.Matches) == 0 {
		return []report.Matches{{Column: s.Column, Text: s.Text, Spans: [][2]int{{s.Start, s.End}}}}
	}
	return c.Matches
}

// matchLines marks every match, and counts those for which a line has no room.
func matchLines(c *report.Case, matches []report.Matches, width int) (lines []Line) {
	left := 0
	for _, m := range matches {
		label := Clip(cmp.Or(m.Column, "output"), 16)
		if m.Column == "" && m.Text == "" {
			m.Text = Value(c.Output)
		}
		pieces := matchPieces([]rune(m.Text), m.Spans)
		if len(pieces) == 1 {
			lines = append(lines, plainLine(label, m.Text, width))
			continue
		}
		parts, _ := sides(pieces, lineWidth(label, width))
		lines, left = append(lines, Line{Label: label, Parts: parts}), left+m.More+len(pieces)/2
		for _, part := range parts {
			if part.Marked {
				left--
			}
		}
	}
	switch {
	case left == 1:
		lines = append(lines, Line{Parts: []Part{note("(and 1 more match)")}})
	case left > 1:
		lines = append(lines, Line{Parts: []Part{note("(and " + Count(left) + " more matches)")}})
	}
	return lines
}

// matchPieces has a match between each two kept pieces. Spans that overlap make one match.
func matchPieces(text []rune, spans [][2]int) (pieces []piece) {
	done := 0
	for i := 0; i < len(spans); i++ {
		start, end := spans[i][0], spans[i][1]
		for ; i+1 < len(spans) && spans[i+1][0] < end; i++ {
			end = max(end, spans[i+1][1])
		}
		if start < done || end <= start || end > len(text) {
			continue
		}
		match := speltOut(string(text[start:end]))
		pieces = append(pieces, kept(string(text[done:start])), piece{old: match, new: match, changed: true})
		done = end
	}
	return append(pieces, kept(string(text[done:])))
}
