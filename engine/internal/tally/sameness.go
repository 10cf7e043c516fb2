package tally

import (
	"github.com/jostle/jostle/engine/internal/digest"
	"github.com/jostle/jostle/sdk"
)

// Sameness tells whether all answers were one answer. It keeps which bits of their hashes were ever
// set and ever clear, which merges in any order.
type Sameness struct {
	Answers int    `json:"answers"`
	Set     uint32 `json:"set"`
	Clear   uint32 `json:"clear"`
}

// Add counts an answer, unless it broke.
func (s *Sameness) Add(answer *sdk.Answer) {
	if answer.Err != nil {
		return
	}
	hash := digest.Value(digest.Value(0, answer.Output), answer.Slots)
	if calls := answer.Meta["tool_calls"]; calls != nil {
		hash = digest.Value(hash, calls)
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
