package huggingface

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"

	"github.com/jostle/jostle/sdk"
)

// workerRevision stands for the worker in the cache's keys. A change to the worker that moves the
// answers of only some models goes into identity instead, so that the others' are still found.
const workerRevision = "749578b0b4d250b75c0df80fe25ebada9b87fa0f27de6b3fd4187615fa941c5a"

func identity(setup sdk.Setup, python interpreter, parts sources) string {
	facts := []any{workerRevision, python.versions, parts.model.content, parts.tokenizer.content, parts.decoder.content}
	if prefix, err := ownPrefix(setup, parts.model); err != nil {
		facts = append(facts, "may have a prefix")
	} else if prefix != "" {
		facts = append(facts, "prefix", prefix)
	}
	if setup.Task == "asr" && python.decoders != "" {
		facts = append(facts, python.decoders)
	}
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendln(nil, facts...)))
}

// ownPrefix finds what the worker puts before each input on the model's own word: a default prompt of
// sentence-transformers, or the prefix of a task.
func ownPrefix(setup sdk.Setup, model source) (string, error) {
	var config struct {
		Prompts           map[string]string
		DefaultPromptName string `json:"default_prompt_name"`
		Prefix            string
		Tasks             map[string]struct{ Prefix string } `json:"task_specific_params"`
	}
	name := "config.json"
	switch {
	case setup.Prompted, setup.Task == "asr", setup.Task == "ner":
		return "", nil
	case setup.Task == "similarity", setup.Task == "embedding":
		name = "config_sentence_transformers.json"
	}
	text, err := model.read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	// Some models have other things under these keys, and the rest is still read.
	_ = json.Unmarshal(text, &config)
	return config.Prompts[config.DefaultPromptName] + config.Tasks[setup.Task].Prefix + config.Prefix, nil
}
