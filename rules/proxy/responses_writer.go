package proxy

import (
	"errors"
	"slices"

	"github.com/jostle/jostle/rules/proxy/internal/tree"
)

var errResponseFailed = errors.New("the response failed")

// responseWriter sends the events of the Responses API, and knows what the client has had.
type responseWriter struct {
	x        *exchange
	sequence int
	response *node
	items    []*outputItem
	// openItems and openPart have been added and are not done.
	openItems []*outputItem
	openPart  *itemPart
}

func (w *responseWriter) send(name string, pairs ...any) {
	w.x.client.sendEvent(name, tree.Object(append([]any{"type", name, "sequence_number", w.sequence}, pairs...)...))
	w.sequence++
}

func (w *responseWriter) sendResponse(name string, response *node) {
	w.response = response
	w.send(name, "response", response)
}

func (w *responseWriter) sendOfItem(item *outputItem, name string, pairs ...any) {
	w.send(name, append([]any{"item_id", item.body.Get("id"), "output_index", item.index}, pairs...)...)
}

func (w *responseWriter) sendOfPart(p *itemPart, name string, pairs ...any) {
	w.sendOfItem(p.item, name, append([]any{p.kind.list + "_index", p.index}, pairs...)...)
}

func (w *responseWriter) sendItemAdded(item *outputItem, body *node) {
	w.items, w.openItems = append(w.items, item), append(w.openItems, item)
	w.send("response.output_item.added", "output_index", item.index, "item", body)
}

func (w *responseWriter) sendItemDone(item *outputItem) {
	w.openItems = slices.DeleteFunc(w.openItems, func(open *outputItem) bool { return open == item })
	w.send("response.output_item.done", "output_index", item.index, "item", w.filled(item))
}

// streamedArguments has, for a kind of call, the key that the API sends in deltas and the start of those events' names.
var streamedArguments = map[string][2]string{
	"function_call":         {"arguments", "response.function_call_arguments"},
	"mcp_call":              {"arguments", "response.mcp_call_arguments"},
	"custom_tool_call":      {"input", "response.custom_tool_call_input"},
	"code_interpreter_call": {"code", "response.code_interpreter_call_code"},
}

// sendWholeItem sends every event of an item that does not flow, once it is closed.
func (w *responseWriter) sendWholeItem(item *outputItem) (finished bool) {
	if !item.closed {
		return false
	}
	if streamed, ok := streamedArguments[item.body.Get("type").Text()]; ok {
		key, event := streamed[0], streamed[1]
		w.sendItemAdded(item, item.body.Clone().Set(key, "").Set("status", "in_progress"))
		w.sendOfItem(item, event+".delta", "delta", item.body.Get(key).Text())
		w.sendOfItem(item, event+".done", key, item.body.Get(key).Text(), "name", item.body.Get("name"))
	} else {
		w.sendItemAdded(item, item.body)
	}
	for _, name := range item.progress {
		w.sendOfItem(item, name)
	}
	w.sendItemDone(item)
	return true
}

func (w *responseWriter) sendPartAdded(p *itemPart) {
	p.announced, w.openPart = true, p
	empty := tree.Object("type", p.kind.name, p.kind.key, "")
	if p.kind == outputText {
		empty.Set("annotations", tree.List())
	}
	w.sendOfPart(p, p.kind.partEvent+".added", "part", empty)
}

// sendText sends what has passed of a part, and its end once that is all.
func (w *responseWriter) sendText(p *itemPart) (finished bool) {
	if text := p.take(); text != "" {
		p.sent = append(p.sent, text...)
		w.sendOfText(p, ".delta", "delta", text)
	}
	if p.done() {
		w.sendPartDone(p)
	}
	return p.done()
}

func (w *responseWriter) sendOfText(p *itemPart, step, key, text string) {
	if p.kind == outputText {
		w.sendOfPart(p, p.kind.textEvent+step, key, text, "logprobs", tree.List())
	} else {
		w.sendOfPart(p, p.kind.textEvent+step, key, text)
	}
}

func (w *responseWriter) sendPartDone(p *itemPart) {
	for i, annotation := range p.annotations {
		w.sendOfPart(p, "response.output_text.annotation.added", "annotation_index", i, "annotation", annotation)
	}
	w.openPart = nil
	w.sendOfText(p, ".done", p.kind.key, string(p.sent))
	w.sendOfPart(p, p.kind.partEvent+".done", "part", p.filled())
}

func (p *itemPart) filled() *node { return p.body.Clone().Set(p.kind.key, string(p.sent)) }

// withoutParts empties the lists of parts that an item has.
func withoutParts(item *node) *node {
	empty := item.Clone()
	for _, list := range partLists {
		if !item.Get(list).IsNull() {
			empty.Set(list, tree.List())
		}
	}
	return empty
}

// filled returns an item with the text that the client has had.
func (w *responseWriter) filled(item *outputItem) *node {
	body := item.body.Clone()
	for _, p := range item.parts {
		if p.announced {
			body.Set(p.kind.list, append(body.Get(p.kind.list).Items(), p.filled()))
		}
	}
	return body
}

func (w *responseWriter) output() []*node {
	output := make([]*node, len(w.items))
	for i, item := range w.items {
		output[i] = w.filled(item)
	}
	return output
}

// sendFiltered closes what is open, and ends the response as the API's own filter does.
func (w *responseWriter) sendFiltered() {
	if w.response == nil {
		w.sendResponse("response.created", newResponse(w.x))
	}
	if w.openPart != nil {
		w.sendPartDone(w.openPart)
	}
	for len(w.openItems) > 0 {
		w.openItems[0].body.Set("status", "incomplete")
		w.sendItemDone(w.openItems[0])
	}
	w.sendResponse("response.incomplete", markFiltered(w.response, w.output()))
}
