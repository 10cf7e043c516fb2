package perturb

import (
	"regexp"
	"testing"

	"github.com/jostle/jostle/engine/internal/perturb/internal/lexicon"
	"github.com/jostle/jostle/sdk"
)

func TestAdjectiveSynonymSwap(t *testing.T) {
	check(t, "adjective_synonym_swap", nil,
		gives("a huge dog", "an enormous dog", "an immense dog", "a massive dog"),
		gives("An enormous dog", "A huge dog", "An immense dog"),
		gives("AN INEXPENSIVE DOG", "A CHEAP DOG"),
		gives("Plan A inexpensive food", "Plan A cheap food"),
		gives("It was cheap.", "It was inexpensive."), keeps("a cheap trick"),
		gives("they run large hotels", "they run sizable hotels"), gives("not happy with it", "not pleased with it"),
		gives("many films", "numerous films"), keeps("many disagree"), keeps("so many films"),
		gives("the whole film", "the entire film"), keeps("Whole life policies"),
		keeps("the Great Lakes"), keeps("a great deal of"), keeps("good-looking"), keeps("not in the wrong"), keeps("It is not bad."),
		keeps("it works great"), keeps("it runs really great"), keeps("stop annoying me"), keeps("It was so good."),
		keeps("shrimp tender and moist"), keeps("as usual"), keeps("than usual"), keeps("To be honest"))
}

func TestAdjectiveAntonymSwap(t *testing.T) {
	check(t, "adjective_antonym_swap", nil,
		gives("an expensive dog", "a cheap dog"),
		gives(`an "expensive" dog`, `a "cheap" dog`),
		gives("a dishonest dog", "an honest dog"),
		gives("a useless dog", "a useful dog"),
		gives("Good Dogs Bark", "Bad Dogs Bark"),
		gives("the worst I know", "the best I know"), gives("better than that", "worse than that"),
		gives("It was thin.", "It was thick."), keeps("a thin line"),
		keeps("To make matters worse"), keeps("good and cheap"), keeps("a big movie fan"),
		keeps("high school"), keeps("it works great"), keeps("as soon as possible"))
	if got := propose(build(t, "adjective_antonym_swap", nil), sdk.Input{Text: "an expensive dog"}); len(got.Ends) != 1 || len(got.Edits) != 2 {
		t.Errorf("the article is not in the adjective's site: %+v", got)
	}
	if !named(t, "adjective_antonym_swap").ChangesMeaning {
		t.Error("antonyms do not say that they change the meaning")
	}
}

func TestSynonymsKeepToTheSenseThatTheyShare(t *testing.T) {
	check(t, "adjective_synonym_swap", nil,
		gives("under great pressure", "under tremendous pressure"), keeps("the shares outstanding"), keeps("the current account"),
		gives("in the past two years", "in the last two years"), keeps("in the past"), keeps("we ran past two doors"),
		gives("in recent years", "in the last few years"), keeps("in recent trading"),
		gives("the only witness", "the sole witness"), keeps("we only heard"),
		gives("certain frogs", "particular frogs"), keeps("a certain charm"),
		gives("several frogs", "multiple frogs"), keeps("the next several stops"),
		gives("two different frogs", "two distinct frogs"), keeps("get different actors"),
		gives("the best film", "the finest film"), keeps("the best price"), keeps("a best director award"),
		gives("the initial shock", "the first shock"), keeps("after initial setbacks"),
		gives("a global firm", "a worldwide firm"), keeps("a more global firm"),
		keeps("many, many films"), keeps("a current across the bay"), keeps("His family is poor."),
		keeps("rivals large and small"), gives("an essential part", "a vital part"), keeps("its essential nature"))
}

func TestAntonymsReverseSomething(t *testing.T) {
	check(t, "adjective_antonym_swap", nil,
		gives("a great film", "a terrible film"), keeps("under great pressure"), keeps("a terrible shame"), keeps("the worst drought"),
		gives("foreign buyers", "domestic buyers"), keeps("the foreign minister"), keeps("he is a senior"),
		gives("It is poor.", "It is excellent."), keeps("They are poor."), keeps("a dull looking man"), keeps("a funny funny film"),
		keeps("It is prohibitively expensive."), keeps("a smart card"), keeps("a comedy western."), keeps("a decent respect"))
}

