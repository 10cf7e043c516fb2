package seek

import "strings"

// byFrequency lists the bytes that are common in prose, most common first.
const byFrequency = " etaoinsrhldcumfpgwyb.,vk"

// Needle is a text to search for. strings.Contains skips to its first byte; this skips to where its
// two rarest both are.
type Needle struct {
	Text         string
	rarest, next probe
}

// NewNeedle is for In.
func NewNeedle(text string) Needle {
	rarity := func(at int) uint { return uint(strings.IndexByte(byFrequency, text[at])) }
	rarest, next := 0, 0
	for at := 1; at < len(text); at++ {
		if rarity(at) > rarity(rarest) {
			rarest, next = at, rarest
		} else if next == rarest || rarity(at) >= rarity(next) {
			next = at
		}
	}
	if text == "" {
		return Needle{}
	}
	return Needle{text, probe{offset: rarest, want: text[rarest]}, probe{offset: next, want: text[next]}}
}

// NewLowerNeedle is for InAnyCase. The text is in lower case.
func NewLowerNeedle(text string) Needle {
	n := NewNeedle(text)
	for _, p := range []*probe{&n.rarest, &n.next} {
		if 'a' <= p.want && p.want <= 'z' {
			p.ignore = 'a' - 'A'
		}
	}
	return n
}

// candidate returns the first offset from a start at which the needle may be, or -1.
func (n *Needle) candidate(text string, start int) int {
	skip := pair(text[start:], len(text)-start-len(n.Text)+1, &n.rarest, &n.next)
	if skip < 0 {
		return -1
	}
	return start + skip
}

// tooManyMisses says when skipping no longer pays, which also keeps a search linear.
func (n *Needle) tooManyMisses(misses, searched int) bool {
	return (misses-4)*max(16, len(n.Text)) > searched
}

// In reports whether the text holds the needle.
func (n *Needle) In(text string) bool {
	for start, misses := 0, 0; n.Text != ""; start++ {
		if start = n.candidate(text, start); start < 0 {
			return false
		}
		if strings.HasPrefix(text[start:], n.Text) {
			return true
		}
		if misses++; n.tooManyMisses(misses, start) {
			return strings.Contains(text[start:], n.Text)
		}
	}
	return true
}

// InAnyCase ignores the case of ASCII letters. It gives up, not sure, where a long needle could make
// the search quadratic.
func (n *Needle) InAnyCase(text string) (found, sure bool) {
	const short = 32
	for start, misses := 0, 0; n.Text != ""; start++ {
		if start = n.candidate(text, start); start < 0 {
			return false, true
		}
		if equalLower(text[start:start+len(n.Text)], n.Text) {
			break
		}
		if misses++; len(n.Text) > short && n.tooManyMisses(misses, start) {
			return false, false
		}
	}
	return true, true
}

func equalLower(text, lower string) bool {
	for i := range len(lower) {
		c := text[i]
		if c-'A' < 26 {
			c += 'a' - 'A'
		}
		if c != lower[i] {
			return false
		}
	}
	return true
}
