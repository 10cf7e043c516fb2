package suite

import (
	"strings"

	"github.com/jostle/jostle/rules/internal/sensitive"
)

// Mask hides what the suite's personal-data and key functions match, and keeps the count of code points.
func (s *Suite) Mask(text string) string {
	masked := s.masks.Mask(text)
	if s.alsoMask == nil {
		return masked
	}
	// Each mask reads the plain text, since the stars of one could hide a match from the other.
	also := s.alsoMask(text)
	if also == text {
		return masked
	}
	return sensitive.WithStarsOf(masked, also)
}

// Masks reports whether Mask can change any text.
func (s *Suite) Masks() bool { return s.masks != 0 || s.alsoMask != nil }

// MaskedKinds names what a suite's detectors look for: the kinds of has_pii, and "secret".
func MaskedKinds(s *Suite) (kinds []string) {
	for kind := sensitive.Email; kind <= sensitive.Key; kind <<= 1 {
		if s.masks&kind != 0 {
			kinds = append(kinds, kind.String())
		}
	}
	return kinds
}

// MaskOf returns the mask of kinds that MaskedKinds named. It hides all of a text if a kind is unknown, as
// one of a later release is.
func MaskOf(kinds []string) func(string) string {
	var set sensitive.Set
	for _, name := range kinds {
		kind, known := sensitive.Named(name)
		if !known {
			return func(text string) string { return strings.Map(func(rune) rune { return '*' }, text) }
		}
		set.Add(kind)
	}
	return set.Mask
}

// AlsoMask widens Mask by a function that keeps the count of code points. Call it before the suite is used.
func (s *Suite) AlsoMask(mask func(string) string) { s.alsoMask = mask }
