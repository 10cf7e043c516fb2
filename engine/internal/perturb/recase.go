package perturb

import (
	"context"
	"unicode"

	"github.com/jostle/jostle/engine/internal/perturb/internal/prose"
	"github.com/jostle/jostle/sdk"
	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

// casers have a language's own rules, such as the Turkish i and İ. They are not for concurrent use.
type casers struct{ upper, lower, title cases.Caser }

// recasing is the New of a change of case, with a quick way for English.
func recasing(english func(*prose.Draft), other func(*prose.Draft, *casers)) func(sdk.Params) (sdk.Perturber, error) {
	return func(params sdk.Params) (sdk.Perturber, error) {
		if languageOf(params).IsEnglish() {
			return prose.Each(english), nil
		}
		tag := language.Make(string(languageOf(params)))
		return func(ctx context.Context, in []sdk.Input, out []sdk.Proposal) error {
			own := &casers{cases.Upper(tag), cases.Lower(tag), cases.Title(tag)}
			return prose.Each(func(d *prose.Draft) { other(d, own) })(ctx, in, out)
		}, nil
	}
}

func recaseWords(d *prose.Draft, from prose.Traits, to cases.Caser) {
	for _, w := range d.Words() {
		if w.Has(from) {
			d.Replace(w.Start, w.End, to.String(d.Of(w)))
		}
	}
}

func titleWords(d *prose.Draft, c *casers) {
	shouted := d.Shouted()
	for _, w := range d.WordsOutsideAddresses() {
		switch {
		case w.Has(prose.Upper) && !shouted:
		case unicode.IsLetter(d.After(w.Start)):
			d.Replace(w.Start, w.End, c.title.String(d.Of(w)))
		default:
			d.Replace(w.Start, w.End, c.lower.String(d.Of(w)))
		}
	}
}
