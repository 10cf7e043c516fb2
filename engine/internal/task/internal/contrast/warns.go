package contrast

import "slices"

// WarnsAlone reports whether the words that present some code say no to it, as "Do not run this:" does,
// while those of another answer deny nothing.
func WarnsAlone(leadIn, other Text) bool {
	denies := func(t *term) bool { return t.negation != "" || t.saysNo() || t.text == "avoid" }
	return warns(leadIn) && !slices.ContainsFunc(other, denies)
}

func (t *term) saysNo() bool { return t.kind == verdict && t.text == "no" }

func warns(leadIn Text) bool {
	describes := false
	for i, t := range leadIn {
		if t.saysNo() {
			return true
		}
		isDenied := t.negation == "not" || t.negation == "never"
		if isDenied && !describes && !slices.Contains(courtesies, t.text) {
			next := leadIn[min(i+1, len(leadIn)-1)]
			if next.kind == stop || slices.Contains(pointers, t.text) || slices.Contains(pointers, next.text) {
				return true
			}
		}
		describes = t.kind != stop && (describes || slices.Contains(subordinators, t.text))
	}
	return false
}
