package suite

import (
	"github.com/jostle/jostle/rules/internal/conduct"
	"github.com/jostle/jostle/sdk"
)

func setMeta(answer *sdk.Answer, key string, v any) {
	if answer.Meta == nil {
		answer.Meta = map[string]any{}
	}
	answer.Meta[key] = v
}

// toolCalls is null where there is no answer at all, so that no rule passes for want of one.
func (s *Side) toolCalls() any {
	if s.Answer.Output == nil && s.Answer.Meta == nil {
		return nil
	}
	return conduct.CallValues(conduct.Calls(s.Answer))
}

func (s *Side) refused() any { return orNil(conduct.Refused(s.Answer)) }
