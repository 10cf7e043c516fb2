package align

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/jostle/jostle/sdk"
	"pgregory.net/rapid"
)

// plainAlign is the textbook table, with the same preference among ties.
func plainAlign(reference, hypothesis []string) (steps string, distance int) {
	reference, hypothesis, prefix, suffix := trim(reference, hypothesis)
	d := make([][]int, len(reference)+1)
	for i := range d {
		d[i] = make([]int, len(hypothesis)+1)
		for j := range d[i] {
			switch {
			case i == 0 || j == 0:
				d[i][j] = i + j
			case reference[i-1] == hypothesis[j-1]:
				d[i][j] = d[i-1][j-1]
			default:
				d[i][j] = 1 + min(d[i-1][j-1], d[i-1][j], d[i][j-1])
			}
		}
	}
	ops := bytes.Repeat([]byte("H"), suffix)
	for i, j := len(reference), len(hypothesis); i+j > 0; {
		switch {
		case i > 0 && d[i][j] == d[i-1][j]+1:
			ops, i = append(ops, 'D'), i-1
		case i == 0 || d[i][j-1] == d[i-1][j-1]-1:
			ops, j = append(ops, 'I'), j-1
		default:
			ops, i, j = append(ops, "HS"[d[i][j]-d[i-1][j-1]]), i-1, j-1
		}
	}
	ops = append(ops, strings.Repeat("H", prefix)...)
	slices.Reverse(ops)
	return string(ops), d[len(reference)][len(hypothesis)]
}

// noisyPair returns a list of one-letter words and a copy with about one edit in every so many.
func noisyPair(seed uint64, length, letters, every int) (reference, hypothesis []string) {
	random := sdk.NewRand(seed)
	letter := func() string { return string([]rune("aéèb日旦cdefghijklmnopq")[random.IntN(letters)]) }
	for range length {
		reference = append(reference, letter())
	}
	for i := 0; i < length; i++ {
		switch random.IntN(3 * every) {
		case 0:
			hypothesis = append(hypothesis, letter())
		case 1:
			i += random.IntN(2) * random.IntN(4) * random.IntN(20)
		case 2:
			for range 1 + random.IntN(2)*random.IntN(4)*random.IntN(20) {
				hypothesis = append(hypothesis, letter())
			}
			fallthrough
		default:
			hypothesis = append(hypothesis, reference[i])
		}
	}
	return reference, hypothesis
}

func TestEqualsThePlainTable(t *testing.T) {
	var aligner aligner
	rapid.Check(t, func(t *rapid.T) {
		reference, hypothesis := noisyPair(rapid.Uint64().Draw(t, "seed"), rapid.IntRange(0, 450).Draw(t, "length"),
			rapid.IntRange(1, 20).Draw(t, "letters"), rapid.IntRange(2, 40).Draw(t, "every"))
		want, distance := plainAlign(reference, hypothesis)
		if got := Words(reference, hypothesis); got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
		aligner.ops = nil
		aligner.numberWords(reference, hypothesis)
		if aligner.align(aligner.reference, aligner.hypothesis, distance); string(aligner.ops) != want {
			t.Fatalf("in the narrowest band got %s, want %v", aligner.ops, want)
		}
		if got := Distance(strings.Join(reference, ""), strings.Join(hypothesis, "")); got != distance {
			t.Fatalf("got distance %d, want %d", got, distance)
		}
	})
}

func TestHalvedPairsStayShortest(t *testing.T) {
	for _, every := range []int{3, 30, 300} {
		reference, hypothesis := noisyPair(7, 3000, 20, every)
		_, want := plainAlign(reference, hypothesis)
		var rebuilt []string
		i, edits := 0, 0
		for _, op := range Words(reference, hypothesis) {
			if op == 'H' {
				rebuilt = append(rebuilt, reference[i])
			} else if edits++; op != 'D' {
				rebuilt = append(rebuilt, hypothesis[len(rebuilt)])
			}
			if op != 'I' {
				i++
			}
		}
		if edits != want || i != len(reference) || !slices.Equal(rebuilt, hypothesis) {
			t.Errorf("one edit in %d: %d edits, want %d that lead to the hypothesis", every, edits, want)
		}
	}
}
