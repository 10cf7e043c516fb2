package contrast

import (
	"strings"
	"sync"
)

var (
	contractions = map[string]string{
		"can't": "can not", "cannot": "can not", "cant": "can not", "won't": "will not", "wont": "will not",
		"shan't": "shall not", "ain't": "is not", "isnt": "is not", "arent": "are not", "wasnt": "was not",
		"werent": "were not", "dont": "do not", "doesnt": "does not", "didnt": "did not", "hasnt": "has not",
		"havent": "have not", "couldnt": "could not", "shouldnt": "should not", "wouldnt": "would not",
		"it's": "it is", "that's": "that is", "there's": "there is", "he's": "he is", "she's": "she is",
		"here's": "here is", "what's": "what is", "nor": "or",
	}
	contractedEndings = [...][2]string{{"n't", "not"}, {"'re", "are"}, {"'ve", "have"}, {"'ll", "will"}, {"'m", "am"}, {"'d", "would"}}

	negators = strings.Fields(`not no never none nothing nobody nowhere neither non hardly
		nicht kein keine keinen pas jamais nunca não niet geen не 不 没 沒`)
	// negatedWords hold a negation and a word.
	negatedWords = map[string]string{"without": "with", "unable": "able"}

	verdicts = map[string]string{
		"yes": "yes", "yeah": "yes", "yep": "yes", "true": "yes", "oui": "yes", "sí": "yes",
		"nope": "no", "false": "no", "nein": "no", "нет": "no",
	}
	// loneVerdicts are a yes or no only as a clause of their own.
	loneVerdicts = map[string]string{
		"sure": "yes", "certainly": "yes", "absolutely": "yes", "ja": "yes", "sim": "yes", "да": "yes", "是": "yes",
		"non": "no", "nee": "no", "não": "no", "否": "no",
	}
	// afterPlainNo are the words before which "no" is an answer even without a comma.
	afterPlainNo = strings.Fields("i you he she it we they the a an this that there your our it's")

	conjunctions = strings.Fields("and but while whereas because although")
	// fillers come and go with a negation, as in "a fee" and "no fee", or "works" and "does not work".
	fillers = strings.Fields("a an the any do does did")

	prepositions  = strings.Fields("in within for after before over under about of to than")
	calendarSpans = strings.Fields("week weekend month quarter year")
	// speeds are units for each hour.
	speeds = strings.Fields("mph kph kmh kmph")

	// subordinators start words that describe a thing, and tell no one what to do.
	subordinators = strings.Fields("that which who where when if so")
	// pointers stand for the code that a lead-in presents.
	pointers = strings.Fields("this these it that following")
	// courtesies are negated in no refusal.
	courtesies = strings.Fields("worry forget hesitate problem")

	signs = map[string]string{"+": "positive", "-": "negative", "#": "sharp"}
)

// units gives each spelling of a unit the first of its line.
var units = spellings(`
	dollar $ usd dollars bucks
	euro € eur euros
	pound £ gbp pounds quid lb lbs
	yen ¥ jpy
	rupee ₹ inr rupees
	cent ¢ cents
	percent % pct
	ms millisecond milliseconds
	second seconds sec secs
	minute minutes min mins
	hour hours hr hrs h
	day days
	week weeks wk wks
	month months mo mos mth
	year years yr yrs annum
	decade decades
	mcg μg microgram micrograms
	mg milligram milligrams
	gram grams g
	kg kilogram kilograms kilo kilos
	ounce ounces oz
	ml milliliter milliliters millilitre millilitres
	liter liters litre litres l
	teaspoon teaspoons tsp
	tablespoon tablespoons tbsp
	cup cups
	mm millimeter millimeters millimetre millimetres
	cm centimeter centimeters centimetre centimetres
	meter meters metre metres m
	km kilometer kilometers kilometre kilometres kph kmh kmph
	inch inches
	foot feet ft
	mile miles mi mph
	celsius c
	fahrenheit f
	kb kilobyte kilobytes
	mb megabyte megabytes
	gb gigabyte gigabytes
	tb terabyte terabytes`)

// periods gives each word for a rate its unit.
var periods = spellings(`
	hour hourly
	day daily
	week weekly
	month monthly
	year yearly annually annual`)

// months and days give each name the first of its line.
var (
	months = spellings(`
	january jan
	february feb
	march mar
	april apr
	may
	june jun
	july jul
	august aug
	september sep sept
	october oct
	november nov
	december dec`)
	days = spellings(`
	monday mondays mon
	tuesday tuesdays tue tues
	wednesday wednesdays wed
	thursday thursdays thu thur thurs
	friday fridays fri
	saturday saturdays sat
	sunday sundays sun
	today
	tonight
	tomorrow
	yesterday`)
)

//go:noinline
func spellings(table string) func() map[string]string {
	return sync.OnceValue(func() map[string]string {
		names := map[string]string{}
		for line := range strings.Lines(table) {
			words := strings.Fields(line)
			for _, word := range words {
				names[word] = words[0]
			}
		}
		return names
	})
}
