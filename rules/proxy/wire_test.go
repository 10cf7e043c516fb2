package proxy_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// script is what a model says. Each text comes in the pieces that a stream has it in.
type script struct {
	reasoning, arguments []string
	// parts are the blocks of the output. Chat has them as one text.
	parts [][]string
}

// heard is what a client makes of a reply.
type heard struct {
	reasoning, arguments string
	parts                []string
	filtered, failed     bool
}

func (h heard) text() string { return strings.Join(h.parts, "") }

// format writes and reads one API, without the code under test.
type format struct {
	path   string
	whole  func(script) any
	events func(script) []any
	read   func(body gjson.Result) heard
	listen func(t testing.TB, events []gjson.Result) heard
}

type obj = map[string]any

var formats = map[string]format{
	"chat":      {"/v1/chat/completions", wholeChat, chatEvents, readChat, listenToChat},
	"messages":  {"/v1/messages", wholeMessage, messageEvents, readMessage, listenToMessage},
	"responses": {"/v1/responses", wholeResponse, responseEvents, readResponse, listenToResponse},
}

func join(pieces []string) string { return strings.Join(pieces, "") }

func encode(value any) string {
	if text, isText := value.(string); isText {
		return text
	}
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}

func eventStream(events ...any) string {
	var out strings.Builder
	for _, event := range events {
		fmt.Fprintf(&out, "data: %s\n\n", encode(event))
	}
	return out.String()
}

func eventsOf(stream string) (events []gjson.Result) {
	for line := range strings.Lines(stream) {
		if data, isData := strings.CutPrefix(line, "data: "); isData {
			events = append(events, gjson.Parse(data))
		}
	}
	return events
}

func logprobs(text string) []any {
	return []any{obj{"token": text, "logprob": -0.5, "bytes": []rune(text)}}
}

func wholeChat(s script) any {
	var text string
	for _, part := range s.parts {
		text += join(part)
	}
	message := obj{"role": "assistant", "content": text, "reasoning_content": join(s.reasoning)}
	if s.arguments != nil {
		message["tool_calls"] = []any{obj{"id": "call_1", "type": "function", "function": obj{"name": "send", "arguments": join(s.arguments)}}}
	}
	choice := obj{"index": 0, "message": message, "finish_reason": "stop", "logprobs": obj{"content": logprobs(text)}}
	return obj{"id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": "m", "choices": []any{choice}}
}

