//go:build integration

package perturb_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/jostle/jostle/sdk"
)

const marker = "Zqxwv"

// withMarkers adds the marker to each sentence of a CoNLL file: before the last token outside an
// entity or, in every other sentence, before one earlier on.
func withMarkers(conll string) string {
	var out strings.Builder
	for number, block := range strings.Split(strings.ReplaceAll(conll, "\r", ""), "\n\n") {
		var lines []string
		var places []int
		for line := range strings.Lines(block) {
			if fields := strings.Fields(line); len(fields) == 2 && fields[0] != "-DOCSTART-" {
				if fields[1] == "O" {
					places = append(places, len(lines))
				}
				lines = append(lines, strings.Join(fields, " "))
			}
		}
		if len(places) > 0 {
			at := places[len(places)-1-number%2*(number%len(places))]
			out.WriteString(strings.Join(slices.Insert(lines, at, marker+" B-MARKER"), "\n") + "\n\n")
		}
	}
	return out.String()
}

func findMarker(text string) sdk.Answer {
	at := strings.Index(text, marker)
	if at < 0 {
		return sdk.Answer{Entities: []sdk.Entity{}}
	}
	return sdk.Answer{Entities: []sdk.Entity{{Label: "MARKER", Start: at, End: at + len(marker)}}}
}

func TestAModelThatFindsTheMarkerFailsNoCase(t *testing.T) {
	const protect = "protect = ['" + marker + "']"
	source := "task = 'ner'\n" + testOfEach(protect, "") + `
[[test]]
name = "chain"
perturb = ["add_contraction", "add_abbreviation", "number_to_word", "add_ocr_typo", "add_context", "drop_words", "uppercase"]
prob = 0.5
` + protect + `
[[test]]
name = "unprotected"
perturb = "lowercase"
`
	cases := map[string]int{}
	for _, name := range []string{"wikigold.conll.txt", "emerging.test.annotated"} {
		conll, err := os.ReadFile("../../../../shared/data/ner/" + name)
		if err != nil {
			t.Fatal(err)
		}
		for _, test := range run(t, source, "marked.conll", withMarkers(string(conll)), findMarker).Tests {
			cases[test.Name] += test.Cases
			if test.Name == "unprotected" && test.Passed > 0 {
				t.Errorf("%s: %d cases passed though the marker was lost", name, test.Passed)
			}
			if test.Name != "unprotected" && test.Failed+test.Errors > 0 {
				t.Errorf("%s, %s: %d of %d cases failed and %d broke", name, test.Name, test.Failed, test.Cases, test.Errors)
			}
		}
	}
	for name, n := range cases {
		// swap_religion leaves a text that has a name which it does not know, as the marker is.
		if n == 0 && name != "swap_religion" {
			t.Errorf("%s had no case", name)
		}
	}
	t.Log("cases:", cases)
}
