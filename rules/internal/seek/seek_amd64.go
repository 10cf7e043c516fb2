//go:build !purego

package seek

import "golang.org/x/sys/cpu"

// block is the bytes that AVX2 compares at once.
const block = 32

// InString returns the length of a start of the text that is sure to be inside a JSON string. It may
// stop early, but never inside an escape.
func InString(text string) int {
	if len(text) < block || !cpu.X86.HasAVX2 {
		return Plain(text)
	}
	return inStringBlocks(text)
}

// pair returns the first of so many starts at which both probes find their bytes, or -1.
func pair(text string, starts int, a, b *probe) int {
	if starts < block || !cpu.X86.HasAVX2 {
		return portablePair(text, starts, a, b)
	}
	return pairBlocks(text[a.offset:][:starts], text[b.offset:][:starts], a.want, a.ignore, b.want, b.ignore)
}

// inStringBlocks reads whole blocks only. It passes over \n and \", which are nearly all of a model's escapes.
//
//go:noescape
func inStringBlocks(text string) int

// pairBlocks needs at least one block. Its last overlaps the one before, so nothing is read past the end.
//
//go:noescape
func pairBlocks(a, b string, wantA, ignoreA, wantB, ignoreB byte) int
