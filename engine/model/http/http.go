// Package http asks any HTTP endpoint, with expressions that build its request and read its reply.
package http

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/expr-lang/expr/vm"

	"github.com/jostle/jostle/engine/internal/wav"
	"github.com/jostle/jostle/engine/model/internal/reply"
	"github.com/jostle/jostle/engine/model/internal/setting"
	"github.com/jostle/jostle/engine/model/internal/web"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

// Adapter returns the model type http.
func Adapter() sdk.Adapter {
	return sdk.Adapter{
		Name:    "http",
		Doc:     "Any HTTP endpoint, with expressions that build the request and read the reply.",
		Example: "type = \"http\"\nurl = \"http://localhost:8000/classify\"\nrequest = \"{text: input}\"\noutput = \"response.label\"",
		Params: []sdk.Param{
			{Name: "url", Kind: sdk.String, Required: true, Doc: "The endpoint. It may have ${NAME} in it."},
			{Name: "method", Kind: sdk.String, Default: "POST", Choices: []string{"POST", "PUT", "GET"}, Doc: "With GET, the fields of request go in the query."},
			web.HeadersParam(),
			{Name: "request", Kind: sdk.String, Doc: "An expression of input, audio, system, messages, passages, options, option_labels, options_text, tools and row.COLUMN that gives the body; by default those that there are, or audio for a recording."},
			{Name: "encoding", Kind: sdk.String, Default: "json", Choices: []string{"json", "form", "multipart"}, Doc: "How the fields of request are sent. A string, or audio alone, is sent as it is."},
			{Name: "batch", Kind: sdk.Bool, Default: false, Doc: "Send up to batch_size inputs in one call. Each name in request is then a list, and each expression of response gives a list."},
			{Name: "output", Kind: sdk.String, Doc: "An expression of response that gives the output. With no such expression, the reply is read as a command's is."},
			{Name: "scores", Kind: sdk.String, Doc: "An expression that gives a number for each label."},
			{Name: "entities", Kind: sdk.String, Doc: "An expression that gives a list of label, start and end."},
			{Name: "slots", Kind: sdk.String, Doc: "An expression that gives the slots of an intent."},
			{Name: "meta", Kind: sdk.String, Doc: "An expression that gives an object of further facts for the tests."},
			{Name: "tool_calls", Kind: sdk.String, Doc: "An expression that gives the calls of tools. A reply in OpenAI's or Anthropic's shape needs none."},
			{Name: "refusal", Kind: sdk.String, Doc: "An expression that gives the text of a refusal, or whether the reply is one."},
			{Name: "usage", Kind: sdk.String, Doc: "An expression that gives an object of input_tokens and output_tokens."},
			setting.SystemParam(),
			setting.SystemFileParam(),
			setting.ToolsParam(),
			setting.SampleRateParam(),
		},
		Earlier:    sdk.Params{"batch": false},
		SendsLists: true,
		New:        newModel,
	}
}

type endpoint struct {
	*web.Client
	method, encoding string
	inputs           []string
	// classifies says that scores alone are an answer.
	classifies bool
	// request is nil where the suite gives none.
	request *vm.Program
	tools   []json.RawMessage
	// readers has the expression for each field of an answer that the suite gives one for.
	readers map[string]*vm.Program
}

func newModel(setup sdk.Setup) (*sdk.Model, error) {
	params := setup.Params
	client, err := web.New(setup, "url", params.String("url"), params.Table("headers"))
	if err != nil {
		return nil, err
	}
	e := &endpoint{Client: client, method: params.String("method"), encoding: params.String("encoding"), inputs: setup.Inputs, readers: map[string]*vm.Program{}}
	e.classifies = reply.ScoresSuffice(setup.Task)
	request := params.String("request")
	if request == "" && setup.Task == "asr" {
		request = "audio"
	}
	var columns columnFinder
	if request != "" {
		if e.request, err = compile("request", request, requestNames{}, &columns); err != nil {
			return nil, err
		}
	}
	for _, key := range []string{"output", "scores", "entities", "slots", "meta", "tool_calls", "refusal", "usage"} {
		if source := params.String(key); source != "" {
			if e.readers[key], err = compile(key, source, replyNames{}, &columns); err != nil {
				return nil, err
			}
		}
	}
	model := client.Model(client.Shown, web.OneByOne(e.ask))
	if params.Bool("batch") {
		if e.method == "GET" || e.encoding != "json" {
			return nil, errors.New("a batch is sent as JSON, so batch = true cannot go with GET or with a form")
		}
		model.Predict, model.BatchSize = web.InBatches(e.askBatch), cmp.Or(setup.BatchSize, defaultBatchSize)
	}
	model.Columns = slices.DeleteFunc(columns.names, func(name string) bool { return slices.Contains(setup.Inputs, name) })
	if model.System, err = setting.System(params); err != nil {
		return nil, err
	}
	if e.tools, err = setting.Tools(params); err != nil {
		return nil, err
	}
	if err := e.declareLists(model, &columns); err != nil {
		return nil, err
	}
	model.SampleRate, err = setting.SampleRate(params)
	return model, err
}

