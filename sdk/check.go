package sdk

import "context"

// Check is a function that expressions can call.
type Check struct {
	Name string
	// Doc is one sentence, and Example an expression that calls the function.
	Doc     string
	Example string
	Args    []Kind
	Result  Kind
	// Call gets arguments of the declared kinds. Calls may be concurrent. An error means that the
	// check broke, which makes the case an error and never a pass.
	Call func(ctx context.Context, args []any) (any, error)
	// CallAll, if set, is Call for several lists of arguments, with a result and an error for each. A run
	// then gathers the calls of many rows. It has no use inside the sandbox.
	CallAll func(ctx context.Context, calls [][]any) ([]any, []error)
}