func TestDoubleNegationOfCompoundVerbs(t *testing.T) {
	check(t, "double_negation", nil,
		gives("It will be difficult.", "It will not be easy."), gives("IT HAS BEEN GOOD", "IT HAS NOT BEEN BAD"),
		keeps("It may be difficult."), keeps("It might have been good."), keeps("It will never be easy."),
		gives("She is aware of it.", "She is not unaware of it."), keeps("It was good of you."),
		keeps("Anything is possible."), keeps("It became popular."), keeps("True, we left."),
		gives("It is impossible to read.", "It is not possible to read."), keeps("The maps are impossible to read."),
		keeps("I do not think the new plan is good."), keeps("Ask if it would be possible."), keeps("The family is very poor."),
		keeps("The need is great."), keeps("so odd it's funny"), keeps("It is bad in a new way."))
}

func TestAddAbbreviation(t *testing.T) {
	check(t, "add_abbreviation", nil,
		gives("see you later, see you later", "cu l8r, cu l8r"),
		gives("Tomorrow, BY THE WAY, in Germany", "Tmrw, BTW, in Germany"),
		gives("you’re welcome", "yw"),
		gives("from now for 4 people", "from now for 4 ppl"), gives("for me to go", "4 me 2 go"),
		keeps("for reasons"), keeps("2 to 5"), keeps("I don't know"), keeps("in Hill Street Blues"))
}

func TestAddSlangs(t *testing.T) {
	check(t, "add_slangs", nil,
		gives("An excellent film, ten dollars", "A top-notch flick, ten bucks"), gives("it is on TV", "it is on telly"),
		keeps("at Harvard University"), keeps("Very few emperors"), keeps("not very long"),
		keeps("they film it"), keeps("the film industry"), keeps("a horror film"),
		gives("my family", "my fam"), keeps("my family members"), keeps("against the dollar"))
}

func TestSlipsLeaveTheMeaningPlain(t *testing.T) {
	check(t, "add_speech_to_text_typo", nil,
		gives("We hear it for you", "We here it four you"), keeps("I said no, not one"), keeps("for months"), keeps("ask Mr Right"))
	check(t, "dyslexia_word_swap", nil, gives("Your cat was QUIET", "You're cat was QUITE"), keeps("no meat, never two"))
}

func TestDoubleNegation(t *testing.T) {
	check(t, "double_negation", nil,
		gives("good", "not bad"), gives("It is very good.", "It is not at all bad."), gives("It was awful", "It was not at all good"),
		gives("It was Good, but reliable for us", "It was Good, but not unreliable for us"),
		gives("It's good, and it is also cheap.", "It's not bad, and it is also not expensive."),
		keeps("not at all good"), keeps("it isn't good"), keeps("a good film"), keeps("the rice was dry"),
		keeps("It is cheap and good"), keeps("It could be nice"),
		keeps("Sooooo good!!"), keeps("The battery works good!"), keeps("works great"), keeps("user friendly"), keeps("very\tgood"))
}

func TestListsThatKeepTheMeaningKeepNegations(t *testing.T) {
	negation := regexp.MustCompile(`\b(no|not|never|nor|neither|none|nothing|nobody|without|cannot|hardly|barely)\b|n't\b`)
	for _, dictionary := range []*lexicon.Dictionary{
		lexicon.Abbreviations, lexicon.American, lexicon.British, lexicon.Contractions,
		lexicon.Dyslexia, lexicon.Homophones, lexicon.Slang, lexicon.Synonyms,
	} {
		for _, entry := range dictionary.Entries() {
			for _, choice := range entry.Choices {
				if negation.MatchString(entry.Phrase) != negation.MatchString(choice) {
					t.Errorf("%q becomes %q", entry.Phrase, choice)
				}
			}
		}
	}
}