// declareLists tells the engine what the request leaves out, and refuses a key that it would never send.
func (e *endpoint) declareLists(model *sdk.Model, found *columnFinder) error {
	sends := func(name string) bool {
		return e.request == nil || slices.Contains(found.variables, name) || slices.Contains(found.variables, name+"_text")
	}
	model.Chats, model.Omits = sends(record.Messages), slices.DeleteFunc([]string{record.Passages, record.Options}, sends)
	if model.System != "" && !sends("system") {
		return errors.New("the request does not use system, so the model would never see the system prompt")
	}
	if e.tools != nil && !sends("tools") {
		return errors.New("the request does not use tools, so the model would never see those of tools_file")
	}
	return nil
}

func (e *endpoint) body(names requestNames) (any, error) {
	if e.request != nil {
		return evaluate(e.request, names)
	}
	fields := map[string]any{
		"input": names.Input, "system": names.System, "tools": names.Tools,
		record.Messages: names.Messages, record.Passages: names.Passages, record.Options: names.Options,
		"option_labels": names.Labels, "options_text": names.OptionsText,
	}
	maps.DeleteFunc(fields, func(_ string, value any) bool { return value == nil })
	return fields, nil
}

func (e *endpoint) send(ctx context.Context, names requestNames) (response any, err error) {
	value, err := e.body(names)
	if err != nil {
		return nil, fmt.Errorf("the model's request: %s", firstLine(err))
	}
	call, err := e.call(value)
	if err != nil {
		return nil, &sdk.Failure{Kind: sdk.Misconfigured, Err: fmt.Errorf("the model's request: %w", err)}
	}
	return e.Do(ctx, call)
}

func (e *endpoint) ask(ctx context.Context, request *sdk.Request) (sdk.Answer, error) {
	names := e.names(request)
	response, err := e.send(ctx, names)
	if err != nil {
		return sdk.Answer{}, err
	}
	answer, err := e.answer(request, names, response)
	if err == nil && stands(answer) {
		return answer, nil
	}
	// The message quotes the reply, so it is made again of a copy without secrets.
	if answer, err = e.answer(request, names, e.Hidden(response)); err == nil && answer.Err == nil {
		return sdk.Answer{}, e.unreadable(response)
	}
	return answer, err
}

// stands reports whether an answer is one, or else a model's refusal.
func stands(answer sdk.Answer) bool { return answer.Err == nil || record.Declined(answer.Err) }

func (e *endpoint) unreadable(response any) error {
	return fmt.Errorf("the reply cannot be read. %s sent %s", e.Shown, reply.Show(e.Hidden(response)))
}

func (e *endpoint) answer(request *sdk.Request, names requestNames, response any) (sdk.Answer, error) {
	fields, err := e.read(response, func(key string) (any, error) {
		return evaluate(e.readers[key], replyNames{Input: names.Input, Row: names.Row, Response: response})
	})
	if err != nil {
		return sdk.Answer{}, fmt.Errorf("%w. %s sent %s", err, e.Shown, reply.Show(response))
	}
	return fields.Answer(request), nil
}

