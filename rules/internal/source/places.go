package source

import (
	"strconv"
	"strings"
)

// place is the line of a TOML key or list item, which the TOML library does not give.
type place struct {
	line     int
	offset   int
	depth    int
	children map[string]*place
	// tables counts the [[headers]] of this name so far.
	tables int
}

func (p *place) offsetOf(key string) int {
	if child := p.children[key]; child != nil {
		return child.offset
	}
	return 0
}

// placeScanner accepts any text, and leaves it to the library to refuse what is not TOML.
type placeScanner struct {
	text  string
	at    int
	lines lineIndex
	deep  *Error
}

func scanPlaces(text string) (*place, *Error) {
	s := placeScanner{text: text, lines: indexLines(text)}
	root := &place{line: 1}
	table := root
	for s.skipBlank(); s.more(); s.skipBlank() {
		start := s.at
		switch {
		case s.take("[["):
			list := s.key(root)
			table = s.child(list, strconv.Itoa(list.tables))
			list.tables++
			s.take("]]")
		case s.take("["):
			table = s.key(root)
			s.take("]")
		default:
			s.pair(table)
		}
		s.at = max(s.at, start+1)
	}
	return root, s.deep
}

func (s *placeScanner) more() bool { return s.at < len(s.text) && s.deep == nil }

func (s *placeScanner) take(prefix string) bool {
	found := s.more() && strings.HasPrefix(s.text[s.at:], prefix)
	if found {
		s.at += len(prefix)
	}
	return found
}

func (s *placeScanner) skipUntil(stops string) {
	for s.more() && strings.IndexByte(stops, s.text[s.at]) < 0 {
		s.at++
	}
}

func (s *placeScanner) skipBlank() {
	for {
		if s.take("#") {
			s.skipUntil("\n")
		} else if !s.take(" ") && !s.take("\t") && !s.take("\n") {
			return
		}
	}
}

func (s *placeScanner) child(parent *place, name string) *place {
	if known := parent.children[name]; known != nil {
		return known
	}
	child := &place{line: s.lines.line(s.at), offset: s.at, depth: parent.depth + 1}
	if child.depth > MaxDepth && s.deep == nil {
		s.deep = &Error{child.line, TooDeep(MaxDepth)}
	}
	if parent.children == nil {
		parent.children = map[string]*place{}
	}
	parent.children[name] = child
	return child
}

// key reads a dotted key. A list of tables on the way stands for its last table.
func (s *placeScanner) key(parent *place) *place {
	for {
		s.skipBlank()
		start := s.at
		quoted := s.skipString()
		if !quoted {
			s.skipUntil(" \t\n.=[]{},#\"'")
		}
		name := s.text[start:min(s.at, len(s.text))]
		if quoted {
			name = unquote(name)
		}
		parent = s.child(parent, name)
		s.skipBlank()
		if !s.take(".") {
			return parent
		}
		if parent.tables > 0 {
			parent = s.child(parent, strconv.Itoa(parent.tables-1))
		}
	}
}

func unquote(key string) string {
	if plain, err := strconv.Unquote(key); err == nil && key[0] == '"' {
		return plain
	}
	return strings.Trim(key, key[:1])
}

func (s *placeScanner) pair(table *place) {
	key := s.key(table)
	if s.take("=") {
		s.skipBlank()
		s.value(key)
	}
}

func (s *placeScanner) value(at *place) {
	switch {
	case s.take("["):
		s.items("]", func(i int) { s.value(s.child(at, strconv.Itoa(i))) })
	case s.take("{"):
		s.items("}", func(int) { s.pair(at) })
	case !s.skipString():
		s.skipUntil(",]}#\n")
	}
}

func (s *placeScanner) items(end string, read func(index int)) {
	for i := 0; ; i++ {
		if s.skipBlank(); !s.more() || s.take(end) {
			return
		}
		start := s.at
		read(i)
		s.skipBlank()
		s.take(",")
		s.at = max(s.at, start+1)
	}
}

func (s *placeScanner) skipString() bool {
	for _, quote := range [...]string{`"""`, `'''`, `"`, `'`} {
		if !s.take(quote) {
			continue
		}
		for s.more() && !s.take(quote) {
			if quote[0] == '"' && s.text[s.at] == '\\' {
				s.at++
			}
			s.at++
		}
		// A long string may end with up to two quotes of its own.
		if len(quote) == 3 && s.take(quote[:1]) {
			s.take(quote[:1])
		}
		return true
	}
	return false
}
