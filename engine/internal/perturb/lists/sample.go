package lists

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/internal/digest"
	"github.com/jostle/jostle/engine/internal/mask"
	"github.com/jostle/jostle/rules/record"
)

// sampleSize bounds the memory of a sample, and the time of a draw.
const sampleSize = 1024

// Sample keeps the distinct passages with the lowest hashes, which are the same in any order of rows.
type Sample struct{ kept []sampled }

type sampled struct {
	hash uint64
	record.Entry
}

// Add offers a passage, and copies it if it is kept.
func (s *Sample) Add(passage record.Entry) {
	hash, at, known := s.find(passage)
	if known || at == sampleSize || strings.TrimSpace(passage.Text) == "" {
		return
	}
	own := record.Entry{Text: strings.Clone(passage.Text)}
	if passage.Object != nil {
		own.Object = mask.Masker(func(text string) string { return text }).Value(passage.Object).(map[string]any)
	}
	s.kept = slices.Insert(s.kept, at, sampled{hash, own})
	s.kept = s.kept[:min(len(s.kept), sampleSize)]
}

// Has reports whether a passage is kept.
func (s *Sample) Has(passage record.Entry) bool {
	_, _, known := s.find(passage)
	return known
}

func (s *Sample) find(passage record.Entry) (hash uint64, at int, known bool) {
	hash = digest.Value(digest.Text(0, passage.Text), passage.Object)
	at, known = slices.BinarySearchFunc(s.kept, hash, func(have sampled, hash uint64) int { return cmp.Compare(have.hash, hash) })
	return hash, at, known
}

// draw returns a passage whose text is none of those present. Each is ranked by itself, so a new row in
// the data changes few draws.
func (s *Sample) draw(seed uint64, present []record.Entry) (best record.Entry, found bool) {
	var lowest uint64
	for _, one := range s.kept {
		rank := digest.Mix(seed, one.hash)
		if found && rank >= lowest {
			continue
		}
		if !slices.ContainsFunc(present, func(e record.Entry) bool { return e.Text == one.Text }) {
			best, lowest, found = one.Entry, rank, true
		}
	}
	return best, found
}
