package operator

import (
	"strings"

	"github.com/jostle/jostle/rules/internal/seek"
)

const (
	// manyNeedles is the number from which one pass over the text beats a pass for each needle.
	manyNeedles = 32
	prefixBits  = 16
)

// needleSet finds any of its needles. Those of a long list are indexed by their first four bytes.
type needleSet struct {
	plain    []seek.Needle
	prefixes *[1 << prefixBits / 64]uint64
	byPrefix map[string][]string
}

func prefixHash(text string) uint32 {
	_ = text[3]
	return (uint32(text[0]) | uint32(text[1])<<8 | uint32(text[2])<<16 | uint32(text[3])<<24) * 0x9e3779b1 >> (32 - prefixBits)
}

func newNeedleSet(texts []string, indexed bool) needleSet {
	var s needleSet
	for _, text := range texts {
		if !indexed || len(text) < 4 {
			s.plain = append(s.plain, seek.NewNeedle(text))
			continue
		}
		if s.prefixes == nil {
			s.prefixes, s.byPrefix = new([1 << prefixBits / 64]uint64), map[string][]string{}
		}
		hash := prefixHash(text)
		s.prefixes[hash/64] |= 1 << (hash % 64)
		s.byPrefix[text[:4]] = append(s.byPrefix[text[:4]], text)
	}
	return s
}

func (s *needleSet) anyIn(text string) bool {
	for i := range s.plain {
		if s.plain[i].In(text) {
			return true
		}
	}
	for ; s.prefixes != nil && len(text) >= 4; text = text[1:] {
		if hash := prefixHash(text); s.prefixes[hash/64]>>(hash%64)&1 == 0 {
			continue
		}
		for _, candidate := range s.byPrefix[text[:4]] {
			if strings.HasPrefix(text, candidate) {
				return true
			}
		}
	}
	return false
}

// allIn is for a set that is not indexed.
func (s *needleSet) allIn(text string) bool {
	for i := range s.plain {
		if !s.plain[i].In(text) {
			return false
		}
	}
	return true
}
