// Edge is a policy checker that embeds only package rules. Built for wasip1 it is a module that
// handler.mjs calls; built natively it is a filter of JSON Lines that gives the same replies.
//
//	GOOS=wasip1 GOARCH=wasm go build -buildmode=c-shared -trimpath -gcflags=all=-l -ldflags='-s -w' -o checker.wasm ./examples/edge
package main

import (
	"bytes"
	"context"
	"encoding/json"

	"github.com/jostle/jostle/rules"
)

// reply is the JSON that answers each call. Blocking is also set with an error.
type reply struct {
	Blocking   bool             `json:"blocking"`
	Violations rules.Violations `json:"violations,omitempty"`
	Skipped    []rules.Skipped  `json:"skipped,omitempty"`
	Error      string           `json:"error,omitempty"`
}

func refusal(reason string) reply { return reply{Blocking: true, Error: reason} }

type checker struct{ policy *rules.Policy }

func (c *checker) compile(src []byte) reply {
	var err error
	if c.policy, err = rules.Compile("policy", src); err != nil {
		return refusal(err.Error())
	}
	return reply{Skipped: c.policy.Skipped()}
}

func (c *checker) check(record []byte) reply {
	if c.policy == nil {
		return refusal("no policy is loaded")
	}
	var columns map[string]any
	decoder := json.NewDecoder(bytes.NewReader(record))
	decoder.UseNumber()
	if err := decoder.Decode(&columns); err != nil {
		return refusal("the record is not a JSON object")
	}
	violations := c.policy.Check(context.Background(), columns)
	return reply{Blocking: violations.Blocking(), Violations: violations}
}
