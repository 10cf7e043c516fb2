package digest

import "testing"

func TestTextHashesAsInTheFirstRelease(t *testing.T) {
	const text = "The quick brown fox jumps"
	var hash uint64
	for end := range len(text) + 1 {
		hash = Text(hash, text[:end])
	}
	if want := uint64(0x33aec6d2c9246dca); hash != want {
		t.Errorf("got %#x, want %#x", hash, want)
	}
}
