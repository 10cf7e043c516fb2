// Package huggingface runs a transformers model in a Python worker that it carries.
package huggingface

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/jostle/jostle/engine/model/internal/setting"
	"github.com/jostle/jostle/sdk"
)

const (
	defaultTimeout = 10 * time.Minute
	// The worker sorts a batch by length, so a large one wastes less on padding. A model that writes
	// or listens is slow enough that progress and --resume matter more.
	largeBatch, smallBatch = 512, 32
	speechRate             = 16000
)

// Adapter returns the model type huggingface.
func Adapter() sdk.Adapter {
	return sdk.Adapter{
		Name:    "huggingface",
		Doc:     "A transformers model from the Hugging Face hub or a local folder, run with your Python or through uv.",
		Example: "type = \"huggingface\"\nname = \"distilbert/distilbert-base-uncased-finetuned-sst-2-english\"",
		Params: []sdk.Param{
			{Name: "name", Kind: sdk.String, Doc: "The model's name on the hub."},
			{Name: "path", Kind: sdk.String, Doc: "A folder written by save_pretrained. It takes the place of name, except for a tokenizer that it lacks."},
			{Name: "revision", Kind: sdk.String, Doc: "A branch, tag or commit of name; main by default."},
			{Name: "kind", Kind: sdk.String, Doc: "How to run the model; by default it follows from the task and the model.", Choices: []string{
				"classifier", "zero-shot", "tagger", "extractive", "embedding", "seq2seq", "causal", "encoder-decoder", "shared", "speech",
			}},
			{Name: "model_class", Kind: sdk.String, Doc: "The class of transformers that loads the model, in place of the kind's Auto class."},
			{Name: "decoder_name", Kind: sdk.String, Doc: "The decoder of the kinds encoder-decoder and shared; by default the model itself."},
			{Name: "tokenizer", Kind: sdk.String, Doc: "The tokenizer's name or folder; by default the model's."},
			{Name: "tokenizer_args", Kind: sdk.Table, Doc: "Arguments of the tokenizer, such as max_length. Long texts are truncated unless truncation is false."},
			{Name: "model_inputs", Kind: sdk.Table, Doc: "Further arguments of each call, such as max_new_tokens, num_beams, multi_label or language."},
			{Name: "label_ids", Kind: sdk.Table, Doc: "The index of each label among the model's outputs, in place of its own id2label."},
			{Name: "label_tokens", Kind: sdk.Table, Doc: "A token for each label: a model that writes text then classifies by its first token."},
			{Name: "candidate_labels", Kind: sdk.Strings, Doc: "The labels for zero-shot classification."},
			setting.SystemParam(),
			setting.SystemFileParam(),
			{Name: "chat", Kind: sdk.Bool, Doc: "Whether to use the tokenizer's chat template, if it has one; true unless there are label_tokens."},
			{Name: "device", Kind: sdk.String, Doc: "A torch device, such as cpu, cuda:1 or mps; by default cuda if there is one."},
			{Name: "dtype", Kind: sdk.String, Doc: "The type of the weights; by default float32 on a CPU, else auto.", Choices: []string{"auto", "float32", "float16", "bfloat16"}},
			{Name: "python", Kind: sdk.String, Doc: "The interpreter; by default the first on PATH with torch and transformers, else uv."},
			{Name: "trust_remote_code", Kind: sdk.Bool, Default: false, Doc: "Whether Python code that comes with the model may run."},
			{Name: "allow_untrained", Kind: sdk.Bool, Default: false, Doc: "Whether to run a model that lacks weights for the task, with random ones."},
		},
		New: newModel,
	}
}

