package proxy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"net/http"
	"strings"
	"time"

	"github.com/jostle/jostle/rules"
	"github.com/jostle/jostle/rules/proxy/internal/tree"
)

// exchange is one request to a model, and its reply.
type exchange struct {
	*handler
	api    *api
	client *client

	ctx    context.Context
	cancel func()
	request
	// record has the columns that are known before the reply.
	record map[string]any
	called time.Time
	// cutShort says that a stream was blocked, so that the rest of it is not wanted.
	cutShort bool
	outcomes outcomes
}

func (x *exchange) serve(r *http.Request) {
	x.ctx, x.cancel = context.WithTimeout(r.Context(), x.Timeout)
	defer x.cancel()
	defer x.releaseOutcomes()
	body, ok := x.client.readBody(r, x.MaxBytes)
	if !ok {
		return
	}
	var allowed bool
	if err := tree.Try(func() { body, allowed = x.admit(body) }); err != nil {
		x.client.sendError(http.StatusBadRequest, "the request cannot be read: "+err.Error())
		return
	}
	if !allowed {
		x.refuse()
		return
	}
	x.called = time.Now()
	response, err := x.call(x.ctx, r, body)
	if err != nil {
		x.fail("the upstream did not answer", err)
		return
	}
	defer response.Body.Close()
	copyHeaders(x.client.Header(), response.Header)
	if err := x.relay(response); err != nil {
		x.fail("the upstream's reply cannot be read", err)
	}
}

// admit applies the rules on the input to each of the user's messages, since the model is sent them
// all. The last is the reply's input. The body goes on as it came, unless something is masked.
func (x *exchange) admit(body string) (_ string, allowed bool) {
	parsed := tree.Parse(body)
	var inputs []userMessage
	x.request, inputs = readRequest(parsed, x.api.history)
	x.record = map[string]any{"api": x.api.name, "model": x.model, "input": "", toolCallsColumn: []any{}}
	masked := false
	for i, input := range inputs {
		x.record["input"] = input.text()
		decision := x.onInput.Decide(x.ctx, x.record)
		x.relate(decision.Violations)
		// An earlier message that is allowed was reported in its own turn.
		if isLast := i == len(inputs)-1; !decision.Allow || isLast && len(decision.Violations) > 0 {
			x.observe(Outcome{Stage: "input", Record: maps.Clone(x.record), Decision: decision})
		}
		if !decision.Allow {
			return "", false
		}
		if decision.Input != "" {
			input.replace(decision.Input)
			x.record["input"], masked = decision.Input, true
		}
	}
	if masked {
		body = parsed.String()
	}
	return body, true
}

// refuse answers a blocked request as if its reply had been filtered.
func (x *exchange) refuse() {
	if !x.streamed {
		x.client.send(http.StatusOK, x.api.filtered(x))
		return
	}
	x.client.startEvents()
	x.api.stream(x).block()
}

// relay returns an error only if it has sent nothing.
func (x *exchange) relay(response *http.Response) error {
	body, err := decoded(response)
	if err != nil {
		return err
	}
	failed := response.StatusCode >= http.StatusBadRequest
	if !failed && response.StatusCode != http.StatusOK {
		return fmt.Errorf("its status is %d", response.StatusCode)
	}
	if kind, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type")); kind == "text/event-stream" && !failed {
		x.relayEvents(body)
		return nil
	}
	text, err := readAll(body, response.ContentLength, x.MaxBytes)
	if err != nil {
		return err
	}
	if failed {
		x.client.send(response.StatusCode, x.judgeError(response.StatusCode, text))
		return nil
	}
	return tree.Try(func() { x.client.send(http.StatusOK, x.api.judge(x, tree.Parse(text))) })
}

// judgeError returns what may leave of an upstream's error, which can quote the reply that caused it.
func (x *exchange) judgeError(status int, text string) *node {
	aside := x.newReply()
	original := strings.ToValidUTF8(text, "\uFFFD")
	aside.nowAndAtEnd(func() { text = aside.checkJSON(original) })
	aside.settle()
	failure := rules.Decision{Error: fmt.Sprintf("the upstream sent an error with status %d", status)}
	x.observe(Outcome{Stage: "reply", Record: x.record, Decision: failure, Elsewhere: aside.elsewhere})
	switch {
	case aside.blocked:
		return errorBody(status, "the upstream's error is withheld by the policy")
	case tree.Valid(text) && tree.Raw(text).IsObject():
		return tree.Raw(text)
	}
	return errorBody(status, "the upstream says: "+text)
}

func (x *exchange) fail(what string, cause error) {
	x.client.sendError(failureStatus(x.ctx), x.reportFailure(what, cause))
}

// reportFailure returns the message for the client. The cause stays out of it, since the errors of
// net/http quote what they could not read.
func (x *exchange) reportFailure(what string, cause error) string {
	switch {
	case errors.Is(x.ctx.Err(), context.DeadlineExceeded):
		what = fmt.Sprintf("the upstream took over the limit of %s", x.Timeout)
	case x.ctx.Err() != nil || x.client.err != nil:
		return "the call was cancelled"
	case errors.Is(cause, io.ErrUnexpectedEOF):
		cause = errors.New("it broke off")
	}
	x.observe(Outcome{Stage: "reply", Record: x.record, Decision: rules.Decision{Error: what + ": " + cause.Error()}})
	return what
}

// recordWith returns a copy of the record that has an output.
func (x *exchange) recordWith(output string) map[string]any {
	record := maps.Clone(x.record)
	record["output"] = output
	return record
}
