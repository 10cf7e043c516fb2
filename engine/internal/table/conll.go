package table

import (
	"encoding/binary"
	"errors"
	"io"
	"math/bits"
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

// cutToken is parseToken for the first line of a sentence, with short ways for a word outside
// any entity, and for fields that have one kind of gap between them.
func (c *conll) cutToken(sentence string, t *token) (rest string, ok bool) {
	first := printableBytes(sentence)
	if after := sentence[first:]; first > 0 && len(after) > 2 && isGap(after[0]) && after[1:3] == "O\n" {
		t.word, t.gap, t.tag = sentence[:first], after[:1], "O"
		return after[3:], true
	}
	last, end := first, first
	for end < len(sentence) && isGap(sentence[end]) && sentence[end] == sentence[first] {
		last, end = end, end+1+printableBytes(sentence[end+1:])
	}
	rest, endsLine := strings.CutPrefix(sentence[end:], "\n")
	if !endsLine {
		rest, endsLine = strings.CutPrefix(rest, "\r\n")
	}
	if hasBothFields := first > 0 && end > last+1; hasBothFields && (endsLine || rest == "") {
		t.word, t.gap, t.tag = sentence[:first], sentence[first:last+1], sentence[last+1:end]
		return rest, true
	}
	end, next, _ := c.ends.find(sentence, true)
	*t, ok = parseToken(sentence[:end])
	return sentence[next:], ok
}

// printableBytes counts up to the first space or control character, eight bytes at a time.
func printableBytes(text string) (n int) {
	const each, tops = 0x0101010101010101, 0x8080808080808080
	for ; n+8 <= len(text); n += 8 {
		bytes := binary.LittleEndian.Uint64([]byte(text[n : n+8]))
		if found := (bytes - each*(' '+1)) &^ bytes & tops; found != 0 {
			return n + bits.TrailingZeros64(found)/8
		}
	}
	for n < len(text) && text[n] > ' ' {
		n++
	}
	return n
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
	f.layout = conllLayout{&namedLayout{file: f, names: []string{"text", "entities"}, parse: c.parse}, c}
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
			if plain := c.rest[offset : offset+c.surelyTokenLines(offset)]; plain != "" {
				offset, lines = offset+len(plain), lines+strings.Count(plain, "\n")
				last = offset - len(plain) + len(strings.TrimSuffix(plain[:len(plain)-1], "\r"))
			}
		}
	}
}

const isLineFeed, mayEndSentence = 1, 2

// byteKinds marks the bytes with which a blank line or a document start may begin.
var byteKinds = func() (kinds [256]byte) {
	for c := range kinds {
		if c <= ' ' || c >= utf8.RuneSelf || c == '-' {
			kinds[c] = mayEndSentence
		}
	}
	kinds['\n'] |= isLineFeed
	return kinds
}()

// surelyTokenLines measures the whole lines from an offset whose first byte shows that the sentence goes on.
func (c *conll) surelyTokenLines(offset int) int {
	if c.ends == crEnds {
		return 0
	}
	text, asked := c.rest[offset:], byte(mayEndSentence)
	for i := range len(text) {
		kind := byteKinds[text[i]]
		if kind&asked != 0 {
			return i
		}
		// Only the byte after a line feed is asked. A branch for that would be mispredicted in every line.
		asked = (kind & isLineFeed) * mayEndSentence
	}
	return strings.LastIndexByte(text, '\n') + 1
}

func (c *conll) parse(r *rawRow) ([]any, error) {
	text, spans, err := c.read(r)
	return []any{text, asObjects(spans, text)}, err
}

// read joins a sentence's words by spaces, and returns its entities in bytes.
func (c *conll) read(r *rawRow) (string, []sdk.Entity, error) {
	text, tagged := make([]byte, 0, usualSentenceBytes), make([]sdk.Entity, 0, usualTokens)
	var t token
	wasOutside := true
	for rest, line := r.text, r.line; rest != ""; line++ {
		var ok bool
		if rest, ok = c.cutToken(rest, &t); !ok {
			return "", nil, c.file.fault(line, "this line needs a token and a tag, with a space or a tab between them; set data.format if the file is not CoNLL")
		}
		isOutside := t.tag == "O"
		if !isOutside && !isTag(t.tag) {
			return "", nil, c.file.fault(line, "the last column holds %q, where a tag such as O, B-PER or I-PER should be; set data.format if the file is not CoNLL", t.tag)
		}
		if len(text) > 0 {
			text = append(text, ' ')
		}
		text = append(text, t.word...)
		// One word outside is enough to end an entity.
		if !isOutside || !wasOutside {
			tagged = append(tagged, sdk.Entity{Label: t.tag, Start: len(text) - len(t.word), End: len(text)})
		}
		wasOutside = isOutside
	}
	return string(text), append([]sdk.Entity(nil), record.JoinTags(tagged)...), nil
}
