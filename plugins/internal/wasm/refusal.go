package wasm

import "fmt"

// Refusal says why a module is not taken.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// ErrTruncated is the refusal of a module that ends too soon.
const ErrTruncated Refusal = "the module is truncated or damaged; build or fetch it again"

// Catch, when deferred, turns a panic with a Refusal into an error.
func Catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case Refusal:
		*err = cause
	default:
		panic(cause)
	}
}

// Refuse panics with a Refusal.
func Refuse(format string, args ...any) { panic(Refusal(fmt.Sprintf(format, args...))) }

// Malformed refuses what breaks the format.
func Malformed(what string) { Refuse("the module is not valid WebAssembly: %s", what) }

// Unsupported is the refusal of a feature.
func Unsupported(feature string) Refusal {
	return Refusal("the module uses " + feature + ", which the sandbox does not support; build it without")
}

// RefuseFeature panics with Unsupported.
func RefuseFeature(feature string) { panic(Unsupported(feature)) }

// AtMost refuses a count over its limit.
func AtMost(n, limit int, what string) {
	if n > limit {
		Refuse("the module has %d %s, and the limit is %d", n, what, limit)
	}
}
