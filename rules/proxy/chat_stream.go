package proxy

import (
	"maps"
	"slices"

	"github.com/jostle/jostle/rules/proxy/internal/tree"
)

// flowingKeys are the texts of a delta that are sent as they pass. The rest waits for the choice's end.
var flowingKeys = [...]string{"content", "refusal", "reasoning_content", "reasoning"}

type chatStream struct {
	x       *exchange
	aside   *reply
	choices map[int]*chatChoice
	blocked int
	// envelope is the last chunk, for those that the proxy adds.
	envelope *node
}

type chatChoice struct {
	index  int
	reply  *reply
	output *flow
	// texts has a part for each of flowingKeys that has come.
	texts             [len(flowingKeys)]*part
	rest              gathered
	started, finished bool
}

func newChatStream(x *exchange) stream {
	x.outcomes.holds = x.choices > 1
	return &chatStream{x: x, aside: x.newReply(), choices: map[int]*chatChoice{}}
}

func (s *chatStream) choice(index int) *chatChoice {
	if s.choices[index] == nil {
		checkRoom(len(s.choices))
		c := &chatChoice{index: index, reply: s.x.newReply()}
		c.output = c.reply.newOutput()
		c.texts[0], s.choices[index] = c.output.newPart(), c
	}
	return s.choices[index]
}

func (s *chatStream) read(chunk *node) (over bool) {
	choices, envelope := chunk.Get("choices").Items(), chunk.Only(completionKeys...)
	if s.checkEnvelope(envelope); s.aside.blocked {
		s.block()
		return true
	}
	var passed []*node
	for _, choice := range choices {
		if c := s.choice(choice.Get("index").Index()); c.finished {
			c.refuseMore(choice.Get("delta"))
		} else if next := c.read(choice); next != nil {
			passed = append(passed, next)
			if c.reply.blocked {
				s.blocked++
			}
		}
	}
	if len(passed) > 0 || !envelope.Get("usage").IsNull() || !envelope.Get("moderation").IsNull() {
		s.x.client.sendEvent("", envelope.Set("choices", passed))
	}
	s.envelope = envelope
	if s.blocked >= max(s.x.choices, len(s.choices)) {
		s.x.cutShort = true
		s.end(nil)
		return true
	}
	return false
}

// checkEnvelope asks a where on the reply only once every choice is whole, as for the chunk with the usage.
func (s *chatStream) checkEnvelope(envelope *node) {
	if s.aside.scrub(envelope); len(s.aside.waiting) == 0 {
		return
	}
	var replies []map[string]any
	for _, index := range slices.Sorted(maps.Keys(s.choices)) {
		if record := s.choices[index].reply.record; record != nil {
			replies = append(replies, record)
		}
	}
	if len(replies) < max(s.x.choices, len(s.choices)) {
		replies = nil
	}
	s.aside.settle(replies...)
}

// read returns the choice to send, or nil while there is nothing to say.
func (c *chatChoice) read(choice *node) *node {
	delta := choice.Get("delta")
	if delta.IsNull() && !choice.Get("message").IsNull() {
		tree.Refuse("a chunk has a message for a delta")
	}
	delta.Take("role")
	for i, key := range flowingKeys {
		piece := delta.Take(key)
		if piece.Escaped() == "" {
			continue
		}
		if c.texts[i] == nil {
			c.texts[i] = c.reply.newSide()
		}
		c.reply.refusal = c.reply.refusal || flowingKeys[i] == "refusal"
		c.texts[i].write(piece)
	}
	if !delta.Get("audio").IsNull() {
		refuseMedia()
	}
	c.rest.add(delta)
	if reason := choice.Get("finish_reason"); reason.Text() != "" || c.reply.blocked {
		return c.finish(reason)
	}
	passed := tree.Object()
	if !c.reply.x.holding {
		c.takeTexts(passed)
	}
	if c.started && len(passed.Members()) == 0 {
		return nil
	}
	return c.wrap(passed, nil)
}

func (c *chatChoice) refuseMore(delta *node) {
	hasMore := delta.Get("content").Text() != "" || len(delta.Get("tool_calls").Items()) > 0
	if hasMore && !c.reply.blocked {
		tree.Refuse("a choice goes on after its end")
	}
}

func (c *chatChoice) finish(reason *node) *node {
	delta := c.rest.object()
	c.reply.checkPieces(&c.rest, delta)
	for i, call := range delta.Get("tool_calls").Items() {
		call.Set("index", i)
	}
	c.reply.checkChatMessage(delta)
	c.reply.scrub(tree.Object("finish_reason", reason))
	for _, text := range c.texts {
		if text != nil {
			text.close()
		}
	}
	if c.output.end(reason.Text()); c.reply.blocked {
		return c.filtered()
	}
	c.finished = true
	return c.wrap(c.takeTexts(delta), reason)
}

func (c *chatChoice) filtered() *node {
	c.finished = true
	c.reply.abandon()
	delta := tree.Object()
	if !c.reply.x.holding {
		c.takeTexts(delta)
	}
	return c.wrap(delta, tree.Of(contentFilter))
}

func (c *chatChoice) takeTexts(delta *node) *node {
	for i, text := range c.texts {
		if text != nil && len(text.passed) > 0 {
			delta.Set(flowingKeys[i], text.take())
		}
	}
	return delta
}

func (c *chatChoice) wrap(delta, reason *node) *node {
	if !c.started {
		c.started = true
		delta.Set("role", "assistant")
	}
	return tree.Object("index", c.index, "delta", delta, "logprobs", nil, "finish_reason", reason)
}

func (s *chatStream) unfinished() (choices []*chatChoice) {
	for _, index := range slices.Sorted(maps.Keys(s.choices)) {
		if c := s.choices[index]; !c.finished {
			choices = append(choices, c)
		}
	}
	return choices
}

// close takes either sign of the end, since some servers send no [DONE] and some no finish_reason.
func (s *chatStream) close(marked bool) {
	if len(s.choices) == 0 || !marked && len(s.unfinished()) > 0 {
		refuseUnfinished()
	}
	var last []*node
	for _, c := range s.unfinished() {
		last = append(last, c.finish(nil))
	}
	s.end(last)
}

func (s *chatStream) block() {
	s.x.cutShort = true
	for index := range s.x.choices {
		s.choice(index)
	}
	var last []*node
	for _, c := range s.unfinished() {
		last = append(last, c.filtered())
	}
	s.end(last)
}

func (s *chatStream) end(last []*node) {
	s.aside.reportAside()
	s.x.releaseOutcomes()
	if s.envelope == nil {
		s.envelope = newCompletion(s.x, "chat.completion.chunk")
	}
	if len(last) > 0 {
		s.x.client.sendEvent("", s.envelope.Set("choices", last).Set("usage", nil))
	}
	s.x.client.sendEvent("", tree.Raw("[DONE]"))
}

func (s *chatStream) fail(body *node) {
	s.x.releaseOutcomes()
	s.x.client.sendEvent("", body)
}
