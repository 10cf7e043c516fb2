package contrast

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/jostle/jostle/engine/internal/numberwords"
)

// powers has the power of ten that a word after a number stands for.
var powers = map[string]int{"hundred": 2, "thousand": 3, "k": 3, "million": 6, "billion": 9, "bn": 9, "trillion": 12}

// moneyPowers are such letters after an amount of money only.
var moneyPowers = map[string]int{"m": 6, "b": 9}

// readNumber reads a number in digits or in words, with its sign, currency and unit.
func (r *reader) readNumber() bool {
	if r.readNamedHour() || r.readDottedTelephone() {
		return true
	}
	start := r.at
	minus := r.readMinus()
	currency := ""
	if first, _ := utf8.DecodeRuneInString(r.peek(0).text); unicode.Is(unicode.Sc, first) {
		currency = cmp.Or(units()[r.peek(0).text], r.peek(0).text)
		r.at++
		minus += r.readMinus()
	}
	t, found := r.readDigits(currency != "")
	if !found {
		t, found = r.readNumberWords()
	}
	if !found {
		r.at = start
		return false
	}
	if minus != "" {
		t = term{text: minus + t.text, kind: number, vague: t.vague}
	}
	if currency == "" && r.readHalfOfDay(t) {
		return true
	}
	r.add(t)
	if currency != "" {
		r.add(term{text: currency, kind: unit})
	}
	r.readUnit(currency)
	return true
}

// readDottedTelephone reads the groups of 555.123.4567, which ends as no date or network address does.
func (r *reader) readDottedTelephone() bool {
	if strings.Count(r.peek(0).text, ".") < 2 {
		return false
	}
	groups := strings.Split(r.peek(0).text, ".")
	if last := len(groups) - 1; len(groups[last-1]) != len("123") || len(groups[last]) != len("4567") {
		return false
	}
	for _, group := range groups {
		r.add(term{text: group, kind: number})
	}
	r.at++
	return true
}

// readMinus takes no hyphen that joins two things, as in 3-4, or that is a bullet.
func (r *reader) readMinus() string {
	p, next := r.peek(0), r.peek(1)
	joins := p.joined && (r.peek(-1).shape != mark || strings.Contains("-%)", r.peek(-1).text))
	isSign := p.text == "-" && !joins && next.joined && next.shape != letters
	isWord := (p.text == "minus" || p.text == "negative") && r.peek(-1).shape != digits
	if !isSign && !isWord {
		return ""
	}
	r.at++
	return "-"
}

func (r *reader) readDigits(money bool) (term, bool) {
	p, before := r.peek(0), r.peek(-1)
	written := p.text
	startsFraction := p.text == "." && r.peek(1).shape == digits && r.peek(1).joined && (!p.joined || before.shape == mark && before.text != ".")
	switch {
	case startsFraction:
		written = "0." + r.peek(1).text
		r.at++
	case p.shape != digits:
		return term{}, false
	}
	r.at++
	if isOrdinalEnding(r.peek(0)) {
		r.at++
	}
	power := powers[r.peek(0).text]
	if money && power == 0 && r.peek(0).joined {
		power = moneyPowers[r.peek(0).text]
	}
	if power > 0 {
		r.at++
	} else if !p.joined || before.shape == mark {
		power = r.readExponent()
	}
	// Python 3.10 is not Python 3.1.
	named := before.capitalised && units()[before.text] == "" || before.text == "version" || before.text == "v"
	isVersion := named && power == 0 && units()[r.peek(0).text] == ""
	t := term{text: plainNumber(written, power, isVersion), kind: number}
	if strings.Contains(written, ":") {
		t.clock, t.morning = t.text, written[0] == '0'
	}
	return t, true
}

// readExponent reads the "e-5" of 1e-5, but nothing of a hash such as 1e5f.
func (r *reader) readExponent() int {
	const maxDigits = 3
	if e := r.peek(0); e.text != "e" || !e.joined {
		return 0
	}
	prefix, length := "", 2
	if next := r.peek(1); next.joined && (next.text == "-" || next.text == "+") {
		prefix, length = next.text, 3
	}
	last, after := r.peek(length-1), r.peek(length)
	endsNumber := last.joined && (after.shape == mark || !after.joined)
	power, err := strconv.Atoi(prefix + last.text)
	if err != nil || len(last.text) > maxDigits || !endsNumber {
		return 0
	}
	r.at += length
	return power
}

func isOrdinalEnding(p *piece) bool {
	return p.joined && slices.Contains([]string{"st", "nd", "rd", "th"}, p.text)
}

