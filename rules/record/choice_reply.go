package record

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// several stands for the place of an option where words name more than one.
const several = -2

// emphasis is what Markdown, quotes and TeX put round an answer.
const emphasis = " \t*_`\"'“”‘’$"

// beforeOption may also stand before one at the start of a line.
const beforeOption = emphasis + "\r\n#>"

// maxClauseBytes is how far back a word can deny a statement of the answer.
const maxClauseBytes = 80

type replyPatterns struct {
	// statement ends where the answer that it announces begins, and copula likewise for any sentence.
	statement, copula *regexp.Regexp
	// denial is in the words before a statement that is not meant.
	denial *regexp.Regexp
	// turn has a group for each way in which a reply turns from its answer, and ends where an option may follow.
	turn *regexp.Regexp
	// negative is in a question whose answer is the option that does not hold.
	negative *regexp.Regexp
	// The rest match at the start of a text.
	label, mark, reason, end, alternative, dismissal, refutation, conclusion *regexp.Regexp
}

var replyForms = sync.OnceValue(func() *replyPatterns {
	const verdict = `is (?:the )?(?:correct|right|best|answer)\b`
	return &replyPatterns{
		statement: regexp.MustCompile(`(?i)(?:\b(?:answer|(?:correct|right|best|my) (?:option|choice|one))(?: to (?:this|the|your) question)?[*_"' ]*` +
			`(?:(?:is|would be|must be|should be)\b[*_ ]*:?|[:=：])|\bI(?: would|'d| will|'ll)? (?:choose|pick|select|go with)\b:?|<answer>|\\boxed\{(?:\\text(?:bf)?\{)?|答案[是为]?[:：]?)`),
		copula:      regexp.MustCompile(`(?i)\b(?:is|are|was|were|it['’]s)\b:?`),
		denial:      regexp.MustCompile(`(?i)\b(?:not|never|no|neither|cannot|if|whether|unless|wrong|incorrect|doubt|unsure)\b|n['’]t\b`),
		label:       regexp.MustCompile(`^(?i:(?:option|choice|letter):? )?[*_]*([(\[（]?)[*_]*([A-Za-z]{1,6}|[0-9]{1,3})\b[*_"'”’$` + "`" + `]*([)\]）]?)`),
		mark:        regexp.MustCompile(`^(?:[.:]|[ \t]+[-–—:])[*_]*(?:\s|$)`),
		reason:      regexp.MustCompile(`(?i)^,?\s*(?:(?:because|since|as|which)\b|` + verdict + `)`),
		end:         regexp.MustCompile(`^(?:$|\r?\n|[.!](?:$|[\s*_"'”’<])|。|\}|</)`),
		alternative: regexp.MustCompile(`(?i)^[\s*_.]*(?:,?\s*(?:or|and)\b|[,/&])\s*`),
		dismissal:   regexp.MustCompile(`(?i)^[\s*_.:,–—-]*(?:(?:this |that |which )?is )?(?:wrong|incorrect|not (?:the )?(?:correct|right|answer))\b`),
		turn: regexp.MustCompile(`(?i)(?:\b((?:wait|oops|sorry)\W+(?:no\W+)?(?:that|this)(?:['’]s| is) (?:wrong|incorrect|not right))|` +
			`\bwait\W+let\b|\b(correction\W*:\s*|wait ?[,:!…–—]|wait\.\.|(?:oops|scratch that|my mistake|on reflection|on second thoughts?)\b)|` +
			`\b(is|it['’]s|should be|must be)\b|` +
			`(?:\b(?:actually|sorry|I meant?|so|thus|hence|therefore|(?:that|this|which) leaves)\b|\bno,|, leaving)(?:,? it(?:['’]s| is))?)[ ,:.!…*–—]*`),
		negative:   regexp.MustCompile(`(?i)\b(?:false|untrue|wrong|incorrect|not|except|least)\b|n['’]t\b`),
		refutation: regexp.MustCompile(`(?i)^[ )*_,]*is(?: false\b| wrong\b| incorrect\b|(?: not|n['’]t) (?:the|it|true|right|correct)\b)[^.\n]*`),
		conclusion: regexp.MustCompile(`(?i)^[ )*_"'”’]*(?:$|[.!](?:$|\s|\*)|\r?\n|,? ?because\b|is (?:correct|right)\b)`),
	}
})

