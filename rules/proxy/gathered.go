package proxy

import (
	"slices"

	"github.com/jostle/jostle/rules/proxy/internal/tree"
)

// gathered joins a value that comes in deltas, as OpenAI's SDKs do: strings are appended to, objects
// are joined key by key, and the items of arrays by their index.
type gathered struct {
	// last is the latest delta that was not null. It gives the kind.
	last *node
	// escaped is a string so far. It is decoded at the end, so a character may be split anywhere.
	escaped []byte
	keys    []string
	members map[string]*gathered
	items   []*gathered
	// growths counts the deltas that brought items.
	growths int
}

func (g *gathered) add(delta *node) {
	if delta.IsNull() {
		return
	}
	if g.last != nil && kindOf(g.last) != kindOf(delta) {
		tree.Refuse("a value changes its kind between chunks")
	}
	g.last = delta
	switch {
	case delta.IsText():
		g.escaped = append(g.escaped, delta.Escaped()...)
	case delta.IsList():
		g.growths += min(1, len(delta.Items()))
		for i, item := range delta.Items() {
			g.item(item, i == 0).add(item)
		}
	case delta.IsObject():
		for _, m := range delta.Members() {
			into := g.member(m.Key)
			isRepeat := m.Key == "name" && m.Value.IsText() && m.Value.Escaped() == string(into.escaped)
			if isRepeat || isLabel(m) && m.Value.Escaped() != "" {
				into.escaped = into.escaped[:0]
			}
			into.add(m.Value)
		}
	}
}

func kindOf(n *node) [3]bool { return [...]bool{n.IsText(), n.IsList(), n.IsObject()} }

func (g *gathered) member(key string) *gathered {
	if g.members == nil {
		g.members = map[string]*gathered{}
	}
	if g.members[key] == nil {
		checkRoom(len(g.keys))
		g.keys, g.members[key] = append(g.keys, key), &gathered{}
	}
	return g.members[key]
}

// item finds what a delta goes on with. Some servers number no tool call, or all of them 0, and then
// a new id starts a new one. The first of a list with no numbers may go on with the last.
func (g *gathered) item(delta *node, isFirst bool) *gathered {
	if delta.IsObject() {
		index, id, placed := delta.Get("index"), delta.Get("id").Escaped(), hasPlace(delta)
		for _, item := range slices.Backward(g.items) {
			sameID := id == "" || item.find("id").Escaped() == "" || item.find("id").Escaped() == id
			continues := placed || isFirst && continuesReasoning(item.last, delta)
			if continues && sameID && item.find("index").Index() == index.Index() {
				return item
			}
			if !placed {
				break
			}
		}
	}
	checkRoom(len(g.items))
	g.items = append(g.items, &gathered{})
	return g.items[len(g.items)-1]
}

func (g *gathered) find(key string) *node {
	if member := g.members[key]; member != nil {
		return member.value()
	}
	return nil
}

func (g *gathered) value() *node {
	switch {
	case g.last.IsText():
		return tree.Raw(`"` + string(g.escaped) + `"`)
	case g.last.IsObject():
		return g.object()
	case g.last.IsList():
		items := make([]*node, len(g.items))
		for i, item := range g.items {
			items[i] = item.value()
		}
		return tree.Of(items)
	}
	return g.last
}

// object leaves out the keys that were only ever null.
func (g *gathered) object() *node {
	object := tree.Object()
	for _, key := range g.keys {
		if value := g.members[key].value(); value != nil {
			object.Set(key, value)
		}
	}
	return object
}
