package proxy

import (
	"crypto/rand"
	"strings"
	"unicode/utf8"

	"github.com/jostle/jostle/rules/proxy/internal/tree"
)

// maxParts limits the choices of a reply, and the blocks or items of a stream.
const maxParts = 4096

// request is what the proxy keeps of one.
type request struct {
	model    string
	streamed bool
	choices  int
}

// userMessage is the strings of one of the user's messages.
type userMessage []*node

// readRequest also returns those of the user's messages that have text.
func readRequest(body *node, history string) (r request, inputs []userMessage) {
	r = request{strings.Clone(body.Get("model").Text()), body.Get("stream").String() == "true", max(1, body.Get("n").Index())}
	if r.choices > maxParts {
		tree.Refuse("n is over the limit of %d", maxParts)
	}
	messages := body.Get(history)
	if messages.IsText() {
		return r, []userMessage{{messages}}
	}
	for _, message := range messages.Items() {
		if !strings.EqualFold(message.Get("role").Text(), "user") {
			continue
		}
		if texts := textsOf(message.Get("content")); len(texts) > 0 {
			inputs = append(inputs, texts)
		}
	}
	return r, inputs
}

// textsOf leaves out images and tools' results.
func textsOf(content *node) (texts userMessage) {
	if content.IsText() {
		return userMessage{content}
	}
	for _, part := range content.Items() {
		if !part.IsText() {
			part = part.Get("text")
		}
		if part.Escaped() != "" {
			texts = append(texts, part)
		}
	}
	return texts
}

// text has a line break between parts. It shares no memory with the request, which may be large.
func (m userMessage) text() string {
	return strings.Clone(strings.Join(textsIn(m), "\n"))
}

// replace takes the text after masking.
func (m userMessage) replace(masked string) {
	for _, part := range m {
		own, rest := cutRunes(masked, utf8.RuneCountInString(part.Text()))
		part.Become(tree.Of(own))
		_, masked = cutRunes(rest, 1)
	}
}

// newID names a reply that the upstream never began.
func newID(prefix string) string { return prefix + "jostle" + rand.Text() }
