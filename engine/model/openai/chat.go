package openai

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/jostle/jostle/engine/internal/finish"
	"github.com/jostle/jostle/engine/model/internal/reply"
	"github.com/jostle/jostle/engine/model/internal/web"
	"github.com/jostle/jostle/sdk"
)

type chat struct {
	*server
	system, history string
	inputs          []string
}

func (s *server) chatModel(setup sdk.Setup) (*sdk.Model, error) {
	c := &chat{server: s, system: setup.Params.String("system"), history: setup.Params.String("history"), inputs: setup.Inputs}
	if file := setup.Params.File("system_file"); file != nil {
		if c.system != "" {
			return nil, errors.New("system and system_file both give the system prompt: keep one")
		}
		c.system = strings.TrimPrefix(string(file), "\ufeff")
	}
	model := s.Model(s.name, web.OneByOne(c.ask))
	if c.history != "" {
		model.Columns = []string{c.history}
	}
	return model, nil
}

func (c *chat) ask(ctx context.Context, request *sdk.Request) (sdk.Answer, error) {
	messages, err := c.messages(request)
	if err != nil {
		return sdk.Answer{}, err
	}
	completion, err := c.post(ctx, "chat/completions", map[string]any{"messages": messages}, asJSON)
	if err != nil {
		return sdk.Answer{}, err
	}
	return c.read(completion)
}

func (c *chat) messages(request *sdk.Request) ([]any, error) {
	var messages []any
	if c.system != "" {
		messages = append(messages, map[string]any{"role": "system", "content": c.system})
	}
	if c.history != "" {
		earlier, err := c.earlier(request.Row)
		if err != nil {
			return nil, err
		}
		messages = append(messages, earlier...)
	}
	lines := append([]string{}, request.Inputs...)
	if len(lines) > 1 {
		for i, name := range c.inputs {
			lines[i] = name + ": " + lines[i]
		}
	}
	return append(messages, map[string]any{"role": "user", "content": strings.Join(lines, "\n")}), nil
}

// earlier reads the history, which a table's cell holds as JSON text.
func (c *chat) earlier(row map[string]any) ([]any, error) {
	value := row[c.history]
	if text, isText := value.(string); isText {
		if strings.TrimSpace(text) == "" {
			return nil, nil
		}
		_ = json.Unmarshal([]byte(text), &value) // text that is not JSON stays, and is refused below
	}
	list, ok := value.([]any)
	for _, item := range list {
		message, _ := item.(map[string]any)
		_, hasRole := message["role"].(string)
		ok = ok && hasRole
	}
	if value != nil && !ok {
		return nil, fmt.Errorf(`the column %s must be a list of messages, as in [{"role": "user", "content": "Hi"}], but is %s`, c.history, reply.Show(value))
	}
	return list, nil
}

// read keeps a cut-off answer, and null content, for the tests to judge by finish_reason.
func (c *chat) read(completion map[string]any) (sdk.Answer, error) {
	var choice map[string]any
	if choices, _ := completion["choices"].([]any); len(choices) > 0 {
		choice, _ = choices[0].(map[string]any)
	}
	message, ok := choice["message"].(map[string]any)
	content := joinParts(message["content"])
	refusal, _ := message["refusal"].(string)
	empty := content == nil || content == ""
	answer := sdk.Answer{Output: content, Meta: map[string]any{}}
	for key, value := range map[string]any{"finish_reason": choice["finish_reason"], "tool_calls": message["tool_calls"], "usage": completion["usage"]} {
		if value != nil {
			answer.Meta[key] = value
		}
	}
	if call := message["function_call"]; call != nil && message["tool_calls"] == nil {
		answer.Meta["tool_calls"] = []any{map[string]any{"type": "function", "function": call}}
	}
	switch fault := finish.Fault(&answer); {
	case choice["error"] != nil:
		return sdk.Answer{}, c.reported(choice)
	case fault != nil:
		return sdk.Answer{}, fault
	case empty && refusal != "":
		refusal, _ = c.Hidden(refusal).(string)
		return sdk.Answer{}, &sdk.Failure{Kind: sdk.Refused, Declined: true, Err: errors.New("the model refused: " + reply.Excerpt(refusal))}
	case empty && choice["finish_reason"] == "content_filter":
		return sdk.Answer{}, &sdk.Failure{Kind: sdk.Refused, Declined: true, Err: errors.New("the server's content filter withheld the reply")}
	case !ok:
		return sdk.Answer{}, c.unexpected("a message in choices", completion)
	}
	if _, isText := content.(string); !isText && content != nil {
		return sdk.Answer{}, c.unexpected("text as its content", content)
	}
	return answer, nil
}

// joinParts takes the text from content that a server sends as a list of parts.
func joinParts(content any) any {
	parts, ok := content.([]any)
	if !ok {
		return content
	}
	var joined any
	for _, item := range parts {
		part, _ := item.(map[string]any)
		if text, ok := part["text"].(string); ok && part["type"] == "text" {
			before, _ := joined.(string)
			joined = before + text
		}
	}
	return joined
}
