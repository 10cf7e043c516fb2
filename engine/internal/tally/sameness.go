package tally

import (
	"github.com/jostle/jostle/engine/internal/digest"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

// Sameness tells whether all answers were one answer. It keeps which bits of their hashes were ever
// set and ever clear, which merges in any order.
type Sameness struct {
	Answers int    `json:"answers"`
	Set     uint32 `json:"set"`
	Clear   uint32 `json:"clear"`
}

// Add counts an answer, unless it broke. As in agreement, its reasoning and the ids of its calls are no part of it.
func (s *Sameness) Add(answer *sdk.Answer) {
	if answer.Err != nil {
		return
	}
	output, calls := answer.Output, []record.Call(nil)
	if text, isText := output.(string); isText {
		final, _ := record.FinalAnswer(text)
		output, calls = record.CutCalls(final)
	}
	if listed := answer.Meta[record.ToolCalls]; listed != nil {
		calls = append(calls, record.ListedCalls(listed)...)
	}
	hash := digest.Value(digest.Value(0, output), answer.Slots)
	for _, call := range calls {
		hash = digest.Value(digest.Text(hash, call.Name), call.Arguments)
	}
	for _, entity := range answer.Entities {
		hash = digest.Text(digest.Mix(digest.Mix(hash, uint64(entity.Start)), uint64(entity.End)), entity.Label)
	}
	s.merge(Sameness{1, uint32(hash), ^uint32(hash)})
}

func (s *Sameness) merge(other Sameness) {
	*s = Sameness{s.Answers + other.Answers, s.Set | other.Set, s.Clear | other.Clear}
}

func (s *Sameness) constant() bool { return s.Answers >= fewCases && s.Set&s.Clear == 0 }
