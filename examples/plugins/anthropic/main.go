// Anthropic is a plugin that adapts the Anthropic Messages API. It never sees the key.
package main

import (
	"errors"
	"strconv"
	"strings"

	"github.com/jostle/jostle/sdk"
	"github.com/jostle/jostle/sdk/guest"
)

func init() {
	guest.Serve(guest.Module{Services: []guest.Service{{
		Name:    "messages",
		Doc:     "Asks a model over the Anthropic Messages API.",
		Example: `model = "claude-sonnet-5-6"`,
		Params: []sdk.Param{
			{Name: "model", Kind: sdk.String, Doc: "The model's name at the API.", Required: true},
			{Name: "system", Kind: sdk.String, Doc: "The system prompt."},
			{Name: "max_tokens", Kind: sdk.Int, Doc: "The longest reply, thinking included.", Default: 1024},
			{Name: "temperature", Kind: sdk.Number, Doc: "Only older models take it."},
			{Name: "base_url", Kind: sdk.String, Doc: "The server.", Default: "https://api.anthropic.com"},
		},
		ExampleParams: sdk.Params{"model": "claude-sonnet-5-6"},
		Hosts:         []string{"api.anthropic.com"},
		Secrets:       map[string]string{"Authorization": "Bearer ${ANTHROPIC_API_KEY}"},
		Request:       request,
		Answer:        answer,
	}}})
}

func request(setup *sdk.Setup, in *sdk.Request) (sdk.HTTPRequest, error) {
	body := map[string]any{"messages": []any{map[string]any{"role": "user", "content": strings.Join(in.Inputs, "\n")}}}
	for _, name := range []string{"model", "system", "max_tokens", "temperature"} {
		if value, ok := setup.Params[name]; ok {
			body[name] = value
		}
	}
	return sdk.HTTPRequest{
		URL:     strings.TrimSuffix(setup.Params.String("base_url"), "/") + "/v1/messages",
		Headers: map[string]string{"anthropic-version": "2026-10-21"},
		JSON:    body,
	}, nil
}

// object has getters that give zero values for what is missing.
func object(value any) sdk.Params {
	table, _ := value.(map[string]any)
	return table
}

func answer(_ *sdk.Setup, _ *sdk.Request, reply *sdk.HTTPResponse) (sdk.Answer, error) {
	message := object(reply.JSON)
	if reply.Status != 200 {
		kind := sdk.Refused
		if reply.Status == 404 {
			kind = sdk.Misconfigured
		}
		why := object(message["error"]).String("message")
		return sdk.Answer{}, &sdk.Failure{Kind: kind, Err: errors.New("the API answered " + strconv.Itoa(reply.Status) + ": " + why)}
	}
	blocks, ok := message["content"].([]any)
	if !ok {
		return sdk.Answer{}, errors.New("the reply is not a message; check base_url")
	}
	reason := message.String("stop_reason")
	switch reason {
	case "refusal":
		why := object(message["stop_details"]).String("explanation")
		return refuse(strings.TrimSuffix("the model refused: "+why, ": "))
	case "pause_turn", "schema_enforcement_failed":
		return refuse("the reply is not an answer: its stop_reason is " + reason)
	case "max_tokens", "model_context_window_exceeded":
		reason = "length"
	}
	var text strings.Builder
	var calls []any
	for _, block := range blocks {
		switch object(block).String("type") {
		case "text":
			text.WriteString(object(block).String("text"))
		case "tool_use":
			calls = append(calls, block)
		}
	}
	meta := map[string]any{"finish_reason": reason, "stop_reason": message["stop_reason"], "usage": message["usage"]}
	if calls != nil {
		meta["tool_calls"] = calls
	}
	return sdk.Answer{Output: text.String(), Meta: meta}, nil
}

func refuse(why string) (sdk.Answer, error) {
	return sdk.Answer{}, &sdk.Failure{Kind: sdk.Refused, Err: errors.New(why)}
}

func main() {}
