package show

import (
	"slices"
	"strings"
	"unicode"

	"github.com/jostle/jostle/engine/report"
)

// maxWidening is how far a mark reaches to take in the rest of a word. It is bounded for the
// scripts that put no space between words.
const maxWidening = 12

// piece is a stretch of two texts: the same in both, or changed from old to new.
type piece struct {
	old, new string
	changed  bool
}

func kept(text string) piece { return piece{old: text, new: text} }

// editPieces splits text at its edits, each widened to whole words so that it can be read. It
// reports false for edits that do not fit the text.
func editPieces(original string, edits []report.Edit) ([]piece, bool) {
	text := []rune(original)
	var pieces []piece
	done := 0
	for i, e := range edits {
		if e.Start < done || e.End < e.Start || e.End > len(text) {
			return nil, false
		}
		limit := len(text)
		if i+1 < len(edits) {
			limit = min(limit, edits[i+1].Start)
		}
		start, end := widen(text, e, done, limit)
		pieces = append(pieces, kept(string(text[done:start])), piece{
			old:     string(text[start:end]),
			new:     string(text[start:e.Start]) + e.Text + string(text[e.End:end]),
			changed: true,
		})
		done = end
	}
	return joinChanges(append(pieces, kept(string(text[done:])))), true
}

// spellEdits writes out what the edits insert that cannot be seen, even where it would pass for ordinary spelling.
func spellEdits(edits []report.Edit) []report.Edit {
	edits = slices.Clone(edits)
	for i := range edits {
		edits[i].Text = speltOut(edits[i].Text)
	}
	return edits
}

func widen(text []rune, e report.Edit, low, high int) (start, end int) {
	start, end = e.Start, e.End
	inside := start > 0 && end < len(text) && inWord(text[start-1]) && inWord(text[end])
	left, right := inside, inside
	for _, side := range [][]rune{text[start:end], []rune(e.Text)} {
		if len(side) > 0 {
			left, right = left || inWord(side[0]), right || inWord(side[len(side)-1])
		}
	}
	for left && start > max(low, e.Start-maxWidening) && inWord(text[start-1]) {
		start--
	}
	for right && end < min(high, e.End+maxWidening) && inWord(text[end]) {
		end++
	}
	for start > max(low, e.Start-2*maxWidening) && start < len(text) && splitsLetter(text[start-1], text[start]) {
		start--
	}
	for end < min(high, e.End+2*maxWidening) && end > 0 && splitsLetter(text[end-1], text[end]) {
		end++
	}
	return start, end
}

