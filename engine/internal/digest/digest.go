// Package digest hashes content to 64 bits. Seeds, samples and stored fingerprints are built on it,
// so its results must stay the same in every release. It is quick, and no defence against a forger.
package digest

import (
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"math/bits"
	"slices"

	"github.com/jostle/jostle/sdk"
)

// Mix folds a number into a hash.
func Mix(hash, n uint64) uint64 {
	random := sdk.NewRand(bits.RotateLeft64(hash, 23)*0xd1342543de82ef95 ^ n)
	return random.Uint64()
}

// Text folds a text into a hash.
func Text(hash uint64, text string) uint64 {
	hash = Mix(hash, uint64(len(text)))
	// The tail is the bytes after the last whole eight, the first of them highest.
	var tail uint64
	if len(text) >= 8 {
		tail = binary.BigEndian.Uint64([]byte(text[len(text)-8:])) & (1<<(len(text)%8*8) - 1)
	} else {
		for i := range len(text) {
			tail = tail<<8 | uint64(text[i])
		}
	}
	for ; len(text) >= 8; text = text[8:] {
		high, low := bits.Mul64(hash^binary.LittleEndian.Uint64([]byte(text[:8])), 0x9e3779b97f4a7c15)
		hash = high ^ low
	}
	return Mix(hash, tail)
}

// Audio folds a recording into a hash.
func Audio(hash uint64, audio *sdk.Audio) uint64 {
	hash = Mix(hash, uint64(audio.Rate))
	for _, sample := range audio.Samples {
		hash = Mix(hash, uint64(math.Float32bits(sample)))
	}
	return hash
}

// Value folds a value of the data, or a parameter, into a hash.
func Value(hash uint64, value any) uint64 {
	switch v := value.(type) {
	case nil:
		return Mix(hash, math.MaxUint64)
	case string:
		return Text(hash, v)
	case []byte:
		return Text(hash, string(v))
	case []string:
		return list(hash, v)
	case []any:
		return list(hash, v)
	case map[string]any:
		return table(hash, v)
	case map[string][]string:
		return table(hash, v)
	default:
		// As text, so that the JSON number 1 and the CSV cell 1 are the same data.
		return Text(hash, fmt.Sprint(v))
	}
}

func list[T any](hash uint64, values []T) uint64 {
	hash = Mix(^hash, uint64(len(values)))
	for _, value := range values {
		hash = Value(hash, value)
	}
	return hash
}

func table[T any](hash uint64, values map[string]T) uint64 {
	hash = Mix(^hash, ^uint64(len(values)))
	for _, key := range slices.Sorted(maps.Keys(values)) {
		hash = Value(Text(hash, key), values[key])
	}
	return hash
}
