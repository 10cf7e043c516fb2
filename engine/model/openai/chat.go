package openai

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/jostle/jostle/engine/internal/chat"
	"github.com/jostle/jostle/engine/model/internal/reply"
	"github.com/jostle/jostle/engine/model/internal/setting"
	"github.com/jostle/jostle/engine/model/internal/web"
	"github.com/jostle/jostle/sdk"
)

type chatModel struct {
	*server
	system, history string
	inputs          []string
	tools           []any
}

func (s *server) chatModel(setup sdk.Setup) (model *sdk.Model, err error) {
	c := &chatModel{server: s, history: setup.Params.String("history"), inputs: setup.Inputs}
	if c.tools, err = readTools(setup.Params); err != nil {
		return nil, err
	}
	model = s.Model(s.name, web.OneByOne(c.ask))
	model.Chats, model.Sent = true, c.sent
	if c.history != "" {
		model.Columns = []string{c.history}
	}
	c.system, err = setting.System(setup.Params)
	model.System = c.system
	return model, err
}

func (c *chatModel) ask(ctx context.Context, request *sdk.Request) (sdk.Answer, error) {
	messages, err := c.messages(*request)
	if err != nil {
		return sdk.Answer{}, err
	}
	fields := map[string]any{"messages": messages}
	if c.tools != nil {
		fields["tools"] = c.tools
	}
	completion, err := c.post(ctx, "chat/completions", fields, asJSON)
	if err != nil {
		return sdk.Answer{}, err
	}
	return c.read(completion)
}

func (c *chatModel) sent(request *sdk.Request) any {
	messages, err := c.messages(*request)
	if err != nil {
		return nil
	}
	return messages
}

func (c *chatModel) messages(request sdk.Request) ([]any, error) {
	request.System = cmp.Or(request.System, c.system)
	earlier, err := c.earlier(request.Row)
	return chat.Turns(&request, c.inputs, earlier), err
}

// earlier reads the history, which a table's cell holds as JSON text.
func (c *chatModel) earlier(row map[string]any) ([]any, error) {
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

// read keeps a cut-off answer, and null content, for the tests to judge by finish_reason. A reply that is
// no answer has cost its tokens all the same, so those come with the error.
func (c *chatModel) read(completion map[string]any) (sdk.Answer, error) {
	var choice map[string]any
	if choices, _ := completion["choices"].([]any); len(choices) > 0 {
		choice, _ = choices[0].(map[string]any)
	}
	content, extras := reply.OfChatAPI(completion)
	extras.Refusal = c.Hidden(extras.Refusal)
	answer := sdk.Answer{Output: content, Meta: map[string]any{}}
	// An empty list of calls stays too, since a test may take its length.
	if extras.ToolCalls != nil {
		answer.Meta["tool_calls"] = extras.ToolCalls
	}
	extras.AddTo(&answer)
	spent := sdk.Answer{Meta: answer.Meta}
	_, hasMessage := choice["message"].(map[string]any)
	_, isText := content.(string)
	switch {
	case choice["error"] != nil:
		return spent, c.reported(choice)
	case answer.Err != nil:
		return spent, answer.Err
	case !hasMessage:
		return spent, c.unexpected("a message in choices", completion)
	case !isText && content != nil:
		return spent, c.unexpected("text as its content", content)
	}
	return answer, nil
}
