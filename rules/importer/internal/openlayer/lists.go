package openlayer

import (
	"strconv"
	"strings"
)

// stringAssertion is an operator as an expression, for what the operator itself does not take: several
// values, of which one must hold or under a negation none, or a column that goes by several names.
func stringAssertion(operator, cell string, values []string) string {
	positive, negated := strings.CutPrefix(operator, "not_")
	text, join := "string("+cell+")", " or "
	var conditions []string
	for _, value := range values {
		switch value = strconv.Quote(value); positive {
		case "equals":
			conditions = append(conditions, text+" == "+value)
		case "icontains":
			conditions = append(conditions, "icontains("+text+", "+value+")")
		case "matches":
			conditions = append(conditions, text+" matches "+value)
		default:
			conditions = append(conditions, text+" contains "+value)
		}
	}
	if positive == "contains_all" {
		join = " and "
	}
	if negated {
		return "not (" + strings.Join(conditions, join) + ")"
	}
	return strings.Join(conditions, join)
}
