package table

import (
	"slices"
	"strings"

	"github.com/jostle/jostle/rules/record"
)

// taggingTask is the task under which a token a line is CoNLL, whatever the file's name.
const taggingTask = "ner"

func isAnyTag(tag string) bool {
	prefix, _ := record.SplitTag(tag)
	return prefix != 0
}

// isPlainlyTag leaves out the tags that a line of prose may end in, as "Plan B" does.
func isPlainlyTag(tag string) bool {
	prefix, label := record.SplitTag(tag)
	return tag == "O" || prefix != 0 && tag[0] == prefix && len(tag) > 2 && tag[2:] == label
}

func looksLikeCoNLL(text string, ends lineEnds, isTag func(string) bool) bool {
	tagged, other := 0, 0
	for line := range ends.lines(text) {
		if isAside(line) {
			continue
		}
		t, ok := parseToken(line)
		if ok && isTag(t.tag) && !strings.Contains(t.word, " ") && len(strings.Fields(t.gap)) <= 8 {
			tagged++
		} else if other++; tagged == 0 {
			return false
		}
	}
	return tagged > 4*other
}

// holdsTokens reports whether a file for a tagger has a token a line, though its name may say otherwise.
// It refuses one that plainly has, in a layout that would be misread.
func (f *file) holdsTokens(w *window, first string) (bool, error) {
	set := &f.options.Data
	described := set.Format != "" || set.Delimiter != "" || set.HeaderLine > 0 || len(set.Columns) > 0
	mayBeTable := f.format == CSV || f.format == TSV || f.format == "" && !looksLikeJSON(w, first)
	if f.options.Task != taggingTask || described || !mayBeTable {
		return false, nil
	}
	text, _, err := w.peek(sampleBytes)
	if err != nil {
		return false, err
	}
	if looksLikeCoNLL(text, w.ends, isAnyTag) {
		return true, nil
	}
	if err := f.checkTokenLayout(text, w.ends); err != nil {
		return false, err
	}
	lines := slices.Collect(w.ends.lines(strings.TrimSpace(text)))
	if len(lines) == 0 {
		return false, nil
	}
	inSentences := slices.ContainsFunc(lines, func(line string) bool { return strings.Trim(line, " \t\r,;\"") == "" })
	bare := strings.NewReplacer(",", " ", ";", " ", `"`, "").Replace(strings.Join(lines[1:], "\n"))
	if inSentences && looksLikeCoNLL(bare, lfEnds, isPlainlyTag) {
		return false, f.fault(0, "this has a token a line, as CoNLL does, but with a header, commas or quotes; "+
			"write only the token, a tab and the tag, or set data.format to read each line as a row")
	}
	return false, nil
}

// checkTokenLayout refuses the kin of CoNLL whose token is not first or whose tag is not last.
func (f *file) checkTokenLayout(text string, ends lineEnds) error {
	const conlluColumns = 10
	var lines, numbered, universal, taggedFirst, taggedLast int
	for line := range ends.lines(text) {
		if isAside(line) {
			continue
		}
		lines++
		fields := strings.Fields(line)
		if len(fields) < 2 {
			continue
		}
		endsInTag := isPlainlyTag(fields[len(fields)-1])
		switch {
		case isTokenNumber(fields[0]) && strings.Count(line, "\t") == conlluColumns-1 && !endsInTag:
			universal++
		case isTokenNumber(fields[0]) && len(fields) > 2 && endsInTag:
			numbered++
		case isPlainlyTag(fields[0]):
			taggedFirst++
		}
		if endsInTag {
			taggedLast++
		}
	}
	switch {
	case lines < 2:
	case universal == lines:
		return f.fault(0, "this is CoNLL-U, which has no column of entity tags; write a token and its tag on each line, or convert it to JSON Lines")
	case numbered == lines:
		return f.fault(0, "each line starts with a number, where CoNLL has the token; remove that column, as with: cut -f2-")
	case taggedFirst == lines && taggedLast < lines:
		return f.fault(0, "each line starts with a tag, where CoNLL has the token first and the tag last; swap them, as with: awk '{print $2, $1}'")
	}
	return nil
}

// isTokenNumber also knows CoNLL-U's ranges and empty nodes, such as 3-4 and 8.1.
func isTokenNumber(field string) bool {
	return field[0] >= '0' && field[0] <= '9' && strings.Trim(field, "0123456789-.") == ""
}
