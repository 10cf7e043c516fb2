// Package expression compiles expr programs so that nothing passes by accident.
//
// Plain expr finds `nil not contains "a"` and `not (0/0 > 1)` true, and the cell "5" unequal to 5.
// So each operator is rewritten into a call that checks its operands, and that stops the program
// on a null or a wrong type, before any `not` can turn the result round. The calls are
// closures, which leaves expr's compiler and machine out of a program that embeds a policy.
package expression

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/conf"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"

	"github.com/jostle/jostle/rules/internal/match"
	"github.com/jostle/jostle/sdk"
)

const (
	// MaxBytes is the length of the longest expression, and MaxNodes its most parts.
	MaxBytes = 64 << 10
	MaxNodes = 2000
)

// Kinds that results may have beside those of sdk.
const (
	List sdk.Kind = "list"
	// Maybe is an argument of any type that may also be null.
	Maybe sdk.Kind = "maybe"
)

// Variable is a name that an expression can read.
type Variable struct {
	// Name is what Program.Reads and a Ban call it.
	Name string
	Kind sdk.Kind
	// Get returns a value as package value has them. Its argument is the one given to Run.
	Get func(env any) (any, error)
	// Share says that the value lies from 0 to 1, so that a comparison with 70 is a mistake.
	Share bool
	// MayPassOne says that it can still equal a larger number, as an error rate can.
	MayPassOne bool
}

// Function is a function that an expression can call.
type Function struct {
	sdk.Check
	// Optional is how many of the last arguments may be left out.
	Optional int
	// Bind, if set, returns the function for one call. It gets the arguments that are constant, and
	// nil for each of the others.
	Bind func(constants []any) (*Function, error)
	// Span, if set, returns the bytes of the first argument that the function matched.
	Span func(args []any) (span [2]int, found bool)
	// Finder, if set, says that the function is true just where this finds a match in the first argument.
	Finder match.Finder
	// FinderOf stands in for Finder where the second argument is not constant. It may return nil for no match.
	FinderOf func(sought any) (match.Finder, error)
	// Items, if set, says that the function lists the texts that this finds in the first argument.
	Items match.Finder
	// Reason, if set, says why the function was false, or "" if it was not.
	Reason func(args []any) string
	// Foreign says that the function is the host's, so neither its speed nor its result is trusted.
	Foreign bool
}

// Scope says what an expression may name.
type Scope struct {
	// Resolve returns the variable that a dotted path starts with, and how many parts name it.
	// guarded says that the expression tests the path for nil or gives it a fallback.
	Resolve   func(path []string, guarded bool) (v Variable, used int, err error)
	Functions map[string]*Function
	// Missing, if set, may accept a function that is not on offer. The program must then not be run.
	Missing func(name string) bool
	// Aggregate, if set, turns a call such as p95(x) into a variable.
	Aggregate func(Aggregate) (Variable, error)
	// Tolerance is how far apart two numbers may be and still compare as equal.
	Tolerance float64
}

// Aggregate is a call that totals an expression over many cases.
type Aggregate struct {
	Source, Kind string
	Percent      float64
	// Compile compiles the expression inside the call.
	Compile func(Scope) (*Program, error)
}

// Program is a compiled expression. It is safe for concurrent use.
type Program struct {
	Source string
	// Reads names the variables in it, and Bans has the matches that make it false.
	Reads []string
	Bans  Bans

	eval     evaluation
	locals   int
	shortcut shortcut
}

// Compile checks an expression whose result is to be of the given kind. An error may join several.
func Compile(source string, scope Scope, want sdk.Kind) (*Program, error) {
	if len(source) > MaxBytes {
		return nil, fmt.Errorf("the expression is longer than the limit of %d KiB", MaxBytes>>10)
	}
	if strings.TrimSpace(source) == "" {
		return nil, errors.New("the expression is empty")
	}
	tree, err := parser.ParseWithConfig(source, parsing(scope))
	if err != nil {
		return nil, syntaxError(err)
	}
	if !fits(tree.Node) {
		return nil, tooManyParts()
	}
	return compileNode(tree.Node, strings.TrimSpace(source), scope, want)
}

func tooManyParts() error {
	return fmt.Errorf("the expression has more than %d parts, which is the limit", MaxNodes)
}

// fits counts a shared node each time that it is used, which the parser does not: `a ?: b` uses a
// twice, so nesting it doubles the work at each level.
func fits(root ast.Node) (ok bool) {
	defer func() { ok = recover() == nil }()
	ast.Walk(&root, new(nodeCounter))
	return true
}

// nodeCounter panics, since a walk cannot be stopped otherwise.
type nodeCounter int

func (n *nodeCounter) Visit(*ast.Node) {
	if *n++; *n > MaxNodes {
		panic(tooManyParts())
	}
}

func compileNode(root ast.Node, source string, scope Scope, want sdk.Kind) (*Program, error) {
	r := newRewriter(scope)
	guarded := r.as(root, want)
	if len(r.mistakes) > 0 {
		return nil, errors.Join(r.mistakes...)
	}
	p := &Program{Source: source, Reads: r.reads, eval: guarded.eval, locals: r.mostLocals, shortcut: guarded.shortcut}
	p.adopt(guarded.matching.ifFalse)
	return p, nil
}

func syntaxError(err error) error {
	syntax, ok := errors.AsType[*file.Error](err)
	if !ok {
		return err
	}
	message, cure := syntax.Message, ""
	switch {
	case strings.Contains(message, "maximum allowed"):
		return tooManyParts()
	case strings.Contains(message, "escape"):
		cure = "; put a regex in `backticks`, or double each backslash"
	case strings.Contains(message, `Operator("=")`):
		cure = "; to compare, write =="
	case strings.Contains(message, `Identifier("is")`):
		cure = "; write == nil or != nil"
	case strings.Contains(message, `Identifier("icontains")`):
		cure = "; write icontains(text, value)"
	case strings.Contains(message, "EOF"):
		message = "the expression ends too soon"
	}
	return fmt.Errorf("%s, at character %d%s", message, syntax.From+1, cure)
}

// Shortcut answers the commonest conditions without the machine. If it is not sure, Run must decide.
func (p *Program) Shortcut(env any) (truth, sure bool) {
	if p.shortcut == nil {
		return false, false
	}
	return p.shortcut(env)
}

// Run evaluates the program. An error is a *value.Broken if the check could not be made; any other
// means that a value was not what the expression needs.
func (m *Machine) Run(ctx context.Context, p *Program, env any) (result any, err error) {
	m.ctx, m.env, m.spent, m.last = ctx, env, spent{}, Observation{}
	m.stack, m.locals = m.stack[:0], slices.Grow(m.locals[:0], p.locals)[:p.locals]
	defer func() {
		// Some of expr's own functions refuse a value by a panic.
		if cause := recover(); cause != nil {
			err = refusal{fmt.Errorf("%v", cause)}
		}
		if m.ctx, m.env = nil, nil; err != nil {
			result, err = nil, runError(p, err)
		}
	}()
	return p.eval(m)
}

// parsing has the parser read a host's function as a plain call, even under the name of a loop such as count.
func parsing(scope Scope) *conf.Config {
	config := &conf.Config{MaxNodes: MaxNodes, Functions: conf.FunctionsTable{}}
	for name, f := range scope.Functions {
		if f.Foreign {
			config.Functions[name] = nil
		}
	}
	return config
}