// plainNumber writes a number times a power of ten without separators or idle zeros. It works on the
// digits, so that long numbers stay exact.
func plainNumber(written string, power int, isVersion bool) string {
	written = strings.ReplaceAll(strings.ReplaceAll(written, ",", ""), "⁄", "/")
	if len(written) <= len("00:00") && strings.Contains(written, ":") {
		return strings.TrimSuffix(strings.TrimPrefix(written, "0"), ":00")
	}
	whole, fraction, _ := strings.Cut(written, ".")
	if strings.ContainsAny(written, ":/") || strings.Contains(fraction, ".") {
		if power < 0 {
			return written + "e" + strconv.Itoa(power)
		}
		return written + strings.Repeat("0", power)
	}
	if power < 0 {
		whole = strings.Repeat("0", -power) + whole
		point := len(whole) + power
		whole, fraction = cmp.Or(strings.TrimLeft(whole[:point], "0"), "0"), strings.TrimRight(whole[point:]+fraction, "0")
	}
	if power > 0 {
		fraction += strings.Repeat("0", power)
		whole, fraction = cmp.Or(strings.TrimLeft(whole+fraction[:power], "0"), "0"), strings.TrimRight(fraction[power:], "0")
	}
	// 1.000 is a thousand in much of the world.
	if trimmed := strings.TrimRight(fraction, "0"); fraction != "000" && (!isVersion || trimmed == "") {
		fraction = trimmed
	}
	if len(whole) == len("05") {
		whole = strings.TrimPrefix(whole, "0")
	}
	return strings.TrimSuffix(whole+"."+fraction, ".")
}

type numberWord struct {
	value   uint64
	ordinal bool
}

var numberWords = sync.OnceValue(func() map[string]numberWord {
	words := map[string]numberWord{}
	for n := range uint64(100) {
		if n < 20 || n%10 == 0 {
			words[string(numberwords.Cardinal(nil, n))] = numberWord{value: n}
			words[string(numberwords.Ordinal(nil, n))] = numberWord{value: n, ordinal: true}
		}
	}
	return words
})

// looseAmounts are numbers, or other words too, that join with no further number word.
var looseAmounts = map[string]string{
	"half": "1/2", "once": "1", "twice": "2", "dozen": "12", "hundred": "100", "thousand": "1000", "million": "1000000", "billion": "1000000000",
	"一": "1", "二": "2", "两": "2", "三": "3", "四": "4", "五": "5", "六": "6", "七": "7", "八": "8", "九": "9", "十": "10", "百": "100", "千": "1000", "万": "10000",
}

func (r *reader) readNumberWords() (term, bool) {
	first := r.peek(0).text
	if amount := looseAmounts[first]; amount != "" {
		// "Half a tablet" and "a half" are amounts, as "the second half" is not.
		next := r.peek(1).text
		isExact := first == "half" && (r.single || isArticle(next) || next == "the")
		if r.at++; isExact && isArticle(next) {
			r.at++
		}
		return term{text: amount, kind: number, vague: !isExact}, true
	}
	if _, isNumber := numberWords()[first]; !isNumber {
		return term{}, false
	}
	var sum wordSum
	for ordinal := false; !ordinal; {
		skip := 0
		if link := r.peek(0); link.text == "-" && link.joined || link.text == "and" && sum.room >= 100 {
			skip = 1
		}
		text := r.peek(skip).text
		if !sum.add(text) {
			break
		}
		r.at, ordinal = r.at+skip+1, numberWords()[text].ordinal
	}
	total := sum.done + sum.group
	return term{text: strconv.FormatUint(total, 10), kind: number, vague: total == 1 || numberWords()[first].ordinal}, true
}

// wordSum adds up the words of one number.
type wordSum struct {
	// group is the part under a thousand that follows done, and room is more than the next word may add to it.
	done, group, room uint64
	started           bool
}

// add reports false for a word that is no further part of the number.
func (s *wordSum) add(text string) bool {
	if power := powers[text]; power > 0 && s.group > 0 {
		scale, _ := strconv.ParseUint("1"+strings.Repeat("0", power), 10, 64)
		if s.room = scale; scale > 100 {
			s.done, s.group = s.done+s.group*scale, 0
		} else {
			s.group *= scale
		}
		return true
	}
	w, isNumber := numberWords()[text]
	if !isNumber || s.started && w.value >= s.room {
		return false
	}
	s.group, s.room, s.started = s.group+w.value, 0, true
	if w.value >= 20 {
		s.room = 10
	}
	return true
}
