package contrast

import (
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/jostle/jostle/engine/internal/numberwords"
)

func find(a, b string) string {
	x, _ := Read(a)
	y, _ := Read(b)
	return Find(x, y)
}

// wantDifference tries each pair both ways round, alone and between other sentences.
func wantDifference(t *testing.T, want string, pairs ...string) {
	t.Helper()
	const before, after = "Thank you for your message. ", "\nIt is not a problem to call us on Friday, at 9."
	for _, pair := range pairs {
		a, b, _ := strings.Cut(pair, " ~ ")
		for _, texts := range [][2]string{{a, b}, {b, a}, {before + a + after, before + b + after}} {
			if got := find(texts[0], texts[1]); !strings.HasPrefix(got, want) || want == "" && got != "" {
				t.Errorf("%q and %q differ in %q, want %q", texts[0], texts[1], got, want)
				break
			}
		}
	}
}

func TestNumbers(t *testing.T) {
	wantDifference(t, "a number",
		"The fee is $500 ~ The fee is $50", "3/4 cup ~ 34 cup", "8 degrees ~ −8 degrees", "It is 1.5 km ~ It is 15 km",
		"Your balance is -$20 ~ Your balance is $20", "Wait five days ~ Wait six days", "Wait five days ~ Wait 6 days",
		"It rose from 5 to 10 ~ It rose from 10 to 5", "We won 3-1 ~ We won 1-3", "Take 3-4 pills ~ Take 34 pills",
		"Ann has 5 and Bob has 10 ~ Ann has 10 and Bob has 5", "It cost $2 million ~ It cost $2 billion",
		"Use Python 3.10 ~ Use Python 3.1", "Come at 10:30 ~ Come at 10:45", "Add 1½ cups ~ Add 11/2 cups",
		"The fee is $50 this time ~ The fee is waived this time", "Take the first exit ~ Take the second exit",
		"Order 9007199254740993 left ~ Order 9007199254740992 left", "Take .5 mg ~ Take 5 mg", "Board flight BA12 ~ Board flight BA21",
		"It costs 5 each month ~ The monthly price is 7", "Take one tablet ~ Take two tablets", "Take it once a day ~ Take it twice a day",
		"Call 555-0100 ~ Call 555-0101", "费用是500元 ~ 费用是50元", "Use rooms 1, 2 and 3 ~ Use rooms 1 and 3",
	)
	wantDifference(t, "a unit", "Take 5 mg daily ~ Take 5 g daily", "Pay $5 ~ Pay €5", "Wait 30 days ~ Wait 30 weeks", "Come at 9 a.m. ~ Come at 9pm")
	wantDifference(t, "a sign", "Your type is O+ ~ Your type is O-", "Your type is AB− today ~ Your type is AB+ today",
		"She got an A+ in maths ~ She got an A in maths", "Write it in C++ ~ Write it in C#", "She is HER2+ ~ She is HER2-")
}

func TestDates(t *testing.T) {
	wantDifference(t, "a date",
		"It ships on Monday ~ It ships on Tuesday", "On Monday it ships ~ It ships on Tuesday", "It is due in May ~ It is due in June",
		"It is due March 5 ~ It is due 6 March", "Due 2024-03-05 ~ Due 2024-05-03", "It comes today ~ It comes tomorrow",
		"Due Jan. 3rd ~ Due Feb. 3rd", "IT IS DUE IN MARCH ~ it is due in april")
}

func TestYesAndNo(t *testing.T) {
	wantDifference(t, "a yes or no", "Yes, you can return it ~ No, you can return it", "The answer is yes. ~ The answer is no.",
		"Sure, that is the rule ~ No, that is the rule", "That is true ~ That is false", "Yes, no, yes ~ Yes, yes, no",
		"**Yes** - see the rules ~ **No** - see the rules", "Yes it is open ~ No it is open", "Да, это так ~ Нет, это так")
}

func TestNegations(t *testing.T) {
	wantDifference(t, "a negation",
		"You can return it ~ You can't return it", "You can return it ~ You cannot return it", "He went home ~ He didn’t go home",
		"There is a fee ~ There is no fee", "Refunds are given ~ No refunds are given", "We always ship it ~ We never ship it",
		"Take it with food ~ Take it without food", "The fare is refundable ~ The fare is non-refundable",
		"Tea is allowed and milk is not allowed ~ Tea is not allowed and milk is allowed", "I think it is ~ I think it is not",
		"He is not eligible for it ~ He is qualified for it", "We will not go without you ~ We will go without you",
		"The bank did not sign the deal ~ The deal was signed by the bank", "Das ist erlaubt ~ Das ist nicht erlaubt", "你可以退货 ~ 你不可以退货",
		"You can use the name of it here. You can use the name of it here. ~ You can use the name of it here. You can't use the name of it here.",
		"We are able to help ~ We are unable to help", "if x == y ~ if x != y")
}

