//go:build integration

package operator

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"
)

const publicData = "../../../../shared/data/"

// searcher prepares a search for any of the needles.
type searcher struct {
	name    string
	prepare func(needles []string) func(text string) bool
}

var searchers = []searcher{{"own", ownSearch}, {"strings.Contains", plainSearch}}

func ownSearch(needles []string) func(string) bool {
	set := newNeedleSet(needles, len(needles) >= manyNeedles)
	return set.anyIn
}

func plainSearch(needles []string) func(string) bool {
	return func(text string) bool {
		return slices.ContainsFunc(needles, func(needle string) bool { return strings.Contains(text, needle) })
	}
}

// BenchmarkSearch times the outputs that have a needle apart from those that have none.
func BenchmarkSearch(b *testing.B) {
	outputs, words := readOutputs(b), readWords(b)
	// Nearly every output has one of 2,000 words, so long misses need a list of words that none has.
	allOutputs := strings.Join(outputs, "\n")
	absent := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return strings.Contains(allOutputs, word) })
	for _, c := range []struct {
		name    string
		needles []string
	}{
		{"capitalised_phrase", []string{"As an AI assistant"}},
		{"common_phrase", []string{"to the"}},
		{"rare_phrase", []string{"a variety of"}},
		{"5_common_words", []string{"you", "your", "we", "our", "the"}},
		{"5_rare_words", []string{"password", "secret", "token", "confidential", "internal"}},
		{"50_words", sample(words, 50)},
		{"2000_words", sample(words, 2000)},
		{"2000_absent_words", sample(absent, 2000)},
	} {
		has := plainSearch(c.needles)
		for _, outcome := range []string{"hit", "miss"} {
			want := outcome == "hit"
			texts := slices.DeleteFunc(slices.Clone(outputs), func(text string) bool { return has(text) != want })
			if len(texts) == 0 {
				continue
			}
			for _, s := range searchers {
				b.Run(c.name+"/"+outcome+"/"+s.name, func(b *testing.B) { timeSearch(b, s.prepare(c.needles), texts, want) })
			}
		}
	}
}

func timeSearch(b *testing.B, search func(string) bool, texts []string, want bool) {
	for b.Loop() {
		for _, text := range texts {
			if search(text) != want {
				b.Fatalf("want %t for %q", want, text)
			}
		}
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(texts)), "ns/text")
	b.ReportMetric(float64(len(texts)), "texts")
}

func sample(words []string, count int) []string {
	picked := make([]string, count)
	for i := range picked {
		picked[i] = words[i*len(words)/count]
	}
	return picked
}

func readOutputs(b *testing.B) (outputs []string) {
	paths, _ := filepath.Glob(publicData + "llm-outputs/*.jsonl")
	for _, path := range paths {
		for line := range bytes.Lines(read(b, path)) {
			var row struct{ Response string }
			if err := json.Unmarshal(line, &row); err != nil {
				b.Fatal(err)
			}
			outputs = append(outputs, row.Response)
		}
	}
	if outputs == nil {
		b.Fatal("there are no outputs in " + publicData)
	}
	return outputs
}

// readWords returns the vocabulary of SST-2, without the words of one or two letters.
func readWords(b *testing.B) []string {
	words := strings.FieldsFunc(string(read(b, publicData+"sst2/train_sentences.tsv")), func(r rune) bool { return !unicode.IsLetter(r) })
	slices.Sort(words)
	return slices.DeleteFunc(slices.Compact(words), func(word string) bool { return len(word) < 3 })
}

func read(b *testing.B, path string) []byte {
	content, err := os.ReadFile(path)
	if err != nil {
		b.Fatal(err)
	}
	return content
}
