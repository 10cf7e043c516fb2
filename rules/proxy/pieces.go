package proxy

import (
	"slices"
	"strings"

	"github.com/jostle/jostle/rules/proxy/internal/tree"
)

// checkPieces checks the texts that a client may join from a list that grew over several deltas. Nothing
// says whether its items are pieces of one text or stand alone, so they keep their shape and are checked
// both ways. value is g's own.
func (r *reply) checkPieces(g *gathered, value *node) {
	for _, key := range g.keys {
		r.checkPieces(g.members[key], value.Get(key))
	}
	var runs textRuns
	for i, item := range g.items {
		own := value.Items()[i]
		if r.checkPieces(item, own); g.growths > 1 && !item.isWhole() {
			runs.add("", own)
		}
	}
	for _, run := range runs.all {
		if len(run) > 1 {
			r.checkText(run...)
		}
	}
}

// textRuns sorts the strings of a list's items by their place in an item.
type textRuns struct {
	all  [][]*node
	open map[string]int
}

func (t *textRuns) add(place string, value *node) {
	switch {
	case value.IsText():
		t.addText(place, value)
	case value.IsList():
		for _, item := range value.Items() {
			t.add(place, item)
		}
	case value.IsObject():
		for _, m := range value.Members() {
			if !isLabel(m) && !isSealed(value, m) {
				t.add(place+"."+m.Key, m.Value)
			}
		}
	}
}

// addText starts a new run at a web address, since two citations would join into a host that neither has.
func (t *textRuns) addText(place string, piece *node) {
	text := piece.Text()
	isAddress := strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://")
	if _, isOpen := t.open[place]; !isOpen || isAddress {
		if t.open == nil {
			t.open = map[string]int{}
		}
		t.open[place], t.all = len(t.all), append(t.all, nil)
	}
	t.all[t.open[place]] = append(t.all[t.open[place]], piece)
}

// isWhole reports whether an item is of a kind whose deltas have been put together, or that comes in one.
func (g *gathered) isWhole() bool {
	return g.last.IsObject() && (hasPlace(g.last) || isReasoning(g.last) || isCitation(g.last))
}

func isCitation(item *node) bool { return strings.HasSuffix(item.Get("type").Escaped(), "citation") }

// hasPlace reports whether a delta says which item of its list it belongs to.
func hasPlace(delta *node) bool {
	return !delta.Get("index").IsNull() || !delta.Get("function").IsNull()
}

func isReasoning(item *node) bool {
	kind := item.Get("type")
	return kind.IsText() && (strings.Contains(kind.Text(), "thinking") || strings.Contains(kind.Text(), "reasoning"))
}

// continuesReasoning reports whether a delta with no index goes on with the one before it, as in LiteLLM's
// thinking_blocks. A signature ends a block.
func continuesReasoning(before, delta *node) bool {
	if !before.IsObject() || !isReasoning(before) || !isReasoning(delta) {
		return false
	}
	isSeal := func(m tree.Member) bool { return isSealed(before, m) && m.Value.Escaped() != "" }
	return before.Get("type").Text() == delta.Get("type").Text() && !slices.ContainsFunc(before.Members(), isSeal)
}