// chosen returns the place of the option that a reply names, or none. Each way in which it names one
// must lead to the same, but for an answer that it calls final.
func (l *Lists) chosen(reply string, question ...string) int {
	reply, _ = FinalAnswer(reply)
	if reply = strings.TrimSpace(reply); reply == "" {
		return none
	}
	if object, isObject := Held(reply).(map[string]any); isObject && l.byText(reply) == none {
		written, _ := scalar(firstSet(object["answer"], object["choice"], object["option"]))
		return l.chosen(written, question...)
	}
	if whole := l.whole(reply); whole != none {
		return whole
	}
	place, end, final := l.stated(reply)
	if opening := l.opening(reply); !final && opening != none && !l.goesThroughOthers(reply, opening) {
		if !l.refutesOpening(reply, question) {
			place = agreed(place, opening)
		} else if place == none {
			return none
		}
	}
	if place == none {
		place = l.inSentence(reply)
	}
	if place < 0 || l.retracts(reply[end:], place) {
		return none
	}
	return place
}

func agreed(a, b int) int {
	switch {
	case a == none:
		return b
	case b == none || a == b:
		return a
	}
	return several
}

// whole reads a reply that is a label or an option and nothing more. A label as it was shown comes first.
func (l *Lists) whole(reply string) int {
	if place := l.byLabel(reply); place != none && l.Label(place) == reply {
		return place
	}
	if place := l.byLabel(undecorated(reply)); place != none && l.Label(place) == undecorated(reply) {
		return place
	}
	return l.byText(reply)
}

func (l *Lists) byLabel(label string) int {
	for place := range l.Options {
		if strings.EqualFold(l.Label(place), label) {
			return place
		}
	}
	return none
}

// stated reads sentences such as "The answer is B". The last of them has its option at end.
func (l *Lists) stated(reply string) (place, end int, final bool) {
	place = none
	for _, at := range replyForms().statement.FindAllStringIndex(reply, -1) {
		before := clauseBefore(reply, at[0])
		named := l.opening(reply[at[1]:])
		if named == none || replyForms().denial.MatchString(before) {
			continue
		}
		end = at[1]
		if strings.HasSuffix(strings.ToLower(before), "final ") {
			place, final = named, true
		} else {
			place = agreed(place, named)
		}
	}
	return place, end, final
}

func clauseBefore(text string, at int) string {
	before := text[max(0, at-maxClauseBytes):at]
	return before[strings.LastIndexAny(before, ".,;:!?\n")+1:]
}

// inSentence reads a reply such as "The capital is Paris." or "Paris is the capital.", if it denies nothing
// and has no other option.
func (l *Lists) inSentence(reply string) int {
	forms, place := replyForms(), none
	if forms.denial.MatchString(reply) {
		return none
	}
	for i, at := range forms.copula.FindAllStringIndex(reply, -1) {
		if i == 0 {
			place = l.byText(strings.TrimSpace(reply[:at[0]]))
		}
		place = agreed(place, l.opening(reply[at[1]:]))
	}
	if place < 0 {
		return none
	}
	rest := strings.ReplaceAll(strings.ToLower(reply), strings.ToLower(optionText(l.Options[place])), " ")
	for _, option := range l.Options {
		if hasWords(rest, strings.ToLower(optionText(option))) {
			return none
		}
	}
	return place
}

// opening reads the option with which a text begins, where the words after it leave it as the answer.
func (l *Lists) opening(text string) int {
	text = strings.TrimLeft(text, beforeOption)
	byLabel, afterLabel := l.openingLabel(text)
	byText, afterText := l.openingText(text)
	if byText != none && !closesAnswer(afterText) {
		byText = none
	}
	switch {
	case byText != none && (byLabel == none || len(afterText) < len(afterLabel)):
		return l.unlessWithdrawn(byText, afterText)
	case byLabel < 0:
		return byLabel
	}
	return l.unlessWithdrawn(byLabel, afterLabel)
}

