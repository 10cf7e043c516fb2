package sensitive

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// madeUp returns a key of a shape, with runs as short as they may be.
func madeUp(random *rand.Rand, shape string) string {
	var key []byte
	for _, p := range parseShape(shape) {
		key = append(key, p.literal...)
		for n := 0; n < p.least; {
			if c := byte(random.IntN(128)); p.of.has(c) && c != '.' {
				key, n = append(key, c), n+1
			}
		}
	}
	return string(key)
}

func TestEveryShapeIsFoundWholeHoweverItIsCut(t *testing.T) {
	random, f := rand.New(rand.NewPCG(1, 2)), &Finder{kinds: Key}
	for line := range strings.Lines(keyShapes) {
		name, shapes, _ := strings.Cut(line, ": ")
		for shape := range strings.FieldsSeq(shapes) {
			key := madeUp(random, shape)
			want := []Match{{len("Try "), len("Try " + key), Key}}
			cut, _ := stream(f, "Try "+key+". Then", func() int { return 1 })
			if whole := f.Find("Try " + key + ". Then"); !slices.Equal(whole, want) || !slices.Equal(cut, want) {
				t.Errorf("%s, %s: got %v, and %v when cut", name, key, whole, cut)
			}
		}
	}
}

func TestCleanTextAllocatesNothing(t *testing.T) {
	f := &Finder{kinds: Personal | Key}
	if n := testing.AllocsPerRun(5, func() { f.Find(cleanText) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

const cleanText = "Yesterday the Committee met 12 times. Its key finding, published on 3 March 2019, was straightforward: a well-known " +
	"Telephone company charges $4.50 (see https://example.com/report), and nobody understands why."

func BenchmarkCleanText(b *testing.B) {
	for _, kinds := range []Set{Personal, Key} {
		b.Run(kinds.String(), func(b *testing.B) {
			f := &Finder{kinds: kinds}
			b.SetBytes(int64(len(cleanText)))
			for b.Loop() {
				f.Find(cleanText)
			}
		})
	}
}
