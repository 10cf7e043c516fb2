// Package chat writes a request as the turns of a chat, and a chat as text.
package chat

import (
	"maps"
	"slices"
	"strings"

	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

// Turns returns what a chat model is sent: the system prompt, the earlier turns, and then the request's
// own chat, or else its inputs as one turn.
func Turns(request *sdk.Request, inputs []string, earlier []any) (turns []any) {
	if request.System != "" {
		turns = append(turns, map[string]any{"role": "system", "content": request.System})
	}
	turns = append(turns, earlier...)
	if len(request.Messages) == 0 {
		return append(turns, map[string]any{"role": "user", "content": Lines(inputs, request.Inputs)})
	}
	for _, turn := range request.Messages {
		turns = append(turns, turn)
	}
	return turns
}

// Lines joins several texts, each under its name. One text stands alone.
func Lines(names, texts []string) string {
	lines := slices.Clone(texts)
	for i := 0; len(lines) > 1 && i < min(len(lines), len(names)); i++ {
		lines[i] = names[i] + ": " + lines[i]
	}
	return strings.Join(lines, "\n")
}

// Written puts each turn under its role. A chat of one turn is just its text.
func Written(turns []map[string]any) string {
	var roles, texts []string
	for _, turn := range turns {
		text := record.Written(Text(turn["content"]))
		if calls := turn["tool_calls"]; calls != nil {
			text = strings.TrimSpace(text + " " + record.Written(calls))
		}
		roles, texts = append(roles, record.Written(turn["role"])), append(texts, text)
	}
	return Lines(roles, texts)
}

// Text takes the text from content that is a list of parts, which is nil if no part has any. Other content stays.
func Text(content any) any {
	parts, ok := content.([]any)
	if !ok {
		return content
	}
	var joined any
	for _, part := range parts {
		if text, ok := textOf(part); ok {
			before, _ := joined.(string)
			joined = before + text
		}
	}
	return joined
}

func textOf(part any) (string, bool) {
	object, _ := part.(map[string]any)
	text, ok := object["text"].(string)
	return text, ok && (object["type"] == "text" || object["type"] == "input_text" || object["type"] == "output_text")
}

// WithLastTurn returns a chat whose last user turn has another text. Its other parts, such as images, stay.
func WithLastTurn(turns []map[string]any, text string) []map[string]any {
	turns = slices.Clone(turns)
	for i, turn := range slices.Backward(turns) {
		if turn["role"] != "user" {
			continue
		}
		turns[i] = maps.Clone(turn)
		turns[i]["content"] = text
		parts, _ := turn["content"].([]any)
		others := slices.DeleteFunc(slices.Clone(parts), func(part any) bool {
			_, isText := textOf(part)
			return isText
		})
		if len(others) > 0 {
			turns[i]["content"] = append(others, map[string]any{"type": "text", "text": text})
		}
		return turns
	}
	return append(turns, map[string]any{"role": "user", "content": text})
}
