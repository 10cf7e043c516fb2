package sensitive

import (
	"math"
	"strings"
)

const unbounded = math.MaxInt

// startsNumber reports whether the word at i starts with a digit, and is not inside a decimal.
func (s *scanner) startsNumber(i int) bool {
	return isDigit(s.at(i)) && (s.at(i-1) != '.' || !isDigit(s.at(i-2)))
}

func (s *scanner) endsNumber(i int) bool {
	return !alnum.has(s.at(i)) && (s.at(i) != '.' || !isDigit(s.at(i+1)))
}

// gap returns the length of a space or hyphen at i, also of the kinds that word processors write.
func (s *scanner) gap(i int) int {
	switch r, size := s.runeAt(i); r {
	case ' ', '-', '\u00a0', '\u202f', '\u2009', '\u2010', '\u2011', '\u2013':
		return size
	}
	return 0
}

// inLongerCode reports whether a hyphen joins the span to further digits, as in a part number.
func (s *scanner) inLongerCode(start, end int) bool {
	return s.at(start-1) == '-' && isDigit(s.at(start-2)) || s.at(end) == '-' && isDigit(s.at(end+1))
}

// inUUID reports whether a group of a UUID starts at start.
func (s *scanner) inUUID(start int) bool {
	const shape = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"
	for _, offset := range [...]int{0, 9, 14, 19, 24} {
		n := 0
		for ; n < len(shape); n++ {
			c := s.at(start - offset + n)
			if shape[n] == '-' && c != '-' || shape[n] == 'x' && !hex.has(c) {
				break
			}
		}
		if n == len(shape) {
			return true
		}
	}
	return false
}

const cardLabels wordList = " card cards cc pan visa mastercard amex maestro jcb uatp kreditkarte carte tarjeta "

func (s *scanner) card(start int) (best int) {
	const fewestDigits, longestGroup = 12, 6
	if !s.startsNumber(start) {
		return 0
	}
	var buffer [19]byte
	digits := buffer[:0]
	for i := start; ; {
		end := s.skip(i, digit, len(buffer)+1)
		if end == i || len(digits)+end-i > len(buffer) {
			return best
		}
		digits = append(digits, s.text[i:end]...)
		valid := len(digits) >= fewestDigits && s.endsNumber(end) && luhn(digits)
		isPartOfCode := s.inLongerCode(start, end) && end-i > longestGroup && i > start
		if valid && (issued(digits) && !isPartOfCode || s.labelBefore(start, cardLabels) != "") {
			best = end
		}
		// Only the last group of a card is shorter than four digits.
		if end-i < 4 || s.gap(end) == 0 {
			return best
		}
		i = end + s.gap(end)
	}
}

// issued reports whether the large networks give out such numbers. Most that start with 1 or 2 are dates and times.
func issued(digits []byte) bool {
	switch digits[0] {
	case '1', '2':
		oldJCB := len(digits) == 15 && (string(digits[:4]) == "1800" || string(digits[:4]) == "2131")
		return oldJCB || len(digits) == 16 && string(digits[:2]) >= "22" && string(digits[:2]) <= "27"
	case '3', '4', '5', '6':
		return len(digits) >= 13
	}
	return false
}

func luhn(digits []byte) bool {
	sum := 0
	for i, c := range digits {
		d := int(c - '0')
		if (len(digits)-i)%2 == 0 {
			d = d*2%10 + d/5
		}
		sum += d
	}
	return sum%10 == 0
}

func (s *scanner) iban(start int) int {
	if s.skip(start, letter, 2) != start+2 || s.skip(start+2, digit, 2) != start+4 {
		return 0
	}
	length := ibanLength(strings.ToUpper(s.text[start : start+2]))
	var buffer [34]byte
	code, end := buffer[:0], start
	for len(code) < length && alnum.has(s.at(end)) {
		code = append(code, s.text[end])
		if end++; len(code) < length {
			end += s.gap(end)
		}
	}
	whole := length > 0 && len(code) == length && !alnum.has(s.at(end))
	if !whole || remainder97(remainder97(0, code[4:]), code[:4]) != 1 {
		return 0
	}
	return end
}

// ibanLength returns the length of a country's account numbers, or 0 if it has none.
func ibanLength(country string) int {
	for length, countries := range [...]string{
		15: "NO", 16: "BE", 18: "DK FI FK FO GL NL SD", 19: "MK SI", 20: "AT BA EE KZ LT LU MN XK", 21: "CH HR LI LV",
		22: "BG BH CR DE GB GE IE ME RS VA", 23: "AE GI IL IQ OM SO TL", 24: "AD CZ ES MD PK RO SA SE SK TN VG",
		25: "LY PT ST", 26: "IS TR", 27: "BI DJ FR GR IT MC MR SM", 28: "AL AZ BY CY DO GT HN HU LB NI PL SV",
		29: "BR EG PS QA UA", 30: "JO KW MU YE", 31: "MT SC", 32: "LC", 33: "RU",
	} {
		if strings.Contains(countries, country) {
			return length
		}
	}
	return 0
}

func remainder97(remainder int, code []byte) int {
	for _, c := range code {
		if isDigit(c) {
			remainder = (remainder*10 + int(c-'0')) % 97
		} else {
			remainder = (remainder*100 + int((c|0x20)-'a') + 10) % 97
		}
	}
	return remainder
}

const ssnLabels wordList = " ssn ssns ss social social_security soc_sec "

// ssn finds groups of 3, 2 and 4 digits, and nine digits written in another way if they are labelled.
func (s *scanner) ssn(start int) int {
	if !s.startsNumber(start) {
		return 0
	}
	var groups, gaps [3]string
	end := start
	for i, length := range [...]int{3, 2, 4} {
		if i > 0 {
			size := s.gap(end)
			if s.at(end) == '.' {
				size = 1
			}
			gaps[i], end = s.text[end:end+size], end+size
		}
		if s.skip(end, digit, length) != end+length {
			return 0
		}
		groups[i], end = s.text[end:end+length], end+length
	}
	area, group, serial := groups[0], groups[1], groups[2]
	neverIssued := area == "000" || area == "666" || area[0] == '9' || group == "00" || serial == "0000"
	if neverIssued || !s.endsNumber(end) || s.inLongerCode(start, end) {
		return 0
	}
	grouped := gaps[1] != "" && gaps[2] != "" && gaps[1][0] == gaps[2][0]
	if grouped || s.labelBefore(start, ssnLabels) != "" || s.labelAfter(end, ssnLabels) {
		return end
	}
	return 0
}
