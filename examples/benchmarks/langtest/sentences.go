package main

import (
	"cmp"
	"encoding/json"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/jostle/jostle/examples/benchmarks/internal/measure"
)

type sentence struct {
	Text string `json:"text"`
	// Tags holds a BIO tag for each token.
	Tags []string `json:"tags,omitempty"`
}

// readSentences returns MultiNLI premises and UCI reviews, and Wikipedia sentences with their
// entities, each without repeats and in a fixed random order.
func readSentences() (plain, tagged []sentence) {
	for _, site := range []string{"amazon_cells", "imdb", "yelp"} {
		for line := range strings.Lines(measure.ReadData("uci-sentiment/" + site + "_labelled.txt")) {
			text, _, _ := strings.Cut(line, "\t")
			plain = append(plain, sentence{Text: strings.TrimSpace(text)})
		}
	}
	for line := range strings.Lines(measure.ReadData("mnli/dev_matched_sample.jsonl")) {
		var pair struct{ Premise, Sentence1 string }
		measure.Check(json.Unmarshal([]byte(line), &pair))
		plain = append(plain, sentence{Text: strings.TrimSpace(cmp.Or(pair.Premise, pair.Sentence1))})
	}
	for block := range strings.SplitSeq(measure.ReadData("ner/wikigold.conll.txt"), "\n\n") {
		if s := parseTagged(block); len(s.Tags) > 1 {
			tagged = append(tagged, s)
		}
	}
	return shuffled(plain), shuffled(tagged)
}

// parseTagged reads IO tags, and marks where each entity begins because LangTest needs that.
func parseTagged(block string) sentence {
	var tokens, tags []string
	previous := "O"
	for line := range strings.Lines(block) {
		token, tag, _ := strings.Cut(strings.TrimSpace(line), " ")
		tokens, tags = append(tokens, token), append(tags, tag)
		if label, ok := strings.CutPrefix(tag, "I-"); ok && tag != previous {
			tags[len(tags)-1] = "B-" + label
		}
		previous = tag
	}
	return sentence{strings.Join(tokens, " "), tags}
}

func shuffled(sentences []sentence) []sentence {
	slices.SortStableFunc(sentences, func(a, b sentence) int {
		return cmp.Or(cmp.Compare(crc32.ChecksumIEEE([]byte(a.Text)), crc32.ChecksumIEEE([]byte(b.Text))), cmp.Compare(a.Text, b.Text))
	})
	return slices.CompactFunc(sentences, func(a, b sentence) bool { return a.Text == b.Text })
}
