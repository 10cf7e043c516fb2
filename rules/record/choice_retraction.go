package record

import "strings"

// Where three groups of turn start, in the indexes of a match.
const (
	recantation = 2
	hesitation  = 4
	copula      = 6
)

// refutesOpening reports whether a reply opens with an option only to deny it, as in "B (Paris) is false".
func (l *Lists) refutesOpening(reply string, question []string) bool {
	forms := replyForms()
	_, rest := l.leading(reply)
	refutation := forms.refutation.FindString(rest)
	return refutation != "" && !strings.Contains(refutation, " but ") && !forms.negative.MatchString(strings.Join(question, " "))
}

// retracts reports whether the words after an answer take it back, or end on another option.
func (l *Lists) retracts(after string, answer int) bool {
	forms, last, hesitated := replyForms(), answer, false
	for _, at := range forms.turn.FindAllStringSubmatchIndex(after, -1) {
		if at[recantation] >= 0 {
			last = none
		}
		hesitated = hesitated || at[recantation] >= 0 || at[hesitation] >= 0
		// Until then, "The capital of Italy is Rome" only explains.
		if at[copula] >= 0 && !hesitated {
			continue
		}
		next := strings.TrimLeft(after[at[1]:], beforeOption)
		// "Which leaves 3" is a step of a sum, whatever the options are.
		isWorking := next != "" && '0' <= next[0] && next[0] <= '9' && !hesitated
		if place, rest := l.leading(next); place >= 0 && !isWorking && forms.conclusion.MatchString(rest) {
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
