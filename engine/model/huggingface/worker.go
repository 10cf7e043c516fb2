package huggingface

import (
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/jostle/jostle/engine/internal/chat"
	"github.com/jostle/jostle/engine/model/internal/child"
	"github.com/jostle/jostle/engine/model/internal/reply"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

//go:embed worker/*.py
var workerFiles embed.FS

// launch puts the worker's folder in the place of the working one, whose files must shadow no module.
const launch = `import sys; sys.path[:] = [sys.argv[1], *filter(None, sys.path)]; from worker.serve import main; main()`

const maxLoadErrorRunes = 700

type worker struct {
	name, dir string
	python    interpreter
	settings  []byte
	sources   sources
	timeout   time.Duration
	log       func(string)
	process   *child.Process
}

// greeting is the worker's first line, sent once it has loaded the model or failed to.
type greeting struct {
	Notes []string
	Error string
	// Missing is set for a failed import, to the name of the module if that is known.
	Missing *string
}

func (w *worker) start(ctx context.Context) error {
	if w.python.err != nil {
		return w.cannotLoad(w.python.err.Error())
	}
	code, err := os.MkdirTemp("", "jostle-worker-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(code)
	if err := os.CopyFS(code, workerFiles); err != nil {
		return err
	}
	w.log(w.loadingNote())
	w.process, err = child.Start(child.Options{
		Name: "the Python worker of " + w.name, Args: slices.Concat(w.python.args, []string{"-c", launch, code}),
		Dir: w.dir, Timeout: w.timeout, Env: []string{"HF_HUB_DISABLE_PROGRESS_BARS=1", "DISABLE_SAFETENSORS_CONVERSION=true"},
	})
	if err != nil {
		return w.cannotLoad(err.Error())
	}
	w.process.Send(append(w.settings, '\n'))
	line, err := w.process.Receive(ctx, 0) // a download takes as long as it takes
	if err != nil {
		return err
	}
	var hello greeting
	if err := json.Unmarshal(line, &hello); err != nil {
		return w.process.Fail("printed %s before it started: stop the Python that runs it from writing to standard output", reply.Excerpt(string(line)))
	}
	if hello.Error != "" {
		return w.cannotLoad(w.explain(hello))
	}
	for _, note := range hello.Notes {
		w.log(w.name + ": " + note)
	}
	return w.checkDownloads()
}

func (w *worker) loadingNote() string {
	note := "loading " + w.name
	if w.sources.model.ref != "" {
		note = "downloading and " + note
	}
	if w.python.throughUV() {
		note += " through uv, which installs torch and transformers the first time"
	}
	return note
}

func (w *worker) cannotLoad(why string) error {
	return &sdk.Failure{Kind: sdk.Misconfigured, Err: fmt.Errorf("cannot load the model %s: %s", w.name, why)}
}

func (w *worker) explain(hello greeting) string {
	if strings.Contains(hello.Error, "trust_remote_code") {
		return "it comes with Python code of its own, which does not run unless the suite says so. Read that code, then set trust_remote_code = true in [model]"
	}
	cause := reply.Clip(hello.Error, maxLoadErrorRunes)
	name := missingPackage(hello)
	switch {
	case name == "":
		return cause
	case w.python.throughUV():
		return fmt.Sprintf("%s\nInstall torch, transformers and %s in a Python of your own, and set python in [model] to it", cause, name)
	}
	return cause + "\n" + installHint(w.python.args[0], name)
}

// missingPackage names the package behind a failed import. For its optional ones, transformers gives
// only prose.
func missingPackage(hello greeting) string {
	for _, name := range []string{"sentencepiece", "protobuf", "tiktoken", "accelerate", "sacremoses", "fugashi"} {
		if text := strings.ToLower(hello.Error); strings.Contains(text, name) && strings.Contains(text, "install") {
			return name
		}
	}
	if hello.Missing == nil {
		return ""
	}
	module, _, _ := strings.Cut(*hello.Missing, ".")
	return module
}

// checkDownloads makes sure that the answers will be filed under the commit that gives them.
func (w *worker) checkDownloads() error {
	for _, part := range w.sources.all() {
		if part.ref == "" || part.content == "" {
			continue
		}
		if loaded := readCommit(part.ref); loaded != "" && loaded != part.content {
			return w.process.Fail("loaded commit %.7s of %s, but the hub named %.7s. Run again, or set revision to a commit", loaded, part.Name, part.content)
		}
	}
	return nil
}

func (w *worker) predict(ctx context.Context, in []sdk.Request, out []sdk.Answer) error {
	began := time.Now()
	if err := w.process.Ask(ctx, withChatsWrittenOut(in), out, "\n"); err != nil {
		return err
	}
	for i := range out {
		out[i].Latency = time.Since(began) / time.Duration(len(out))
	}
	return nil
}

// withChatsWrittenOut gives each chat both as text and as turns of text, since only the worker knows
// whether the model has a chat template.
func withChatsWrittenOut(requests []sdk.Request) []sdk.Request {
	written := make([]sdk.Request, len(requests))
	for i, request := range requests {
		written[i] = sdk.Request{Inputs: request.Inputs, Audio: request.Audio, System: request.System}
		for _, turn := range request.Messages {
			turn = maps.Clone(turn)
			turn["content"] = record.Written(chat.Text(turn["content"]))
			written[i].Messages = append(written[i].Messages, turn)
		}
		if len(request.Messages) > 0 {
			written[i].Inputs = []string{chat.Written(request.Messages)}
		}
	}
	return written
}

func (w *worker) close() error {
	if w.process != nil {
		w.process.Close()
	}
	return nil
}
