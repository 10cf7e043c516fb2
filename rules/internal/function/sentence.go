package function

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/sentences"
)

// Words, each between spaces, that say whether a full stop ends a sentence.
const (
	// A name or an example always follows these.
	titles = " Mr Mrs Ms Mx Dr Drs Prof St Mt Ft Messrs Mme Mlle Sra vs v e.g i.e E.g I.e cf Cf viz "
	// These end a sentence now and then.
	ranks = " Gen Sen Rep Gov Pres Rev Hon Fr Capt Col Lt Maj Sgt Cpl Adm Cmdr Det Supt Atty Dept Univ Assoc Asst "
	// These lead on to a number.
	counters = " no nos nr fig figs eq vol ch chap sec art p pp approx ca est ext tel apt ste al jan feb mar apr jun jul aug sep sept oct nov dec "
	// These lead on from a.m. or p.m.
	times = " Monday Tuesday Wednesday Thursday Friday Saturday Sunday Eastern Central Mountain Pacific UTC GMT CET BST ET CT PT EST CST MST PST EDT CDT MDT PDT "
	// A letter after one of these is no initial.
	lettered = " plan option vitamin type grade class group part section appendix figure table exhibit model point phase step choice answer hepatitis war series "
	// A name often follows these.
	beforeName = " by with and from for "
	// These start sentences, and no names.
	starters = " A An The This That These Those There Here It Its He She They We You I His Her Their Our Your My In On At As By For From With To Of" +
		" If When While After Before Since Because Although But And Or So Yet Then Now However Also Still Thus Therefore Meanwhile Later Today" +
		" What Who Why How Where Which Is Are Was Were Does Did Do Can Please Many Most Some All Each Both Every Everyone No Not Nobody One Other Such "
)

func listed(list, word string) bool { return word != "" && strings.Contains(list, " "+word+" ") }

// splitSentences mends Unicode's breaks after an abbreviation, an initial or a list number.
func splitSentences(text string) []string {
	var segments []string
	for found := sentences.FromString(text); found.Next(); {
		segments = append(segments, found.Value())
	}
	var all []string
	start, end := 0, 0
	for i, segment := range segments {
		if end += len(segment); i+1 < len(segments) && leadsOn(segment, segments[i+1]) {
			continue
		}
		if sentence := strings.TrimSpace(text[start:end]); hasWord(sentence) {
			all = append(all, sentence)
		}
		start = end
	}
	return all
}

// leadsOn reports whether the next segment goes on with the sentence.
func leadsOn(segment, next string) bool {
	segment, ok := strings.CutSuffix(strings.TrimRight(segment, " \u00a0"), ".")
	if !ok {
		return false
	}
	segment, word := cutLastWord(segment)
	_, previous := cutLastWord(segment)
	following, rest, _ := strings.Cut(strings.TrimSpace(next), " ")
	nextIsInitial := strings.HasSuffix(following, ".") && isCapital(following[:len(following)-1])
	following = following[:len(following)-len(strings.TrimLeftFunc(following, isAlphanumeric))]
	mayBeName := following != "" && (nextIsInitial || !listed(starters, following))
	switch {
	case listed(titles, word):
		return true
	case isDigits(word):
		return strings.TrimSpace(segment) == "" && len(word) <= 2
	case listed(counters, strings.ToLower(word)) && word != "no":
		return following != "" && isDigits(following[:1])
	case strings.EqualFold(word, "a.m") || strings.EqualFold(word, "p.m"):
		return listed(times, following) && !strings.HasPrefix(rest, "is ") && !strings.HasPrefix(rest, "was ")
	case isCapital(word):
		return mayBeName && (nextIsInitial || isInitial(previous, word, rest == ""))
	}
	return mayBeName && (listed(ranks, word) || isDotted(word))
}

// isInitial tells the J of "by J. Marlow" from the C of "vitamin C. Oranges have it", by the word before it.
func isInitial(previous, letter string, oneWordFollows bool) bool {
	if listed(lettered, strings.ToLower(previous)) {
		return false
	}
	first, _ := utf8.DecodeRuneInString(previous)
	if previous == "" || listed(beforeName, previous) || strings.HasSuffix(previous, ",") {
		return true
	}
	return unicode.IsUpper(first) || oneWordFollows && letter != "I"
}

func cutLastWord(text string) (before, word string) {
	before = strings.TrimRightFunc(text, func(r rune) bool { return !unicode.IsSpace(r) && !strings.ContainsRune(`(["“*`, r) })
	return strings.TrimRight(before, " \u00a0"), text[len(before):]
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func isDigits(word string) bool { return word != "" && strings.Trim(word, "0123456789") == "" }

func isCapital(word string) bool {
	r, size := utf8.DecodeRuneInString(word)
	return size == len(word) && unicode.IsUpper(r)
}

// isDotted reports whether a word is like U.S, Ph.D or J.-P, and not like example.io or 3.5.
func isDotted(word string) bool {
	for part := range strings.SplitSeq(word, ".") {
		part = strings.TrimPrefix(part, "-")
		first, _ := utf8.DecodeRuneInString(part)
		if length := utf8.RuneCountInString(part); !unicode.IsLetter(first) || length > 2 || length == 2 && !unicode.IsUpper(first) {
			return false
		}
	}
	return strings.Contains(word, ".")
}
