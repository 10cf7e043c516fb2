package proxy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jostle/jostle/rules/proxy/internal/tree"
)

// responseStream reads the upstream's events into items and parts, and a responseWriter makes new
// events of those. The API says each text five times, and every repeat is filled from what has passed.
type responseStream struct {
	reply  *reply
	output *flow
	queue  queue
	out    responseWriter
	items  []*outputItem
}

// outputItem is a message or reasoning, whose parts flow, or any other, which is sent once it is whole.
type outputItem struct {
	index int
	// body is the item's latest form. One that flows has been checked, and lacks its parts.
	body  *node
	flows bool
	parts []*itemPart
	// progress names the events that said how a tool's call went.
	progress []string
	closed   bool
}

type itemPart struct {
	*part
	item  *outputItem
	kind  *partKind
	index int
	// body has been checked, and lacks its text.
	body        *node
	annotations []*node
	// announced and sent are what the client has had.
	announced bool
	sent      []byte
}

func newResponseStream(x *exchange) stream {
	r := x.newReply()
	return &responseStream{reply: r, output: r.newOutput(), queue: queue{reply: r}, out: responseWriter{x: x}}
}

func (s *responseStream) read(event *node) (over bool) {
	switch name := event.Get("type").Text(); name {
	case "response.created", "response.queued", "response.in_progress":
		if response := event.Get("response"); s.takeResponse(response, s.reply.scrubAtOnce) {
			s.out.sendResponse(name, response.Set("output", tree.List()))
		}
	case "response.completed", "response.incomplete":
		s.finish(name, event.Get("response"))
		over = true
	case "response.failed":
		if response := event.Get("response"); s.takeResponse(response, s.reply.scrubAtOnce) {
			s.reply.x.reportFailure("the upstream's stream ended early", errResponseFailed)
			s.out.sendResponse(name, response.Set("output", s.out.output()))
			return true
		}
	case "response.output_item.added":
		s.addItem(event.Get("output_index").Index(), event.Get("item"))
	case "response.output_item.done":
		s.closeItem(event.Get("output_index").Index(), event.Get("item"))
	case "keepalive":
		s.out.send(name)
	default:
		s.readWithinItem(name, event)
	}
	if s.queue.advance(); s.reply.blocked {
		s.block()
	}
	return over || s.reply.blocked
}

// takeResponse checks all of a response but its output.
func (s *responseStream) takeResponse(response *node, scrub func(*node, ...string)) (allowed bool) {
	if !response.IsObject() {
		tree.Refuse("an event lacks its response")
	}
	response.Take("output_text") // some servers' sixth copy
	scrub(response, unjudgedKeys...)
	return !s.reply.blocked
}

// readWithinItem drops an unknown event, and the deltas of tools' calls: their item has it all when it is done.
func (s *responseStream) readWithinItem(name string, event *node) {
	dot := max(0, strings.LastIndexByte(name, '.'))
	subject, step := name[:dot], name[dot:]
	ofText := slices.IndexFunc(partKinds, func(kind *partKind) bool { return kind.textEvent == subject })
	ofPart := slices.ContainsFunc(partKinds, func(kind *partKind) bool { return kind.partEvent == subject })
	switch {
	case ofText >= 0 && step == ".delta":
		s.partOf(event, partKinds[ofText]).write(event.Get("delta"))
	case ofText >= 0 && step == ".done":
		p := s.partOf(event, partKinds[ofText])
		p.offer(event.Get(p.kind.key))
	case ofPart:
		p := s.partOf(event, kindOfPart(event.Get("part")))
		if s.updatePart(p, event.Get("part")); step == ".done" {
			p.close()
		}
	case name == "response.output_text.annotation.added":
		p, annotation := s.partOf(event, outputText), event.Get("annotation")
		if s.reply.scrub(annotation); !s.reply.blocked {
			p.annotations = append(p.annotations, annotation)
		}
	case strings.HasPrefix(subject, "response.audio"):
		refuseMedia()
	case isProgress(subject, step):
		if item := s.find(event.Get("output_index").Index()); item != nil && !item.closed {
			checkRoom(len(item.progress))
			item.progress = append(item.progress, strings.Clone(name))
		}
	}
}

func isProgress(subject, step string) bool {
	tools := []string{"web_search_call", "file_search_call", "code_interpreter_call", "mcp_call", "mcp_list_tools"}
	steps := []string{".in_progress", ".searching", ".interpreting", ".completed", ".failed"}
	return slices.Contains(tools, strings.TrimPrefix(subject, "response.")) && slices.Contains(steps, step)
}

func (s *responseStream) find(index int) *outputItem {
	for _, item := range slices.Backward(s.items) {
		if item.index == index {
			return item
		}
	}
	return nil
}

