package contrast

import "slices"

// Loses reports whether a rewrite has lost or gained a number, a date or a negation, or else contradicts
// its original. It is stricter than Find, which must see a difference in its place, since a rewrite that
// is dropped in error costs a case and one that is kept in error fails a sound model.
func Loses(original, rewrite Text) bool {
	original, rewrite = original.onClockOf(rewrite), rewrite.onClockOf(original)
	return lacksValue(original, rewrite) || lacksValue(rewrite, original) ||
		negations(original) != negations(rewrite) || Find(original, rewrite) != ""
}

func lacksValue(from, in Text) bool {
	return slices.ContainsFunc(from, func(t *term) bool {
		isValue := t.kind == number || t.kind == date
		return isValue && !t.vague && !in.has(t.text)
	})
}
