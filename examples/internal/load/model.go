package load

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// API is one wire format, as far as a reply of plain text needs.
type API struct {
	Name, Path string
	// whole and delta have a %s for a JSON string. Events are separated by line breaks.
	whole, start, delta, end string
	// text is the path of the text in a delta, and filtered is in the last events of a blocked stream.
	text, filtered string
}

// APIs lists those that the proxy reads.
var APIs = []API{{
	Name: "Chat completions", Path: "/v1/chat/completions", text: "choices.0.delta.content", filtered: `"content_filter"`,
	whole: `{"id":"chatcmpl-1","object":"chat.completion","created":1,"model":"m","choices":[{"index":0,"message":{"role":"assistant","content":%s},"finish_reason":"stop"}],"usage":{"prompt_tokens":9,"completion_tokens":99,"total_tokens":108}}`,
	start: `{"id":"chatcmpl-1","object":"chat.completion.chunk","created":1,"model":"m","choices":[{"index":0,"delta":{"role":"assistant"}}]}`,
	delta: `{"id":"chatcmpl-1","object":"chat.completion.chunk","created":1,"model":"m","choices":[{"index":0,"delta":{"content":%s},"finish_reason":null}]}`,
	end:   `{"id":"chatcmpl-1","object":"chat.completion.chunk","created":1,"model":"m","choices":[{"index":0,"delta":{},"finish_reason":"stop"}]}` + "\n[DONE]",
}, {
	Name: "Responses", Path: "/v1/responses", text: "delta", filtered: `"content_filter"`,
	whole: `{"id":"resp_1","object":"response","model":"m","status":"completed","output":[{"type":"message","id":"msg_1","role":"assistant","content":[{"type":"output_text","annotations":[],"text":%s}]}],"usage":{"input_tokens":9,"output_tokens":99}}`,
	start: `{"type":"response.created","response":{"id":"resp_1","object":"response","model":"m","status":"in_progress","output":[]}}
{"type":"response.output_item.added","output_index":0,"item":{"type":"message","id":"msg_1","role":"assistant","content":[]}}`,
	delta: `{"type":"response.output_text.delta","item_id":"msg_1","output_index":0,"content_index":0,"delta":%s,"logprobs":[]}`,
	end:   `{"type":"response.completed","response":{"id":"resp_1","object":"response","model":"m","status":"completed","output":[]}}`,
}, {
	Name: "Anthropic messages", Path: "/v1/messages", text: "delta.text", filtered: `"refusal"`,
	whole: `{"id":"msg_1","type":"message","role":"assistant","model":"m","content":[{"type":"text","text":%s}],"stop_reason":"end_turn","usage":{"input_tokens":9,"output_tokens":99}}`,
	start: `{"type":"message_start","message":{"id":"msg_1","type":"message","role":"assistant","model":"m","content":[]}}
{"type":"content_block_start","index":0,"content_block":{"type":"text","text":""}}`,
	delta: `{"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":%s}}`,
	end: `{"type":"content_block_stop","index":0}
{"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"output_tokens":99}}
{"type":"message_stop"}`,
}}

// Order is a request to Model, which says Input back.
type Order struct {
	Input  string `json:"input"`
	Stream bool   `json:"stream"`
	// Pause is the time between tokens. After DieAt of them, unless that is 0, the connection is cut.
	Pause time.Duration `json:"pause"`
	DieAt int           `json:"die_at"`
}

const tokenChars = 4

// Model is an upstream for each of the APIs.
func Model() http.Handler {
	routes := http.NewServeMux()
	for _, api := range APIs {
		routes.HandleFunc(api.Path, api.answer)
	}
	return routes
}

func (api API) answer(w http.ResponseWriter, r *http.Request) {
	var order Order
	if err := json.NewDecoder(r.Body).Decode(&order); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	if !order.Stream {
		fmt.Fprintf(w, api.whole, encode(order.Input))
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(events string) {
		fmt.Fprintf(w, "data: %s\n\n", strings.ReplaceAll(events, "\n", "\n\ndata: "))
		_ = http.NewResponseController(w).Flush()
	}
	send(api.start)
	for rest, tokens := []rune(order.Input), 1; len(rest) > 0 && r.Context().Err() == nil; tokens++ {
		n := min(len(rest), tokenChars)
		send(fmt.Sprintf(api.delta, encode(string(rest[:n]))))
		if rest = rest[n:]; tokens == order.DieAt {
			panic(http.ErrAbortHandler)
		}
		time.Sleep(order.Pause)
	}
	send(api.end)
}

func encode(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

// Body returns the order as a request's body.
func (o Order) Body() string { return encode(o) }
