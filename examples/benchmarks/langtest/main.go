// Command langtest compares the speed of "jostle perturb" with LangTest's transforms, on one core.
//
// LangTest is timed around its transform alone. jostle is timed as a whole process, with its
// start, reading and writing, on the same sentences repeated. Where one of them changes more
// words than the other, its prob is lowered to match.
package main

import (
	"flag"
	"slices"
	"strings"

	"github.com/jostle/jostle/examples/benchmarks/internal/measure"
)

const (
	leastSentences = 200
	// A slow test has fewer rounds, so that together they take LangTest about secondsATest.
	mostRounds, secondsATest = 5, 10
	// alike is the ratio within which two counts of changed words need no matching.
	alike = 1.2
)

type test struct {
	name string
	// chain is set for multiple_perturbations.
	chain []string
	// oneEdit says that LangTest makes one edit a text.
	oneEdit bool
	// same says that both must give the same text.
	same       bool
	parameters map[string]any
}

var tests = []test{
	{name: "add_abbreviation"},
	{name: "add_context", same: true, parameters: map[string]any{
		"starting_context": []string{"Hello"}, "ending_context": []string{"Bye"}, "strategy": "combined",
	}},
	{name: "add_contraction"},
	{name: "add_ocr_typo"},
	{name: "add_punctuation"},
	{name: "add_slangs"},
	{name: "add_speech_to_text_typo", oneEdit: true},
	{name: "add_typo", oneEdit: true},
	{name: "adjective_antonym_swap"},
	{name: "adjective_synonym_swap"},
	{name: "american_to_british"},
	{name: "british_to_american"},
	{name: "dyslexia_word_swap"},
	{name: "lowercase", same: true},
	{name: "multiple_perturbations", chain: []string{"lowercase", "add_ocr_typo", "titlecase"}},
	{name: "number_to_word"},
	{name: "randomize_age"},
	{name: "strip_all_punctuation"},
	{name: "strip_punctuation"},
	{name: "swap_entities", oneEdit: true},
	{name: "titlecase"},
	{name: "uppercase", same: true},
}

func main() { measure.Main(run) }

func run(dir string) {
	plain, tagged := readSentences()
	only, ours, theirs := flag.Args(), jostle{measure.Jostle(dir), dir}, startPeer()
	defer theirs.stop()

	measure.Table("Perturbations against LangTest "+measure.LangTestVersion+", one core, medians",
		"Test", "Sentences", "Rounds", "Words changed a row: LangTest", "jostle", "Rows/s: LangTest", "jostle", "Ratio", "Lowest round")
	var ratios measure.Rounds
	for _, t := range tests {
		if len(only) > 0 && !slices.Contains(only, t.name) {
			continue
		}
		sentences := plain
		if t.name == "swap_entities" {
			sentences = tagged
		}
		ratios = append(ratios, compare(t, sentences, theirs, ours))
	}
	if ratios == nil {
		measure.Fail("there is no test among %q", only)
	}
	measure.Table("Times LangTest's speed, over the tests", "Tests", "Median", "Lowest", "Highest")
	measure.Row("%d | %.1f× | %.1f× | %.0f×", len(ratios), ratios.Median(), slices.Min(ratios), slices.Max(ratios))
}

// compare prints a test's row, and returns its median ratio.
func compare(t test, sentences []sentence, theirs *peer, j jostle) float64 {
	peer := theirs.transform(t, sentences, leastSentences, 1)
	sentences = sentences[:len(peer.Texts)]
	ours := j.texts(t, sentences, 1)
	for i, text := range ours {
		if t.same && text != peer.Texts[i] {
			measure.Fail("%s: jostle gives %q, and LangTest %q", t.name, text, peer.Texts[i])
		}
	}

	theirProb, ourProb := 1.0, 1.0
	switch their, our := wordsChanged(sentences, peer.Texts), wordsChanged(sentences, ours); {
	case our > 0 && their > alike*our:
		theirProb = our / their
	case their > 0 && our > alike*their:
		ourProb = their / our
	}
	ours = j.texts(t, sentences, ourProb)
	rounds := max(1, min(mostRounds, int(secondsATest/peer.Seconds)))
	times := measure.TakeTurns(rounds,
		func() float64 {
			peer = theirs.transform(t, sentences, len(sentences), theirProb)
			return peer.Seconds / float64(len(sentences))
		},
		func() float64 { return j.secondsARow(t, sentences, ourProb) })
	ratios := times[0].Over(times[1])
	measure.Row("%s | %d | %d | %.2f | %.2f | %.0f | %.0f | %.1f× | %.1f×",
		t.name, len(sentences), rounds, wordsChanged(sentences, peer.Texts), wordsChanged(sentences, ours),
		1/times[0].Median(), 1/times[1].Median(), ratios.Median(), slices.Min(ratios))
	return ratios.Median()
}

// wordsChanged is the mean, over the texts, of the words that one has lost or gained, whichever is more.
func wordsChanged(sentences []sentence, texts []string) float64 {
	total := 0
	for i, text := range texts {
		was, now, kept := strings.Fields(sentences[i].Text), strings.Fields(text), 0
		longer := max(len(was), len(now))
		for _, word := range was {
			if at := slices.Index(now, word); at >= 0 {
				now, kept = slices.Delete(now, at, at+1), kept+1
			}
		}
		total += longer - kept
	}
	return float64(total) / float64(len(texts))
}
