package record

import (
	"strconv"
	"strings"
)

// maxPythonDepth is far more nesting than a cell has.
const maxPythonDepth = 32

// heldPython reads a list or a dict as Python prints it, which is how pandas writes one into a cell.
// NumPy's arrays, with or without commas, are lists.
func heldPython(text string) (any, bool) {
	p := python{rest: strings.TrimSpace(text)}
	if !strings.HasPrefix(p.rest, "[") && !strings.HasPrefix(p.rest, "{") {
		return nil, false
	}
	v, ok := p.value(0)
	return v, ok && p.rest == ""
}

type python struct{ rest string }

func (p *python) take(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(strings.TrimLeft(p.rest, " \t\r\n"), prefix)
	return found
}

func (p *python) value(depth int) (any, bool) {
	switch {
	case depth > maxPythonDepth:
		return nil, false
	case p.take("["):
		return p.items("]", depth)
	case p.take("("):
		return p.items(")", depth)
	case p.take("{"):
		return p.dict(depth)
	case p.take("array("), p.take("np.str_("), p.take("np.int64("), p.take("np.float64("):
		v, ok := p.value(depth + 1)
		_, rest, closed := strings.Cut(p.rest, ")") // past any dtype
		p.rest = rest
		return v, ok && closed
	case p.take("'"):
		return p.text('\'')
	case p.take(`"`):
		return p.text('"')
	case p.take("None"):
		return nil, true
	case p.take("True"):
		return true, true
	case p.take("False"):
		return false, true
	}
	written := p.rest[:len(p.rest)-len(strings.TrimLeft(p.rest, "0123456789+-.e"))]
	if _, err := strconv.ParseFloat(written, 64); err != nil {
		return nil, false
	}
	p.rest = p.rest[len(written):]
	return decodeNumber(written), true
}

func (p *python) items(closing string, depth int) (any, bool) {
	items := []any{}
	for !p.take(closing) {
		item, ok := p.value(depth + 1)
		if !ok {
			return nil, false
		}
		items = append(items, item)
		p.take(",")
	}
	return items, true
}

func (p *python) dict(depth int) (any, bool) {
	object := map[string]any{}
	for !p.take("}") {
		key, _ := p.value(depth + 1)
		name, isText := key.(string)
		if !isText || !p.take(":") {
			return nil, false
		}
		member, ok := p.value(depth + 1)
		if !ok {
			return nil, false
		}
		object[name] = member
		p.take(",")
	}
	return object, true
}

func (p *python) text(quote byte) (any, bool) {
	var text strings.Builder
	for p.rest != "" && p.rest[0] != quote {
		r, _, rest, err := strconv.UnquoteChar(p.rest, quote)
		if err != nil {
			return nil, false
		}
		text.WriteRune(r)
		p.rest = rest
	}
	return text.String(), p.take(string(quote))
}
