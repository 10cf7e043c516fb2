package record

import (
	"slices"
	"strings"
)

// Object is a JSON object that Scan has checked. A caller pays only for the values that it gets.
type Object []Member

// Member is a key of an object, decoded, with the text of its value and that text's offset.
type Member struct {
	Key, Raw string
	Offset   int
}

// Get decodes the value at a path, as Reach would find it. The value shares no memory with the text.
func (o Object) Get(path string) (value any, found, twice bool) {
	if path != Whole {
		return valueAt(o.Locate(path))
	}
	whole := make(map[string]any, len(o))
	for _, m := range o {
		whole[strings.Clone(m.Key)] = decode(m.Raw)
	}
	return whole, true, false
}

func valueAt(m Member, within string, twice bool) (value any, found, inDoubt bool) {
	if m.Raw == "" {
		return nil, false, twice
	}
	value, found, inDoubt = Reach(decode(m.Raw), within)
	return value, found, inDoubt || twice
}

// Locate follows a path through objects and arrays without decoding them. It stops at any other value,
// and returns what is left of the path. Raw is empty if the path leads nowhere.
func (o Object) Locate(path string) (m Member, within string, twice bool) {
	i, within, twice := pick(path, len(o), func(i int) string { return o[i].Key })
	if i < 0 {
		return m, "", false
	}
	m, within, again := o[i].locate(within)
	return m, within, twice || again
}

func (m Member) locate(path string) (_ Member, within string, twice bool) {
	switch {
	case path != "" && m.Raw[0] == '{':
		nested, _ := Scan(make(Object, 0, 8), m.Raw)
		inner, within, twice := nested.Locate(path)
		inner.Offset += m.Offset
		return inner, within, twice
	case path != "" && m.Raw[0] == '[':
		n, within, ok := pickItem(path)
		if n < 0 {
			n += len(slices.Collect(m.Items))
		}
		for item := range m.Items {
			if ok && n == 0 {
				return item.locate(within)
			}
			n--
		}
		return Member{}, "", false
	}
	return m, path, false
}

// Items yields the items of a member that is an array, each under the member's key.
func (m Member) Items(yield func(Member) bool) {
	for i, more, _ := enter(m.Raw, 0, ']'); more; {
		end, _ := Skip(m.Raw, i)
		if !yield(Member{m.Key, m.Raw[i:end], m.Offset + i}) {
			return
		}
		i, more, _ = advance(m.Raw, end, ']')
	}
}