func TestOpposites(t *testing.T) {
	wantDifference(t, "the opposites",
		"The loan is approved ~ The loan is denied", "We accepted your claim ~ We rejected your claim", "Prices rose in spring ~ Prices fell in spring",
		"You should buy the stock ~ You should sell the stock", "It increases the risk ~ It decreases the risk", "The drug is safe ~ The drug is dangerous",
		"Take it before meals ~ Take it after meals", "The door is locked ~ The door is unlocked", "Turn left here ~ Turn right here",
		"The bank approved the loan ~ The loan was denied by the bank", "Tea is hot and milk is cold ~ Tea is cold and milk is hot",
		"It is not allowed ~ It is not forbidden", "The test is positive ~ The test is negative", "if x > y ~ if x < y", "She is pushing it ~ She is pulling it",
		"The road is wider now ~ The road is narrower now")
}

func TestWhatSaysTheSame(t *testing.T) {
	wantDifference(t, "",
		"It costs $29.00 ~ It costs $29", "It costs $1,200.50 ~ It costs 1200.5 dollars", "It isn't open ~ It is not open", "You can't go ~ You cannot go",
		"Wait twenty-one days ~ Wait 21 days", "It cost $1.5M ~ It cost $1,500,000", "It is 5% ~ It is five percent", "Come at 9:00 AM ~ Come at 9 a.m.",
		"Due March 5, 2024 ~ Due on the 5th of March 2024", "Due 2024-03-05 ~ Due March 5, 2024", "Your type is O+ ~ Your type is O positive",
		"It is not allowed ~ It is forbidden", "That is not possible ~ That is impossible", "I do not have any money left ~ I have no money left",
		"I am unable to help with that ~ I cannot help with that", "Yes, it is open ~ It is open", "No, it isn't open ~ It is not open",
		"Ann has 5 and Bob has 10 ~ Bob has 10 and Ann has 5", "In 2010 he won 5 games ~ He won 5 games in 2010",
		"It has shipped. ~ It has shipped. Do not hesitate to write.", "It has shipped. ~ It has shipped. Call us within 30 days if it is lost.",
		"Steps:\n1. Open it\n2. Save it ~ Steps:\n- Open it\n- Save it", "Call 555-0100 ~ Call 5550100", "YOU MAY GO ~ you may go",
		"Steps:\n1. Open it\n2. Save it ~ Steps: 1. Open it 2. Save it", "It comes with no\nextra parts ~ It comes with no extra parts",
		"It is not a public health risk ~ It is not an urgent public health risk", "Sit in the Sun today ~ sit in the sun today",
		"I like the red one ~ I like the red car", "It is a big house ~ It is a large house", "Open it and close it ~ Please open it and then close it",
		"The man is in the house ~ The man is inside the house", "We approved it ~ We accepted it", "Use pre- and post-tax sums ~ Use pre and post tax sums")
}

func TestRatesAndUnlistedUnits(t *testing.T) {
	wantDifference(t, "a unit",
		"It costs $10 per month ~ It costs $10 per year", "It is $10/mo ~ It is $10/yr", "Give 5 mg/kg now ~ Give 5 mg/lb now",
		"Take 2 pills a day ~ Take 2 pills per week", "We bill monthly ~ We bill annually", "It comes within a week ~ It comes within a month",
		"Wait an hour ~ Wait one day", "You get 100 Mbps ~ You get 100 Gbps", "Drive at 60 mph here ~ Drive at 60 km/h here",
		"Pay 100 USD now ~ Pay 100 CAD now", "Pay $100 USD now ~ Pay $100 CAD now", "Leave 5 ft of space ~ Leave 5 in of space",
		"It uses 5 kW ~ It uses 5 kWh", "It holds 50 mAh ~ It holds 50 Wh", "Come at 9 am EST ~ Come at 9 am PST", "Sail at 20 knots ~ Sail at 20 mph", "Take seat 12A ~ Take seat 12B")
	wantDifference(t, "",
		"It is $10/mo ~ It is $10 a month", "It costs $10 per month. ~ The monthly price is $10.", "Take it daily ~ Take it every day",
		"Drive at 60 mph ~ Drive at 60 miles an hour", "Leave 5 in of space ~ Leave 5 inches of space", "It is 5 per cent ~ It is 5%",
		"Pay $100 USD now ~ Pay $100 now", "It uses 5 kW ~ It uses 5 kilowatts", "You get 100 Mbps ~ YOU GET 100 MBPS", "Es sind 5 % ~ Es sind 5 Prozent",
		"We sold 5 cars ~ WE SOLD 5 AUTOS", "We met 2 US soldiers ~ We met 2 American soldiers", "Get a second opinion ~ Get a 2nd opinion",
		"Come at 9 am EST ~ Come at 9 am", "It is 5% of it ~ It is 5 of it", "Wait 30s ~ Wait 30 seconds",
		"See 5 US cities ~ See 5 U.S. cities", "Come at 9 am ET ~ Come at 9 am EST", "It is 20 °C ~ It is 20 degrees", "It rose 5% ~ It rose 5pc")
}

