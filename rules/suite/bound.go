package suite

import (
	"context"
	"slices"

	"github.com/jostle/jostle/rules/internal/expression"
	"github.com/jostle/jostle/rules/internal/value"
	"github.com/jostle/jostle/sdk"
)

// Bound is one comparison of a threshold, with the source and the value of each side.
type Bound struct {
	Name, Operator, Against string
	Value, Limit            float64
}

// Bounds works out both sides of each comparison of a test's threshold. It returns nothing unless the
// threshold is comparisons of defined numbers, joined by and.
func Bounds(t *Test, totals Totals) []Bound {
	// Compiling notes what the source names, so it is given a test of its own.
	own := &Test{Aggregates: slices.Clone(t.Aggregates), names: &names{}}
	scope := totalsScope(own, Task{Metrics: t.names.used}).names()
	number := func(source string) (float64, bool) {
		program, err := expression.Compile(source, scope, sdk.Number)
		if err != nil {
			return 0, false
		}
		result, err := new(expression.Machine).Run(context.Background(), program, &totals)
		x, isNumber := value.Number(result)
		return x, err == nil && isNumber && value.Defined(x)
	}
	var bounds []Bound
	for _, sides := range expression.Comparisons(t.Threshold, scope) {
		figure, hasFigure := number(sides.Left)
		limit, hasLimit := number(sides.Right)
		if !hasFigure || !hasLimit {
			return nil
		}
		bounds = append(bounds, Bound{Name: sides.Left, Operator: sides.Operator, Against: sides.Right, Value: figure, Limit: limit})
	}
	return bounds
}
