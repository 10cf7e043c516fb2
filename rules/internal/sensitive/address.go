package sensitive

import (
	"net/netip"
	"strings"
)

// longestAddress is the length of an IPv6 address that ends in an IPv4 one, and of a sign or two after it.
const longestAddress = 48

func (s *scanner) address(start int) (end int, found bool) {
	ip, end := s.ipv6(start)
	if end == 0 {
		ip, end = s.ipv4(start)
	}
	if end == 0 {
		return 0, false
	}
	// These are the same on every machine.
	ip = ip.Unmap()
	isNetmask := ip.Is4() && ip.As4()[0] == 255
	return end, !ip.IsLoopback() && !ip.IsUnspecified() && !isNetmask
}

func (s *scanner) ipv4(start int) (ip netip.Addr, end int) {
	if !s.startsNumber(start) {
		return ip, 0
	}
	candidate := strings.TrimRight(s.text[start:s.skip(start, digit|dot, longestAddress)], ".")
	candidate, _, _ = strings.Cut(candidate, "..")
	if end = start + len(candidate); strings.Count(candidate, ".") != 3 || alnum.has(s.at(end)) {
		return ip, 0
	}
	ip, err := netip.ParseAddr(candidate)
	if err != nil || s.isVersion(start) {
		return ip, 0
	}
	return ip, end
}

func (s *scanner) isVersion(start int) bool {
	const labels wordList = " version ver v release build firmware section clause paragraph chapter "
	before := strings.TrimRight(s.before(start), ` :="'(*`)
	if before == "" || !letter.has(before[len(before)-1]) {
		return false
	}
	words := lastWords(before)
	return labels.has(words[0]) || words[0] == "is" && words[1] == "version"
}

func (s *scanner) ipv6(start int) (ip netip.Addr, end int) {
	if s.text[start] == ':' && s.at(start+1) != ':' || s.continuesGroups(start) {
		return ip, 0
	}
	candidate := strings.TrimRight(s.text[start:s.skip(start, hex|colon|dot, longestAddress)], ".")
	if !strings.HasSuffix(candidate, "::") {
		candidate = strings.TrimSuffix(candidate, ":")
	}
	// Short ones, such as a::b and [1::2], are mostly code.
	plausible := len(candidate) >= 7 && strings.Count(candidate, ":") >= 2 && classesOf(candidate)&digit != 0
	if end = start + len(candidate); !plausible || alnum.has(s.at(end)) {
		return ip, 0
	}
	ip, err := netip.ParseAddr(candidate)
	if err != nil {
		return ip, 0
	}
	return ip, end
}

// continuesGroups reports whether start is inside a run of groups, such as a fingerprint. A label, as in
// IPv6:2001:db8::1, is no group.
func (s *scanner) continuesGroups(start int) bool {
	if s.at(start-1) != ':' {
		return false
	}
	const longestGroup = 4
	group := start - 1
	for start-1-group < longestGroup && hex.has(s.at(group-1)) {
		group--
	}
	if group == start-1 {
		return s.at(group-1) == ':'
	}
	return !alnum.has(s.at(group - 1))
}
