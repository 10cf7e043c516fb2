package suite

// Mask hides what the suite's personal-data and key functions match, and keeps the count of code points.
func (s *Suite) Mask(text string) string {
	if s.alsoMask != nil {
		text = s.alsoMask(text)
	}
	return s.masks.Mask(text)
}

// Masks reports whether Mask can change any text.
func (s *Suite) Masks() bool { return s.masks != 0 || s.alsoMask != nil }

// AlsoMask widens Mask by a function that keeps the count of code points. Call it before the suite is used.
func (s *Suite) AlsoMask(mask func(string) string) { s.alsoMask = mask }
