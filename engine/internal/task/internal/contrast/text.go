package contrast

import (
	"slices"
	"strings"
)

// Text is a text as terms, each in the one form that all its spellings share. It starts and ends with a stop.
type Text []term

func (terms Text) has(text string) bool {
	return slices.ContainsFunc(terms, func(t term) bool { return t.text == text })
}

type term struct {
	text string
	kind kind
	// negation is the word that negates what follows from this term on, if one stands before it.
	negation string
	// vague marks a value that is often none, as the "one" of "the red one".
	vague bool
}

type kind int

const (
	word kind = iota
	// stop ends a clause.
	stop
	number
	unit
	date
	sign
	verdict
)

// Read cuts a text into terms. It also returns the text spelled in one way, in which "isn't" is
// "is not" and "$29.00" is "29 dollar".
func Read(text string) (terms Text, spelled string) {
	r := reader{pieces: scan(text)}
	r.terms = append(make(Text, 0, len(r.pieces)+2), term{kind: stop})
	for r.at < len(r.pieces) {
		if !r.readDate() && !r.readNumber() && !r.readSign() {
			r.readOther()
		}
	}
	r.endClause()
	return r.terms, r.spelled.String()
}

type reader struct {
	pieces  []piece
	at      int
	terms   Text
	spelled strings.Builder
	// negation waits for the next term.
	negation string
}

// peek returns the piece at a distance from the present one, or an empty one.
func (r *reader) peek(distance int) piece {
	if i := r.at + distance; i >= 0 && i < len(r.pieces) {
		return r.pieces[i]
	}
	return piece{}
}

func (r *reader) spell(text string) {
	r.spelled.WriteString(text)
	r.spelled.WriteByte(' ')
}

func (r *reader) add(t term) {
	t.negation, r.negation = r.negation, ""
	r.terms = append(r.terms, t)
	r.spell(t.text)
}

func (r *reader) startsClause() bool {
	return r.terms[len(r.terms)-1].kind == stop && r.negation == ""
}

func (r *reader) endClause() {
	if !r.startsClause() {
		r.add(term{kind: stop})
	}
}

func (r *reader) negate(with string) {
	if r.spell(with); r.negation != "" {
		with = ""
	}
	r.negation = with
}

// readSign reads the sign that ends a blood group, a grade or a name such as C++.
func (r *reader) readSign() bool {
	p, before, after := r.peek(0), r.peek(-1), r.peek(1)
	name, isSign := signs[p.text]
	endsWord := p.joined && (before.shape != mark || before.text == "+") && (after.shape == mark || !after.joined)
	// A hyphen also ends the "pre-" of "pre- and post-war", and doubled it is a dash.
	isHyphen := p.text == "-" && (!before.allCapitals && len(before.text) > 2 || after.text == "-" || before.shape == digits && !r.peek(-2).allCapitals)
	if !isSign || !endsWord || isHyphen {
		return false
	}
	r.add(term{text: name, kind: sign})
	r.at++
	return true
}

func (r *reader) readOther() {
	switch p := r.peek(0); {
	case p.shape == letters:
		r.readWord(p.text)
	case p.text == "!" && r.peek(1).text == "=", p.text == "≠":
		r.negate("not")
	case strings.Contains(".,;:!?()[]{}\n—。、|", p.text):
		r.endClause()
	case strings.Contains("<>≤≥+", p.text), p.text == "-" && !p.joined && !r.startsClause():
		r.add(term{text: p.text})
	case units()[p.text] != "":
		r.add(term{text: units()[p.text], kind: unit})
	}
	r.at++
}

func (r *reader) readWord(text string) {
	if full, isShort := contractions[text]; isShort {
		for part := range strings.FieldsSeq(full) {
			r.readPlainWord(part)
		}
		return
	}
	for _, ending := range contractedEndings {
		if stem, ok := strings.CutSuffix(text, ending[0]); ok && stem != "" {
			r.readPlainWord(stem)
			r.readPlainWord(ending[1])
			return
		}
	}
	r.readPlainWord(text)
}

func (r *reader) readPlainWord(text string) {
	next := r.peek(1)
	alone := next.shape == mark && next.text != "-" || next.text == "-" && !next.joined
	switch {
	case text == "no" && next.text == "." && r.peek(2).shape == digits && !r.startsClause():
		r.add(term{text: "number"})
		r.at++
	case text == "no" && (alone || r.startsClause() && slices.Contains(afterPlainNo, next.text)):
		r.add(term{text: "no", kind: verdict})
	case verdicts[text] != "":
		r.add(term{text: verdicts[text], kind: verdict})
	case alone && r.startsClause() && loneVerdicts[text] != "":
		r.add(term{text: loneVerdicts[text], kind: verdict})
	case slices.Contains(negators, text):
		r.negate(text)
	case negatedWords[text] != "":
		r.negate(text)
		r.add(term{text: negatedWords[text]})
	case slices.Contains(conjunctions, text):
		r.spell(text)
		r.endClause()
	case slices.Contains(fillers, text):
		r.spell(text)
	default:
		r.add(term{text: text})
	}
}
