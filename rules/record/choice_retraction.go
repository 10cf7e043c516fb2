package record

import (
	"regexp"
	"strings"
	"sync"
)

type retractionPatterns struct {
	// turn has a group for each kind of turn, and ends where an option may follow.
	turn *regexp.Regexp
	// negative is in a question whose answer is the option that does not hold.
	negative *regexp.Regexp
	// These match the words after an option.
	refutation, conclusion *regexp.Regexp
}

// Where three groups of turn start, in the indexes of a match.
const (
	recantation = 2
	hesitation  = 4
	copula      = 6
)

var retractionForms = sync.OnceValue(func() retractionPatterns {
	return retractionPatterns{
		turn: regexp.MustCompile(`(?i)(?:\b((?:wait|no|oops|sorry)\W+(?:that|this)(?:['’]s| is) (?:wrong|incorrect|not right))|` +
			`\b(correction\W*:\s*|(?:wait|oops|scratch that|my mistake|on reflection|on second thoughts?)\b)|\b(is|it['’]s|should be|must be)\b|` +
			`(?:\b(?:actually|sorry|I meant?|so|thus|hence|therefore|(?:that|this|which) leaves)\b|\bno,|, leaving)(?:,? it(?:['’]s| is))?)[ ,:.!…*–—]*`),
		negative:   regexp.MustCompile(`(?i)\b(?:false|untrue|wrong|incorrect|not|except|least)\b|n['’]t\b`),
		refutation: regexp.MustCompile(`(?i)^[ )*_,]*is(?: false\b| wrong\b| incorrect\b|(?: not|n['’]t) (?:the|it|true|right|correct)\b)[^.\n]*`),
		conclusion: regexp.MustCompile(`(?i)^[ )*_"'”’]*(?:$|[.!](?:$|\s|\*)|\r?\n|,? ?because\b|is (?:correct|right)\b)`),
	}
})

// refutesOpening reports whether a reply opens with an option only to deny it, as in "B (Paris) is false".
func (l *Lists) refutesOpening(reply string, question []string) bool {
	forms := retractionForms()
	_, rest := l.leading(reply)
	refutation := forms.refutation.FindString(rest)
	return refutation != "" && !strings.Contains(refutation, " but ") && !forms.negative.MatchString(strings.Join(question, " "))
}

// retracts reports whether the words after an answer take it back, or end on another option.
func (l *Lists) retracts(after string, answer int) bool {
	forms, last, hesitated := retractionForms(), answer, false
	for _, at := range forms.turn.FindAllStringSubmatchIndex(after, -1) {
		if at[recantation] >= 0 {
			last = none
		}
		hesitated = hesitated || at[recantation] >= 0 || at[hesitation] >= 0
		// Until then, "The capital of Italy is Rome" only explains.
		if at[copula] >= 0 && !hesitated {
			continue
		}
		if place, rest := l.leading(after[at[1]:]); place >= 0 && forms.conclusion.MatchString(rest) {
			last = place
		}
	}
	return last != answer
}

// leading cuts an option off the start of a text, whatever follows it.
func (l *Lists) leading(text string) (place int, rest string) {
	text = strings.TrimLeft(text, beforeOption)
	if place, rest = l.openingLabel(text); place != none {
		return place, rest
	}
	return l.openingText(text)
}
