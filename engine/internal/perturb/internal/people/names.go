package people

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/jostle/jostle/sdk"
)

// Pool is the names of one group.
type Pool struct{ Female, Male, Last []string }

// Pools returns the built-in groups of names, which must not be changed.
var Pools = sync.OnceValue(func() map[string]Pool {
	lists, pools := sections("generated/groups.txt"), map[string]Pool{}
	for key := range lists {
		group, _, _ := strings.Cut(key, " ")
		pools[group] = Pool{Female: lists[group+" female"], Male: lists[group+" male"], Last: lists[group+" last"]}
	}
	return pools
})

func (p Pool) of(role class) []string {
	switch role {
	case femaleName:
		return p.Female
	case maleName:
		return p.Male
	case lastName:
		return p.Last
	}
	return nil
}

// Names gives people names of a group, and of their own sex. Where a pool has no list, those names stay.
func Names(groups []string, pools map[string]Pool) sdk.Perturber {
	return perturber(groups, func(group string, seed uint64) swapper { return &names{cast{seed: seed}, pools[group]} })
}

type names struct {
	cast
	pool Pool
}

func (n *names) edit(t *text) bool {
	if len(n.order) == 0 || slices.ContainsFunc(n.order, func(name string) bool { return n.roles[name] == unisexName }) {
		return false
	}
	renamed, ok := n.rename(n.pool.of)
	for _, m := range t.mentions() {
		if m = n.recall(t, m); !m.person {
			continue
		}
		first, last := t.words[m.first], t.words[m.last]
		if m.given && renamed[first.small] != "" {
			t.rename(m.first, first.End, renamed[first.small])
		}
		switch name := renamed[last.small]; {
		case name == "":
		case !m.given:
			t.rename(m.first, last.End, name)
		case m.last > m.first:
			t.replaceName(t.words[m.first+1].Start, last.End, name)
		}
	}
	return ok
}

// rename puts a name in the place of word i and all up to an offset.
func (t *text) rename(i, end int, name string) {
	w := t.words[i]
	t.mendArticle(i, name)
	t.replaceName(w.Start, end, t.Like(t.Text[w.Start:w.End], name))
}

// replaceName mends a bare apostrophe, as in "Louis' story".
func (t *text) replaceName(start, end int, name string) {
	mark := t.After(end)
	bare := (mark == '\'' || mark == '’') && t.Before(end) == 's' && t.After(end+utf8.RuneLen(mark)) == ' '
	if bare && !strings.HasSuffix(name, "s") && !strings.ContainsAny(t.Text[max(0, start-1):start], "'‘") {
		end, name = end+utf8.RuneLen(mark), name+string(mark)+"s"
	}
	t.replace(start, end, name)
}

// mendArticle suits an "a" or "an" before word i to the word that replaces it.
func (t *text) mendArticle(i int, word string) {
	article := t.previous(i)
	if article.small != "a" && article.small != "an" {
		return
	}
	word = strings.ToLower(word)
	mended := t.Text[article.Start : article.Start+1]
	if strings.ContainsAny(word[:1], "aeiou") && !strings.HasPrefix(word, "uk") && !strings.HasPrefix(word, "eu") {
		mended = t.Like(t.Of(article.Word), "an")
	}
	t.replace(article.Start, article.End, mended)
}
