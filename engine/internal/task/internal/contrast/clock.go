package contrast

import (
	"slices"
	"strconv"
	"strings"
)

// readHalfOfDay adds a number that "am" or "pm" follows, and spells it as a clock of 24 hours does.
func (r *reader) readHalfOfDay(t term) bool {
	const noon = 12
	half, length := r.peek(0).text, 1
	switch {
	case half == "noon":
		half = "pm"
	case half == "midnight":
		half = "am"
	case r.peek(1).text == "." && r.peek(2).text == "m":
		half, length = half+"m", 3
	}
	if half != "am" && half != "pm" {
		return false
	}
	written, _, _ := strings.Cut(t.text, ":")
	t.clock, t.morning = t.text, false
	if hour, err := strconv.Atoi(written); err == nil && hour <= noon {
		if hour %= noon; half == "pm" {
			hour += noon
		}
		t.clock = strconv.Itoa(hour) + t.text[len(written):]
	}
	r.addUnspelled(t)
	r.addUnspelled(term{text: half, kind: unit})
	if r.spell(t.clock); half == "am" && t.clock == t.text {
		r.spell(half)
	}
	r.at += length
	return true
}

func (r *reader) readNamedHour() bool {
	switch r.peek(0).text {
	case "noon", "midday":
		r.add(term{text: "12", kind: number, vague: true, clock: "12"})
		r.addUnspelled(term{text: "pm", kind: unit, vague: true})
	case "midnight":
		r.add(term{text: "0", kind: number, vague: true, clock: "0"})
	default:
		return false
	}
	r.at++
	return true
}

// onClockOf writes "3 pm" as "15:00" where the other text does. No one form would do for every text,
// since "3 pm" is also the same as "3", and "15:00" is not.
func (terms Text) onClockOf(other Text) Text {
	if !slices.ContainsFunc(terms, (*term).inHalfOfDay) {
		return terms
	}
	written, mornings := map[string]bool{}, map[string]bool{}
	for _, t := range other {
		if t.clock == t.text {
			written[t.text] = true
		}
		if t.morning {
			mornings[t.text] = true
		}
	}
	rewritten := make(Text, 0, len(terms))
	for i := 0; i < len(terms); i++ {
		t := terms[i]
		if t.inHalfOfDay() && (written[t.clock] || mornings[t.text]) {
			t = &term{text: t.clock, negation: t.negation, kind: number}
			i++
		}
		rewritten = append(rewritten, t)
	}
	return rewritten
}

func (t *term) inHalfOfDay() bool { return t.clock != "" && t.clock != t.text }
