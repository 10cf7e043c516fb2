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
	t.text = minus + t.text
	r.add(t)
	if currency != "" {
		r.add(term{text: currency, kind: unit})
	}
	r.readUnit(currency)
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
	}
	// Python 3.10 is not Python 3.1.
	named := before.capitalised && units()[before.text] == "" || before.text == "version" || before.text == "v"
	isVersion := named && power == 0 && units()[r.peek(0).text] == ""
	return term{text: plainNumber(written, power, isVersion), kind: number}, true
}

func isOrdinalEnding(p piece) bool {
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
		return written + strings.Repeat("0", power)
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
		r.at++
		return term{text: amount, kind: number, vague: true}, true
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

// readUnit reads what a number counts, or the half of the day that it is an hour of.
func (r *reader) readUnit(currency string) {
	distance := 0
	if link := r.peek(0).text; link == "-" || link == "°" || link == "degrees" || link == "business" || link == "working" {
		distance++
	}
	name, length := r.peek(distance).text, 1
	if r.peek(distance+1).text == "." && r.peek(distance+2).text == "m" {
		name, length = name+"m", 3
	}
	if name != "am" && name != "pm" {
		name, length = units()[name], 1
	}
	if name == "" {
		return
	}
	if link := r.peek(0); distance > 0 && link.shape == letters {
		r.spell(link.text)
	}
	if r.at += distance + length; name != currency {
		r.add(term{text: name, kind: unit})
	}
}
