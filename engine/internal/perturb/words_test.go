package perturb

import (
	"slices"
	"testing"

	"github.com/jostle/jostle/sdk"
)

func TestAddContraction(t *testing.T) {
	check(t, "add_contraction", nil,
		keeps("The issue is notable."),
		gives("DO NOT go", "DON'T go"),
		gives("Do not call, do  not write", "Don't call, don't write"),
		gives("I am sure it is not, and I cannot say", "I'm sure it's not, and I can't say"),
		gives("I have seen it", "I've seen it"),
		gives("I have not", "I've not"),
		keeps("I have a car"), keeps("Yes, it is."), keeps("It does not-quite work"), keeps("They do not only sing"), keeps("it is n't"),
		keeps("Our IT is down"), keeps("The WHO is here"), keeps("WHO is here"), keeps("OUR IT IS DOWN"), keeps("ask Will not to"),
		gives("Our IT is not down", "Our IT isn't down"), gives("IT IS down", "IT'S down"),
		keeps("All of you are late"), keeps("The point of it is that"), gives("tired of what is left", "tired of what's left"),
		keeps("I know who he is and why"), keeps("Tell me where it is now"), keeps("how good it is for us"), keeps("It is now."),
		gives("where it is raining", "where it's raining"), gives("It is now ready", "It's now ready"),
		keeps("The food here is good"), gives("Here is one", "Here's one"), keeps("They let us in"), gives("So let us go", "So let's go"))
}

func TestSpelling(t *testing.T) {
	check(t, "american_to_british", nil,
		gives("Color, my favorite color.", "Colour, my favourite colour."),
		gives("GRAY (neighbor's) well-organized", "GREY (neighbour's) well-organised"),
		gives("the neighbor’s", "the neighbour’s"),
		keeps("check the tire story"), keeps("see example.com/color, color_name and @color"),
		keeps("Pearl Harbor"), keeps("World Trade Center"), keeps("Department of Defense"), keeps("Center of Excellence staff"),
		gives("The color of Pearl Harbor's sky", "The colour of Pearl Harbor's sky"),
		keeps("the parking meter"), gives("a 30-meter mast, two meters", "a 30-metre mast, two metres"),
		keeps("background-color: red"), keeps("text-align: center"), keeps("p { color: gray }"), keeps("color-scheme: dark"),
		keeps("a computer program"), keeps("The program crashed"), gives("a TV program", "a TV programme"),
		gives("my favorite color: gray", "my favourite colour: grey"))
	check(t, "british_to_american", nil,
		gives("Cheque for the centre.", "Check for the center."), keeps("our four tours"), keeps("The Labour Party"))
	check(t, "american_to_british", sdk.Params{"accent_map": map[string]any{"Parking lot": "car park", "color": "hue"}},
		gives("Parking lot color, gray", "Car park hue, grey"), gives("the Color of Pearl Harbor", "the Hue of Pearl Harbor"))
	refuses(t, "american_to_british", sdk.Params{"accent_map": map[string]any{"-or": "-our"}}, "replace")
}

func TestAddOCRTypo(t *testing.T) {
	check(t, "add_ocr_typo", nil,
		gives("rn", "m", "in", "ru", "rri", "rii"), gives("I", "l", "1"), gives("café", "cafe"), keeps("你好"))
	perturber := build(t, "add_ocr_typo", nil)
	for _, c := range "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789" {
		if got := outcomes(perturber, sdk.Input{Text: string(c)}); slices.Contains(got, string(c)) {
			t.Errorf("%c is not always misread: %q", c, got)
		}
	}
}

func TestDropAndRepeatWords(t *testing.T) {
	check(t, "drop_words", nil, gives("I do not like it, sadly", "I not,"), keeps("Pay 1,200.50 well-known don't"))
	check(t, "repeat_words", nil, gives("Call me, 42 x-ray", "Call Call me me, 42 x-ray"))
}

func TestAddIrrelevantSentence(t *testing.T) {
	params := sdk.Params{"sentences": []string{"Ice is cold."}}
	check(t, "add_irrelevant_sentence", params, gives("Go.", "Ice is cold. Go.", "Go. Ice is cold."))
	params["position"] = "end"
	check(t, "add_irrelevant_sentence", params, gives("Go.", "Go. Ice is cold."))
}
