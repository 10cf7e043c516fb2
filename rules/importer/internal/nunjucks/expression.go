package nunjucks

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/jostle/jostle/rules/importer/internal/tree"
)

// maxTokens bounds an expression, and so how deep it is.
const maxTokens = 1000

// expression gives nil for what is undefined.
type expression func(*state) (*tree.Node, error)

var token = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\d+\.\d+|[\pL\pN_$]+|[=!]==?|[<>]=|\S`)
})

// levels has the binary operators, the loosest first.
var levels = [][]string{{"or"}, {"and"}, {"in"}, {"==", "!=", "===", "!==", "<", ">", "<=", ">="}, {"~"}, {"+", "-"}, {"*", "/", "%"}}

// levelOfNot is the level whose expressions not may stand before.
const levelOfNot = 2

func isNameRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsNumber(r) || r == '_' || r == '$'
}

// reader parses tokens. After the first error it has none left.
type reader struct {
	tokens []string
	err    error
}

func parseExpression(source string) (expression, error) {
	r := reader{tokens: token().FindAllString(source, maxTokens+1)}
	if len(r.tokens) > maxTokens {
		return nil, fmt.Errorf("an expression has more than %d parts", maxTokens)
	}
	e := r.choice()
	if len(r.tokens) > 0 {
		r.unexpected(r.tokens[0])
	}
	if r.err != nil {
		return nil, fmt.Errorf("in %.60q, %w", strings.TrimSpace(source), r.err)
	}
	return e, nil
}

func (r *reader) fail(err error) { r.tokens, r.err = nil, cmp.Or(r.err, err) }

func (r *reader) unexpected(token string) {
	if token == "" {
		r.fail(errors.New("the expression ends too soon"))
	}
	r.fail(fmt.Errorf("%.20s is not supported there", token))
}

func (r *reader) take() (token string) {
	if len(r.tokens) > 0 {
		token, r.tokens = r.tokens[0], r.tokens[1:]
	}
	return token
}

// accept takes the tokens if they come next.
func (r *reader) accept(tokens ...string) bool {
	found := slices.Equal(r.tokens[:min(len(tokens), len(r.tokens))], tokens)
	if found {
		r.tokens = r.tokens[len(tokens):]
	}
	return found
}

func (r *reader) expect(token string) {
	if !r.accept(token) {
		r.unexpected(r.take())
	}
}

func constant(v *tree.Node) expression { return func(*state) (*tree.Node, error) { return v, nil } }

// apply evaluates the operands, and then f.
func apply(f func(values []*tree.Node) (*tree.Node, error), operands ...expression) expression {
	return func(s *state) (_ *tree.Node, err error) {
		values := make([]*tree.Node, len(operands))
		for i, operand := range operands {
			if values[i], err = operand(s); err != nil {
				return nil, err
			}
		}
		result, err := f(values)
		// Long texts count as many steps, so that a loop over them is bounded too.
		const bytesInStep = 64
		if s.steps += 1 + len(result.Text())/bytesInStep + len(result.Children()); s.steps > maxSteps {
			return nil, errTooLarge
		}
		return result, err
	}
}

func negate(e expression) expression {
	return apply(func(v []*tree.Node) (*tree.Node, error) { return tree.NewBool(!truthy(v[0])), nil }, e)
}

// choice reads A if B else C.
func (r *reader) choice() expression {
	value := r.binary(0)
	if !r.accept("if") {
		return value
	}
	test, otherwise := r.binary(0), constant(tree.NewText(""))
	if r.accept("else") {
		otherwise = r.choice()
	}
	return func(s *state) (*tree.Node, error) {
		if v, err := test(s); err != nil {
			return nil, err
		} else if truthy(v) {
			return value(s)
		}
		return otherwise(s)
	}
}

func (r *reader) binary(level int) expression {
	switch {
	case level == len(levels):
		return r.filtered()
	case level == levelOfNot && r.accept("not"):
		return negate(r.binary(level))
	}
	left := r.binary(level + 1)
	for {
		switch {
		case level == levelOfNot && r.accept("not", "in"):
			left = negate(operation("in", left, r.binary(level+1)))
		case level == levelOfNot && r.accept("is", "defined"):
			left = isDefined(left)
		case level == levelOfNot && (r.accept("is", "not", "defined") || r.accept("is", "undefined")):
			left = negate(isDefined(left))
		case len(r.tokens) > 0 && slices.Contains(levels[level], r.tokens[0]):
			operator := r.take()
			left = operation(operator, left, r.binary(level+1))
		default:
			return left
		}
	}
}

func isDefined(e expression) expression {
	return apply(func(v []*tree.Node) (*tree.Node, error) { return tree.NewBool(v[0] != nil), nil }, e)
}

func operation(operator string, left, right expression) expression {
	if operator != "and" && operator != "or" {
		return apply(func(v []*tree.Node) (*tree.Node, error) { return operate(operator, v[0], v[1]) }, left, right)
	}
	return func(s *state) (*tree.Node, error) {
		if v, err := left(s); err != nil || truthy(v) == (operator == "or") {
			return v, err
		}
		return right(s)
	}
}

func (r *reader) filtered() expression {
	value := r.path()
	for r.accept("|") {
		name, operands := r.take(), []expression{value}
		if r.accept("(") {
			operands = append(operands, r.list(")")...)
		}
		f, known := filters()[name]
		if !known || len(operands)-1 > f.arguments {
			r.fail(fmt.Errorf("the filter %.20s is not supported", name))
		}
		value = apply(f.call, operands...)
	}
	return value
}

func (r *reader) list(end string) (list []expression) {
	for r.err == nil && !r.accept(end) {
		if len(list) > 0 {
			r.expect(",")
		}
		list = append(list, r.choice())
	}
	return list
}

func (r *reader) path() expression {
	value := r.atom()
	for {
		var key expression
		switch {
		case r.accept("."):
			key = constant(tree.NewText(r.take()))
		case r.accept("["):
			key = r.choice()
			r.expect("]")
		default:
			return value
		}
		value = apply(func(v []*tree.Node) (*tree.Node, error) { return member(v[0], Text(v[1])), nil }, value, key)
	}
}

var escape = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)\\.`) })