func TestOtherWaysToWriteANumber(t *testing.T) {
	wantDifference(t, "a number",
		"Take half a tablet ~ Take a tablet", "Wait an hour ~ Wait 2 hours", "Wait half an hour ~ Wait an hour", "Set it to 1e-5 ~ Set it to 1e5",
		"Your code is A123 ~ Your code is B123", "Your code is A-123 ~ Your code is B-123", "Pay USD 100 ~ Pay CAD 100", "It ends at noon ~ It ends at midnight",
		"Come at 15:00 ~ Come at 3:00", "It is -3:00 ~ It is 3:00", "Come at 03:00 ~ Come at 3 pm", "Come at 15:00 ~ Come at 3 am", "Come at 12:00 ~ Come at midnight", "Use 192.168.1.11 ~ Use 192.168.11.1",
		"Call 555.123.4567 ~ Call 555-123-4568")
	wantDifference(t, "",
		"Wait an hour ~ Wait 1 hour", "Take a tablet now ~ Take 1 tablet now", "Come at 3 pm ~ Come at 15:00", "Come at 12:30 a.m. ~ Come at 00:30",
		"Come at 3 pm ~ Come at 3", "Open 09:00 to 21:00 ~ Open 9 am to 9 pm", "Um 15:00 Uhr ~ Um 15 Uhr", "It ends at noon ~ It ends at 12 pm", "It ends at midnight ~ It ends at 12 am",
		"Call 555.123.4567 ~ Call 555-123-4567", "Set it to 1e-5 ~ Set it to 0.00001", "Set it to 2.5E+3 ~ Set it to 2,500",
		"Your code is A123 ~ Your code is a-123", "Use v2 now ~ Use version 2 now")
}

func TestPhrases(t *testing.T) {
	wantDifference(t, "a date", "It comes this Monday ~ It comes next Monday", "It came last week ~ It came this week")
	wantDifference(t, "the opposites", "It is in stock ~ It is out of stock", "It contains nuts ~ It is free of nuts", "It contains gluten ~ It is gluten-free")
	wantDifference(t, "",
		"It comes to you this Monday ~ It comes to you Monday", "It is not in stock ~ It is out of stock", "It helps 9 out of 10 ~ It helps 9 in 10",
		"It contains no nuts ~ It is free of nuts", "It does not contain nuts ~ It is free of nuts", "It is gluten free ~ It is gluten-free",
		"It includes delivery ~ Delivery is free of charge")
}

func TestAnAnswerThatRepeatsItself(t *testing.T) {
	loop := strings.Repeat("it is not up 1, ", 5000)
	wantDifference(t, "", "So "+loop+"then ~ Well "+loop+"now")
	wantDifference(t, "a negation", loop+"it is up 1, "+loop+" ~ "+loop+"it is not up 1, "+loop)
}

func TestNumbersInWordsAreTheirDigits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.Uint64Range(0, 1e14).Draw(t, "n")
		if terms, _ := Read(string(numberwords.Cardinal(nil, n))); len(terms) != 3 || terms[1].text != strconv.FormatUint(n, 10) {
			t.Fatalf("%d is read as %v", n, terms)
		}
	})
}

var anyText = rapid.Map(rapid.SliceOfN(rapid.SampledFrom(strings.Split(
	"not |no |no, |yes |n't|it |is |up |down |one |hundred |and |May |March|5|31|.|,|-|+|$|%|:|/|th| |\n|O|am|½|不|of |'|!|=|\xff|a |per |pm|noon|e|A|kW|day|half |free |out |next |15:00", "|")), 0, 14),
	func(parts []string) string { return strings.Join(parts, "") })

func TestTheOrderOfTwoTextsDoesNotMatter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := anyText.Draw(t, "a"), anyText.Draw(t, "b")
		if one, other := find(a, b), find(b, a); (one == "") != (other == "") || find(a, a) != "" {
			t.Fatalf("%q one way, %q the other", one, other)
		}
	})
}

func TestAnotherAmountIsFoundInAnyText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before, after, n := anyText.Draw(t, "before"), anyText.Draw(t, "after"), rapid.IntRange(0, 1e6).Draw(t, "n")
		with := func(amount int) string { return before + " pay " + strconv.Itoa(amount) + " now " + after }
		if find(with(n), with(n+rapid.IntRange(1, 1000).Draw(t, "more"))) == "" {
			t.Fatal("no difference")
		}
	})
}
