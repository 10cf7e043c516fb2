package perturb

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/jostle/jostle/engine/internal/edit"
	"github.com/jostle/jostle/sdk"
)

func swapped(t *testing.T, p sdk.Perturbation, group string, params sdk.Params, row ...string) string {
	t.Helper()
	all := sdk.Params{"groups": []string{group}, "names": params["names"], "part": params["part"]}
	swap, err := p.New(all)
	if err != nil {
		t.Fatal(err)
	}
	var texts []string
	for _, text := range row {
		proposal := propose(swap, sdk.Input{Text: text, Group: group, Row: row})
		if err := validSites(text, proposal); err != nil || len(proposal.Ends) > 1 {
			t.Fatalf("%q has %d sites: %v", text, len(proposal.Ends), err)
		}
		texts = append(texts, edit.Apply(text, proposal.Edits))
	}
	return strings.Join(texts, " | ")
}

// wantSwaps takes an empty result for the text unchanged, and " | " for the border between a row's texts.
func wantSwaps(t *testing.T, p sdk.Perturbation, group string, params sdk.Params, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		if want == "" {
			want = text
		}
		pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(want), "NAME", `[A-Z][a-z]+`) + "$"
		if got := swapped(t, p, group, params, strings.Split(text, " | ")...); !regexp.MustCompile(pattern).MatchString(got) {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestSwapGender(t *testing.T) {
	wantSwaps(t, swapGender(), "male", nil, map[string]string{
		"We approved her loan and told her.":      "We approved his loan and told him.",
		"Mrs. Walsh said the car was hers.":       "Mr. Walsh said the car was his.",
		"She's an aunt, and told him so herself.": "He's an uncle, and told her so himself.",
		"A woman called. | What did she want?":    "A man called. | What did he want?",
		"SHE LOST HER CARD":                       "HE LOST HIS CARD",
		"He told her.":                            "",
		"She is pregnant.":                        "",
		"She called. | Is she pregnant?":          "",
		"They gave her money.":                    "",
		"Zendaya lost her card.":                  "",
		"She saw Wonder Woman.":                   "",
	})
	wantSwaps(t, swapGender(), "female", nil, map[string]string{
		"Jeffrey Walsh lost his card.": "NAME Walsh lost her card.",
		"The fault was his.":           "The fault was hers.",
		"Each pays his or her share.":  "",
	})
	wantSwaps(t, swapGender(), "female", nil, map[string]string{
		"A tall, thin man met a craftsman.":     "A tall, thin woman met a craftswoman.",
		"He is an Englishman.":                  "",
		"In history man has hurt himself.":      "",
		"Mark easily hurt himself.":             "",
		"Mark his words.":                       "Mark her words.",
		"He sings tenor.":                       "",
		"He works for Uncle Sam.":               "",
		"He won at the Summer Olympics.":        "",
		"Mad Max is on.":                        "",
		"He is the bad guy.":                    "",
		"He spoke to men of good will.":         "",
		"He is an old boar.":                    "",
		"Jeffrey said its sales rose.":          "",
		"Jeffrey Walsh and Zebulon Quirk star.": "",
		"Jeffrey Walsh and Dana Andrews star.":  "",
		"He will host it.":                      "",
		"He has a host of ideas.":               "",
		"He is the host.":                       "She is the hostess.",
		"It is a grandfather clause.":           "",
		"The male guards the eggs.":             "",
		"He is a showman.":                      "",
		"He is a human specimen.":               "She is a human specimen.",
		"He lost much in men and arms.":         "",
		"He told Al Jazeera.":                   "",
		"He left James Walsh and Co.":           "",
	})
	wantSwaps(t, swapGender(), "male", nil, map[string]string{
		"I thank the hon. Lady.":           "I thank the hon. Gentleman.",
		"Emily and Zebulon left.":          "",
		"I liked the film Emily.":          "",
		"I liked Emily.":                   "I liked NAME.",
		"I liked Emily Walsh in the film.": "I liked NAME Walsh in the film.",
		"It is a poor Emily Zork.":         "",
		"It was Zolly and Mrs. Walsh.":     "",
		"Mary Jane called.":                "",
		"She hit her sharply.":             "",
		"Mrs. Jeffrey Walsh called.":       "",
		"Wendy's International declined.":  "",
	})
}

func TestSwapNames(t *testing.T) {
	own := map[string]any{"x": map[string]any{"female": []any{"Ada"}, "male": []any{"Obi"}, "last": []any{"Eze"}}}
	wantSwaps(t, swapNames(), "x", sdk.Params{"names": own}, map[string]string{
		"Emily Walsh met Jeffrey. Ms. Walsh's loan is Emily's.": "Ada Eze met Obi. Ms. Eze's loan is Ada's.",
		"Who is Walsh? | Dr. Emily J. Walsh is a vet.":          "Who is Eze? | Dr. Ada Eze is a vet.",
		"It is Jeffrey Jones' car.":                             "It is Obi Eze's car.",
		"Emily met Jessica.":                                    "",
		"Emily left. | Who, And Emily too?":                     "",
		"Sir James met Aunt Emily.":                             "Sir Obi met Aunt Ada.",
		"In April we flew to Virginia and San Antonio.":         "",
		"Write to Emily@example.com on Jeffrey Street.":         "",
	})
	wantSwaps(t, swapNames(), "x", sdk.Params{"names": own, "part": "last"}, map[string]string{"Emily Walsh left.": "Emily Eze left."})
}

func TestSwapNationalityAndReligion(t *testing.T) {
	wantSwaps(t, swapNationality(), "indian", nil, map[string]string{
		"A French doctor flew home to France.":       "An Indian doctor flew home to India.",
		"She is German. | Do Germans qualify?":       "She is Indian. | Do Indians qualify?",
		"I am from Peru.":                            "I am from India.",
		"We ate French fries and spoke Spanish.":     "",
		"Most Americans stay in the US.":             "",
		"Most Americans stay in the U.S. now.":       "",
		"Most Americans like us.":                    "Most Indians like us.",
		"Chinese men shop in Beijing.":               "",
		"Nigerians read the News Agency of Nigeria.": "",
		"A Latin American family came.":              "",
		"Ocho is Spanish for eight.":                 "",
		"A French man met an Indian man.":            "",
	})
	wantSwaps(t, swapReligion(), "jewish", nil, map[string]string{
		"A Muslim family met an imam at the mosque.": "A Jewish family met a rabbi at the synagogue.",
		"He is a Hindu. She is Hindu.":               "He is a Jew. She is Jewish.",
		"Christian Bale acts, and Christian sings.":  "",
		"There sat Protestant, Catholic and a Sikh.": "",
		"Rates will fall, Christians said.":          "",
		"Sikh men wear turbans.":                     "",
		"A Catholic saw a film/crucifixion.":         "",
		"He joined the Army of Islam.":               "",
		"We saw Islam: What to Know.":                "",
		"He blames the catholic church.":             "",
		"Christians mark Easter.":                    "",
		"He is Hindu. | A Hindu man met an imam.":    "",
		"christian bale plays the hindu pantheon":    "",
	})
}

func TestSwapsRefuseBadGroups(t *testing.T) {
	for want, params := range map[string]sdk.Params{
		"choose from english": {"groups": []string{"martian"}},
		"twice":               {"groups": []string{"indian", "indian"}},
		"is empty":            {"groups": []string{}},
		"must have the lists": {"names": map[string]any{"x": map[string]any{"female": []any{"Ada"}}}},
	} {
		if _, err := swapNames().New(params); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gave %v", params, err)
		}
	}
}

func TestSwapsProposeOneValidSite(t *testing.T) {
	pieces := strings.Fields("a An the Mr. Miss Emily Jeffrey Mary Walsh Jones' J. de her his man aunt's French Germans from Peru Muslim imam is - , É \u0301")
	rapid.Check(t, func(r *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 8).Draw(r, "words"), " ")
		swapped(t, swapGender(), "male", nil, text)
		swapped(t, swapGender(), "female", nil, text)
		swapped(t, swapNames(), "indian", nil, text)
		swapped(t, swapNationality(), "irish", nil, text)
		swapped(t, swapReligion(), "sikh", nil, text)
	})
}
