package speech

import (
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/internal/mask"
	"github.com/jostle/jostle/engine/report"
)

// Conceal drops an alignment that holds personal data. A normaliser may have changed its words past what
// the mask knows, and it shows one by one the words that only match together.
func (*scorer) Conceal(c *report.Case, forms *mask.Forms) {
	speech := c.Speech
	forms.Add([]any{speech.Reference, speech.Transcript, speech.Annotation, speech.Found})
	var expected, actual []string
	for _, step := range speech.Alignment {
		expected, actual = append(expected, strings.Fields(step.Expected)...), append(actual, strings.Fields(step.Actual)...)
	}
	texts, masker := []string{speech.Reference, speech.Transcript, strings.Join(expected, " "), strings.Join(actual, " ")}, forms.Masker()
	if slices.ContainsFunc(texts, func(text string) bool { return masker(text) != text }) {
		speech.Alignment = nil
	}
}
