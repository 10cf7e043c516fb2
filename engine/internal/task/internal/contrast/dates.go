package contrast

import (
	"strconv"
	"strings"
	"time"
)

// readDate reads the name of a day, or a month with the day of it, which it puts in one order.
func (r *reader) readDate() bool {
	if r.readISODate() {
		return true
	}
	if day, length := r.dayOfMonth(0); length > 0 {
		if r.peek(length).text == "of" {
			length++
		}
		if month := months()[r.peek(length).text]; month != "" && (month != "may" || r.peek(length).capitalised) {
			r.at += length + 1
			r.addDate(month, day)
			return true
		}
	}
	p := r.peek(0)
	month, weekday := months()[p.text], days()[p.text]
	// Short names, and May and March, are also common words.
	isName := len(p.text) > len("sept") && p.text != "march" || strings.HasPrefix(p.text, "ju") || p.capitalised && !r.startsClause()
	if month == "" {
		if weekday == "" || !isName || p.text == "sun" && r.peek(-1).text == "the" {
			return false
		}
		r.at++
		r.add(term{text: weekday, kind: date})
		return true
	}
	length := 1
	if r.peek(1).text == "." && p.text != month && r.peek(2).shape == digits {
		length++
	}
	day, dayLength := r.dayOfMonth(length)
	standsAlone := r.startsClause() && r.peek(1).shape == mark
	if !isName && !standsAlone && r.peek(length).shape != digits {
		return false
	}
	r.at += length + dayLength
	r.addDate(month, day)
	return true
}

// dayOfMonth returns the day that stands at a distance, and how many pieces it takes.
func (r *reader) dayOfMonth(distance int) (day string, length int) {
	const lastDay = 31
	p := r.peek(distance)
	if p.shape != digits {
		return "", 0
	}
	n, err := strconv.Atoi(p.text)
	if err != nil || n < 1 || n > lastDay {
		return "", 0
	}
	if isOrdinalEnding(r.peek(distance + 1)) {
		return strconv.Itoa(n), 2
	}
	return strconv.Itoa(n), 1
}

func (r *reader) addDate(month, day string) {
	r.add(term{text: month, kind: date})
	if day != "" {
		r.add(term{text: day, kind: date})
	}
	if r.peek(0).text == "," && len(r.peek(1).text) == len("2006") && r.peek(1).shape == digits {
		r.at++
	}
}

func (r *reader) readISODate() bool {
	const pieces = 5
	if r.peek(0).shape != digits || r.peek(1).text != "-" || r.peek(3).text != "-" {
		return false
	}
	day, err := time.Parse(time.DateOnly, r.peek(0).text+"-"+r.peek(2).text+"-"+r.peek(4).text)
	if err != nil {
		return false
	}
	r.add(term{text: strings.ToLower(day.Month().String()), kind: date})
	r.add(term{text: strconv.Itoa(day.Day()), kind: date})
	r.add(term{text: r.peek(0).text, kind: number})
	r.at += pieces
	return true
}
