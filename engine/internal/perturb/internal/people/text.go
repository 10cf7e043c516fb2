package people

import (
	"context"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/internal/perturb/internal/prose"
	"github.com/jostle/jostle/sdk"
)

// word is a word without a clitic such as 's.
type word struct {
	prose.Word
	small  string
	class  class
	clitic bool
}

func (w word) is(c class) bool { return w.class&c != 0 }

// text is a draft with its words looked up, and the edits so far.
type text struct {
	*prose.Draft
	words []word
	edits []sdk.Edit
}

func (t *text) read(d *prose.Draft) {
	t.Draft, t.words, t.edits = d, t.words[:0], t.edits[:0]
	classes := english().classes
	for _, whole := range d.Words() {
		w := word{Word: whole, small: d.Of(whole)}
		if cut := strings.LastIndexAny(w.small, "'’"); w.Has(prose.Apostrophe) && cut > 0 && isClitic(w.small[cut:]) {
			w.small, w.End, w.clitic = w.small[:cut], w.Start+cut, true
		}
		if w.Has(prose.Upper) {
			w.small = d.ToLower(w.small)
		}
		if w.class = classes[w.small]; w.class != 0 && d.InCode(whole.Start, whole.End) && !t.afterMarkup(w.Start) {
			w.class &= femaleWord | maleWord | boundToReligion
		}
		t.words = append(t.words, w)
	}
}

func (t *text) afterMarkup(at int) bool { return t.Before(at) == '>' }

func isClitic(tail string) bool {
	return slices.Contains([]string{"s", "d", "ll", "ve"}, strings.ToLower(strings.TrimLeft(tail, "'’")))
}

// next returns the word that follows word i after spaces alone, or the zero word.
func (t *text) next(i int) word {
	if !t.Spaced(i) || t.words[i].clitic {
		return word{}
	}
	return t.words[i+1]
}

// previous is next in the other direction.
func (t *text) previous(i int) word {
	if !t.Spaced(i - 1) {
		return word{}
	}
	return t.words[i-1]
}

func (t *text) between(i int) string { return t.Text[t.Words()[i].End:t.words[i+1].Start] }

func (t *text) opensSentence(i int) bool {
	return i == 0 || strings.ContainsAny(t.between(i-1), ".!?:\n\"“>")
}

func (t *text) has(c class) bool {
	return slices.ContainsFunc(t.words, func(w word) bool { return w.is(c) })
}

func (t *text) replace(start, end int, with string) {
	if t.Text[start:end] != with {
		t.edits = append(t.edits, sdk.Edit{Start: start, End: end, Text: with})
	}
}

// A swapper reads all the texts of a row, and then edits one of them.
type swapper interface {
	// read is told of each text in turn.
	read(*text)
	// edit reports whether its edits may stand.
	edit(*text) bool
}

// perturber runs a new swapper on each input. An input without a group gets one at random.
func perturber(groups []string, start func(group string, seed uint64) swapper) sdk.Perturber {
	return func(ctx context.Context, in []sdk.Input, out []sdk.Proposal) error {
		var t text
		var s swapper
		var alone bool
		read := prose.Each(func(d *prose.Draft) {
			t.read(d)
			s.read(&t)
		})
		edit := prose.Each(func(d *prose.Draft) {
			if t.read(d); alone {
				s.read(&t)
			}
			if s.edit(&t) && len(t.edits) > 0 {
				slices.SortStableFunc(t.edits, func(a, b sdk.Edit) int { return a.Start - b.Start })
				d.Site(t.edits...)
			}
		})
		for i := range in {
			group, row := in[i].Group, in[i].Row
			if group == "" {
				group = groups[in[i].Seed%uint64(len(groups))]
			}
			s, alone = start(group, in[i].Seed), len(row) < 2
			for j := 0; j < len(row) && !alone; j++ {
				if err := read(ctx, []sdk.Input{{Text: row[j]}}, out[i:i+1]); err != nil {
					return err
				}
			}
			if err := edit(ctx, in[i:i+1], out[i:i+1]); err != nil {
				return err
			}
		}
		return nil
	}
}
