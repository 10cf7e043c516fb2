package predict

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/jostle/jostle/sdk"
)

// Batched makes the checks that have a CallAll take part in the Batch of their context.
func Batched(checks []sdk.Check) []sdk.Check {
	batched := slices.Clone(checks)
	for i := range checks {
		if check := &checks[i]; check.CallAll != nil && check.Call != nil {
			batched[i].Call = func(ctx context.Context, args []any) (any, error) { return batchOf(ctx).call(ctx, check, args) }
		}
	}
	return batched
}

func (b *Batch) call(ctx context.Context, check *sdk.Check, args []any) (any, error) {
	text, err := json.Marshal(args)
	if err != nil {
		return check.Call(ctx, args)
	}
	q := query{check: check, text: string(text)}
	if r, known := b.replies[q]; known {
		return r.output, r.err
	}
	if !b.deferring {
		return check.Call(ctx, args)
	}
	b.wanted, b.args[q] = append(b.wanted, q), args
	return nil, errDeferred
}

// callChecks gives each check all its distinct calls at once.
func (b *Batch) callChecks(ctx context.Context, queries []query) {
	byCheck := map[*sdk.Check][]query{}
	calls := map[*sdk.Check][][]any{}
	for _, q := range queries {
		if args, open := b.args[q]; open {
			byCheck[q.check], calls[q.check] = append(byCheck[q.check], q), append(calls[q.check], args)
			delete(b.args, q)
		}
	}
	for check, own := range byCheck {
		results, errs := check.CallAll(ctx, calls[check])
		for i, q := range own {
			b.replies[q] = reply{results[i], errs[i]}
		}
	}
}
