// Package resend holds an adapter that sends an input a second time to the run's budget and rate.
package resend

import "context"

type key struct{}

// With returns a context in which Await calls admit.
func With(ctx context.Context, admit func(context.Context) error) context.Context {
	return context.WithValue(ctx, key{}, admit)
}

// Await returns when one input may be sent again. Its error is the answer to an input that may not.
func Await(ctx context.Context) error {
	if admit, isSet := ctx.Value(key{}).(func(context.Context) error); isSet {
		return admit(ctx)
	}
	return nil
}