func closesAnswer(rest string) bool {
	rest = strings.TrimLeft(rest, emphasis)
	return replyForms().end.MatchString(rest) || replyForms().reason.MatchString(rest)
}

// openingLabel takes the option's text with its label. A letter that only begins a sentence is no label.
func (l *Lists) openingLabel(text string) (place int, rest string) {
	place, rest, bracketed := l.cutLabel(text)
	if place == none {
		return none, ""
	}
	mark := replyForms().mark.FindString(rest)
	marked := bracketed || mark != ""
	// The mark goes first, so that an option keeps a minus sign of its own.
	tail := strings.TrimLeft(rest[len(mark):], emphasis+":,(")
	named, afterText := l.openingText(tail)
	apart := bracketed || len(tail) < len(rest)
	switch {
	case named != none && apart && l.Options[named].Text == l.Options[place].Text:
		return place, afterText
	case named != none && marked && closesAnswer(afterText):
		return several, ""
	case marked || closesAnswer(rest) || l.offersAnother(place, rest):
		return place, rest
	}
	return none, ""
}

func (l *Lists) cutLabel(text string) (place int, rest string, bracketed bool) {
	// A label is short, and the pattern need not see more.
	const room = 40
	match := replyForms().label.FindStringSubmatch(text[:min(len(text), room)])
	if match == nil {
		return none, "", false
	}
	return l.byLabel(match[2]), text[len(match[0]):], match[3] != ""
}

// openingText returns the longest option with which a text begins. Of two that differ only in case, it is
// the one in the text's.
func (l *Lists) openingText(text string) (place int, rest string) {
	place, length, exact := none, 0, false
	for i, option := range l.Options {
		own := optionText(option)
		if own == "" || len(own) < length || len(own) > len(text) {
			continue
		}
		start := text[:len(own)]
		if !strings.EqualFold(start, own) || splitsWord(text, len(own)) {
			continue
		}
		if len(own) > length || start == own && !exact {
			place, length, exact = i, len(own), start == own
		}
	}
	return place, text[length:]
}

func optionText(option Entry) string {
	return withoutStop(strings.Trim(option.Text, emphasis+"\r\n"))
}

// unlessWithdrawn looks at the words after an option for another, as in "A or B", or for "is wrong".
func (l *Lists) unlessWithdrawn(place int, rest string) int {
	switch {
	case l.offersAnother(place, rest):
		return several
	case replyForms().dismissal.MatchString(rest):
		return none
	}
	return place
}

func (l *Lists) offersAnother(place int, rest string) bool {
	joint := replyForms().alternative.FindString(rest)
	if joint == "" {
		return false
	}
	rest = strings.TrimLeft(rest[len(joint):], emphasis)
	for _, hedge := range [...]string{"maybe ", "perhaps ", "possibly ", "also "} {
		rest = strings.TrimPrefix(rest, hedge)
	}
	if other, _ := l.openingText(rest); other != none && other != place {
		return true
	}
	other, after, _ := l.cutLabel(rest)
	// In "B, a city", the letter is an article.
	isWord := strings.HasPrefix(rest, "a ") || strings.HasPrefix(rest, "I ")
	return other != none && other != place && (!isWord || closesAnswer(after))
}

// goesThroughOthers reports whether a reply that opens with one option goes on to list another.
func (l *Lists) goesThroughOthers(reply string, first int) bool {
	for rest := reply; rest != ""; {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		if other := l.opening(line); other != none && other != first {
			return true
		}
	}
	for place, option := range l.Options {
		for _, mark := range [...]string{". ", ") ", ": ", "] "} {
			if place != first && hasWords(reply, l.Label(place)+mark+optionText(option)) {
				return true
			}
		}
	}
	return false
}

// hasWords reports whether a text holds others, and not only as a part of a word or a number.
func hasWords(text, words string) bool {
	for from := 0; words != ""; {
		at := strings.Index(text[from:], words)
		if at < 0 {
			break
		}
		if at += from; !splitsWord(text, at) && !splitsWord(text, at+len(words)) {
			return true
		}
		from = at + 1
	}
	return false
}

func splitsWord(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	return inWord(before) && inWord(after)
}
