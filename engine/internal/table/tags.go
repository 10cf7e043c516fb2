package table

import (
	"strings"

	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

// These are room enough for most sentences.
const usualTokens, usualSentenceBytes = 64, 512

// Token is a word of a text, at a byte offset, with its tag.
type Token struct {
	Word, Tag string
	Offset    int
}

// scheme is the letter of an entity's only token, and of its first, inner and last ones. All are 0 for bare labels.
type scheme struct {
	only, first, inner, last byte
	// example is a tag that shows how the letter and the label are put together.
	example string
	outside string
}

// schemeOf returns the tagging scheme that a sentence's tags show.
func schemeOf(tags []string) scheme {
	s := scheme{outside: "O"}
	var opens byte
	var seen [256]bool
	for _, tag := range tags {
		if tag == "O" {
			s.outside = tag
			continue
		}
		prefix, _ := record.SplitTag(tag)
		switch {
		case prefix == 'O':
			s.outside = tag
			continue
		case s.example == "":
			opens, s.example = prefix, tag
		case len(tag) == 1 && opens != 0:
			prefix = tag[0]
		}
		seen[prefix] = true
	}
	var letters string
	switch {
	case opens == 0:
		return s
	case seen['M']:
		letters = "SBME"
	case seen['S'] || seen['E']:
		letters = "SBIE"
	case seen['U'] || seen['L']:
		letters = "UBIL"
	case opens == 'I':
		letters = "IIII"
	default:
		letters = "BBII"
	}
	s.only, s.first, s.inner, s.last = letters[0], letters[1], letters[2], letters[3]
	return s
}

// tag spells a letter and a label as the example does.
func (s *scheme) tag(letter byte, label string) string {
	prefix, shown := record.SplitTag(s.example)
	switch {
	case letter == 0:
		return label
	case prefix == 0:
		return string(letter) + "-" + label
	case len(s.example) == 1:
		return string(letter)
	case s.example[2:] != shown:
		return label + s.example[len(shown):len(shown)+1] + string(letter)
	}
	if letter == prefix && label == shown {
		return s.example
	}
	lowered := s.example[0] - prefix
	return string(letter+lowered) + s.example[1:2] + label
}

// Tokenize splits a text at spaces and at the borders of its spans, which are in order and apart. It
// tags the words in the scheme of the tags that the text had before.
func Tokenize(text string, spans []sdk.Entity, before []string) []Token {
	return appendTokens(make([]Token, 0, strings.Count(text, " ")+1), text, spans, before)
}

func appendTokens(tokens []Token, text string, spans []sdk.Entity, before []string) []Token {
	s := schemeOf(before)
	done, lastLabel := 0, ""
	split := func(end int) (count int) {
		for done < end {
			n := printableBytes(text[done:end])
			for done+n < end && !isGap(text[done+n]) && text[done+n] != '\n' && text[done+n] != '\r' {
				n++
			}
			if word := text[done : done+n]; n > 0 && (byteKinds[word[0]] == 0 || !isBlank(word)) {
				tokens, count = append(tokens, Token{Word: word, Tag: s.outside, Offset: done}), count+1
			}
			done = min(done+n+1, end)
		}
		return count
	}
	for _, span := range spans {
		neighbour := split(span.Start) == 0 && span.Label == lastLabel
		count := split(span.End)
		for i := range count {
			prefix := s.inner
			switch {
			case i == 0 && neighbour && s.first == s.inner:
				// IO needs a B where two entities of one label meet.
				prefix = 'B'
			case count == 1:
				prefix = s.only
			case i == 0:
				prefix = s.first
			case i == count-1:
				prefix = s.last
			}
			tokens[len(tokens)-count+i].Tag = s.tag(prefix, span.Label)
		}
		lastLabel = span.Label
	}
	split(len(text))
	return tokens
}

// appendSentence gives a changed word the middle columns, such as the part of speech, of the word that
// it came from. A word that was inserted gets an underscore in each.
func (c *conll) appendSentence(dst []byte, r *rawRow, revision *Revision) ([]byte, error) {
	newline := c.file.output.newline
	if r.values != nil && !revision.Repeat {
		dst = append(dst, r.values[0].(string)...)
	}
	if len(revision.Changes) == 0 {
		return append(append(append(dst, r.text...), newline...), newline...), nil
	}
	old, tags := make([]token, 0, usualTokens), make([]string, 0, usualTokens)
	for rest := r.text; rest != ""; {
		old = append(old, token{})
		t := &old[len(old)-1]
		rest, _ = c.cutToken(rest, t)
		tags = append(tags, t.tag)
	}
	edits, shift := revision.Edits, 0
	source, sourceStart := 0, 0
	tokens := appendTokens(make([]Token, 0, usualTokens), record.Written(revision.Changes[0].Value), revision.Spans, tags)
	for i := range tokens {
		t := &tokens[i]
		for len(edits) > 0 && edits[0].Start+shift+len(edits[0].Text) <= t.Offset {
			edits, shift = edits[1:], shift+len(edits[0].Text)-(edits[0].End-edits[0].Start)
		}
		origin, inserted := t.Offset-shift, false
		if len(edits) > 0 && edits[0].Start <= origin {
			inserted = edits[0].Start == edits[0].End && origin+len(t.Word) <= edits[0].Start+len(edits[0].Text)
			origin = min(origin, max(edits[0].Start, edits[0].End-1))
		}
		for source+1 < len(old) && sourceStart+len(old[source].word) < origin {
			source, sourceStart = source+1, sourceStart+len(old[source].word)+1
		}
		gap := old[source].gap
		if inserted {
			separator := old[0].gap[:1]
			gap = strings.Repeat(separator+"_", len(strings.Fields(old[0].gap))) + separator
		}
		dst = appendShort(appendShort(appendShort(append(dst, t.Word...), gap), t.Tag), newline)
	}
	return append(dst, newline...), nil
}

// appendShort spares a call to copy the one byte that a gap, a tag or a line end mostly is.
func appendShort(dst []byte, text string) []byte {
	if len(text) == 1 {
		return append(dst, text[0])
	}
	return append(dst, text...)
}
