//go:build !amd64 || purego

package seek

// InString returns the length of a start of the text that is sure to be inside a JSON string. It may
// stop early, but never inside an escape.
func InString(text string) int { return Plain(text) }

func pair(text string, starts int, a, b *probe) int { return portablePair(text, starts, a, b) }
