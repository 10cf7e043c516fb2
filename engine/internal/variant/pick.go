package variant

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jostle/jostle/engine/internal/edit"
	"github.com/jostle/jostle/sdk"
)

// site is a range of a proposal's edits.
type site struct{ from, to int }

// picker chooses the sites to apply. What it returns is valid until its next call.
type picker struct {
	sites            []site
	taken            []bool
	picked           edit.Change
	protected, spans spanIndex
}

func (p *picker) pick(in *sdk.Input, proposal *sdk.Proposal, protected []sdk.Entity, prob float64, limit int, random *sdk.Rand) (*edit.Change, error) {
	splitRewrite(in, proposal)
	p.protected.reset(protected)
	p.spans.reset(in.Entities)
	ordered, err := p.collect(in, proposal)
	if err != nil {
		return nil, err
	}
	if !ordered {
		p.dropOverlaps(len(in.Text), proposal.Edits, random)
	}
	// One rounding and one order serve every prob, so the sites of a lower level are among those of a higher.
	count := min(int(prob*float64(cmp.Or(proposal.Population, len(p.sites)))+random.Float64()), len(p.sites))
	if limit > 0 {
		count = min(count, limit)
	}
	if count < len(p.sites) {
		shuffle(p.sites, max(count, 0), random)
		p.sites = p.sites[:max(count, 0)]
		slices.SortFunc(p.sites, func(a, b site) int { return a.from - b.from })
	}
	p.gather(proposal.Edits, ordered)
	p.spareSpans(in)
	for i := range p.picked.Edits {
		if !utf8.ValidString(p.picked.Edits[i].Text) {
			return nil, errors.New("it proposed text that is not valid UTF-8")
		}
	}
	return &p.picked, nil
}

// splitRewrite turns a whole new text into the words that differ, still as one site.
func splitRewrite(in *sdk.Input, proposal *sdk.Proposal) {
	if len(proposal.Edits) != 1 || len(proposal.Ends) != 1 {
		return
	}
	whole := &proposal.Edits[0]
	if whole.Start != 0 || whole.End != len(in.Text) || !strings.ContainsAny(in.Text, " \n") ||
		slices.ContainsFunc(in.Entities, func(e sdk.Entity) bool { return e.Start == 0 && e.End == whole.End }) {
		return
	}
	proposal.Edits = edit.Diff(proposal.Edits[:0], in.Text, whole.Text)
	proposal.Ends[0] = len(proposal.Edits)
}

// collect keeps the sites that change something and may be applied, and reports whether their edits
// are in order and apart.
func (p *picker) collect(in *sdk.Input, proposal *sdk.Proposal) (ordered bool, err error) {
	text := in.Text
	p.sites, ordered = p.sites[:0], true
	guarded := len(p.protected.spans)+len(p.spans.spans) > 0
	from, reached := 0, 0
	for _, to := range proposal.Ends {
		if to < from || to > len(proposal.Edits) {
			return false, errors.New("its sites do not match its edits")
		}
		edits, changes, previous := proposal.Edits[from:to], false, 0
		for i := range edits {
			e := &edits[i]
			if e.Start < previous || e.End < e.Start || e.End > len(text) || !between(text, e.Start) || !between(text, e.End) {
				return false, fmt.Errorf("it proposed an edit of bytes %d to %d, which is out of order, outside the %d bytes of the text or inside a character", e.Start, e.End, len(text))
			}
			changes, previous = changes || text[e.Start:e.End] != e.Text, e.End
		}
		if changes && (!guarded || p.allowed(text, edits)) {
			p.sites = append(p.sites, site{from, to})
			ordered, reached = ordered && edits[0].Start >= reached, previous
		}
		from = to
	}
	if from < len(proposal.Edits) {
		return false, errors.New("it proposed edits that are in no site; use Replace, Site or Rewrite")
	}
	return ordered, nil
}

func between(text string, at int) bool { return at == len(text) || utf8.RuneStart(text[at]) }

func (p *picker) allowed(text string, edits []sdk.Edit) bool {
	for _, e := range edits {
		if p.protected.any(e, func(sdk.Entity) bool { return true }) ||
			p.spans.any(e, func(span sdk.Entity) bool { return edit.Harms(text, edits, span) }) {
			return false
		}
	}
	return true
}

// dropOverlaps keeps, in a random order, each site that is apart from those kept before it.
func (p *picker) dropOverlaps(size int, edits []sdk.Edit, random *sdk.Rand) {
	// Cell 2i is the place before byte i, and cell 2i+1 the byte itself.
	p.taken = append(p.taken[:0], make([]bool, 2*size+1)...)
	cells := func(e sdk.Edit) []bool {
		if e.Start == e.End {
			return p.taken[2*e.Start : 2*e.Start+1]
		}
		return p.taken[2*e.Start+1 : 2*e.End]
	}
	shuffle(p.sites, len(p.sites), random)
	p.sites = slices.DeleteFunc(p.sites, func(s site) bool {
		own := edits[s.from:s.to]
		if slices.ContainsFunc(own, func(e sdk.Edit) bool { return slices.Contains(cells(e), true) }) {
			return true
		}
		for _, e := range own {
			for i := range cells(e) {
				cells(e)[i] = true
			}
		}
		return false
	})
}

// shuffle puts a random choice of count sites first.
func shuffle(sites []site, count int, random *sdk.Rand) {
	for i := range count {
		j := i + random.IntN(len(sites)-i)
		sites[i], sites[j] = sites[j], sites[i]
	}
}

func (p *picker) gather(edits []sdk.Edit, ordered bool) {
	out := &p.picked
	out.Edits, out.Sites = out.Edits[:0], out.Sites[:0]
	for number, s := range p.sites {
		for i := s.from; i < s.to; i++ {
			out.Edits, out.Sites = append(out.Edits, edits[i]), append(out.Sites, number)
		}
	}
	if !ordered {
		order := make([]int, len(out.Edits))
		for i := range order {
			order[i] = i
		}
		slices.SortStableFunc(order, func(a, b int) int { return inOrder(out.Edits[a], out.Edits[b]) })
		unsorted := edit.Change{Edits: slices.Clone(out.Edits), Sites: slices.Clone(out.Sites)}
		for i, from := range order {
			out.Edits[i], out.Sites[i] = unsorted.Edits[from], unsorted.Sites[from]
		}
	}
}

func inOrder(a, b sdk.Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) }

// spareSpans gives up sites that, though harmless alone, would together delete a labelled span.
func (p *picker) spareSpans(in *sdk.Input) {
	for _, span := range in.Entities {
		for edit.Harms(in.Text, p.picked.Edits, span) {
			first := slices.IndexFunc(p.picked.Edits, func(e sdk.Edit) bool { return edit.Touches(e, span) })
			spared, kept := p.picked.Sites[first], 0
			for i, number := range p.picked.Sites {
				if number != spared {
					p.picked.Edits[kept], p.picked.Sites[kept] = p.picked.Edits[i], number
					kept++
				}
			}
			p.picked = edit.Change{Edits: p.picked.Edits[:kept], Sites: p.picked.Sites[:kept]}
		}
	}
}
