package sensitive

import (
	"strings"
	"unicode/utf8"
)

// The shortest secrets that are known by their names.
const (
	shortestPassword  = 8
	shortestNamedKey  = 12
	shortestLetterKey = 16 // with no digit
)

// passwordSpice is what sets a password apart from a word.
const passwordSpice = digit | symbol | atSign | tilde

const (
	passwordNames wordList = " password passwd pwd pass passphrase passcode pgpassword passwort "
	keyNames      wordList = " secret secrets token tokens apikey apitoken accesskey secretkey authtoken accesstoken credential credentials creds auth authorization bearer pat "
	// keyKinds make a secret of the word key, also from some way off.
	keyKinds wordList = " api access secret private account auth app application client license licence master admin signing encryption subscription service "
	// openNames are things that may be named beside a secret and are none.
	openNames wordList = " id ids name url uri path file hash digest sha checksum fingerprint commit type address arn version endpoint" +
		" public pub publishable site cache idempotency partition sort foreign row object page next continuation cursor sync "
)

// namedSecret finds a value that the words before it call a password, a key or a token.
func (s *scanner) namedSecret(start int) int {
	if !s.startsValue(start) {
		return 0
	}
	// Most words are ruled out by their own bytes, which is quicker than to read those before them.
	run := s.text[start:s.visibleEnd(s.skip(start, alnum|sign, longestJudged), "", longestJudged)]
	if !isMixed(run) && (len(run) < shortestLetterKey || isProse(run)) {
		return 0
	}
	before, fenced := cutFence(s.before(start))
	name, assigned := nameOf(before)
	words := lastWords(name)
	if words[0] == "is" {
		assigned = true
		copy(words[:], words[1:])
	}
	end := 0
	if assigned && passwordNames.has(words[0]) {
		end = s.password(start)
	}
	// The first word of a script, such as #!/bin/bash, has all that makes a password.
	if fenced && end > 0 && !s.endsFence(end) {
		end = 0
	}
	if end == 0 && namesKey(words, assigned) {
		end = s.randomKey(start)
	}
	return end
}

func (s *scanner) startsValue(start int) bool {
	const openers = " \t\n=:\"'`>*("
	c, before := s.text[start], s.at(start-1)
	if strings.IndexByte("\"'`\\=:*>", c) >= 0 || wide.has(c) {
		return false
	}
	return strings.IndexByte(openers, before) >= 0 || wide.has(before) || s.followsEscape(start) && !s.inWindowsName(start)
}

// nameOf returns the clause that leads up to a value, and whether a sign such as = joins the two.
func nameOf(before string) (name string, assigned bool) {
	const wrapping = " \t\r\n\u00a0\u202f\"'`\\*(“„‘‚«‹»「『"
	name = strings.TrimRight(before, wrapping)
	crossesLine := strings.Contains(before[len(name):], "\n")
	joined := strings.TrimRight(strings.TrimSuffix(name, "："), "=:>|")
	// An argument or a pair, as in set("api_key", "...").
	if pair, ok := strings.CutSuffix(name, ","); ok && strings.TrimRight(pair, `"'`) != pair {
		joined = pair
	}
	if assigned = joined != name; crossesLine && (!assigned || strings.HasSuffix(name, "=")) {
		return "", false
	}
	name = strings.TrimRight(joined, " \t\"'`\\*])")
	// A type, as in apiKey: string = "...".
	for _, annotation := range [...]string{": str", ": string", ": &str"} {
		name = strings.TrimSuffix(name, annotation)
	}
	if name == "" || !alnum.has(name[len(name)-1]) {
		return "", false
	}
	if sentence := strings.LastIndex(name, ". "); sentence >= 0 {
		name = name[sentence:]
	}
	return name[strings.LastIndexAny(name, "\n=:,;{?&<@")+1:], assigned
}

// namesKey reports whether the words, the nearest first, call what follows a secret. One that is not next to
// the value counts only if the value is assigned.
func namesKey(words [nearWords]string, assigned bool) bool {
	for i, word := range words[:nearWords-1] {
		earlier := words[i+1]
		switch {
		case openNames.has(word), i > 0 && !assigned:
			return false
		case keyNames.has(word), passwordNames.has(word), word == "basic" && i == 0:
			return !openNames.has(earlier)
		case word == "key" || word == "keys":
			return keyKinds.has(earlier) || i == 0 && !openNames.has(earlier)
		}
	}
	return false
}

func (s *scanner) randomKey(start int) int {
	const body = token | dot | base64Sign
	end := s.keyEnd(start, body, longestJudged)
	value := strings.TrimRight(s.text[start:end], ".")
	isCall := s.at(end) == '(' || s.at(end) == '['
	if isCall || !isRandom(value) || isPlaceholder(value) {
		return 0
	}
	end = s.skip(s.keyEnd(end, body, unbounded), equals, 2)
	return s.trimmed(start, end, ".")
}

// keyEnd also takes the signs that stand inside a key, but never at its end.
func (s *scanner) keyEnd(i int, body class, most int) int {
	for ; most > 0; most-- {
		c := s.at(i)
		if !body.has(c) && (strings.IndexByte("~%|:", c) < 0 || !body.has(s.at(i+1))) {
			break
		}
		i++
	}
	return i
}

func (s *scanner) password(start int) int {
	stops, closers := "\"`\\", ".,;)'*"
	if quote := s.at(start - 1); quote == '"' || quote == '\'' || quote == '`' {
		stops, closers = string(quote)+`\`, ""
	}
	end := s.visibleEnd(start, stops, longestJudged)
	value := strings.TrimRight(s.text[start:end], closers)
	value, _, _ = strings.Cut(value, "</")
	if !isMixed(value) || isStandIn(value) || closers != "" && isCode(value) {
		return 0
	}
	if end-start < longestJudged {
		return start + len(value)
	}
	return s.visibleEnd(end, stops, unbounded)
}

// isMixed reports whether a value is long enough for a password, and has more in it than a word has.
func isMixed(value string) bool {
	seen := classesOf(strings.TrimRight(value, `.,;:!?)*"'`+"`"))
	return len(value) >= shortestPassword && seen&letter != 0 && seen&passwordSpice != 0
}

// visibleEnd returns the end of a run of letters, digits and ASCII's signs, with none of the stops.
func (s *scanner) visibleEnd(i int, stops string, most int) int {
	for ; most > 0; most-- {
		r, size := s.runeAt(i)
		isSign := r < utf8.RuneSelf && sign.has(byte(r)) && !strings.ContainsRune(stops, r)
		if !isSign && !inSpacedWord(r) {
			break
		}
		i += size
	}
	return i
}

// urlPassword finds the password in scheme://user:password@host.
func (s *scanner) urlPassword(start int) int {
	if s.at(start-1) != ':' || !endsWithURLUser(s.before(start)) {
		return 0
	}
	authority := s.text[start:s.visibleEnd(start, "/\"`\\", longestJudged)]
	length := strings.LastIndexByte(authority, '@')
	afterPort := strings.TrimLeft(authority, "0123456789")
	isPort := afterPort != authority && afterPort != "" && strings.IndexByte("?#,)", afterPort[0]) >= 0
	if length <= 0 || isPort || isStandIn(authority[:length]) {
		return 0
	}
	return start + length
}