func inWord(r rune) bool {
	return r == nonJoiner || unicode.In(r, unicode.L, unicode.M, unicode.N) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

// joinChanges makes one change of those that touch or have only a space between them.
func joinChanges(pieces []piece) []piece {
	var joined []piece
	for i := 0; i < len(pieces); {
		if !pieces[i].changed {
			if pieces[i].old != "" {
				joined = append(joined, pieces[i])
			}
			i++
			continue
		}
		var old, new strings.Builder
		for ; i < len(pieces); i++ {
			p := pieces[i]
			bridge := (p.old == "" || p.old == " ") && i+1 < len(pieces) && pieces[i+1].changed
			if !p.changed && !bridge {
				break
			}
			old.WriteString(p.old)
			new.WriteString(p.new)
		}
		joined = append(joined, piece{old: old.String(), new: new.String(), changed: true})
	}
	return joined
}

// textPieces marks what lies between the words that two texts share at their start and end.
func textPieces(old, new string) []piece {
	a, b := []rune(old), []rune(new)
	start, end := 0, 0
	for start < min(len(a), len(b)) && a[start] == b[start] {
		start++
	}
	for end < min(len(a), len(b))-start && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	if old == new {
		return []piece{kept(old)}
	}
	pieces, _ := editPieces(old, []report.Edit{{Start: start, End: len(a) - end, Text: speltOut(string(b[start : len(b)-end]))}})
	return pieces
}

// visiblePiece also shows the changes that an eye would miss: of spaces, and to look-alike letters.
func visiblePiece(before, p piece, breaks bool) piece {
	if p.changed && isASCII(p.old) && length(p.old) == length(p.new) {
		var b strings.Builder
		for _, r := range p.new {
			if unicode.In(r, unicode.Cyrillic, unicode.Greek) {
				b.WriteString(escape(r))
			} else {
				b.WriteRune(r)
			}
		}
		p.new = b.String()
	}
	if p.changed && strings.Trim(p.old+p.new, " ") == "" {
		p.old, p.new = strings.ReplaceAll(p.old, " ", "␣"), strings.ReplaceAll(p.new, " ", "␣")
	}
	if p.changed && strings.TrimSpace(p.new) == "" {
		p.old = speltOut(p.old)
	}
	return piece{old: visibleAfter(before.old, p.old, breaks), new: visibleAfter(before.new, p.new, breaks), changed: p.changed}
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}

// sides lays pieces out as two lines of at most width characters, counting two for each mark.
// Unchanged text gives way first, and equally in both lines.
func sides(pieces []piece, width int) (old, new []Part) {
	breaks := width == Whole
	if breaks {
		width = maxWhole
	}
	pieces = slices.Clone(pieces[:min(len(pieces), width)])
	var before piece
	for i, p := range pieces {
		pieces[i], before = visiblePiece(before, p, breaks), p
	}
	const leastContext = 12
	for context := width; ; context -= max(1, context/8) {
		old, new = nil, nil
		for i, p := range pieces {
			if !p.changed && len(pieces) > 1 {
				p = kept(around(p.old, context, i > 0, i < len(pieces)-1))
			}
			old, new = appendPart(old, p.old, p.changed), appendPart(new, p.new, p.changed)
		}
		if context <= leastContext || max(partsWidth(old), partsWidth(new)) <= width {
			return cutParts(old, width), cutParts(new, width)
		}
	}
}

// around keeps context characters at the start of text, at its end, or at both.
func around(text string, context int, start, end bool) string {
	runes := []rune(text)
	keepStart, keepEnd := 0, 0
	if start {
		keepStart = context
	}
	if end {
		keepEnd = context
	}
	if keepStart+keepEnd+1 >= len(runes) {
		return text
	}
	for keepStart > 0 && splitsLetter(runes[keepStart-1], runes[keepStart]) {
		keepStart--
	}
	for keepEnd > 0 && splitsLetter(runes[len(runes)-keepEnd-1], runes[len(runes)-keepEnd]) {
		keepEnd--
	}
	first, last := string(runes[:keepStart]), string(runes[len(runes)-keepEnd:])
	if i := strings.LastIndexByte(first, ' '); i >= 0 && len(first)-i <= maxWidening {
		first = first[:i+1]
	}
	if i := strings.IndexByte(last, ' '); i >= 0 && i < maxWidening {
		last = last[i:]
	}
	return first + ellipsis + last
}

func appendPart(parts []Part, text string, marked bool) []Part {
	if text == "" {
		return parts
	}
	return append(parts, Part{Text: text, Marked: marked})
}

func partsWidth(parts []Part) int {
	width := 0
	for _, part := range parts {
		width += length(part.Text)
		if part.Marked {
			width += 2
		}
	}
	return width
}

func cutParts(parts []Part, width int) []Part {
	if partsWidth(parts) <= width {
		return parts
	}
	room := width - 1
	for i, part := range parts {
		need := partsWidth(parts[i : i+1])
		if need <= room {
			room -= need
			continue
		}
		if room -= need - length(part.Text); room > 0 {
			parts[i].Text = string([]rune(part.Text)[:room])
			i++
		}
		return append(parts[:i], Part{Text: ellipsis})
	}
	return parts
}
