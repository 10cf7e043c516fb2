package proxy

import (
	"cmp"

	"github.com/jostle/jostle/rules/proxy/internal/tree"
)

type messageStream struct {
	x      *exchange
	reply  *reply
	output *flow
	queue  queue
	blocks []*contentBlock
	// endings are the message_delta events, which wait for the verdict.
	endings    []*node
	stopReason string
	usage      *node

	// What the client has been sent: message_start, and the start of a block without its stop.
	started bool
	open    *contentBlock
}

// contentBlock is text or thinking, which flows, or any other, which is gathered and sent whole.
type contentBlock struct {
	index  int
	kind   string
	start  *node
	text   *part
	pieces gathered
	// deltas are those that have been checked, and go before the block's stop.
	deltas []*node
	closed bool
}

func newMessageStream(x *exchange) stream {
	r := x.newReply()
	return &messageStream{x: x, reply: r, output: r.newOutput(), queue: queue{reply: r}, usage: tree.Object("output_tokens", 0)}
}

func (s *messageStream) send(kind string, pairs ...any) {
	s.x.client.sendEvent(kind, tree.Object(append([]any{"type", kind}, pairs...)...))
}

// read drops an event of an unknown type, as the API tells clients to.
func (s *messageStream) read(event *node) (over bool) {
	kind := event.Get("type").Text()
	switch kind {
	case "ping":
		s.send(kind)
	case "message_start":
		s.start(event.Get("message"))
	case "content_block_start":
		s.startBlock(event.Get("index").Index(), event.Get("content_block"))
	case "content_block_delta":
		s.addDelta(s.openBlock(event), event.Get("delta"))
	case "content_block_stop":
		s.closeBlock(s.openBlock(event))
	case "message_delta":
		s.addEnding(event)
	case "message_stop":
		s.finish()
	}
	if s.queue.advance(); s.reply.blocked {
		s.block()
	}
	return s.reply.blocked || kind == "message_stop"
}

func (s *messageStream) start(message *node) {
	if s.started {
		tree.Refuse("the message starts twice")
	}
	content := message.Get("content").Items()
	if s.reply.scrubAtOnce(message.Set("content", tree.List())); s.reply.blocked {
		return
	}
	s.started, s.stopReason = true, message.Get("stop_reason").Text()
	s.send("message_start", "message", message)
	for i, block := range content {
		s.closeBlock(s.startBlock(i, block))
	}
}

func (s *messageStream) startBlock(index int, start *node) *contentBlock {
	if !s.started || index != len(s.blocks) {
		tree.Refuse("a block starts out of order")
	}
	checkRoom(index)
	b := &contentBlock{index: index, kind: start.Get("type").Text(), start: start}
	s.blocks = append(s.blocks, b)
	switch b.kind {
	case "text":
		b.text = s.output.newPart()
	case "thinking":
		b.text = s.reply.newSide()
	default:
		s.queue.add(func() bool { return s.sendRest(b) })
		return b
	}
	first := start.Get(b.kind)
	s.reply.scrub(start.Set(b.kind, ""))
	s.queue.then(func() { s.sendStart(b) })
	s.queue.add(func() bool {
		if text := b.text.take(); text != "" {
			s.sendDelta(b, tree.Object("type", b.kind+"_delta", b.kind, text))
		}
		return b.text.done() && s.sendRest(b)
	})
	b.text.write(first)
	return b
}

func (s *messageStream) openBlock(event *node) *contentBlock {
	index := event.Get("index").Index()
	if index >= len(s.blocks) || s.blocks[index].closed {
		tree.Refuse("an event is about a block that is not open")
	}
	return s.blocks[index]
}

func (s *messageStream) addDelta(b *contentBlock, delta *node) {
	switch kind := delta.Get("type").Text(); {
	case b.text != nil && kind == b.kind+"_delta":
		b.text.write(delta.Get(b.kind))
	case kind == "citations_delta":
		s.keepDelta(b, delta.Only("type", "citation"))
	case kind == "signature_delta":
		s.keepDelta(b, delta.Only("type", "signature"))
	case b.text == nil && kind == "input_json_delta":
		b.pieces.add(delta.Only("type", "partial_json"))
	case b.kind == "compaction" && kind == "compaction_delta":
		b.pieces.add(delta)
	default:
		tree.Refuse("a block has a delta of an unknown kind")
	}
}

func (s *messageStream) keepDelta(b *contentBlock, delta *node) {
	if s.reply.scrub(delta); !s.reply.blocked {
		b.deltas = append(b.deltas, delta)
	}
}

func (s *messageStream) closeBlock(b *contentBlock) {
	if b.text != nil {
		b.text.close()
	} else {
		s.checkGathered(b)
	}
	b.closed = !s.reply.blocked
}

func (s *messageStream) checkGathered(b *contentBlock) {
	s.reply.checkBlock(b.start)
	delta := b.pieces.value()
	if arguments := delta.Get("partial_json"); arguments.Escaped() != "" {
		if isToolUse(b.kind) {
			s.reply.calls[len(s.reply.calls)-1].arguments = arguments.Text()
		}
		s.reply.checkArguments(arguments)
		b.deltas = append(b.deltas, delta.Only("type").Set("partial_json", arguments))
	} else if delta != nil {
		s.keepDelta(b, delta)
	}
}

func (s *messageStream) addEnding(event *node) {
	event = event.Only("type", "delta", "usage", "context_management")
	if s.reply.scrub(event); s.reply.blocked {
		return
	}
	s.endings = append(s.endings, event)
	s.stopReason = cmp.Or(event.Get("delta").Get("stop_reason").Text(), s.stopReason)
	s.usage = cmp.Or(event.Get("usage"), s.usage)
}

func (s *messageStream) finish() {
	if !s.started {
		refuseUnfinished()
	}
	for _, b := range s.blocks {
		if !b.closed {
			s.closeBlock(b)
		}
	}
	s.output.end(s.stopReason)
	s.queue.then(func() {
		for _, ending := range s.endings {
			s.x.client.sendEvent("message_delta", ending)
		}
		s.send("message_stop")
	})
}

func (s *messageStream) sendStart(b *contentBlock) {
	s.open = b
	s.send("content_block_start", "index", b.index, "content_block", b.start)
}

func (s *messageStream) sendDelta(b *contentBlock, delta *node) {
	s.send("content_block_delta", "index", b.index, "delta", delta)
}

func (s *messageStream) sendStop() {
	s.send("content_block_stop", "index", s.open.index)
	s.open = nil
}

// sendRest sends all of a block that has not flowed, once it is closed.
func (s *messageStream) sendRest(b *contentBlock) (finished bool) {
	if !b.closed {
		return false
	}
	if b.text == nil {
		s.sendStart(b)
	}
	for _, delta := range b.deltas {
		s.sendDelta(b, delta)
	}
	s.sendStop()
	return true
}

func (s *messageStream) close(bool) { refuseUnfinished() }

func (s *messageStream) block() {
	s.x.cutShort = true
	s.reply.abandon()
	if !s.started {
		s.send("message_start", "message", filteredMessage(s.x).Set("stop_reason", nil))
	}
	if s.open != nil {
		s.sendStop()
	}
	s.send("message_delta", "delta", tree.Object("stop_reason", refusal, "stop_sequence", nil), "usage", s.usage)
	s.send("message_stop")
}

func (s *messageStream) fail(body *node) { s.x.client.sendEvent("error", body) }
