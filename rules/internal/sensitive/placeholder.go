package sensitive

import (
	"math"
	"strings"
)

func isSeparator(r rune) bool { return r < '~' && sign.has(byte(r)) }

// isProse reports whether a body is short words and numbers joined by signs, as in sk-learn-is-a-fine-library.
func isProse(body string) bool {
	const longestWord, longestNumber = 15, 4
	for word := range strings.FieldsFuncSeq(body, isSeparator) {
		rest := classesOf(word[1:]) &^ hexLetter
		isWord := letter.has(word[0]) && rest&^lower == 0 || upper.has(word[0]) && rest == upper
		isNumber := len(word) <= longestNumber && rest&^digit == 0
		if !isNumber && (!isWord || len(word) > longestWord) {
			return false
		}
	}
	return true
}

// isPlaceholder reports whether a key is one that a manual would print. Each sign of that is far too long to
// turn up in a real key by chance.
func isPlaceholder(body string) bool {
	if strings.Contains(body, "EXAMPLE") {
		return true
	}
	filler := 0
	for _, run := range [...]string{"xxxx", "XXXX", "0000"} {
		filler += len(run) * strings.Count(body, run)
	}
	const stock wordList = " your my own api key token secret here goes example placeholder redacted insert replace dummy sample "
	for word := range strings.FieldsFuncSeq(body, isSeparator) {
		if len(word) <= len("placeholder") && stock.has(strings.ToLower(word)) {
			filler += len(word) + 1
		}
	}
	return 2*filler > len(body)
}

// isStandIn reports whether a password is a variable, a blank to fill in, or the word itself.
func isStandIn(value string) bool {
	last := value[len(value)-1]
	switch value[0] {
	case '<', '{', '[':
		if last == '>' || last == '}' || last == ']' || strings.HasPrefix(value, "{{") {
			return true
		}
	case '$', '%':
		if strings.HasPrefix(value, "${") || strings.HasPrefix(value, "$(") || isProse(value) {
			return true
		}
	}
	const stock wordList = " pass pwd pw secret mysecret changeme "
	folded := strings.ToLower(value)
	saysSo := strings.Contains(folded, "passw") && !strings.ContainsAny(value, "0123456789") || stock.has(folded)
	return saysSo || strings.Trim(folded, "x*.") == "" || isPlaceholder(value)
}

// isCode reports whether an unquoted value reads as an expression, such as form.get("password").
func isCode(value string) bool {
	value = strings.TrimLeft(value, "(")
	name, isCall := value, false
	if i := strings.IndexAny(value, "([<"); i >= 0 {
		name, isCall = value[:i], true
	}
	if name == "" || classesOf(name)&sign&^(dash|dot) != 0 {
		return false
	}
	isVariable := strings.Contains(name, ".") || strings.Contains(strings.ToLower(name), "passw")
	return (isCall || isVariable) && isWordy(name)
}

// isRandom reports whether a value could have come from a generator of keys.
func isRandom(value string) bool {
	const leastEntropy = 2.8 // bits a byte; 16 hexadecimal digits have about 3.2
	seen := classesOf(value)
	long := len(value) >= shortestLetterKey || len(value) >= shortestNamedKey && seen&digit != 0
	if !long || seen&letter == 0 || strings.Contains(value, "://") {
		return false
	}
	return entropy(value) >= leastEntropy && !isProse(value) && !isWordy(value)
}

func entropy(text string) (bits float64) {
	var counts [256]int
	for i := range len(text) {
		counts[text[i]]++
	}
	for _, count := range counts {
		if count > 0 {
			share := float64(count) / float64(len(text))
			bits -= share * math.Log2(share)
		}
	}
	return bits
}

// isWordy reports whether most of a value is words that can be said, as in getOAuth2AccessToken.
func isWordy(value string) bool {
	const mostNumbers = 2
	spoken, all, numbers := 0, 0, 0
	for i := 0; i < len(value); {
		end, run := i+1, classes[value[i]]&alnum
		if run == upper && end < len(value) && lower.has(value[end]) {
			run = lower
		}
		for end < len(value) && run.has(value[end]) {
			end++
		}
		if run == digit {
			numbers++
		} else if run != 0 {
			if all += end - i; canBeSaid(value[i:end]) {
				spoken += end - i
			}
		}
		i = end
	}
	return all > 0 && numbers <= mostNumbers && 4*spoken >= 3*all
}

func canBeSaid(word string) bool {
	const mostConsonants = 4
	consonants, vowels := 0, 0
	for i := range len(word) {
		if strings.IndexByte("aeiouy", word[i]|0x20) >= 0 {
			consonants, vowels = 0, vowels+1
		} else if consonants++; consonants > mostConsonants {
			return false
		}
	}
	return len(word) >= 3 && 5*vowels >= len(word)
}