// names puts the perturbed inputs in row too, or a request that named them there would test nothing.
func (e *endpoint) names(request *sdk.Request) requestNames {
	names := requestNames{Row: map[string]any{}}
	maps.Copy(names.Row, request.Row)
	if request.System != "" {
		names.System = request.System
	}
	names.Tools, names.Messages, names.Passages = listOrNil(e.tools), listOrNil(request.Messages), listOrNil(request.Passages)
	if request.Options != nil {
		names.Options, names.Labels, names.OptionsText = plain(request.Options), plain(request.Labels), request.OptionsText
	}
	if request.Audio != nil {
		names.Audio = web.WAV(wav.Encode(request.Audio))
		return names
	}
	texts := make([]any, len(request.Inputs))
	for i, text := range request.Inputs {
		texts[i], names.Row[e.inputs[i]] = text, text
	}
	if names.Input = texts; len(texts) == 1 {
		names.Input = texts[0]
	}
	return names
}

func listOrNil[T any](list []T) any {
	if list == nil {
		return nil
	}
	return plain(list)
}

func (e *endpoint) call(value any) (call web.Call, err error) {
	call.Method = e.method
	fields, hasFields := value.(map[string]any)
	text, isText := value.(string)
	clip, isClip := value.(web.WAV)
	switch {
	case !hasFields && (e.method == "GET" || e.encoding != "json"):
		err = fmt.Errorf("a query or form needs fields, as in {text: input}, and this is %s", reply.Show(value))
	case e.method == "GET":
		call.Query, err = web.Values(fields)
	case e.encoding == "multipart":
		call.Body, err = web.Multipart(fields)
	case e.encoding == "form":
		values, err := web.Values(fields)
		return web.Call{Method: e.method, Body: web.Body{Type: "application/x-www-form-urlencoded", Data: []byte(values.Encode())}}, err
	case isClip:
		call.Body = web.Body{Type: "audio/wav", Data: clip}
	case isText:
		call.Body = web.Body{Type: "text/plain; charset=utf-8", Data: []byte(text)}
	default:
		call.Body, err = web.JSON(value)
	}
	return call, err
}

// readsWhole reports whether a reply is read as a command's is.
func (e *endpoint) readsWhole() bool {
	return e.readers["output"] == nil && e.readers["entities"] == nil
}

// read makes one answer's fields. result gives that of the expression under a key.
func (e *endpoint) read(response any, result func(key string) (any, error)) (fields reply.Fields, err error) {
	object := map[string]any{}
	text, extras := reply.OfChatAPI(response)
	if whole, ok := response.(map[string]any); ok && e.readsWhole() {
		if object = maps.Clone(whole); object["output"] == nil || whole["object"] == "response" {
			object["output"] = text
		}
		if object["output"] == nil {
			delete(object, "output")
		}
	}
	var outputErr error
	for _, key := range slices.Sorted(maps.Keys(e.readers)) {
		if object[key], err = result(key); err == nil {
			continue
		}
		if err = fmt.Errorf("the model's %s: %s", key, firstLine(err)); key != "output" {
			return fields, err
		}
		outputErr = err
	}
	fields = reply.Named(object)
	fields.Extras = fields.Or(extras)
	scored, textIsFaulty := e.classifies && fields.Scores != nil, fields.Fault(text) != nil
	// The engine would take a cut-off answer without an output for one that never began.
	needsNoOutput := scored || fields.Entities != nil && !textIsFaulty
	if needsNoOutput && fields.Output == nil && fields.FinishReason == reply.CutOff {
		fields.FinishReason = nil
	}
	// A reply of nothing but calls, a refusal, or one that ended too soon, has no text for output to find.
	endedTooSoon := textIsFaulty && fields.Fault(fields.Output) != nil
	if endedTooSoon || fields.Answers() && text == nil {
		return fields, nil
	}
	if outputErr != nil {
		return fields, outputErr
	}
	// A misspelt field reads as nil, and every case would then agree with its original.
	for _, key := range []string{"output", "entities"} {
		if e.readers[key] != nil && object[key] == nil {
			return fields, fmt.Errorf("the model's %s, %s, finds nothing; add ?? and a fallback if that may be so", key, e.readers[key].Source())
		}
	}
	if fields.Output == nil && fields.Entities == nil && !scored {
		return fields, errors.New(`the reply has no output: say where it is, as in output = "response.label"`)
	}
	return fields, nil
}
