package sensitive

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
)

// allowList holds the values that are no matches.
type allowList struct {
	// Each entry as written, in lower case, and as its letters and digits alone; cut at its stars.
	exact, folded, bare [][]string
	ranges              []netip.Prefix
}

func parseAllowList(entries []string) (list allowList, err error) {
	for _, entry := range entries {
		if strings.Trim(entry, "* ") == "" {
			return list, fmt.Errorf("the allowed value %q names nothing in particular", entry)
		}
		address, _, isRange := strings.Cut(entry, "/")
		if ip, err := netip.ParseAddr(address); err == nil {
			prefix := netip.PrefixFrom(ip, ip.BitLen())
			if isRange {
				if prefix, err = netip.ParsePrefix(entry); err != nil {
					return list, fmt.Errorf("the allowed value %q is not a range of addresses, as 10.0.0.0/8 is", entry)
				}
			}
			list.ranges = append(list.ranges, prefix)
			continue
		}
		list.exact = append(list.exact, strings.Split(entry, "*"))
		list.folded = append(list.folded, strings.Split(strings.ToLower(entry), "*"))
		// Without its signs, an entry for another kind, such as *@* or 10.*, would allow far more.
		isNumber := classesOf(entry)&digit != 0 && !strings.Contains(entry, "@")
		if isNumber && !strings.Contains(entry, ".*") && !strings.Contains(entry, ":") {
			list.bare = append(list.bare, strings.Split(bare(entry), "*"))
		}
	}
	return list, nil
}

func (l *allowList) has(value string, kind Set) bool {
	if l.exact == nil && l.ranges == nil {
		return false
	}
	switch kind {
	case Key:
		return fitsAny(l.exact, value)
	case Email:
		return strings.Count(value, "@") == 1 && fitsAny(l.folded, strings.ToLower(value))
	case IP:
		ip, _ := netip.ParseAddr(value)
		inRange := slices.ContainsFunc(l.ranges, func(r netip.Prefix) bool { return r.Contains(ip.Unmap()) })
		return inRange || fitsAny(l.folded, strings.ToLower(value))
	}
	return fitsAny(l.bare, bare(value))
}

// bare drops the spaces and signs that a number may be written with.
func bare(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '*' || r <= 'z' && alnum.has(byte(r)) {
			return r
		}
		return -1
	}, strings.ToLower(text))
}

func fitsAny(entries [][]string, value string) bool {
	return slices.ContainsFunc(entries, func(parts []string) bool { return fits(parts, value) })
}

// fits reports whether a value is the parts in order, with any text between them.
func fits(parts []string, value string) bool {
	rest, ok := strings.CutPrefix(value, parts[0])
	if !ok || len(parts) == 1 {
		return ok && rest == ""
	}
	for _, part := range parts[1 : len(parts)-1] {
		if _, rest, ok = strings.Cut(rest, part); !ok {
			return false
		}
	}
	return strings.HasSuffix(rest, parts[len(parts)-1])
}
