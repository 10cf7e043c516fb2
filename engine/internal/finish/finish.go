// Package finish tells an answer from a reply that only looks like one, by why the model stopped.
package finish

import (
	"errors"
	"fmt"
	"strings"

	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

var errAllReasoning = errors.New(`the reply was cut off before its answer began (finish_reason is "length"); ` +
	"reasoning counts towards the limit, so raise max_completion_tokens, or this model's max_tokens or max_new_tokens")

// Fault returns why an answer must not be judged, or nil.
func Fault(a *sdk.Answer) error {
	switch reason, _ := a.Meta["finish_reason"].(string); reason {
	case "error", "insufficient_system_resource":
		return &sdk.Failure{Kind: sdk.Transient, Err: fmt.Errorf("the server broke off the reply (finish_reason is %q)", reason)}
	case "length":
		text, isText := a.Output.(string)
		answer, _ := record.FinalAnswer(text)
		if a.Output == nil || isText && strings.TrimSpace(answer) == "" {
			return &sdk.Failure{Kind: sdk.Refused, Err: errAllReasoning}
		}
	}
	return nil
}
