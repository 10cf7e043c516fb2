package perturb

import (
	"fmt"
	"strings"

	"github.com/jostle/jostle/engine/internal/perturb/internal/lexicon"
	"github.com/jostle/jostle/engine/internal/perturb/internal/prose"
	"github.com/jostle/jostle/sdk"
)

func americanToBritish() sdk.Perturbation {
	return respelling(lexicon.British, sdk.Perturbation{
		Name:    "american_to_british",
		Doc:     "Respells American words the British way.",
		Example: "Color, my favorite color.",
	})
}

func britishToAmerican() sdk.Perturbation {
	return respelling(lexicon.American, sdk.Perturbation{
		Name:    "british_to_american",
		Doc:     "Respells British words the American way.",
		Example: "The theatre is in the centre of a grey town.",
	})
}

func respelling(dictionary *lexicon.Dictionary, p sdk.Perturbation) sdk.Perturbation {
	p.Params = []sdk.Param{
		{Name: "accent_map", Kind: sdk.Table, Doc: "Further words and their replacements, which win over the dictionary's."},
	}
	p.New = func(params sdk.Params) (sdk.Perturber, error) {
		own, err := entriesOfTable(params.Table("accent_map"))
		if err != nil {
			return nil, fmt.Errorf("accent_map: %w", err)
		}
		if len(own) == 0 {
			return eachMatch(dictionary.Table(), respell), nil
		}
		isOwn := make(map[string]bool, len(own))
		for i, entry := range own {
			if strings.TrimFunc(entry.Phrase, isNotAlphanumeric) != entry.Phrase {
				return nil, fmt.Errorf("accent_map: %q must start and end with a letter; for other text, use the perturbation replace", entry.Phrase)
			}
			own[i].Phrase = strings.ToLower(entry.Phrase)
			isOwn[own[i].Phrase] = true
		}
		return eachMatch(dictionary.With(own), func(d *prose.Draft, m lexicon.Match) {
			if isOwn[m.Phrase] {
				swapSpelling(d, m)
			} else {
				respell(d, m)
			}
		}), nil
	}
	return p
}

func respell(d *prose.Draft, m lexicon.Match) {
	isSpeltAlike := mayBeInstrument(d, m.First) || mayBeSoftware(d, m.First)
	if !isSpeltAlike && !d.MayBeName(m.First) && !inStyleRule(d, m.First) {
		swapSpelling(d, m)
	}
}

// mayBeSoftware reports whether word i is a "program" with nothing to show that it is a broadcast or
// a scheme, which alone are "programme" in Britain.
func mayBeSoftware(d *prose.Draft, i int) bool {
	return d.Is(i, "program", "programs") && !d.Is(i-1,
		"tv", "television", "radio", "news", "children's", "comedy", "concert", "government", "federal", "state", "national", "health",
		"education", "educational", "school", "degree", "exchange", "welfare", "aid", "assistance", "research", "space", "nuclear",
		"weapons", "reform", "exercise", "treatment", "loyalty", "rewards", "pilot", "outreach")
}

// mayBeInstrument reports whether word i is a "meter" with nothing to show that it is the unit,
// which alone is "metre" in Britain.
func mayBeInstrument(d *prose.Draft, i int) bool {
	if !d.Is(i, "meter", "meters") {
		return false
	}
	measured := i > 0 && linked(d, i-1) && (d.Words()[i-1].Traits == prose.Digit || d.Is(i-1,
		"one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "twenty", "fifty", "hundred", "thousand",
		"few", "several", "square", "cubic", "per", "in"))
	return !measured && !d.Is(i+1, "long", "wide", "high", "tall", "deep", "away")
}

// inStyleRule reports whether word i is the property or the value in CSS such as "text-align: center"
// or "color: gray;".
func inStyleRule(d *prose.Draft, i int) bool {
	// A property has at most this many words after its first.
	const reach = 3
	words, last := d.Words(), i
	if i > 0 && d.After(words[i-1].End) == ':' {
		last--
	}
	for last < min(i+reach, len(words)-1) && d.After(words[last].End) == '-' {
		last++
	}
	property := words[last]
	if d.After(property.End) != ':' || property.Has(prose.Upper) || last+1 == len(words) {
		return false
	}
	rest := strings.TrimLeft(d.Text[words[last+1].End:], " ")
	return d.Hyphenated(property.Start, property.End) || strings.HasPrefix(rest, ";") || strings.HasPrefix(rest, "}")
}

func isNotAlphanumeric(r rune) bool { return !prose.IsAlphanumeric(r) }
