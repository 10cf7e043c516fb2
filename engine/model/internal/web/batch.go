package web

import (
	"cmp"
	"context"
	"errors"

	"github.com/jostle/jostle/engine/internal/resend"
	"github.com/jostle/jostle/sdk"
)

// maxCrashes is how many requests in a row may get status 500 before they are not to blame for it.
const maxCrashes = 3

type predict = func(context.Context, []sdk.Request, []sdk.Answer) error

// InBatches makes a Predict of a function that sends all its requests in one call. One text that is
// empty or too long can fail a whole call, so the requests of such a call are sent again one by one.
func InBatches(ask predict) predict {
	return func(ctx context.Context, in []sdk.Request, out []sdk.Answer) error {
		err := ask(ctx, in, out)
		if len(in) == 1 || !refused(err) && !crashed(err) {
			return err
		}
		askSingly(ctx, ask, in, out)
		return nil
	}
}

func askSingly(ctx context.Context, ask predict, in []sdk.Request, out []sdk.Answer) {
	crashes := 0
	for i := range in {
		err := resend.Await(ctx)
		if err == nil {
			err = ask(ctx, in[i:i+1], out[i:i+1])
		}
		if crashes++; !crashed(err) || refused(err) {
			crashes = 0
		}
		requestIsToBlame := refused(err) || crashed(err) && crashes < maxCrashes
		if out[i].Err = cmp.Or(err, out[i].Err); err == nil || requestIsToBlame {
			continue
		}
		// The server is at fault or the budget is spent, so the rest are spared the call.
		for rest := i; rest < len(in); rest++ {
			out[rest].Err = err
		}
		return
	}
}

func crashed(err error) bool {
	_, ok := errors.AsType[InternalError](err)
	return ok
}

func refused(err error) bool {
	failure, ok := errors.AsType[*sdk.Failure](err)
	return ok && failure.Kind == sdk.Refused
}
