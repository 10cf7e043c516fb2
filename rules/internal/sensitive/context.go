package sensitive

import "strings"

// wordList is words in lower case, with a space on each side of each.
type wordList string

func (l wordList) has(word string) bool {
	for rest := string(l); word != ""; {
		i := strings.Index(rest, word)
		if i < 0 {
			break
		}
		if i > 0 && rest[i-1] == ' ' && rest[i+len(word)] == ' ' {
			return true
		}
		rest = rest[i+len(word):]
	}
	return false
}

// nearWords is how many words before a value can say what it is.
const nearWords = 6

// lastWords returns the last words of a text in lower case, the nearest first. The parts of a name such as
// homePhone or API_KEY are words.
func lastWords(text string) (words [nearWords]string) {
	end := len(text)
	for n := range words {
		for end > 0 && !letter.has(text[end-1]) {
			end--
		}
		start := end
		for start > 0 && letter.has(text[start-1]) {
			start--
			if start > 0 && upper.has(text[start]) && lower.has(text[start-1]) {
				break
			}
		}
		words[n], end = strings.ToLower(text[start:end]), start
	}
	return words
}

// sentenceBefore returns what leads up to start in its sentence. A label may stand on the line above, or
// before a bracketed list of numbers.
func (s *scanner) sentenceBefore(start int) string {
	const blanks, inList = " \t\r\n", "\"',0123456789"
	text := s.before(start)
	if label, isListed := strings.CutSuffix(strings.TrimRight(text, blanks+inList), "["); isListed {
		text = label
	}
	text = strings.TrimRight(text, blanks)
	for i := len(text) - 2; i > 0; i-- {
		endsSentence := strings.IndexByte(".!", text[i]) >= 0 && text[i+1] == ' ' && i+2 < len(text) && upper.has(text[i+2])
		endsLine := text[i] == '\n' && text[i-1] != '{' // The key of an indented object names its first member too.
		if endsSentence && !hasAbbreviation(text[:i]) || endsLine {
			return text[i+1:]
		}
	}
	return text
}

func hasAbbreviation(text string) bool {
	return wordList(" dr mr mrs ms tel no ph soc sec ").has(lastWords(text)[0])
}

const (
	// linkWords can stand between a label and its value.
	linkWords wordList = " is was are on at to or and me us him her them number numbers no nr num via as s now it ist est es lautet unter au al "
	// otherLabels name numbers that are not personal.
	otherLabels wordList = " id ids order invoice ticket ref reference serial tracking transaction account case code sku isbn imei model version" +
		" timestamp time date price cost total count amount size duration value "
)

// labelBefore returns the label from a list that the words before start give to it, or "".
func (s *scanner) labelBefore(start int, labels wordList) string {
	words := lastWords(s.sentenceBefore(start))
	for i, word := range words {
		switch {
		case labels.has(word):
			return word
		case i > 0 && labels.has(word+"_"+words[i-1]):
			return word + "_" + words[i-1]
		case i == 0 && !linkWords.has(word) && !labels.has(words[1]+"_"+word), otherLabels.has(word):
			return ""
		}
	}
	return ""
}

// labelAfter reports whether a label follows closely, as in "is my phone number" or "(mobile)". A stream
// waits for it, so it reads little.
func (s *scanner) labelAfter(end int, labels wordList) bool {
	const farthest = 28
	if !s.reads(end, " is ") && !s.reads(end, " (") {
		return false
	}
	words := lastWords(s.text[end:s.skip(end+2, letter|space, farthest)])
	for i, word := range words {
		if labels.has(word) || i > 0 && labels.has(word+"_"+words[i-1]) {
			return true
		}
	}
	return false
}
