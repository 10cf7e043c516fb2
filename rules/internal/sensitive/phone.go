package sensitive

import (
	"slices"
	"strconv"
	"strings"
)

// The digits of a whole number, by E.164, and of a local one.
const (
	fewestPhoneDigits = 8
	mostPhoneDigits   = 15
	fewestLocalDigits = 7
)

const (
	phoneNouns wordList = " phone phones telephone tel ph mobile mob cell cellphone landline fax hotline helpline whatsapp whats_app sms msisdn" +
		" my_number his_number her_number our_number your_number their_number contact_number" +
		" telefon telefono telefone telefoon telefonnummer rufnummer handy fono celular portable "
	// phoneVerbs have other senses, so a number after one must also look the part.
	phoneVerbs wordList = " call calls called calling dial dialed ring rang text texted reach reached contact contacted appelez llame llama "
	// quantities are what a list of numbers may be of.
	quantities wordList = " size sizes dims dimensions shape values scores counts layers widths lengths units sequence array list "
)

// dialled is a run of digits in groups.
type dialled struct {
	start, end int
	plus       bool
	lead       string // the first group
	groups     []int  // their lengths
	digits     int
	// The signs between the groups.
	brackets, dots, spaces int
	// label is what the words before it call it.
	label     string
	labelRead bool
}

// phone returns the end of the longest number at start whose shape says that it is a phone number, or
// else of the longest that the words around it call one.
func (s *scanner) phone(start int) int {
	c := s.text[start]
	if c != '+' && c != '(' && !s.startsNumber(start) {
		return 0
	}
	var buffer [mostPhoneDigits]int
	n := dialled{start: start, plus: c == '+', groups: buffer[:0]}
	i, shaped, labelled := start, 0, 0
	if n.plus {
		i++
	}
	for i >= 0 {
		bracket := s.at(i) == '('
		if bracket {
			i++
		}
		n.end = s.skip(i, digit, mostPhoneDigits+1)
		if n.digits += n.end - i; n.end == i || n.digits > mostPhoneDigits || bracket && s.at(n.end) != ')' {
			break
		}
		n.groups = buffer[:len(n.groups)+1]
		if n.groups[len(n.groups)-1] = n.end - i; n.lead == "" {
			n.lead = s.text[i:n.end]
		}
		if !bracket && n.digits >= fewestLocalDigits {
			end := s.extension(n.end)
			switch {
			case !s.endsNumber(end) || s.inLongerCode(start, end) || n.isDecimal():
			case s.hasPhoneShape(&n):
				shaped = end
			case shaped == 0 && s.isCalledPhone(&n, end):
				labelled = end
			}
		}
		i = s.nextGroup(&n, bracket)
	}
	return max(shaped, labelled)
}

// nextGroup returns where the group after the last would start, or -1.
func (s *scanner) nextGroup(n *dialled, bracket bool) int {
	end := n.end
	if bracket {
		n.brackets++
		end++
	}
	switch size := s.gap(end); {
	case size > 0:
		if s.text[end] == ' ' {
			n.spaces++
		}
		return end + size
	case s.at(end) == '.':
		n.dots++
		return end + 1
	case s.at(end) == '/' && len(n.groups) == 1 && n.lead[0] == '0': // as in 030/1234567
		return end + 1
	case bracket || s.at(end) == '(':
		return end
	}
	return -1
}

// extension returns the end of an extension such as x204 or ext. 204 at i, or else i.
func (s *scanner) extension(i int) int {
	const longest = 6
	for _, mark := range [...]string{"x", "X", " x", "ext", " ext", " Ext", ", ext", " extension"} {
		if !s.reads(i, mark) {
			continue
		}
		first := s.skip(i+len(mark), dot, 1)
		if len(mark) > len(" x") && s.at(first) == ' ' {
			first++
		}
		if end := s.skip(first, digit, longest); end > first && s.endsNumber(end) {
			return end
		}
	}
	return i
}

