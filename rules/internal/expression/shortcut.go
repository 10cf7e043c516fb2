package expression

import (
	"cmp"
	"unicode/utf8"

	"github.com/jostle/jostle/rules/internal/seek"
)

// shortcut answers a condition without the machine and without allocating. It is sure only of
// ordinary values, and leaves every fault to the guards.
type shortcut func(env any) (truth, sure bool)

func (s shortcut) not() shortcut {
	if s == nil {
		return nil
	}
	return func(env any) (bool, bool) {
		truth, sure := s(env)
		return !truth, sure
	}
}

// join is `or` if settles is true, else `and`.
func (s shortcut) join(next shortcut, settles bool) shortcut {
	if s == nil || next == nil {
		return nil
	}
	return func(env any) (bool, bool) {
		if truth, sure := s(env); !sure || truth == settles {
			return truth, sure
		}
		return next(env)
	}
}

func onText(v *Variable, test func(string) bool) shortcut {
	if v == nil {
		return nil
	}
	return func(env any) (bool, bool) {
		got, _ := v.Get(env)
		text, ok := got.(string)
		return ok && test(text), ok
	}
}

func comparison(left, right operand, equality bool, satisfied func(order int) bool) shortcut {
	switch want := right.value.(type) {
	case string:
		if equality {
			return onText(left.variable, func(text string) bool { return satisfied(cmp.Compare(text, want)) })
		}
	case int:
		return onText(left.lengthOf, func(text string) bool {
			// A code point has one to four bytes, which mostly settles it without counting.
			if len(text) < want {
				return satisfied(-1)
			}
			if len(text)/utf8.UTFMax > want {
				return satisfied(1)
			}
			return satisfied(cmp.Compare(seek.Length(text), want))
		})
	}
	return nil
}