func unescape(escaped string) string {
	return cmp.Or(map[string]string{`\n`: "\n", `\t`: "\t", `\r`: "\r"}[escaped], escaped[1:])
}

func (r *reader) atom() expression {
	token := r.take()
	number, err := strconv.ParseFloat(token, 64)
	switch {
	case token == "(":
		defer r.expect(")")
		return r.choice()
	case token == "[":
		return apply(func(v []*tree.Node) (*tree.Node, error) { return tree.NewList(v...), nil }, r.list("]")...)
	case token == "-":
		return operation("-", constant(count(0)), r.path())
	case token == "true", token == "false":
		return constant(tree.NewBool(token == "true"))
	case token == "none", token == "null":
		return constant(&tree.Node{})
	case len(token) > 1 && (token[0] == '"' || token[0] == '\''):
		return constant(tree.NewText(escape().ReplaceAllStringFunc(token[1:len(token)-1], unescape)))
	case err == nil && unicode.IsDigit(rune(token[0])):
		return constant(tree.NewNumber(number))
	case token == "" || strings.TrimLeftFunc(token, isNameRune) != "":
		r.unexpected(token)
	}
	return func(s *state) (*tree.Node, error) { return s.lookUp(token) }
}

func (s *state) lookUp(name string) (*tree.Node, error) {
	for _, scope := range slices.Backward(s.scopes) {
		if v := scope.Get(name); v != nil {
			return v, nil
		}
	}
	switch name {
	case "env":
		return nil, errors.New("env is not read, as its values would be written into the suite")
	case "_conversation":
		return nil, errors.New("_conversation makes one row depend on another")
	}
	s.undefined = true
	return nil, nil
}