func newModel(setup sdk.Setup) (*sdk.Model, error) {
	dir, err := filepath.Abs(setup.Dir)
	if err != nil {
		return nil, err
	}
	if err := checkParams(setup); err != nil {
		return nil, err
	}
	system, err := setting.System(setup.Params)
	if err != nil {
		return nil, err
	}
	var python interpreter
	var finding sync.WaitGroup
	finding.Go(func() { python = findPython(setup.Params.String("python"), dir) })
	parts, err := findSources(setup.Params, dir, setup.Log)
	finding.Wait()
	if err != nil {
		return nil, err
	}
	settings, err := json.Marshal(workerSettings(setup, system, parts))
	if err != nil {
		return nil, fmt.Errorf("the keys of [model] cannot be sent as JSON: %w", err)
	}
	worker := &worker{
		name: cmp.Or(setup.Params.String("path"), setup.Params.String("name")), dir: dir, python: python,
		settings: settings, sources: parts, timeout: cmp.Or(setup.Timeout, defaultTimeout), log: setup.Log,
	}
	model := &sdk.Model{
		Name:      worker.name,
		Identity:  identity(setup, python, parts),
		Pinned:    python.err == nil && parts.pinned() && repeatable(setup.Params),
		BatchSize: cmp.Or(setup.BatchSize, batchSize(setup.Task)),
		System:    system,
		// Entities are spans of the input, which only the engine can move out of a written chat.
		Chats:   setup.Task != "ner",
		Start:   worker.start,
		Predict: worker.predict,
		Close:   worker.close,
	}
	if setup.Task == "asr" {
		model.SampleRate = speechRate
	}
	return model, nil
}

func batchSize(task string) int {
	if slices.Contains([]string{"classification", "multi-label", "similarity", "embedding", "ner", "nlu"}, task) {
		return largeBatch
	}
	return smallBatch
}

// repeatable is false for a model that samples, or whose code may come from yet another place.
func repeatable(params sdk.Params) bool {
	sample := params.Table("model_inputs")["do_sample"]
	return (sample == nil || sample == false) && !params.Bool("trust_remote_code")
}

func checkParams(setup sdk.Setup) error {
	params := setup.Params
	if params.String("name") == "" && params.String("path") == "" {
		return errors.New("a huggingface model needs name, for one on the hub, or path, for a local folder")
	}
	kind := params.String("kind")
	if kind != "" && (kind == "speech") != (setup.Task == "asr") {
		return fmt.Errorf("the kind %s does not fit the task %s: the kind speech goes with the task asr", kind, setup.Task)
	}
	writes := slices.Contains([]string{"", "seq2seq", "causal", "encoder-decoder", "shared"}, kind)
	if len(params.Table("label_tokens")) > 0 && !writes {
		return fmt.Errorf("label_tokens is for a model that writes text, not for the kind %s: use label_ids", kind)
	}
	for label, id := range params.Table("label_ids") {
		if !isIndex(id) {
			return fmt.Errorf("label_ids gives %s the value %v, but needs the index of an output, from 0; tokens go in label_tokens", label, id)
		}
	}
	for label, token := range params.Table("label_tokens") {
		if _, isText := token.(string); !isText && !isIndex(token) {
			return fmt.Errorf("label_tokens gives %s the value %v, but needs a token in quotes, or its id", label, token)
		}
	}
	return nil
}

func isIndex(value any) bool {
	switch n := value.(type) {
	case int:
		return n >= 0
	case int64:
		return n >= 0
	case float64:
		return n >= 0 && n == math.Trunc(n)
	}
	return false
}

// workerSettings makes the fields of Settings in worker/settings.py.
func workerSettings(setup sdk.Setup, system string, parts sources) map[string]any {
	params := setup.Params
	chat, isSet := params["chat"].(bool)
	settings := map[string]any{
		"task": setup.Task, "prompted": setup.Prompted, "system": system, "inputs": append([]string{}, setup.Inputs...),
		"model": parts.model, "tokenizer": parts.tokenizer, "decoder": parts.decoder,
		"candidate_labels":  append([]string{}, params.Strings("candidate_labels")...),
		"chat":              chat || !isSet && len(params.Table("label_tokens")) == 0,
		"trust_remote_code": params.Bool("trust_remote_code"), "allow_untrained": params.Bool("allow_untrained"),
	}
	for _, key := range []string{"kind", "model_class", "device", "dtype"} {
		settings[key] = params.String(key)
	}
	for _, key := range []string{"tokenizer_args", "model_inputs", "label_ids", "label_tokens"} {
		settings[key] = map[string]any{}
		if table := params.Table(key); table != nil {
			settings[key] = table
		}
	}
	return settings
}
