package expression

import (
	"errors"
	"slices"
	"sort"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/vm/runtime"

	"github.com/jostle/jostle/rules/internal/value"
	"github.com/jostle/jostle/sdk"
)

// loop is a function that runs a predicate over a list.
type loop struct {
	name         string
	body, result sdk.Kind
	run          func(r rounds) (any, error)
}

func loops() []loop {
	return []loop{
		{"all", sdk.Bool, sdk.Bool, until(false, false)},
		{"none", sdk.Bool, sdk.Bool, until(true, false)},
		{"any", sdk.Bool, sdk.Bool, until(true, true)},
		{"one", sdk.Bool, sdk.Bool, filtering(func(kept []any) any { return len(kept) == 1 })},
		{"count", sdk.Bool, sdk.Int, filtering(func(kept []any) any { return len(kept) })},
		{"filter", sdk.Bool, List, filtering(func(kept []any) any { return kept })},
		{"find", sdk.Bool, sdk.Any, finding(forwards, itemAt)},
		{"findIndex", sdk.Bool, sdk.Any, finding(forwards, indexAt)},
		{"findLast", sdk.Bool, sdk.Any, finding(backwards, itemAt)},
		{"findLastIndex", sdk.Bool, sdk.Any, finding(backwards, indexAt)},
		{"map", Maybe, List, func(r rounds) (any, error) { return r.results() }},
		{"sum", numeric, numeric, rounds.sum},
		{"groupBy", sdk.String, sdk.Table, rounds.groupBy},
		{"sortBy", sdk.Any, List, rounds.sortBy},
		{"reduce", Maybe, sdk.Any, rounds.reduce},
	}
}

// The locals of a loop, counted from its first.
const (
	itemLocal = iota
	indexLocal
	totalLocal
)

func (r *rewriter) loop(l loop, nodes []ast.Node) operand {
	var body ast.Node = &ast.PointerNode{}
	if len(nodes) == 0 {
		return r.mistake("%s needs a list", l.name)
	}
	if len(nodes) > 1 {
		predicate, ok := nodes[1].(*ast.PredicateNode)
		if !ok {
			return r.mistake("%s needs a list and an expression in #", l.name)
		}
		body = predicate.Node
	}
	args := []operand{r.as(nodes[0], List)}
	first := r.declare("#", "#index")
	if l.name == "reduce" {
		r.declare("#acc")
	}
	each := r.as(body, l.body)
	r.locals = r.locals[:first]
	if len(nodes) > 2 {
		args = append(args, r.rewrite(nodes[2]))
	}
	o := r.call(l.result, func(m *Machine, args []any) (any, error) {
		result, err := l.run(rounds{m, args[0].([]any), args[1:], each.eval, first})
		return value.Plain(result), err
	}, args...)
	o.matching = overItems(l.name, args[0], each, first)
	return o
}

// rounds is one run of a loop.
type rounds struct {
	m    *Machine
	list []any
	// more has the argument after the predicate, if there is one.
	more       []any
	body       evaluation
	firstLocal int
}

// at runs the predicate on one item.
func (r rounds) at(index int) (any, error) {
	if err := r.m.step(); err != nil {
		return nil, err
	}
	r.m.locals[r.firstLocal+itemLocal], r.m.locals[r.firstLocal+indexLocal] = r.list[index], index
	result, err := r.body(r.m)
	if err != nil {
		return nil, err
	}
	return result, r.m.weigh(result)
}

func (r rounds) results() (results []any, err error) {
	results = make([]any, len(r.list))
	for i := 0; i < len(results) && err == nil; i++ {
		results[i], err = r.at(i)
	}
	return results, err
}

// until stops at the first item of which the predicate has a truth, and then has that result.
func until(truth, result bool) func(rounds) (any, error) {
	return func(r rounds) (any, error) {
		for i := range r.list {
			if got, err := r.at(i); err != nil || got == truth {
				return result, err
			}
		}
		return !result, nil
	}
}

func filtering(result func(kept []any) any) func(rounds) (any, error) {
	return func(r rounds) (any, error) {
		truths, err := r.results()
		kept := []any{}
		for i, truth := range truths {
			if truth == true {
				kept = append(kept, r.list[i])
			}
		}
		return result(kept), err
	}
}

func forwards(_ []any, round int) int     { return round }
func backwards(list []any, round int) int { return len(list) - 1 - round }
func itemAt(list []any, index int) any    { return list[index] }
func indexAt(_ []any, index int) any      { return index }

func finding(order func([]any, int) int, result func([]any, int) any) func(rounds) (any, error) {
	return func(r rounds) (any, error) {
		for round := range r.list {
			index := order(r.list, round)
			if got, err := r.at(index); err != nil || got == true {
				return result(r.list, index), err
			}
		}
		return nil, nil
	}
}

// sum is exact while the terms are whole.
func (r rounds) sum() (any, error) {
	terms, err := r.results()
	var total any = 0
	for _, term := range terms {
		x, totalIsWhole := total.(int)
		if y, isWhole := term.(int); isWhole && totalIsWhole {
			total = x + y
		} else if err == nil {
			total = runtime.ToFloat64(total) + runtime.ToFloat64(term)
		}
	}
	return total, err
}

func (r rounds) groupBy() (any, error) {
	keys, err := r.results()
	if err != nil {
		return nil, err
	}
	groups := map[string]any{}
	for i, key := range keys {
		group, _ := groups[key.(string)].([]any)
		groups[key.(string)] = append(group, r.list[i])
	}
	return groups, nil
}

func (r rounds) sortBy() (any, error) {
	descending := len(r.more) > 0 && r.more[0] == "desc"
	if len(r.more) > 0 && !descending && r.more[0] != "asc" {
		return nil, refusal{errors.New("unknown order, use asc or desc")}
	}
	keys, err := r.results()
	if err != nil {
		return nil, err
	}
	sorted := &runtime.SortBy{Desc: descending, Array: slices.Clone(r.list), Values: keys}
	sort.Sort(sorted)
	return sorted.Array, nil
}

func (r rounds) reduce() (total any, err error) {
	next := 0
	switch {
	case len(r.more) > 0:
		total = r.more[0]
	case len(r.list) > 0:
		total, next = r.list[0], 1
	default:
		return nil, refusal{errors.New("reduce of empty array with no initial value")}
	}
	for ; next < len(r.list) && err == nil; next++ {
		r.m.locals[r.firstLocal+totalLocal] = total
		total, err = r.at(next)
	}
	return total, err
}
