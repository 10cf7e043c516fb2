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

// matchLines marks the matches in their text, lists those for which its line has no room, and counts any beyond that.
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
		shown := 0
		for _, part := range parts {
			if part.Marked {
				shown++
			}
		}
		// A match that the line's end cuts short is listed again, unless it is the first.
		if last := len(parts) - 1; shown > 1 && parts[last].Text == ellipsis && parts[last-1].Marked {
			shown--
		}
		var rest []string
		for i := 2*shown + 1; i < len(pieces); i += 2 {
			rest = append(rest, pieces[i].new)
		}
		listed, unlisted := listMatches(rest, width)
		lines, left = append(append(lines, Line{Label: label, Parts: parts}), listed...), left+m.More+unlisted
	}
	switch {
	case left == 1:
		lines = append(lines, Line{Parts: []Part{note("(and 1 more match)")}})
	case left > 1:
		lines = append(lines, Line{Parts: []Part{note("(and " + Count(left) + " more matches)")}})
	}
	return lines
}

// listMatches sets matches side by side on a few lines.
func listMatches(matches []string, width int) (lines []Line, left int) {
	const label, maxLines, brackets = "also", 8, len(" []")
	if width == Whole {
		width = MaxMessage
	}
	whole, room := lineWidth(label, width), 0
	for i, match := range matches {
		part := Part{Text: Clip(match, whole-brackets), Marked: true}
		if room -= length(part.Text) + brackets; room >= 0 {
			last := &lines[len(lines)-1]
			last.Parts = append(last.Parts, Part{Text: " "}, part)
			continue
		}
		if len(lines) == maxLines {
			return lines, len(matches) - i
		}
		lines, room = append(lines, Line{Label: label, Parts: []Part{part}}), whole-length(part.Text)-brackets
	}
	return lines, 0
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
