package predict

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/jostle/jostle/engine/internal/vector"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/sdk"
)

// maxRounds is how many checks of one expression are batched. Any further ones are asked as they come.
const maxRounds = 16

var errDeferred = errors.New("not asked yet")

// query is a text for the judge or the embedder, or the arguments for a check.
type query struct {
	model, text string
	check       *sdk.Check
	// earlier, if set, is how the first release put it, and under which the cache may have the answer.
	earlier string
}

type reply struct {
	output any
	err    error
}

// Batch lets one goroutine's checks ask their models together. An expression cannot wait, so it is first
// run only to learn what it asks, and run again once that is known.
type Batch struct {
	// Question returns what a text answers, in the case at hand. It may be nil.
	Question func(text string) string

	replies map[query]reply
	// deferring says that a query without a reply is only noted in wanted.
	deferring bool
	wanted    []query
	// args has those of each wanted call of a check.
	args       map[query][]any
	judgements *[]report.Judgement
}

type batchKey struct{}

// Start forgets all replies, and returns a context whose checks use the batch.
func (b *Batch) Start(ctx context.Context) context.Context {
	b.replies, b.args = map[query]reply{}, map[query][]any{}
	return context.WithValue(ctx, batchKey{}, b)
}

func batchOf(ctx context.Context) *Batch {
	if b, ok := ctx.Value(batchKey{}).(*Batch); ok {
		return b
	}
	return &Batch{replies: map[query]reply{}}
}

// Prepare gets the replies that each function's checks will want. It calls a function until it wants no
// more, so one that stops at its first check never pays for the second. An error means that the run must stop.
func (b *Batch) Prepare(ctx context.Context, evaluations []func()) error {
	for round := 0; round < maxRounds && len(evaluations) > 0; round++ {
		b.deferring, b.wanted = true, nil
		evaluations = slices.DeleteFunc(evaluations, func(evaluate func()) bool {
			before := len(b.wanted)
			evaluate()
			return len(b.wanted) == before
		})
		b.deferring = false
		if err := b.fetch(ctx, b.wanted); err != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
	}
	return nil
}

// Judgements returns what the judge has already said to the checks of a function.
func (b *Batch) Judgements(evaluate func()) (judgements []report.Judgement) {
	b.deferring, b.judgements = true, &judgements
	evaluate()
	b.deferring, b.judgements, b.wanted = false, nil, nil
	return judgements
}

func (b *Batch) note(judgement report.Judgement) {
	if !slices.Contains(*b.judgements, judgement) {
		*b.judgements = append(*b.judgements, judgement)
	}
}

func (b *Batch) question(text string) string {
	if b.Question == nil {
		return ""
	}
	return b.Question(text)
}

// outputs returns the output for each query, or the first error.
func (b *Batch) outputs(ctx context.Context, queries ...query) ([]any, error) {
	missing := slices.DeleteFunc(slices.Clone(queries), func(q query) bool {
		_, known := b.replies[q]
		return known
	})
	if b.deferring && len(missing) > 0 {
		b.wanted = append(b.wanted, missing...)
		return nil, errDeferred
	}
	if err := b.fetch(ctx, missing); err != nil {
		return nil, err
	}
	outputs := make([]any, len(queries))
	for i, q := range queries {
		if err := b.replies[q].err; err != nil {
			return nil, err
		}
		outputs[i] = b.replies[q].output
	}
	return outputs, nil
}

func (b *Batch) fetch(ctx context.Context, queries []query) error {
	b.callChecks(ctx, queries)
	for _, role := range [...]string{JudgeName, embedderRole} {
		var own []query
		seen := map[query]bool{}
		for _, q := range queries {
			if q.model == role && !seen[q] {
				own, seen[q] = append(own, q), true
			}
		}
		if len(own) == 0 {
			continue
		}
		helper, err := helperFor(ctx, role)
		if err == nil {
			own, err = b.recallEarlier(ctx, helper, own)
		}
		if err == nil {
			err = b.ask(ctx, helper, own)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// recallEarlier returns the queries that the cache does not have in their earlier words.
func (b *Batch) recallEarlier(ctx context.Context, helper Helper, queries []query) (rest []query, err error) {
	var old []query
	var texts []string
	for _, q := range queries {
		if q.earlier == "" {
			rest = append(rest, q)
		} else {
			old, texts = append(old, q), append(texts, q.earlier)
		}
	}
	answers, err := helper.recall(ctx, texts)
	for i, a := range answers {
		if a.Err == nil {
			b.replies[old[i]] = reply{output: a.Output}
		} else {
			rest = append(rest, old[i])
		}
	}
	return rest, err
}

func (b *Batch) ask(ctx context.Context, helper Helper, queries []query) error {
	texts := make([]string, len(queries))
	for i, q := range queries {
		texts[i] = q.text
	}
	answers, err := helper.Ask(ctx, texts)
	for i, a := range answers {
		r := reply{a.Output, a.Err}
		if r.err == nil && queries[i].model == embedderRole {
			r.output, r.err = vector.Read(a.Output)
		}
		b.replies[queries[i]] = r
	}
	return err
}
