package wasmexport

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/jostle/jostle/rules"
)

// call is the first line of a request. The rest is its body: a policy, a record or a text.
type call struct {
	Name, Part string
	Stream     int

	Path         string
	Files        files
	ReplyColumns []string
}

type object = map[string]any

// checker is the state of one instance of the module.
type checker struct {
	parts   map[string]*rules.Policy
	streams map[int]*rules.Stream
}

func (c *checker) answer(request []byte) []byte {
	var written []byte
	result, err := c.run(context.Background(), request)
	if err == nil {
		written, err = json.Marshal(result)
	}
	if err != nil {
		written, _ = json.Marshal(object{"refusal": err.Error()})
	}
	return written
}

func (c *checker) run(ctx context.Context, request []byte) (object, error) {
	head, body, _ := bytes.Cut(request, []byte("\n"))
	var call call
	if err := json.Unmarshal(head, &call); err != nil {
		return nil, err
	}
	switch policy, stream := c.parts[call.Part], c.streams[call.Stream]; {
	case call.Name == "load":
		return c.load(ctx, call, body)
	case call.Name == "drop":
		delete(c.streams, call.Stream)
		return object{}, nil
	case call.Name == "check" && policy != nil:
		return decided("", policy.DecideJSON(ctx, body)), nil
	case call.Name == "mask" && policy != nil:
		return object{"text": policy.Mask(string(body))}, nil
	case call.Name == "open" && policy != nil:
		record, err := columns(body)
		if err == nil {
			c.streams[call.Stream] = policy.NewStream(ctx, record)
		}
		return object{}, err
	case call.Name == "push" && stream != nil:
		text, ok := stream.Push(string(body))
		return object{"text": text, "ok": ok}, nil
	case call.Name == "end" && stream != nil:
		record, err := columns(body)
		if err != nil {
			return nil, err
		}
		return decided(stream.End(record)), nil
	}
	return nil, fmt.Errorf("the checker cannot answer %q", call.Name)
}

// load refuses the policies that jostle check does, and describes each part of any other.
func (c *checker) load(ctx context.Context, call call, source []byte) (object, error) {
	policy, err := rules.Compile(call.Path, source, rules.WithFiles(call.Files), rules.WithReplyColumns(call.ReplyColumns...))
	if err != nil {
		return nil, err
	}
	for _, skipped := range policy.Skipped() {
		if strings.HasPrefix(skipped.Reason, "it calls ") {
			return nil, fmt.Errorf("%s: the test %q cannot be applied: %s; mend it, or give it a skip", call.Path, skipped.Test, skipped.Reason)
		}
	}
	if err := policy.CheckExamples(ctx); err != nil {
		return nil, err
	}
	c.streams = map[int]*rules.Stream{}
	c.parts = map[string]*rules.Policy{"whole": policy, "input": policy.ForInput(), "reply": policy.ForReply(), "sideText": policy.ForSideText()}
	described := object{}
	for name, part := range c.parts {
		described[name] = object{"tests": part.Tests(), "holding": part.Holding(), "skipped": part.Skipped()}
	}
	return described, nil
}

func columns(record []byte) (found object, err error) {
	decoder := json.NewDecoder(bytes.NewReader(record))
	decoder.UseNumber()
	if decoder.Decode(&found) != nil || found == nil {
		return nil, errors.New("the record is not a JSON object")
	}
	return found, nil
}

// files are the texts that a policy may name, by path.
type files map[string]string

func (f files) Open(string) (fs.File, error) { return nil, errors.ErrUnsupported }

func (f files) ReadFile(path string) ([]byte, error) {
	text, found := f[path]
	if !found {
		return nil, fmt.Errorf("%s is not in the option files: %w", path, fs.ErrNotExist)
	}
	return []byte(text), nil
}
