package expression

import (
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"
)

// Comparison is the source of the two sides of an operator such as >=.
type Comparison struct{ Left, Operator, Right string }

// Comparisons takes apart an expression that is one comparison, or several joined by and. For any other
// it returns nothing. A number that is written on the left is moved to the right.
func Comparisons(source string, scope Scope) []Comparison {
	tree, err := parser.ParseWithConfig(source, parsing(scope))
	if err != nil {
		return nil
	}
	return comparisons(tree.Node)
}

func comparisons(node ast.Node) []Comparison {
	n, isBinary := node.(*ast.BinaryNode)
	if !isBinary {
		return nil
	}
	if n.Operator == "and" || n.Operator == "&&" {
		left, right := comparisons(n.Left), comparisons(n.Right)
		if left == nil || right == nil {
			return nil
		}
		return append(left, right...)
	}
	mirrored, compares := map[string]string{"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}[n.Operator]
	if !compares {
		return nil
	}
	switch n.Left.(type) {
	case *ast.IntegerNode, *ast.FloatNode:
		return []Comparison{{n.Right.String(), mirrored, n.Left.String()}}
	}
	return []Comparison{{n.Left.String(), n.Operator, n.Right.String()}}
}
