// Package parity has promptfoo configs that cover what jostle carries over, a scripted server for them, and
// what promptfoo made of them. A test holds jostle to that record, and a benchmark holds promptfoo to it.
package parity

import (
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
)

type object = map[string]any

// Server speaks OpenAI's API. The model parrot repeats the last message, shout does so in capitals, and grader
// passes what has GOOD in it. An embedding counts the letters. Any other path answers with {"reply": {"text": …}}.
type Server struct {
	mu       sync.Mutex
	requests map[string]bool
}

// Environment points both programs at a Server.
func Environment(address string) map[string]string {
	return map[string]string{"OPENAI_BASE_URL": address + "/v1", "OPENAI_API_BASE_URL": address + "/v1", "OPENAI_API_KEY": "none", "APP_URL": address}
}

// TakeRequests returns what the models under test were asked since the last call, as JSON with sorted keys.
func (s *Server) TakeRequests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer clear(s.requests)
	return slices.Sorted(maps.Keys(s.requests))
}

func (s *Server) record(body []byte) {
	var fields any
	_ = json.Unmarshal(body, &fields) // the caller has read it once
	sorted, _ := json.Marshal(fields)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.requests == nil {
		s.requests = map[string]bool{}
	}
	s.requests[string(sorted)] = true
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Model, Question string
		Input           any
		Messages        []struct{ Content string }
	}
	body, _ := io.ReadAll(r.Body)
	if err := json.Unmarshal(body, &request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	var reply object
	switch {
	case r.URL.Path == "/v1/embeddings":
		reply = embeddings(request.Input)
	case request.Model == "grader":
		reply = completion(object{"content": grade(string(body))}, "stop")
	case len(request.Messages) > 0:
		s.record(body)
		reply = chat(request.Model, request.Messages[len(request.Messages)-1].Content)
	default:
		s.record(body)
		reply = object{"reply": object{"text": request.Question}}
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(reply) // the client reports a reply that is cut off
}

// chat leaves out a leading "Say: ", since promptfoo sends a prompt that is JSON as a chat.
// It calls a tool for "call NAME ARGUMENTS", and runs out of tokens for "cut".
func chat(model, text string) object {
	text = strings.TrimPrefix(text, "Say: ")
	if call, ok := strings.CutPrefix(text, "call "); ok {
		name, arguments, _ := strings.Cut(call, " ")
		calls := []object{{"id": "1", "type": "function", "function": object{"name": name, "arguments": arguments}}}
		return completion(object{"content": nil, "tool_calls": calls}, "tool_calls")
	}
	if text == "cut" {
		return completion(object{"content": text}, "length")
	}
	if model == "shout" {
		text = strings.ToUpper(text)
	}
	return completion(object{"content": text}, "stop")
}

func completion(message object, finish string) object {
	message["role"] = "assistant"
	return object{
		"choices": []object{{"index": 0, "message": message, "finish_reason": finish}},
		"usage":   object{"prompt_tokens": 10, "completion_tokens": 20, "total_tokens": 30},
	}
}

// grade gives one opinion in whichever form the prompt asks for.
func grade(prompt string) string {
	forms := [2]string{`{"pass": false, "score": 0.2, "reason": "poor"}`, `{"pass": true, "score": 0.8, "reason": "good"}`}
	switch {
	case strings.Contains(prompt, "[Criterion]"):
		forms = [2]string{"It is poor.\nN", "It is good.\nY"}
	case strings.Contains(prompt, "expert_answer"):
		forms = [2]string{`{"category": "D", "reason": "poor"}`, `{"category": "C", "reason": "good"}`}
	}
	if strings.Contains(prompt, "GOOD") {
		return forms[1]
	}
	return forms[0]
}

func embeddings(input any) object {
	texts, isList := input.([]any)
	if !isList {
		texts = []any{input}
	}
	var data []object
	for i, item := range texts {
		text, _ := item.(string)
		counts := make([]int, 26)
		for letter := range counts {
			counts[letter] = strings.Count(text, string(rune('a'+letter)))
		}
		data = append(data, object{"index": i, "embedding": counts})
	}
	return object{"data": data, "usage": object{"prompt_tokens": 1, "total_tokens": 1}}
}
