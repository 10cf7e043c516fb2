package remote

import (
	"errors"
	"regexp"
	"time"

	"github.com/jostle/jostle/sdk"
)

// What servers say, in a message or a code, that their status does not.
const (
	badKeyWords    = `API_KEY_INVALID|API_KEY_EXPIRED|(?i:API key not valid|incorrect API key)`
	moderatedWords = `(?i)moderation|flagged|content[ _-]?(filter|policy|management)|guardrail|ResponsibleAI|inappropriate|prohibited_content|invalid_prompt`
	tooLongWords   = `(?i)(input|prompt|text|message|request)s?\b[^.]{0,40}\btoo (long|large)|context[ _](length|size|window)|maximum (input|sequence) length|less than \d+ tokens`
	emptyWords     = `(?i)\b(input|prompt|text|content)\b[^.]{0,40}empty`
	firewallWords  = `(?i)been blocked|request (was )?blocked|firewall|\bWAF\b`
	retryDelay     = `"retryDelay"\s*:\s*"([\d.]{1,20}s)"`
	// maxBodySearched is far more than any complaint.
	maxBodySearched = 16 << 10
)

// Rejection is Failure for a caller that has the reply's body, which often says more than its status.
// It never returns nil.
func Rejection(status int, header func(name string) string, body []byte, served bool, said, keyAdvice, addressAdvice string) *sdk.Failure {
	body = body[:min(len(body), maxBodySearched)]
	says := func(words string) bool { return regexp.MustCompile(words).Match(body) }
	refused := &sdk.Failure{Kind: sdk.Refused, Err: errors.New(said)}
	switch {
	// Once a call has worked, these words are more likely a quoted input's.
	case status == 400 && !served && says(badKeyWords):
		status = 401
	// llama.cpp answers 500 to a text that its batch cannot hold.
	case status == 403 && says(moderatedWords), status == 500 && says(tooLongWords):
		return refused
	case status == 403 && says(firewallWords):
		refused.Unexplained = true
		return refused
	}
	failure, ok := errors.AsType[*sdk.Failure](Failure(status, header, served, said, keyAdvice, addressAdvice))
	if !ok {
		blamesInput := status == 413 || says(moderatedWords) || says(tooLongWords) || says(emptyWords)
		refused.Unexplained = !blamesInput
		return refused
	}
	// Gemini gives its wait in the body.
	if match := regexp.MustCompile(retryDelay).FindSubmatch(body); match != nil && failure.Kind == sdk.Transient {
		delay, _ := time.ParseDuration(string(match[1]))
		failure.After = max(failure.After, delay)
	}
	return failure
}
