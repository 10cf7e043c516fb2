package sensitive

import (
	"strconv"
	"strings"
	"sync"
)

// longestJudged is how much of a value is read before it is taken or left, which keeps a scan linear.
const longestJudged = 256

const shortestShape = 16

func (s *scanner) secret(start int) (end int, found bool) {
	if s.text[start] == '-' && s.reads(start, pemBegin) {
		end = s.privateKey(start)
		return end, end > 0
	}
	end = max(s.shapedKey(start), s.namedSecret(start), s.urlPassword(start))
	return end, end > 0
}

// part is a literal, and then a run of a class.
type part struct {
	literal     string
	of          class
	least, most int
}

// shapeIndex has the shapes by their first byte, and under 0 those that start with a run.
var shapeIndex = sync.OnceValue(func() *[128][][]part {
	var index [128][][]part
	for line := range strings.Lines(keyShapes) {
		_, shapes, _ := strings.Cut(line, ": ")
		for shape := range strings.FieldsSeq(shapes) {
			first := shape[0]
			if first == '<' {
				first = 0
			}
			index[first] = append(index[first], parseShape(shape))
		}
	}
	return &index
})

func parseShape(shape string) (parts []part) {
	for piece := range strings.SplitSeq(strings.TrimSuffix(shape, ">"), ">") {
		literal, run, hasRun := strings.Cut(piece, "<")
		p := part{literal: literal}
		if hasRun {
			p.of = runClass(run[0])
			least, most, isRange := strings.Cut(strings.TrimSuffix(run[1:], "+"), "-")
			p.least, _ = strconv.Atoi(least)
			switch p.most = p.least; {
			case isRange:
				p.most, _ = strconv.Atoi(most)
			case strings.HasSuffix(run, "+"):
				p.most = unbounded
			}
		}
		parts = append(parts, p)
	}
	return parts
}

func runClass(name byte) class {
	return [...]class{digit, hex, upper | digit, lower | digit, alnum, token, token | dot, token | base64Sign | equals, token | dot | tilde}[strings.IndexByte("dhulatpbe", name)]
}

// shapedKey returns the end of the longest key at start that has a shape from the table, or 0.
func (s *scanner) shapedKey(start int) (best int) {
	first := s.text[start]
	// No shape is shorter, or has a space.
	if s.skip(start, alnum|sign, shortestShape) < start+shortestShape {
		return 0
	}
	index := shapeIndex()
	for _, shapes := range [...][][]part{index[first], index[0]} {
		for _, parts := range shapes {
			best = max(best, s.shape(start, parts))
		}
	}
	if first == 'e' {
		best = max(best, s.webToken(start))
	}
	return best
}

func (s *scanner) shape(start int, parts []part) int {
	end := start
	for _, p := range parts {
		if !s.reads(end, p.literal) {
			return 0
		}
		run := end + len(p.literal)
		if end = s.skip(run, p.of, min(p.most, longestJudged)); end-run < p.least {
			return 0
		}
	}
	last := parts[len(parts)-1]
	if last.most != unbounded && alnum.has(s.at(end)) {
		return 0
	}
	body := strings.TrimRight(s.text[start+len(parts[0].literal):end], ".")
	if len(body) < last.least || isProse(body) || isPlaceholder(body) {
		return 0
	}
	if last.most == unbounded {
		end = s.skip(end, last.of, unbounded)
	}
	return s.trimmed(start, end, ".")
}

// trimmed returns the end of a span without the signs that close its sentence.
func (s *scanner) trimmed(start, end int, signs string) int {
	return start + len(strings.TrimRight(s.text[start:end], signs))
}

// webToken finds a JSON Web Token: three or more parts in base64, of which the first is an object.
func (s *scanner) webToken(start int) int {
	const shortest, longestHeader = 43, 8192
	if !s.reads(start, "eyJ") {
		return 0
	}
	header := longestHeader
	if strings.Contains(s.before(start), "eyJ") || dash.has(s.at(start-1)) {
		header = longestJudged // or a long run would be read again from each place in it
	}
	payload := s.skip(start, token|equals, header)
	if s.at(payload) != '.' {
		return 0
	}
	signature := s.skip(payload+1, token|equals, unbounded)
	if s.at(signature) != '.' || !token.has(s.at(signature+1)) {
		return 0
	}
	end := s.trimmed(start, s.skip(signature, token|dot, unbounded), ".")
	if end-start < shortest {
		return 0
	}
	return end
}

const pemBegin = "-----BEGIN "

// privateKey finds a PEM block. One that was cut short runs to the end of the text.
func (s *scanner) privateKey(start int) int {
	const dashes, longestLabel = "-----", 40
	label := s.skip(start+len(pemBegin), upper|digit|space, longestLabel)
	if !strings.Contains(s.text[start:label], "PRIVATE KEY") {
		return 0
	}
	_, last, _ := strings.Cut(s.text[label:], "-----END ")
	_, rest, closed := strings.Cut(last, dashes)
	s.ranOut = s.ranOut || !closed
	return len(s.text) - len(rest)
}
