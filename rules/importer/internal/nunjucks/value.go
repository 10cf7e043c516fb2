package nunjucks

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/jostle/jostle/rules/importer/internal/tree"
)

// Text writes a value as JavaScript does in a template.
func Text(v *tree.Node) string {
	switch v.Kind() {
	case tree.Number, tree.Bool:
		return strings.Trim(v.JSON(), `"`)
	case tree.List:
		return join(v.Children(), ",")
	case tree.Map:
		return "[object Object]"
	}
	return v.Text()
}

func join(list []*tree.Node, separator string) string {
	var text strings.Builder
	for i := 0; i < len(list) && text.Len() <= maxBytes; i++ {
		if i > 0 {
			text.WriteString(separator)
		}
		text.WriteString(Text(list[i]))
	}
	return text.String()
}

func count(n int) *tree.Node { return tree.NewNumber(float64(n)) }

func truthy(v *tree.Node) bool {
	switch v.Kind() {
	case tree.Bool:
		return v.IsTrue()
	case tree.Number:
		return Text(v) != "0"
	case tree.List, tree.Map:
		return true
	}
	return v.Text() != ""
}

// items returns those of a list, or the characters of a text.
func items(v *tree.Node) (list []*tree.Node) {
	switch v.Kind() {
	case tree.List:
		return v.Children()
	case tree.String:
		for _, r := range v.Text() {
			list = append(list, tree.NewText(string(r)))
		}
	}
	return list
}

func member(v *tree.Node, key string) *tree.Node {
	if v.Kind() != tree.List && v.Kind() != tree.String {
		return v.Get(key)
	}
	list := items(v)
	if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(list) {
		return list[i]
	}
	if key == "length" {
		return count(len(list))
	}
	return nil
}

// number is JavaScript's reading of a value as one.
func number(v *tree.Node) float64 {
	n, ok := v.Number()
	switch {
	case ok:
		return n
	case v.Kind() == tree.Bool && v.IsTrue():
		return 1
	case v != nil && !truthy(v):
		return 0
	}
	return math.NaN()
}

func looselyEqual(a, b *tree.Node) bool {
	switch {
	case a.Kind() == tree.Null || b.Kind() == tree.Null:
		return a.Kind() == b.Kind()
	case a.Kind() == b.Kind():
		return a.IsScalar() && Text(a) == Text(b)
	}
	return number(a) == number(b)
}

func strictlyEqual(a, b *tree.Node) bool { return a.Kind() == b.Kind() && looselyEqual(a, b) }

func operate(operator string, a, b *tree.Node) (*tree.Node, error) {
	x, y := number(a), number(b)
	joins := a.Kind() == tree.String || b.Kind() == tree.String
	switch {
	case operator == "in":
		return holds(b, a)
	case operator == "==", operator == "!=":
		return tree.NewBool(looselyEqual(a, b) == (operator == "==")), nil
	case operator == "===", operator == "!==":
		return tree.NewBool(strictlyEqual(a, b) == (operator == "===")), nil
	case operator == "~", operator == "+" && joins:
		return tree.NewText(joined(a) + joined(b)), nil
	case strings.ContainsAny(operator, "<>") && a.Kind() == tree.String && b.Kind() == tree.String:
		x, y = float64(cmp.Compare(a.Text(), b.Text())), 0
	}
	if truth, compares := map[string]bool{"<": x < y, ">": x > y, "<=": x <= y, ">=": x >= y}[operator]; compares {
		return tree.NewBool(truth), nil
	}
	return tree.NewNumber(map[string]float64{"+": x + y, "-": x - y, "*": x * y, "/": x / y, "%": math.Mod(x, y)}[operator]), nil
}

// joined is a value as an operand of joining, where nothing is not empty.
func joined(v *tree.Node) string {
	switch {
	case v == nil:
		return "undefined"
	case v.Kind() == tree.Null:
		return "null"
	}
	return Text(v)
}

func holds(whole, part *tree.Node) (*tree.Node, error) {
	switch whole.Kind() {
	case tree.String:
		return tree.NewBool(strings.Contains(whole.Text(), joined(part))), nil
	case tree.List:
		return tree.NewBool(slices.ContainsFunc(whole.Children(), func(item *tree.Node) bool { return strictlyEqual(item, part) })), nil
	case tree.Map:
		return tree.NewBool(whole.Get(Text(part)) != nil), nil
	}
	return nil, fmt.Errorf("in cannot look inside %s", joined(whole))
}
