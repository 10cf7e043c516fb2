package variant

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jostle/jostle/engine/internal/arrange"
	"github.com/jostle/jostle/engine/internal/edit"
	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
)

// ForSearch returns the test whose variants offer a search its candidates. A lone perturbation changes every
// site. The steps of a chain keep their own shares, since sites that overlap become one.
func ForSearch(test *suite.Test) *suite.Test {
	open := *test
	if open.MaxEdits, open.Prob = 0, nil; len(test.Steps) == 1 {
		open.Prob = new(1.0)
	}
	return &open
}

// Candidate is one way to change one site: edits of a text, a step in a list, another recording, or a
// whole variant that is one site.
type Candidate struct {
	// Site is shared by the candidates for one place, and Size is the number of characters that they replace.
	Site, Size int

	column int
	edits  []sdk.Edit
	step   *arrange.Step
	audio  *sdk.Audio
	whole  *Variant
	group  string
	swap   *task.Swap
	// draws are the variants that it is part of.
	draws []int
}

// Choices are the distinct sites of several variants of one source, to be put together anew.
type Choices struct {
	Candidates []Candidate
	source     *Source
}

// ChoicesOf takes variants apart.
func ChoicesOf(variants []*Variant) *Choices {
	// The caller may use the source's memory again for another test.
	c := &Choices{source: new(*variants[0].source)}
	sites, known := map[string]int{}, map[string]int{}
	for draw, v := range variants {
		if !v.Changed || v.Twin >= 0 {
			continue
		}
		for _, candidate := range v.candidates() {
			candidate.group, candidate.swap = v.Group, v.Swap
			place, change := candidate.keys(draw)
			change += v.Group
			if _, has := sites[place]; !has {
				sites[place] = len(sites)
			}
			index, has := known[change]
			if !has {
				index, candidate.Site = len(c.Candidates), sites[place]
				known[change], c.Candidates = index, append(c.Candidates, candidate)
			}
			c.Candidates[index].draws = append(c.Candidates[index].draws, draw)
		}
	}
	return c
}

func (v *Variant) candidates() (all []Candidate) {
	if v.Audio != nil {
		return []Candidate{{audio: v.Audio}}
	}
	if v.IsOneSite() {
		return []Candidate{{whole: v}}
	}
	for column, change := range v.Changes {
		indexes := map[int]int{}
		for i, e := range change.Edits {
			index, has := indexes[change.Sites[i]]
			if !has {
				index = len(all)
				indexes[change.Sites[i]], all = index, append(all, Candidate{column: column})
			}
			all[index].edits = append(all[index].edits, e)
			all[index].Size += utf8.RuneCountInString(v.source.Texts[column][e.Start:e.End])
		}
	}
	for i := range v.Steps {
		all = append(all, Candidate{step: &v.Steps[i]})
	}
	return all
}

// keys are equal for candidates of one place, and for those that make the same change.
func (c *Candidate) keys(draw int) (place, change string) {
	switch {
	case c.audio != nil:
		return "audio", fmt.Sprint("audio", draw)
	case c.whole != nil:
		return "whole", fmt.Sprint("whole", draw)
	case c.step != nil:
		place = fmt.Sprint(c.step.List, c.step.Kind, c.step.From)
		return place, fmt.Sprintf("%s %d %q", place, c.step.To, c.step.Text)
	}
	where, texts := fmt.Append(nil, c.column), []string{}
	for _, e := range c.edits {
		where, texts = fmt.Appendf(where, " %d-%d", e.Start, e.End), append(texts, e.Text)
	}
	return string(where), fmt.Sprintf("%s %q", where, texts)
}

// Clash reports whether two candidates cannot both be applied.
func (c *Choices) Clash(i, j int) bool {
	a, b := &c.Candidates[i], &c.Candidates[j]
	switch {
	case a.Site == b.Site || a.group != b.group:
		return true
	case a.whole != nil || b.whole != nil:
		return true
	case a.step != nil || b.step != nil:
		// Only the steps of one variant are known to go together.
		return a.step != nil && b.step != nil && !slices.ContainsFunc(a.draws, func(draw int) bool { return slices.Contains(b.draws, draw) })
	case a.column != b.column || a.draws[0] == b.draws[0]:
		return false
	}
	for _, e := range a.edits {
		if slices.ContainsFunc(b.edits, func(other sdk.Edit) bool { return overlap(e, other) }) {
			return true
		}
	}
	// Two variants may each spare another part of a labelled span.
	return a.column == 0 && slices.ContainsFunc(c.source.Spans, func(span sdk.Entity) bool { return a.deletesIn(span) && b.deletesIn(span) })
}

func overlap(a, b sdk.Edit) bool {
	return a.Start < b.End && b.Start < a.End || a.Start == b.Start && a.End == b.End
}

func (c *Candidate) deletesIn(span sdk.Entity) bool {
	return slices.ContainsFunc(c.edits, func(e sdk.Edit) bool { return edit.Touches(e, span) && strings.TrimSpace(e.Text) == "" })
}

// Variant applies candidates, which are in order and do not clash.
func (c *Choices) Variant(chosen []int) *Variant {
	edits, audio := make([][]sdk.Edit, len(c.source.Texts)), c.source.Audio
	var steps []arrange.Step
	for _, index := range chosen {
		switch candidate := &c.Candidates[index]; {
		case candidate.audio != nil:
			audio = candidate.audio
		case candidate.whole != nil:
			return candidate.whole
		case candidate.step != nil:
			steps = append(steps, *candidate.step)
		default:
			edits[candidate.column] = append(edits[candidate.column], candidate.edits...)
		}
	}
	for _, own := range edits {
		slices.SortStableFunc(own, inOrder)
	}
	v := Replay(c.source, edits, steps)
	if len(chosen) > 0 {
		v.Group, v.Swap = c.Candidates[chosen[0]].group, c.Candidates[chosen[0]].swap
	}
	if audio != c.source.Audio {
		v.Audio, v.Changed = audio, true
	}
	return v
}

// Replay returns the variant that has these edits of each text, and then the steps. It does not know their sites.
func Replay(source *Source, edits [][]sdk.Edit, steps []arrange.Step) *Variant {
	v := &Variant{Source: *source, source: source, Twin: -1, Steps: steps, Changes: make([]edit.Change, len(edits))}
	v.Texts = slices.Clone(v.Texts)
	for column, own := range edits {
		v.Changes[column].Edits = own
		if v.Texts[column] = edit.Apply(v.Texts[column], own); column == 0 {
			v.Spans = edit.Move(v.Spans, own)
		}
	}
	v.finish()
	return v
}

// Sites counts the places that a variant changes. A changed recording is one, as is a swap of several texts.
func (v *Variant) Sites() int {
	switch {
	case !v.Changed:
		return 0
	case v.Audio != nil, v.IsOneSite():
		return 1
	}
	count := len(v.Steps)
	for _, change := range v.Changes {
		sites := change.Sites
		if !slices.IsSorted(sites) {
			sites = slices.Sorted(slices.Values(sites))
		}
		for i := range sites {
			if i == 0 || sites[i] != sites[i-1] {
				count++
			}
		}
	}
	return count
}
