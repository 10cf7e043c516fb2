package main

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/jostle/jostle/examples/benchmarks/internal/measure"
	"github.com/jostle/jostle/plugins"
	"github.com/jostle/jostle/sdk"
)

var synonyms = map[string]string{"man": "guy", "woman": "lady", "small": "little", "large": "big", "said": "stated", "the": "that"}

// reportScript runs regexes for words in TypeScript, against their twins in Go's regexp.
func reportScript(host plugins.Host, inputs []sdk.Input) {
	measure.Table(fmt.Sprintf("TypeScript plugins: %d sentences in batches of %d, %d rounds (50,000 rows a second is 20,000 ns a row)", len(inputs), batchRows, *rounds),
		"Transform", "Sites a row", "Runner", "CPU ns a row, median", "Against native, median", "Worst round")
	inScript := offered(host, "ts")
	against := func(name, pattern string, replacement func(word string) string) {
		compare(name, []runner{{"Native Go, regexp", replacing(pattern, replacement)}, {"jostle, TypeScript guest, limits on", inScript[name]}}, inputs)
	}
	against("some_words", `(?i)\b(?:man|woman|small|large|said|the)\b`, func(word string) string { return synonyms[strings.ToLower(word)] })
	against("every_word", `\w+`, func(word string) string { return word + "!" })
}

func replacing(pattern string, replacement func(word string) string) sdk.Perturber {
	regex := regexp.MustCompile(pattern)
	return sdk.Each(func(in *sdk.Input, out *sdk.Proposal) error {
		for _, span := range regex.FindAllStringIndex(in.Text, -1) {
			out.Replace(span[0], span[1], replacement(in.Text[span[0]:span[1]]))
		}
		return nil
	})
}
