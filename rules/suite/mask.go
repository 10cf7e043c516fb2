package suite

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
	both := []rune(masked)
	for i, r := range []rune(also) {
		if r == '*' && i < len(both) {
			both[i] = r
		}
	}
	return string(both)
}

// Masks reports whether Mask can change any text.
func (s *Suite) Masks() bool { return s.masks != 0 || s.alsoMask != nil }

// AlsoMask widens Mask by a function that keeps the count of code points. Call it before the suite is used.
func (s *Suite) AlsoMask(mask func(string) string) { s.alsoMask = mask }
