package perturb

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/jostle/jostle/engine/internal/edit"
	"github.com/jostle/jostle/sdk"
)

func TestACellBecomesTheTextAndItsLabelsKeepTheirWords(t *testing.T) {
	filler := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{"a ", "Annabel ", "é ", ", ", "😀"}), 0, 4), func(parts []string) string {
		return " " + strings.Join(parts, "")
	})
	rapid.Check(t, func(t *rapid.T) {
		var in sdk.Input
		names := rapid.SliceOfN(rapid.SampledFrom([]string{"Anna", "New York", "Köln"}), 0, 3).Draw(t, "names")
		for _, name := range names {
			in.Text += filler.Draw(t, "before")
			in.Entities = append(in.Entities, sdk.Entity{Start: len(in.Text), End: len(in.Text) + len(name)})
			in.Text += name
			in.Cell += filler.Draw(t, "rewritten") + name
		}
		in.Text, in.Cell = in.Text+filler.Draw(t, "end"), in.Cell+filler.Draw(t, "rewritten end")+"."
		var out sdk.Proposal
		if err := proposeCell(&in, &out); err != nil || edit.Apply(in.Text, out.Edits) != in.Cell {
			t.Fatalf("got %q, %v; want %q", edit.Apply(in.Text, out.Edits), err, in.Cell)
		}
		for i, span := range edit.Move(in.Entities, out.Edits) {
			if got := in.Cell[span.Start:span.End]; got != names[i] {
				t.Fatalf("the label of %q is on %q", names[i], got)
			}
		}
	})
}
