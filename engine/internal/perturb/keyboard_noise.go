package perturb

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/jostle/jostle/engine/internal/locale"
	"github.com/jostle/jostle/engine/internal/perturb/internal/keyboard"
	"github.com/jostle/jostle/engine/internal/perturb/internal/lexicon"
	"github.com/jostle/jostle/engine/internal/perturb/internal/prose"
	"github.com/jostle/jostle/sdk"
)

func keyboardNoise() sdk.Perturbation {
	return sdk.Perturbation{
		Name:        "keyboard_noise",
		Doc:         "Replaces letters and digits by a key next to them; prob is the share of all characters, 0.05 unless set.",
		Example:     "A gripping story, told with warmth and wit.",
		DefaultProb: 0.05,
		Params: []sdk.Param{
			{Name: "layout", Kind: sdk.String, Choices: keyboard.Names(), Doc: "The keyboard. By default the language's, which for English is qwerty."},
		},
		InLanguage: onKeyboard,
		New: func(params sdk.Params) (sdk.Perturber, error) {
			name := cmp.Or(params.String("layout"), ownLayout(languageOf(params)))
			layout := keyboard.Named(name)
			if layout == nil {
				return nil, fmt.Errorf("unknown layout %q: use one of %s", name, strings.Join(keyboard.Names(), ", "))
			}
			offensive, miss := lexicon.Offensive(), missKeys
			if keyboard.Of(name) != nil {
				miss = missKeysOfCharacters
			}
			return prose.Each(func(d *prose.Draft) {
				d.SetPopulation(utf8.RuneCountInString(d.Text))
				for _, w := range d.Words() {
					miss(d, w, layout, offensive)
				}
			}), nil
		},
	}
}

func ownLayout(tag locale.Tag) string {
	if tag.IsEnglish() {
		return "qwerty"
	}
	return tag.Key()
}

func onKeyboard(tag string, params sdk.Params) (sdk.Params, error) {
	switch language, given := locale.Tag(tag), params.String("layout"); {
	case language.IsEnglish() && given == "qwerty":
		// To name the usual layout must not change the seed.
		return locale.With(params, "layout", nil), nil
	case given == "" && keyboard.Named(ownLayout(language)) == nil:
		return nil, fmt.Errorf("%w; choose one with the parameter layout", language.Lacks("keyboard"))
	}
	return inAnyLanguage(tag, params)
}

// missKeysOfCharacters misses one key of each character, which may take several, as कि does.
func missKeysOfCharacters(d *prose.Draft, w prose.Word, layout *keyboard.Layout, offensive *lexicon.Screen) {
	for start, end := w.Start, 0; start < w.End; start = end {
		end = min(d.NextBorder(start), w.End)
		text := missOneKey(d, d.Text[start:end], layout)
		if len(text) > 1 || !offensive.HasWith(d.Of(w), start-w.Start, text[0]) {
			d.Replace(start, end, text)
		}
	}
}

// missOneKey returns the character as it is if the layout has none of its keys.
func missOneKey(d *prose.Draft, character string, layout *keyboard.Layout) string {
	chosen, key, candidates := 0, rune(0), 0
	for at, r := range character {
		if len(layout.Around(r)) > 0 {
			if candidates++; d.Rand.IntN(candidates) == 0 {
				chosen, key = at, r
			}
		}
	}
	if candidates == 0 {
		return character
	}
	return d.Join(character[:chosen], d.Pick(layout.Around(key)), character[chosen+utf8.RuneLen(key):])
}

func missKeys(d *prose.Draft, w prose.Word, layout *keyboard.Layout, offensive *lexicon.Screen) {
	word := d.Of(w)
	for at, r := range word {
		around := layout.Around(r)
		if len(around) == 0 {
			continue
		}
		pick, end := d.Rand.IntN(len(around)), at+utf8.RuneLen(r)
		if offensive.HasWith(word, at, around[pick][0]) {
			pick = (pick + 1) % len(around)
		}
		d.Replace(w.Start+at, w.Start+end, around[pick])
	}
}