func chunk(index int, delta obj, finishReason any) obj {
	choice := obj{"index": index, "delta": delta, "finish_reason": finishReason}
	if text, has := delta["content"].(string); has {
		choice["logprobs"] = obj{"content": logprobs(text)}
	}
	return obj{"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 1, "model": "m", "choices": []any{choice}}
}

func chatEvents(s script) []any {
	events := []any{chunk(0, obj{"role": "assistant", "content": ""}, nil)}
	add := func(delta obj) { events = append(events, chunk(0, delta, nil)) }
	for _, piece := range s.reasoning {
		add(obj{"reasoning_content": piece})
	}
	for _, part := range s.parts {
		for _, piece := range part {
			add(obj{"content": piece})
		}
	}
	if s.arguments != nil {
		add(obj{"tool_calls": []any{obj{"index": 0, "id": "call_1", "type": "function", "function": obj{"name": "send", "arguments": ""}}}})
	}
	for _, piece := range s.arguments {
		add(obj{"tool_calls": []any{obj{"index": 0, "function": obj{"arguments": piece}}}})
	}
	return append(events, chunk(0, obj{}, "stop"), "[DONE]")
}

func readChat(body gjson.Result) heard {
	message := body.Get("choices.0.message")
	return heard{
		reasoning: message.Get("reasoning_content").Str, arguments: message.Get("tool_calls.0.function.arguments").Str,
		parts: []string{message.Get("content").Str}, filtered: body.Get("choices.0.finish_reason").Str == "content_filter",
	}
}

func listenToChat(t testing.TB, events []gjson.Result) heard {
	h, finishes := heard{parts: []string{""}}, 0
	for _, event := range events {
		delta := event.Get("choices.0.delta")
		h.reasoning += delta.Get("reasoning_content").Str
		h.parts[0] += delta.Get("content").Str
		h.arguments += delta.Get("tool_calls.0.function.arguments").Str
		if reason := event.Get("choices.0.finish_reason").Str; reason != "" {
			h.filtered, finishes = reason == "content_filter", finishes+1
		}
		h.failed = event.Get("error").Exists()
	}
	if ended := finishes == 1 && strings.HasPrefix(events[len(events)-1].Raw, "[DONE]"); !ended && !h.failed {
		t.Fatalf("the stream has no proper end: %v", events)
	}
	return h
}

func wholeMessage(s script) any {
	content := []any{}
	if s.reasoning != nil {
		content = append(content, obj{"type": "thinking", "thinking": join(s.reasoning), "signature": "c2ln"})
	}
	for _, part := range s.parts {
		content = append(content, obj{"type": "text", "text": join(part)})
	}
	if s.arguments != nil {
		content = append(content, obj{"type": "tool_use", "id": "toolu_1", "name": "send", "input": json.RawMessage(join(s.arguments))})
	}
	return obj{"id": "msg_1", "type": "message", "role": "assistant", "model": "m", "content": content,
		"stop_reason": "end_turn", "usage": obj{"input_tokens": 3, "output_tokens": 5}}
}

func messageEvents(s script) []any {
	events, index := []any{obj{"type": "message_start", "message": wholeMessage(script{})}, obj{"type": "ping"}}, 0
	block := func(start obj, kind, key string, pieces []string, last ...any) {
		events = append(events, obj{"type": "content_block_start", "index": index, "content_block": start})
		for _, piece := range pieces {
			events = append(events, obj{"type": "content_block_delta", "index": index, "delta": obj{"type": kind, key: piece}})
		}
		for _, delta := range last {
			events = append(events, obj{"type": "content_block_delta", "index": index, "delta": delta})
		}
		events = append(events, obj{"type": "content_block_stop", "index": index})
		index++
	}
	if s.reasoning != nil {
		block(obj{"type": "thinking", "thinking": "", "signature": ""}, "thinking_delta", "thinking", s.reasoning, obj{"type": "signature_delta", "signature": "c2ln"})
	}
	for _, part := range s.parts {
		block(obj{"type": "text", "text": ""}, "text_delta", "text", part)
	}
	if s.arguments != nil {
		block(obj{"type": "tool_use", "id": "toolu_1", "name": "send", "input": obj{}}, "input_json_delta", "partial_json", s.arguments)
	}
	return append(events, obj{"type": "message_delta", "delta": obj{"stop_reason": "end_turn"}, "usage": obj{"output_tokens": 5}}, obj{"type": "message_stop"})
}

func readMessage(body gjson.Result) heard {
	h := heard{filtered: body.Get("stop_reason").Str == "refusal"}
	for _, block := range body.Get("content").Array() {
		h.reasoning += block.Get("thinking").Str
		h.arguments += block.Get("input").Raw
		if block.Get("type").Str == "text" {
			h.parts = append(h.parts, block.Get("text").Str)
		}
	}
	return h
}

func listenToMessage(t testing.TB, events []gjson.Result) (h heard) {
	blocks, open := 0, false
	for _, event := range events {
		index, delta := int(event.Get("index").Int()), event.Get("delta")
		inOrder := true
		switch event.Get("type").Str {
		case "content_block_start":
			inOrder, open, blocks = !open && index == blocks, true, blocks+1
			if event.Get("content_block.type").Str == "text" {
				h.parts = append(h.parts, "")
			}
		case "content_block_delta":
			inOrder = open && index == blocks-1
			h.reasoning, h.arguments = h.reasoning+delta.Get("thinking").Str, h.arguments+delta.Get("partial_json").Str
			if delta.Get("text").Exists() {
				h.parts[len(h.parts)-1] += delta.Get("text").Str
			}
		case "content_block_stop":
			inOrder, open = open && index == blocks-1, false
		case "message_delta":
			inOrder, h.filtered = !open, delta.Get("stop_reason").Str == "refusal"
		case "error":
			h.failed = true
		}
		if !inOrder {
			t.Fatalf("%s is out of order in %v", event, events)
		}
	}
	if whole := events[0].Get("type").Str == "message_start" && events[len(events)-1].Get("type").Str == "message_stop"; !whole && !h.failed {
		t.Fatalf("the stream has no proper start or end: %v", events)
	}
	return h
}

func responseWith(status string, output ...any) obj {
	return obj{"id": "resp_1", "object": "response", "created_at": 1, "model": "m", "status": status, "error": nil,
		"output": append([]any{}, output...), "tools": []any{}, "tool_choice": "auto", "parallel_tool_calls": true}
}

func textPart(text string) obj {
	return obj{"type": "output_text", "text": text, "annotations": []any{}, "logprobs": logprobs(text)}
}

func responseItems(s script) (items []any) {
	if s.reasoning != nil {
		items = append(items, obj{"type": "reasoning", "id": "rs_1", "summary": []any{obj{"type": "summary_text", "text": join(s.reasoning)}}})
	}
	content := []any{}
	for _, part := range s.parts {
		content = append(content, textPart(join(part)))
	}
	items = append(items, obj{"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": content})
	if s.arguments != nil {
		items = append(items, obj{"type": "function_call", "id": "fc_1", "call_id": "call_1", "name": "send", "arguments": join(s.arguments)})
	}
	return items
}

func wholeResponse(s script) any { return responseWith("completed", responseItems(s)...) }

func responseEvents(s script) (events []any) {
	events = append(events, obj{"type": "response.created", "response": responseWith("in_progress")})
	for index, item := range responseItems(s) {
		id := item.(obj)["id"]
		add := func(name string, fields obj) {
			fields["type"], fields["output_index"], fields["item_id"] = "response."+name, index, id
			events = append(events, fields)
		}
		switch kind := item.(obj)["type"]; kind {
		case "reasoning":
			add("output_item.added", obj{"item": obj{"type": kind, "id": id, "summary": []any{}}})
			add("reasoning_summary_part.added", obj{"summary_index": 0, "part": obj{"type": "summary_text", "text": ""}})
			for _, piece := range s.reasoning {
				add("reasoning_summary_text.delta", obj{"summary_index": 0, "delta": piece})
			}
			add("reasoning_summary_text.done", obj{"summary_index": 0, "text": join(s.reasoning)})
			add("reasoning_summary_part.done", obj{"summary_index": 0, "part": obj{"type": "summary_text", "text": join(s.reasoning)}})
		case "message":
			add("output_item.added", obj{"item": obj{"type": kind, "id": id, "role": "assistant", "status": "in_progress", "content": []any{}}})
			for i, part := range s.parts {
				add("content_part.added", obj{"content_index": i, "part": textPart("")})
				for _, piece := range part {
					add("output_text.delta", obj{"content_index": i, "delta": piece, "logprobs": logprobs(piece)})
				}
				add("output_text.done", obj{"content_index": i, "text": join(part), "logprobs": logprobs(join(part))})
				add("content_part.done", obj{"content_index": i, "part": textPart(join(part))})
			}
		default:
			add("output_item.added", obj{"item": obj{"type": kind, "id": id, "call_id": "call_1", "name": "send", "arguments": ""}})
			for _, piece := range s.arguments {
				add("function_call_arguments.delta", obj{"delta": piece})
			}
			add("function_call_arguments.done", obj{"arguments": join(s.arguments)})
		}
		add("output_item.done", obj{"item": item})
	}
	return append(events, obj{"type": "response.completed", "response": wholeResponse(s)})
}

func readResponse(body gjson.Result) heard {
	h := heard{filtered: body.Get("status").Str == "incomplete" && body.Get("incomplete_details.reason").Str == "content_filter"}
	for _, item := range body.Get("output").Array() {
		h.reasoning, h.arguments = h.reasoning+item.Get("summary.0.text").Str, h.arguments+item.Get("arguments").Str
		for _, part := range item.Get("content").Array() {
			h.parts = append(h.parts, part.Get("text").Str)
		}
	}
	return h
}

// listenToResponse also checks that every repeat of a text says what its deltas did.
func listenToResponse(t testing.TB, events []gjson.Result) (h heard) {
	var done []any
	for i, event := range events {
		delta, agrees := event.Get("delta").Str, true
		switch strings.TrimPrefix(event.Get("type").Str, "response.") {
		case "content_part.added":
			h.parts = append(h.parts, "")
		case "output_text.delta":
			h.parts[event.Get("content_index").Int()] += delta
		case "reasoning_summary_text.delta":
			h.reasoning += delta
		case "function_call_arguments.delta":
			h.arguments += delta
		case "output_text.done", "content_part.done":
			agrees = event.Get("text").Str+event.Get("part.text").Str == h.parts[event.Get("content_index").Int()]
		case "reasoning_summary_text.done", "reasoning_summary_part.done":
			agrees = event.Get("text").Str+event.Get("part.text").Str == h.reasoning
		case "function_call_arguments.done":
			agrees = event.Get("arguments").Str == h.arguments
		case "output_item.done":
			done = append(done, json.RawMessage(event.Get("item").Raw))
		case "error":
			h.failed = true
			return h
		}
		if !agrees || event.Get("sequence_number").Int() != int64(i) {
			t.Fatalf("%s does not follow from the events before it in %v", event, events)
		}
	}
	last := readResponse(events[len(events)-1].Get("response"))
	h.filtered = last.filtered
	byItems := readResponse(gjson.Parse(encode(obj{"output": done})))
	byItems.filtered = last.filtered
	if events[0].Get("type").Str != "response.created" || fmt.Sprint(last) != fmt.Sprint(h) || fmt.Sprint(byItems) != fmt.Sprint(h) {
		t.Fatalf("the deltas say %+v, the items %+v and the response %+v", h, byItems, last)
	}
	return h
}