func (s *responseStream) addItem(index int, body *node) *outputItem {
	if !body.IsObject() || s.find(index) != nil {
		tree.Refuse("an item is missing, or comes twice")
	}
	checkRoom(len(s.items))
	item := &outputItem{index: index, body: body, flows: hasParts(body)}
	s.items = append(s.items, item)
	if !item.flows {
		s.queue.add(func() bool { return s.out.sendWholeItem(item) })
		return item
	}
	s.reply.scrub(body, partLists...)
	first := withoutParts(body)
	item.body = first
	s.queue.then(func() { s.out.sendItemAdded(item, first) })
	return item
}

func (s *responseStream) closeItem(index int, body *node) {
	item := s.find(index)
	if item == nil {
		item = s.addItem(index, body)
	}
	if item.closed || item.flows != hasParts(body) || !body.IsObject() {
		tree.Refuse("an item ends twice, or changes its kind")
	}
	if !item.flows {
		s.reply.checkItem(body)
		item.body, item.closed = body, !s.reply.blocked
		return
	}
	for _, list := range partLists {
		for i, part := range body.Get(list).Items() {
			s.updatePart(s.part(item, kindOfPart(part), i), part)
		}
	}
	for _, p := range item.parts {
		p.close()
	}
	if s.reply.scrub(body, partLists...); !s.reply.blocked {
		item.body, item.closed = withoutParts(body), true
	}
	s.queue.then(func() { s.out.sendItemDone(item) })
}

func (s *responseStream) partOf(event *node, kind *partKind) *itemPart {
	item := s.find(event.Get("output_index").Index())
	if item == nil || !item.flows || item.closed {
		tree.Refuse("text came for an item that is not open")
	}
	return s.part(item, kind, event.Get(kind.list+"_index").Index())
}

// part starts one that the upstream has not announced.
func (s *responseStream) part(item *outputItem, kind *partKind, index int) *itemPart {
	for _, p := range slices.Backward(item.parts) {
		if p.kind.list != kind.list || p.index != index {
			continue
		}
		if p.kind != kind {
			tree.Refuse("a part changes its kind")
		}
		return p
	}
	checkRoom(len(item.parts))
	p := &itemPart{item: item, kind: kind, index: index, body: tree.Object("type", kind.name)}
	s.reply.refusal = s.reply.refusal || kind.name == "refusal"
	if kind == outputText {
		p.part = s.output.newPart()
		p.body.Set("annotations", tree.List())
	} else {
		p.part = s.reply.newSide()
	}
	item.parts = append(item.parts, p)
	s.queue.then(func() { s.out.sendPartAdded(p) })
	s.queue.add(func() bool { return s.out.sendText(p) })
	return p
}

func (s *responseStream) updatePart(p *itemPart, body *node) {
	p.offer(body.Take(p.kind.key))
	if s.reply.scrub(body); !s.reply.blocked {
		p.body = body
	}
}

// offer takes a repeat of the part's text only if no delta has brought any.
func (p *itemPart) offer(text *node) {
	if !p.written {
		p.write(text)
	}
}

func (s *responseStream) finish(name string, response *node) {
	if !s.takeResponse(response, s.reply.scrub) {
		return
	}
	for i, body := range response.Get("output").Items() {
		sameID := func(item *outputItem) bool { return item.body.Get("id").Text() == body.Get("id").Text() }
		item := s.find(i)
		if unseen := item == nil && !slices.ContainsFunc(s.items, sameID); unseen || item != nil && !item.closed {
			s.closeItem(i, body)
		}
	}
	for _, item := range s.items {
		if item.closed || s.reply.blocked {
			continue
		}
		if !item.flows {
			tree.Refuse("a tool's call never came whole")
		}
		s.closeItem(item.index, item.body)
	}
	s.output.end(finishReasonOf(response))
	s.queue.then(func() { s.out.sendResponse(name, response.Set("output", s.out.output())) })
	if s.reply.blocked {
		s.out.response = cmp.Or(s.out.response, response).Set("usage", response.Get("usage"))
	}
}

func (s *responseStream) close(bool) { refuseUnfinished() }

func (s *responseStream) block() {
	s.reply.x.cutShort = true
	s.reply.abandon()
	s.out.sendFiltered()
}

// fail has the error's fields twice: where the API has them, and where the SDKs look before they raise one.
func (s *responseStream) fail(body *node) {
	cause := body
	if inner := body.Only("error").Get("error"); inner.IsObject() {
		cause = inner
	}
	fields := tree.Object("code", nil, "message", "the upstream sent an error", "param", nil)
	copyKeys(fields, cause, "code", "message", "param")
	s.out.send("error", "code", fields.Get("code"), "message", fields.Get("message"), "param", fields.Get("param"), "error", cause)
}
