package sensitive

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// email passes over a whole run of the characters that can stand before an @, so that it reads each once.
func (s *scanner) email(start int) (end int, found bool) {
	if c := s.text[start]; c == '.' || c == '\'' || !utf8.RuneStart(c) {
		return 0, false
	}
	sign := s.skipName(start, "._%+-'")
	if sign == start {
		if _, size := s.escapeAt(start); size > 0 && !s.inWindowsName(start) {
			return start + size, false
		}
	}
	if sign == start || s.at(sign) != '@' {
		return sign, false
	}
	domain, _, _ := strings.Cut(s.text[sign+1:s.skipName(sign+1, ".-")], "..")
	domain = strings.TrimRight(domain, ".-")
	if dot := strings.LastIndexByte(domain, '.'); dot <= 0 || !isTopLevel(domain[dot+1:]) || s.isLogin(start, sign) {
		return sign, false
	}
	end = sign + 1 + len(domain)
	if s.at(end) == '@' { // as in a@b.co@c.de, where either could be meant
		end = s.skipName(end+1, ".-@")
	}
	return end, true
}

// skipName returns the end of a run of letters, digits and the given signs.
func (s *scanner) skipName(i int, signs string) int {
	for {
		i = s.skip(i, alnum, unbounded)
		r, size := s.runeAt(i)
		if !inSpacedWord(r) && !strings.ContainsRune(signs, r) {
			return i
		}
		i += size
	}
}

// inSpacedWord leaves out the scripts without spaces, in which a value would run on into the sentence.
func inSpacedWord(r rune) bool {
	inWord := unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
	return r < 0x0e00 && inWord || unicode.Is(unicode.Latin, r)
}

func isTopLevel(label string) bool {
	const images wordList = " png jpg jpeg gif svg webp " // as in logo@2x.png
	first, _ := utf8.DecodeRuneInString(label)
	return len(label) >= 2 && unicode.IsLetter(first) && !images.has(strings.ToLower(label))
}

// isLogin reports whether what looks like an address is a user on a machine.
func (s *scanner) isLogin(start, sign int) bool {
	before := s.before(start)
	if s.text[start:sign] == "git" || strings.HasSuffix(before, "://") || endsWithURLUser(before) {
		return true
	}
	const commands wordList = " ssh sftp ssh-copy-id "
	fields := strings.Fields(before[strings.LastIndexAny(before, "\n`")+1:])
	for i := len(fields) - 1; i >= 0; i-- {
		if commands.has(fields[i]) {
			return true
		}
		isOption := fields[i][0] == '-' || i > 0 && len(fields[i-1]) == 2 && fields[i-1][0] == '-'
		if !isOption {
			break
		}
	}
	return false
}

// endsWithURLUser reports whether a text ends as "://name:" does, so that a password follows.
func endsWithURLUser(text string) bool {
	text, ok := strings.CutSuffix(text, ":")
	if !ok {
		return false
	}
	user := strings.LastIndexAny(text, "/: \t\r\n\"?#") + 1
	return strings.HasSuffix(text[:user], "://") || strings.HasSuffix(text[:user], `:\/\/`)
}
