package openlayer

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/jostle/jostle/rules/importer/internal/draft"
	"github.com/jostle/jostle/rules/importer/internal/tree"
)

func isOutput(name string) bool { return name == "output" || name == "openlayer_output" }

// measured has the numbers that Openlayer records by itself, each with where else data or a model has it.
var measured = map[string]string{
	"openlayer_latency":       "row.openlayer_latency ?? latency_ms ?? row.latency",
	"openlayer_num_of_tokens": "row.openlayer_num_of_tokens ?? row.num_of_tokens ?? row.tokens ?? meta?.usage?.total_tokens",
	"openlayer_cost":          "row.openlayer_cost ?? row.cost",
}

// column returns the expression for a column.
func column(name string) string {
	switch {
	case isOutput(name):
		return "output"
	case name == "openlayer_ground_truth":
		return "expected"
	case measured[name] != "":
		return "(" + measured[name] + " ?? nil)" // a column with a fallback may be absent
	}
	plain := name != "" && !unicode.IsDigit(rune(name[0])) && !strings.ContainsFunc(name, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_'
	})
	reserved := strings.Fields("in or and not matches contains startsWith endsWith let if else true false nil")
	if plain && !slices.Contains(reserved, name) {
		return "row." + name
	}
	return "row[" + strconv.Quote(name) + "]"
}

// literal returns the expression for a scalar or a list of them.
func literal(node *tree.Node) string {
	switch node.Kind() {
	case tree.Null:
		return "nil"
	case tree.String:
		return strconv.Quote(node.Text())
	case tree.List:
		var items []string
		for _, item := range node.Children() {
			items = append(items, literal(item))
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	if _, finite := node.Number(); !finite && node.Kind() != tree.Bool {
		return strconv.Quote(node.Text())
	}
	return draft.Format(node)
}

func comparisons() []string { return []string{"is", "==", "!=", ">", ">=", "<", "<="} }

func comparison(operator string) string {
	if operator == "is" {
		return "=="
	}
	return operator
}

// filters returns a condition for each subpopulation filter.
func filters(d *draft.Draft, node *tree.Node) (conditions []string) {
	if list := node.Get("columnFilters"); list != nil && len(node.Children()) == 1 {
		node = list
	}
	items := node.Children()
	if node.IsScalar() || node.Kind() == tree.Map && len(items) > 0 {
		items = []*tree.Node{node}
	}
	for _, item := range items {
		conditions = append(conditions, filter(d, item))
	}
	return conditions
}

func filter(d *draft.Draft, node *tree.Node) string {
	name, operator, value := node.Get("measurement").Text(), node.Get("operator").Text(), node.Get("value")
	if name == "" || value == nil || value.Kind() == tree.Map {
		d.Mistake(node, `subpopulationFilters must be a list of filters such as {"measurement": "lang", "operator": "is", "value": "en"}`)
		return ""
	}
	cell := column(name)
	if slices.Contains(comparisons(), operator) {
		if among := map[string]string{"==": " in ", "!=": " not in "}[comparison(operator)]; value.Kind() == tree.List {
			if among == "" {
				d.Mistake(value, "%s compares with one value; for a list use one_of or none_of", operator)
			}
			return cell + among + literal(value)
		}
		return cell + " " + comparison(operator) + " " + literal(value)
	}
	values := literal(value)
	if d.Texts(value); value.Kind() != tree.List {
		values = "[" + values + "]"
	}
	switch operator {
	case "one_of":
		return cell + " in " + values
	case "none_of":
		return cell + " not in " + values
	case "contains_any", "contains_all", "contains_none":
		// The cell is a list of tags, or a text.
		return strings.TrimPrefix(operator, "contains_") + "(" + values + ", type(" + cell + `) == "array" ? # in ` + cell + " : " + cell + " contains string(#))"
	}
	d.Unknown(node, "filter operator", operator, append(comparisons(), "one_of", "none_of", "contains_any", "contains_all", "contains_none"))
	return ""
}
