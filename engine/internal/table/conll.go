package table

import (
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

const documentStart = "-DOCSTART-"

// conll reads sentences of one token a line, with the token first and its tag last.
type conll struct {
	*window
	// aside holds the comments and document starts since the last sentence, for a writer to put back.
	aside []byte
}

// token is a line of a sentence. The gap is all between the word and the tag.
type token struct{ word, gap, tag string }

// parseToken ends the word at the first tab, or at the first space of a line without tabs.
func parseToken(line string) (t token, ok bool) {
	start, end := 0, len(line)
	for start < end && isGap(line[start]) {
		start++
	}
	for start < end && isGap(line[end-1]) {
		end--
	}
	space, tab, last := -1, -1, -1
	for i := end - 1; i > start; i-- {
		if isGap(line[i]) {
			if space, last = i, max(last, i); line[i] == '\t' {
				tab = i
			}
		}
	}
	if last < 0 {
		return token{word: line[start:end]}, false
	}
	if tab >= 0 {
		for space = tab; line[space-1] == ' '; {
			space--
		}
	}
	return token{word: line[start:space], gap: line[space : last+1], tag: line[last+1 : end]}, true
}

func isGap(c byte) bool { return c == ' ' || c == '\t' }

// isTag refuses what shows that the last column is something else, such as a label or CoNLL-U's last field.
func isTag(tag string) bool {
	return isAnyTag(tag) || !looksNumeric(tag) && tag != "_" && !strings.HasSuffix(tag, "-")
}

// isAside reports whether a line stands between sentences. "# O" is a token, and "# id = 1" a comment.
func isAside(line string) bool {
	if strings.HasPrefix(line, "# ") {
		t, _ := parseToken(line)
		isToken := isPlainlyTag(t.tag) || isAnyTag(t.tag) && isBlank(t.gap)
		return !isToken
	}
	return isBlank(line) || strings.HasPrefix(line, documentStart)
}

func (f *file) startCoNLL(w *window) error {
	sample, _, err := w.peek(sampleBytes)
	if err == nil {
		err = f.checkTokenLayout(sample, w.ends)
	}
	c := &conll{window: w}
	f.cut, f.output.row = c.cut, c.appendSentence
	f.layout = &namedLayout{file: f, names: []string{"text", "entities"}, parse: c.parse}
	return err
}

func (c *conll) cut(wait bool) (rawRow, error) {
	for offset, last, lines := 0, 0, 0; ; {
		end, next, err := c.lineAt(offset, wait)
		if err != nil && (lines == 0 || !errors.Is(err, io.EOF)) {
			if errors.Is(err, io.EOF) {
				c.file.output.tail = asUTF8(string(c.aside))
			}
			return rawRow{}, err
		}
		switch line := c.rest[offset:end]; {
		case lines == 0 && isAside(line):
			if len(c.aside) < sampleBytes && (len(c.aside) > 0 || !isBlank(line)) {
				c.aside = append(c.aside, c.rest[:next]...)
			}
			c.drop(next)
		case isBlank(line) || strings.HasPrefix(line, documentStart):
			r, err := c.take(last, offset, lines)
			if len(c.aside) > 0 {
				r.values, c.aside = []any{asUTF8(string(c.aside))}, c.aside[:0]
			}
			return r, err
		default:
			offset, last, lines = next, end, lines+1
		}
	}
}

func (c *conll) parse(r *rawRow) ([]any, error) {
	var text strings.Builder
	text.Grow(len(r.text))
	words := make([]sdk.Entity, 0, usualTokens)
	position, line := 0, r.line
	for row := range c.ends.lines(r.text) {
		t, ok := parseToken(row)
		if !ok {
			return nil, c.file.fault(line, "this line needs a token and a tag, with a space or a tab between them; set data.format if the file is not CoNLL")
		}
		if !isTag(t.tag) {
			return nil, c.file.fault(line, "the last column holds %q, where a tag such as O, B-PER or I-PER should be; set data.format if the file is not CoNLL", t.tag)
		}
		if line++; text.Len() > 0 {
			text.WriteByte(' ')
			position++
		}
		text.WriteString(t.word)
		start := position
		position += utf8.RuneCountInString(t.word)
		words = append(words, sdk.Entity{Label: t.tag, Start: start, End: position})
	}
	entities := []any{}
	for _, entity := range record.JoinTags(words) {
		entities = append(entities, map[string]any{"label": entity.Label, "start": float64(entity.Start), "end": float64(entity.End)})
	}
	return []any{text.String(), entities}, nil
}
