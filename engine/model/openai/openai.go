// Package openai asks any server that speaks OpenAI's API: for chat, embeddings or transcription.
package openai

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/model/internal/reply"
	"github.com/jostle/jostle/engine/model/internal/setting"
	"github.com/jostle/jostle/engine/model/internal/web"
	"github.com/jostle/jostle/sdk"
)

const (
	defaultBaseURL = "https://api.openai.com/v1"
	defaultKeyEnv  = "OPENAI_API_KEY"
)

// Adapter returns the model type openai.
func Adapter() sdk.Adapter {
	return sdk.Adapter{
		Name:    "openai",
		Doc:     "Any OpenAI-compatible server: embeddings for the task similarity and the embedder, transcription for asr, and chat for the rest.",
		Example: "type = \"openai\"\nname = \"gpt-4o-mini\"\nparams = { temperature = 0 }",
		Params: []sdk.Param{
			{Name: "name", Kind: sdk.String, Required: true, Doc: "The model's name on the server."},
			{Name: "base_url", Kind: sdk.String, Default: defaultBaseURL, Doc: "The address, with or without /chat/completions. It may have ${NAME} in it."},
			{Name: "api_key_env", Kind: sdk.String, Doc: "The environment variable that holds the key. Without it, OpenAI's own server gets " + defaultKeyEnv + " and any other gets no key."},
			web.HeadersParam(),
			setting.SystemParam(),
			setting.SystemFileParam(),
			setting.ToolsParam(),
			{Name: "history", Kind: sdk.String, Doc: "A column with the earlier messages, a list of role and content, which are sent unchanged."},
			{Name: "params", Kind: sdk.Table, Doc: "Further fields of each request, such as temperature or response_format."},
			setting.SampleRateParam(),
		},
		New: newModel,
	}
}

// server is a model on a server, with the fields that each of its requests has.
type server struct {
	*web.Client
	name   string
	params orderedTable
}

// These match the end of a whole address, such as Azure's target URI. A deployment or a proxy's folder
// may itself be named embeddings.
const (
	plainEndpoint      = `(/chat/completions|/audio/transcriptions)/*$`
	embeddingsEndpoint = `(?:/v\d\w*|/openai|/models|/deployments/[^/]+)(/embeddings)/*$`
)

func newModel(setup sdk.Setup) (*sdk.Model, error) {
	reader := paramsReader{setup: setup}
	s := &server{name: setup.Params.String("name"), params: reader.table(setup.Params.Table("params"), "params")}
	model, err := s.model(setup)
	// The order of a schema's properties changes the answers, and the parameters do not show it.
	if err == nil && reader.reordered != "" {
		model.Identity += fmt.Sprintf(" %x", sha256.Sum256([]byte(reader.reordered)))
	}
	return model, err
}

func (s *server) model(setup sdk.Setup) (*sdk.Model, error) {
	for _, field := range []string{"model", "messages", "input", "file"} {
		if _, ok := s.params.fields[field]; ok {
			return nil, fmt.Errorf("params cannot set %s, which jostle fills in: use the keys name, system and history", field)
		}
	}
	if s.params.fields["stream"] == true {
		return nil, errors.New("params cannot set stream: whole replies are tested")
	}
	var err error
	if s.Client, err = connect(setup); err != nil {
		return nil, err
	}
	s.TrimPath(regexp.MustCompile(plainEndpoint))
	s.TrimPath(regexp.MustCompile(embeddingsEndpoint))
	// A prompt leaves one input, and asks a chat model for the similarity.
	compares := setup.Task == "similarity" && len(setup.Inputs) == 2
	embeds, listens := setup.Task == "embedding", setup.Task == "asr"
	if !compares && !embeds && !listens {
		return s.chatModel(setup)
	}
	for _, key := range []string{"system", "system_file", "history", "tools_file"} {
		if setup.Params[key] != nil {
			return nil, fmt.Errorf("%s is for chat, and this model for the task %s does not chat", key, setup.Task)
		}
	}
	if listens {
		model := s.Model(s.name, web.OneByOne(s.transcribe))
		model.SampleRate, err = setting.SampleRate(setup.Params)
		return model, err
	}
	model := s.Model(s.name, s.embeddings)
	model.BatchSize = cmp.Or(setup.BatchSize, defaultPairsInCall)
	return model, nil
}

func connect(setup sdk.Setup) (*web.Client, error) {
	base := strings.TrimSuffix(strings.TrimRight(setup.Params.String("base_url"), "/"), "/chat/completions")
	keyEnv, headers := setup.Params.String("api_key_env"), map[string]any{}
	maps.Copy(headers, setup.Params.Table("headers"))
	for name := range headers {
		if strings.EqualFold(name, "Authorization") {
			if keyEnv != "" {
				return nil, errors.New("api_key_env and the header Authorization both give the key: keep one")
			}
			return web.New(setup, "base_url", base, headers)
		}
	}
	if keyEnv == "" && base == defaultBaseURL {
		keyEnv = defaultKeyEnv
	}
	if keyEnv != "" {
		headers["Authorization"] = "Bearer ${" + strings.Trim(keyEnv, "${}") + "}"
	}
	return web.New(setup, "base_url", base, headers)
}

// post sends the fields, with the model's name and params, and returns the object of the reply.
func (s *server) post(ctx context.Context, path string, fields map[string]any, encode func(orderedTable) (web.Body, error)) (map[string]any, error) {
	fields["model"] = s.name
	keys := append(slices.Sorted(maps.Keys(fields)), s.params.keys...)
	maps.Copy(fields, s.params.fields)
	body, err := encode(orderedTable{keys, fields})
	if err != nil {
		return nil, &sdk.Failure{Kind: sdk.Misconfigured, Err: fmt.Errorf("params cannot be sent: %w", err)}
	}
	value, err := s.Do(ctx, web.Call{Path: path, Body: body})
	if err != nil {
		return nil, err
	}
	object, ok := value.(map[string]any)
	if !ok {
		return nil, s.unexpected("a JSON object", value)
	}
	// A gateway that has already sent its status reports a later failure in the body.
	if object["error"] != nil {
		return nil, s.reported(object)
	}
	return object, nil
}

// reported is the failure for an object that holds an error, in a reply with the status of success.
func (s *server) reported(object map[string]any) error {
	message, _ := web.Complaint(s.Hidden(object))
	return &sdk.Failure{Kind: sdk.Transient, Err: fmt.Errorf("%s reported an error: %s", s.Shown, message)}
}

// asJSON does without json.Marshal, which would check and copy all that MarshalJSON has written.
func asJSON(fields orderedTable) (web.Body, error) {
	data, err := fields.MarshalJSON()
	return web.Body{Type: "application/json", Data: data}, err
}

func (s *server) unexpected(wanted string, value any) error {
	return fmt.Errorf("%s did not answer with %s, as OpenAI's API does; check base_url. It sent %s", s.Shown, wanted, reply.Show(s.Hidden(value)))
}
