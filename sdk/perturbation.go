package sdk

import "context"

// Perturbation describes one way to disturb an input. It only proposes sites: the engine drops the
// protected ones, takes the share that the test asks for, and applies them.
type Perturbation struct {
	Name string
	// Doc is one sentence for listings and reference pages.
	Doc string
	// Example is an input that shows the effect, with ExampleParams if it needs any.
	Example       string
	ExampleParams Params
	Params        []Param
	// ChangesMeaning says that a right model may answer differently afterwards.
	ChangesMeaning bool
	// Audio says that it changes recordings and not text.
	Audio bool
	// List is passages or options for a built-in that rearranges that list and changes no text.
	List string
	// ColumnParam, outside the sandbox, is the parameter that names the column for Input.Cell.
	ColumnParam string
	// DefaultProb is the share of sites that change where a test gives no prob. Zero means all.
	DefaultProb float64
	// InLanguage, if set, is given the suite's language, as a tag such as en or pt-BR, and returns the
	// parameters for New, leaving those given unchanged. An error, such as "has no words for German",
	// skips the test.
	InLanguage func(tag string, given Params) (Params, error)
	// Groups, if set, names the groups of people that it swaps in, for parameters that New accepted.
	// Each row gets variants for each, and results are given by group.
	Groups func(Params) []string
	// New is called once for each use in a suite. It refuses parameters that are out of range.
	New func(Params) (Perturber, error)
}

// Perturber fills out[i], which arrives empty, for each in[i]. A proposal must depend on its input
// alone. Calls may be concurrent. An error fails the whole batch; Proposal.Err fails one input.
type Perturber func(ctx context.Context, in []Input, out []Proposal) error

// Each makes a Perturber from a function of one input.
func Each(propose func(*Input, *Proposal) error) Perturber {
	return func(_ context.Context, in []Input, out []Proposal) error {
		for i := range in {
			out[i].Err = propose(&in[i], &out[i])
		}
		return nil
	}
}

// Input is what a perturbation is given. It must not be changed.
type Input struct {
	Text string
	// Entities are the labelled spans of Text, in order, where the data has any.
	Entities []Entity
	// Audio is set for a perturbation of recordings.
	Audio *Audio
	// Group is the one to swap in, for a perturbation with Groups. Row then has all the texts of the
	// unchanged row, which share a Seed.
	Group string
	Row   []string
	// Cell is the row's text in the column that the perturbation's ColumnParam names.
	Cell string
	// Seed is the only source of randomness that a perturbation may use.
	Seed uint64
}

// Rand returns a new generator that starts from the input's seed.
func (in *Input) Rand() Rand { return Rand{state: in.Seed} }

// Edit replaces the bytes from Start up to End with Text.
type Edit struct {
	Start, End int
	Text       string
}

// Entity is a labelled span of a text.
type Entity struct {
	Label      string
	Start, End int
}

// Audio is a mono recording with samples from -1 to 1.
type Audio struct {
	Rate    int
	Samples []float32
}

// Proposal collects the sites for one input. A site is a group of edits that stand or fall together.
// Sites may come in any order; of two that overlap, the engine applies at most one.
type Proposal struct {
	// Edits holds the edits of all sites, and Ends the index in it after each site's last edit.
	Edits []Edit
	Ends  []int
	// Population, if set, is the number that prob is a share of, in place of the number of sites.
	Population int
	// Audio is the changed recording, which counts as one site.
	Audio *Audio
	Err   error
}

// Replace proposes a site of one edit.
func (p *Proposal) Replace(start, end int, text string) {
	p.Edits = append(p.Edits, Edit{start, end, text})
	p.Ends = append(p.Ends, len(p.Edits))
}

// Site proposes edits that stand or fall together. They must be in order and must not overlap.
func (p *Proposal) Site(edits ...Edit) {
	p.Edits = append(p.Edits, edits...)
	p.Ends = append(p.Ends, len(p.Edits))
}

// Rewrite proposes a whole new text, as one site.
func (p *Proposal) Rewrite(in *Input, text string) { p.Replace(0, len(in.Text), text) }

// Reset empties the proposal and keeps its memory.
func (p *Proposal) Reset() { *p = Proposal{Edits: p.Edits[:0], Ends: p.Ends[:0]} }
