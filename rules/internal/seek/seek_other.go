//go:build !amd64 || purego

package seek

// Unquoted returns the length of what a JSON string can hold as it is: up to a quote, a backslash or a
// control character.
func Unquoted(text string) int { return portableUnquoted(text) }

func pair(text string, starts int, a, b *probe) int { return portablePair(text, starts, a, b) }
