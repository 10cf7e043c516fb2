//go:build !purego

package seek

// block is the bytes that SSE2, which every amd64 has, compares at once.
const block = 16

// Unquoted returns the length of what a JSON string can hold as it is: up to a quote, a backslash or a
// control character.
func Unquoted(text string) int {
	if len(text) < block {
		return portableUnquoted(text)
	}
	return unquotedBlocks(text)
}

// pair returns the first of so many starts at which both probes find their bytes, or -1.
func pair(text string, starts int, a, b *probe) int {
	if starts < block {
		return portablePair(text, starts, a, b)
	}
	return pairBlocks(text[a.offset:][:starts], text[b.offset:][:starts], a.want, a.ignore, b.want, b.ignore)
}

// These need at least one block. Their last block overlaps the one before, so nothing is read past the end.

//go:noescape
func unquotedBlocks(text string) int

//go:noescape
func pairBlocks(a, b string, wantA, ignoreA, wantB, ignoreB byte) int
