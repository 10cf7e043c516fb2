package contrast

import (
	"slices"
	"strings"
	"unicode"
)

// Text is a text as terms, each in the one form that all its spellings share. It starts and ends with a stop.
type Text []*term

//go:noinline
func (terms Text) has(text string) bool {
	return slices.ContainsFunc(terms, func(t *term) bool { return t.text == text })
}

type term struct {
	text string
	// negation is the word that negates what follows from this term on, if one stands before it.
	negation string
	// clock is a time of day in 24 hours.
	clock string
	kind  kind
	// vague marks a value that is often none, as the "one" of "the red one".
	vague bool
	// single says that "a" or "an" stands before it.
	single bool
	// symbol marks a word such as those of "100 Mbps", "9 am EST" and "A123".
	symbol bool
	// morning marks a time such as 03:00, whose zero rules out the afternoon.
	morning bool
}

// sameAs ignores how two terms were written.
func (t *term) sameAs(other *term) bool {
	return t.text == other.text && t.kind == other.kind && t.negation == other.negation
}

type kind uint8

const (
	word kind = iota
	// stop ends a clause.
	stop
	number
	unit
	// rate is the unit after "per".
	rate
	date
	// shift is the "this", "next" or "last" before a time.
	shift
	sign
	verdict
)

// Read cuts a text into terms. It also returns the text spelled in one way, in which "isn't" is
// "is not" and "$29.00" is "29 dollar".
func Read(text string) (terms Text, spelled string) {
	r := reader{pieces: scan(text), shouts: !strings.ContainsFunc(text, unicode.IsLower)}
	r.terms = append(make(Text, 0, len(r.pieces)+2), &term{kind: stop})
	r.store = make([]term, 0, cap(r.terms))
	for r.at < len(r.pieces) {
		if !r.readDate() && !r.readNumber() && !r.readSign() && !r.readLoneUnit() && !r.readPhrase() {
			r.readOther()
		}
	}
	r.endClause()
	return r.terms, r.spelled.String()
}

type reader struct {
	pieces []piece
	at     int
	terms  Text
	// store holds the terms, so that each needs no allocation of its own.
	store   []term
	spelled strings.Builder
	// negation waits for the next term.
	negation string
	// single waits for the next term too.
	single bool
	// shouts says that capitals tell nothing, since the text has no other letters.
	shouts bool
}

var noPiece piece

// peek returns the piece at a distance from the present one, or an empty one.
//
//go:noinline
func (r *reader) peek(distance int) *piece {
	if i := r.at + distance; i >= 0 && i < len(r.pieces) {
		return &r.pieces[i]
	}
	return &noPiece
}

//go:noinline
func (r *reader) spell(text string) {
	r.spelled.WriteString(text)
	r.spelled.WriteByte(' ')
}

func (r *reader) add(t term) {
	r.addUnspelled(t)
	r.spell(t.text)
}

//go:noinline
func (r *reader) addUnspelled(t term) {
	t.negation, r.negation = r.negation, ""
	t.single, r.single = t.single || r.single, false
	r.store = append(r.store, t)
	r.terms = append(r.terms, &r.store[len(r.store)-1])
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

// The list of opposites has these terms, each for a word in one sense.
const outOf, freeOf = "out-of", "free-of"

// readPhrase reads a word whose sense the next or the last one decides.
func (r *reader) readPhrase() bool {
	p, next, third := r.peek(0), r.peek(1).text, r.peek(2)
	t, length := term{}, 2
	switch p.text {
	case "this", "next", "last":
		if days()[next] != "" || months()[next] != "" && next != "may" || slices.Contains(calendarSpans, next) {
			t, length = term{text: p.text, kind: shift, vague: true}, 1
		}
	case "out":
		if _, isNumber := numberWords()[third.text]; next == "of" && !isNumber && third.shape != digits && !r.followsAmount() {
			t.text = outOf
		}
	case "free":
		if p.joined && r.peek(-1).text == "-" {
			t.text, length = freeOf, 1
		} else if (next == "of" || next == "from") && third.text != "charge" && third.text != "cost" {
			t.text = freeOf
		}
	}
	if t.text == "" {
		return false
	}
	r.addUnspelled(t)
	for range length {
		r.spell(r.peek(0).text)
		r.at++
	}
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
	case r.atSymbol():
		r.add(term{text: text, symbol: true})
	case slices.Contains(fillers, text):
		r.spell(text)
		r.single = isArticle(text)
	default:
		r.add(term{text: text})
	}
}
