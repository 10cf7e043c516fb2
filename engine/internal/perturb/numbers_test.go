package perturb

import (
	"regexp"
	"strconv"
	"testing"

	"github.com/jostle/jostle/sdk"
)

func TestNumberToWord(t *testing.T) {
	check(t, "number_to_word", nil,
		gives("I have 3.", "I have three."),
		gives("1,200 seats", "one thousand two hundred seats"),
		gives("3.50, 007 and (-21)", "three point five zero, zero zero seven and (minus twenty-one)"),
		gives("$1, £0.01, €3.50 or $2.5 million", "one dollar, one penny, three euros and fifty cents or two point five million dollars"),
		gives("20% on the 22nd", "twenty percent on the twenty-second"),
		gives("in 1984 was 1984 seats", "in nineteen eighty-four was one thousand nine hundred eighty-four seats"),
		gives("an 18-year-old, a 8", "an eighteen-year-old, an eight"),
		gives("a $5 bill, the £8 fee", "a five-dollar bill, the eight-pound fee"),
		gives("a $2.5 million deal", "a two point five million dollar deal"),
		gives("the $5 I paid, $5 a day", "the five dollars I paid, five dollars a day"),
		keeps("a crisp $5 bill"), keeps("a $3.50 coffee"), keeps("a $5-a-day habit"),
		keeps("call 555 1234"), keeps("(555) 123 4567"), keeps("3 1/2"), keeps("3 ½"), keeps("at 10 : 30"),
		keeps("v2.4.1"), keeps("2.4.1 10:30 1/2 555-1234 1,20 12,3456 ,5 .5"), keeps("5km COVID-19 #5 x=5 a/5 1990s 1️⃣"),
		gives("on October 1, 1999 or Jan. 22", "on October first, nineteen ninety-nine or Jan. twenty-second"),
		gives("it may 2 times", "it may two times"), gives("19 hurt in Ohio", "Nineteen hurt in Ohio"), gives("I WAITED 2 HOURS", "I WAITED TWO HOURS"),
		gives("on June 3 and 4.", "on June third and fourth."), gives("on June 3 and 4 days later", "on June third and four days later"),
		gives("its 1986 sales", "its nineteen eighty-six sales"), gives("a 1986 loss", "a nineteen eighty-six loss"),
		keeps("the No. 1 seed"), keeps("the No 2 job"), gives("No 2 are alike", "No two are alike"), keeps("Stir. 2. Bake."),
		keeps("on 1 October"), keeps("zip 90210"), keeps("in room 101"), keeps("my Nokia 3310"), keeps("3) Stir"), keeps("1. Stir"),
		keeps("4111111111111111 1,000,000,000,000,000,000,000"))
}

func TestRandomizeAge(t *testing.T) {
	ages := regexp.MustCompile(`^an? (\d+)-year-old and an? (\d+) years? old$`)
	for _, amount := range []int{1, 5, 20} {
		perturber := build(t, "randomize_age", sdk.Params{"random_amount": amount})
		for _, text := range outcomes(perturber, sdk.Input{Text: "a 45-year-old and a 9 years old"}) {
			found := ages.FindStringSubmatch(text)
			if found == nil {
				t.Fatalf("got %q", text)
			}
			for i, was := range []int{45, 9} {
				if now, _ := strconv.Atoi(found[i+1]); now == was || now < max(1, was-amount) || now > was+amount {
					t.Errorf("with random_amount %d: %q", amount, text)
				}
			}
		}
	}
	check(t, "randomize_age", sdk.Params{"random_amount": 1},
		gives("a 9-year-old", "an 8-year-old", "a 10-year-old"),
		gives("2 Months old", "1 Month old", "3 Months old"),
		gives("1 year old", "2 years old"),
		gives("0 days old", "1 day old"),
		gives("aged 30.", "aged 29.", "aged 31."),
		keeps("2.5 years old"), keeps("1,000 years old"), keeps("9 years ago"),
		keeps("aged 30 to 31"), keeps("5-6 years old"), keeps("aged 5–6"), keeps("5- to 6-year-olds"), keeps("3 1/2 years old"),
		keeps("between 6 and 25 years of age"), keeps("from age 5 to age 6"), keeps("6 months to 2 years old"),
		gives("in 2006, 1 year old", "in 2006, 2 years old"))
	refuses(t, "randomize_age", sdk.Params{"random_amount": 0}, "from 1 to")
}
