package prose

import (
	"testing"

	"github.com/jostle/jostle/sdk"
)

func TestTag(t *testing.T) {
	for _, test := range []struct {
		text string
		word int
		want string
	}{
		{"She lost her keys.", 2, "PRP$"},
		{"SHE LOST HER KEYS.", 2, "PRP$"},
		{"We told her.", 2, "PRP"},
		{"I didn’t book the flight", 2, "VB"},
		{"It's a good book, I think", 3, "NN"},
		{"one", 1, ""},
		{"", 0, ""},
	} {
		tagOne := Each(func(d *Draft) {
			if got := d.Tag(test.word); got != test.want {
				t.Errorf("word %d of %q is %q, want %q", test.word, test.text, got, test.want)
			}
		})
		if err := tagOne(t.Context(), []sdk.Input{{Text: test.text}}, make([]sdk.Proposal, 1)); err != nil {
			t.Fatal(err)
		}
	}
}