func (n *dialled) is(groups ...int) bool { return slices.Equal(n.groups, groups) }

// isDecimal reports whether the number is like +12.3456789 or 0.123 456 789.
func (n *dialled) isDecimal() bool {
	return n.dots == 1 && len(n.groups) == 2 || n.dots > 0 && !n.plus && n.lead == "0"
}

func (n *dialled) startsWithDate() bool {
	if len(n.groups) < 3 {
		return false
	}
	isYear := len(n.lead) == 4 && (n.lead[:2] == "19" || n.lead[:2] == "20")
	return slices.Equal(n.groups[:3], []int{2, 2, 4}) || isYear && n.groups[1] == 2 && n.groups[2] == 2
}

func (s *scanner) hasPhoneShape(n *dialled) bool {
	grouped := len(n.groups) > 1 && slices.Min(n.groups) >= 2
	switch {
	case n.plus:
		return n.lead[0] != '0' && n.digits >= fewestPhoneDigits
	case strings.HasPrefix(n.lead, "00") && n.digits > 12:
		return len(n.groups) > 2 && len(n.lead) <= 5 && !strings.HasPrefix(n.lead, "000")
	case n.lead[0] == '0':
		short := n.digits == 9 && (n.brackets > 0 || n.is(2, 3, 4))
		national := n.digits >= 10 && n.digits <= 12 || short
		return national && grouped && (len(n.lead) <= 5 || n.is(6, 5)) && !n.startsWithDate()
	case n.lead == "1" && n.is(1, 3, 3, 4):
		return true
	case n.is(3, 3, 4):
		return n.spaces < 2 || n.brackets > 0 || !s.isListOfNumbers(n)
	}
	areaInBrackets := s.text[n.start] == '(' && len(n.lead) <= 3
	return areaInBrackets && (n.is(3, 7) || n.is(2, 4, 4) || n.is(2, 5, 4))
}

// isListOfNumbers reports whether groups with only spaces between them are quantities, as 256 512 1024 are.
func (s *scanner) isListOfNumbers(n *dialled) bool {
	round := true
	for group := range strings.SplitSeq(s.text[n.start:n.end], " ") {
		if group[0] == '0' {
			return false
		}
		number, _ := strconv.Atoi(group)
		round = round && (number%32 == 0 || number%50 == 0 || number%120 == 0)
	}
	follows := s.at(n.start-1) == ' ' && isDigit(s.at(n.start-2))
	inRow := follows && s.at(n.end) == ' ' && isDigit(s.at(n.end+1))
	return round || inRow || quantities.has(lastWords(s.sentenceBefore(n.start))[0])
}

func (s *scanner) isCalledPhone(n *dialled, end int) bool {
	const national = 10
	isTimestamp := len(n.groups) == 1 && n.lead[0] == '1' && (n.digits == 10 || n.digits == 13)
	isYears := n.is(4, 4) && (n.lead[:2] == "19" || n.lead[:2] == "20")
	isAddress := n.dots == 3 && slices.Max(n.groups) <= 3
	runsOn := len(n.groups) > 1 && len(n.lead) >= national
	if isYears || isAddress || runsOn || n.startsWithDate() || s.at(n.start-1) == '$' {
		return false
	}
	if !n.labelRead {
		n.label, n.labelRead = s.labelBefore(n.start, phoneNouns+phoneVerbs), true
	}
	if n.label != "" {
		return phoneNouns.has(n.label) || !isTimestamp && (n.digits >= national || len(n.groups) > 1)
	}
	return hasForeignLabel(s.before(n.start)) || s.labelAfter(end, phoneNouns)
}

// hasForeignLabel looks for the words for a phone in scripts that lastWords does not read.
func hasForeignLabel(text string) bool {
	const near = 30
	text = text[max(0, len(text)-near):]
	return classesOf(text)&wide != 0 && slices.ContainsFunc([]string{"电话", "電話", "手机", "手機", "携帯", "전화", "елефон", "тел."},
		func(label string) bool { return strings.Contains(text, label) })
}
