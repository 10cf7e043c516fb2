package serve

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/jostle/jostle/rules"
)

// maxHeadBytes is room for what stands before a call's JSON.
const maxHeadBytes = 64

var errNoStream = errors.New("the stream is not open: its checker has ended, or it was opened before a fork")

type object = map[string]any

// AnswerCalls serves the Python package, which ships with the program, so the form may change with any
// release. The first line out describes the policy's parts. Each line in is then a call:
//
//	check PART RECORD     the decision
//	mask PART TEXT        {"text"}
//	open PART/ID RECORD   {}
//	push PART/ID TEXT     {"text", "ok"}
//	end PART/ID COLUMNS   {"text", "decision"}
//	drop PART/ID          no answer
//
// The last argument is JSON. A call that fails ends its stream, and gets a decision with an error.
func (p *Policy) AnswerCalls(ctx context.Context, from io.Reader, to io.Writer, maxBytes int) error {
	c := &caller{
		maxBytes: min(maxBytes, math.MaxInt-maxHeadBytes),
		parts:    map[string]*rules.Policy{"whole": p.Policy, "input": p.ForInput(), "reply": p.ForReply(), "side": p.ForSideText()},
		streams:  map[string]*openStream{},
	}
	described := object{"skipped": p.Skipped()}
	for name, part := range c.parts {
		described[name] = object{"tests": part.Tests(), "holding": part.Holding()}
	}
	if err := json.NewEncoder(to).Encode(described); err != nil {
		return err
	}
	return answerLines(from, to, c.maxBytes+maxHeadBytes, func(dst, line []byte) []byte { return c.appendAnswer(ctx, dst, line) })
}

// RefuseCalls writes why a policy could not be loaded, in place of the first line of AnswerCalls.
func RefuseCalls(to io.Writer, cause error) error {
	return json.NewEncoder(to).Encode(rules.Decision{Error: cause.Error()})
}

// caller is what one client has open.
type caller struct {
	maxBytes int
	parts    map[string]*rules.Policy
	streams  map[string]*openStream
}

type openStream struct {
	*rules.Stream
	// size counts the bytes that the stream keeps.
	size int
}

func (c *caller) appendAnswer(ctx context.Context, dst, line []byte) []byte {
	name, rest, _ := bytes.Cut(line, []byte(" "))
	target, body, _ := bytes.Cut(rest, []byte(" "))
	if string(name) == "drop" {
		delete(c.streams, string(target))
		return dst
	}
	answer, err := c.call(ctx, dst, string(name), string(target), body)
	if err != nil {
		delete(c.streams, string(target))
		answer = rules.Decision{Error: err.Error()}.AppendJSON(dst)
	}
	return append(answer, '\n')
}

func (c *caller) call(ctx context.Context, dst []byte, name, target string, body []byte) ([]byte, error) {
	partName, _, _ := strings.Cut(target, "/")
	part := c.parts[partName]
	if part == nil {
		return nil, fmt.Errorf("a policy has no part %q", partName)
	}
	if len(body) > c.maxBytes {
		return nil, c.tooLarge()
	}
	var answer any
	var err error
	switch name {
	case "check":
		return part.DecideJSON(ctx, body).AppendJSON(dst), nil
	case "mask":
		answer, err = mask(part, body)
	case "open":
		answer, err = object{}, c.open(ctx, part, target, body)
	case "push":
		answer, err = c.push(target, body)
	case "end":
		answer, err = c.end(target, body)
	default:
		err = fmt.Errorf("there is no call %q", name)
	}
	if err != nil {
		return nil, err
	}
	written, err := json.Marshal(answer)
	return append(dst, written...), err
}

func (c *caller) tooLarge() error {
	return fmt.Errorf("the record is over the limit of %d bytes; see max_bytes", c.maxBytes)
}

func mask(part *rules.Policy, body []byte) (object, error) {
	var text string
	if err := json.Unmarshal(body, &text); err != nil {
		return nil, err
	}
	return object{"text": part.Mask(text)}, nil
}

func (c *caller) open(ctx context.Context, part *rules.Policy, id string, body []byte) error {
	record, err := columns(body)
	if err != nil {
		return err
	}
	c.streams[id] = &openStream{part.NewStream(ctx, record), len(body)}
	return nil
}

type released struct {
	Text string `json:"text"`
	OK   bool   `json:"ok"`
}

func (c *caller) push(id string, body []byte) (released, error) {
	stream := c.streams[id]
	if stream == nil {
		return released{}, errNoStream
	}
	var chunk string
	if err := json.Unmarshal(body, &chunk); err != nil {
		return released{}, err
	}
	if stream.size += len(chunk); stream.size > c.maxBytes {
		return released{}, c.tooLarge()
	}
	text, ok := stream.Push(chunk)
	return released{text, ok}, nil
}

func (c *caller) end(id string, body []byte) (object, error) {
	stream := c.streams[id]
	if stream == nil {
		return nil, errNoStream
	}
	reply, err := columns(body)
	if err != nil {
		return nil, err
	}
	delete(c.streams, id)
	text, decision := stream.End(reply)
	return object{"text": text, "decision": decision}, nil
}

func columns(body []byte) (record object, err error) {
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	if decoder.Decode(&record) != nil || record == nil {
		return nil, errors.New("the record is not a JSON object")
	}
	return record, nil
}
