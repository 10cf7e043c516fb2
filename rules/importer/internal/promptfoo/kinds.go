package promptfoo

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/jostle/jostle/rules/importer/internal/draft"
	"github.com/jostle/jostle/rules/importer/internal/nunjucks"
	"github.com/jostle/jostle/rules/importer/internal/tree"
)

var kinds = sync.OnceValue(func() map[string]func(*assertion) (check, error) {
	return map[string]func(*assertion) (check, error){
		"equals":        equals,
		"contains":      onText("%s contains %s"),
		"icontains":     onText("lower(%s) contains lower(%s)"),
		"starts-with":   onText("%s startsWith %s"),
		"contains-any":  onTexts("contains_any(%s, %s)"),
		"contains-all":  onTexts("contains_all(%s, %s)"),
		"icontains-any": onTexts("any(%[2]s, lower(%[1]s) contains lower(#))"),
		"icontains-all": onTexts("all(%[2]s, lower(%[1]s) contains lower(#))"),
		"regex":         matchesRegex,
		"is-json":       isJSON,
		"contains-json": containsJSON,
		"levenshtein":   levenshtein,
		"word-count":    wordCount,
		"latency":       latency,
		"cost":          cost,
		"is-refusal":    isRefusal,
		"finish-reason": finishReason,

		"is-valid-openai-tools-call": validCalls, "is-valid-openai-function-call": validCalls, "is-valid-function-call": validCalls,
		"tool-call-f1": callsF1,

		"similar": similar, "similar:cosine": similar,
		"llm-rubric": rubric(""), "model-graded-closedqa": rubric(""),
		"factuality": rubric(consistentWith), "model-graded-factuality": rubric(consistentWith),
	}
})

func onText(format string) func(*assertion) (check, error) {
	return func(a *assertion) (check, error) {
		text, err := a.text()
		return check{holds: fmt.Sprintf(format, a.output, slot), value: text}, err
	}
}

func onTexts(format string) func(*assertion) (check, error) {
	return func(a *assertion) (check, error) {
		texts, err := a.texts()
		return check{holds: fmt.Sprintf(format, a.output, slot), value: texts}, err
	}
}

func equals(a *assertion) (check, error) {
	switch {
	case a.value == nil:
		return check{}, errors.New("equals needs a value")
	case a.value.IsScalar():
		return check{holds: a.output + " == " + slot, value: nunjucks.Text(a.value)}, nil
	}
	// A schema tells 5 from "5", which == does not.
	return check{holds: fmt.Sprintf("is_json(%s) and matches_schema(%[1]s, %s)", a.output, literal(`{"const":`+a.value.JSON()+"}"))}, nil
}

func matchesRegex(a *assertion) (check, error) {
	source, err := a.text()
	if err == nil {
		source, err = a.regex(source)
	}
	return check{holds: a.output + " matches " + slot, value: source}, err
}

// schema returns the literal of the assertion's JSON Schema, or "" if it has none.
func (a *assertion) schema() (string, error) {
	schema := a.value
	if schema.Kind() == tree.String {
		var err error
		if schema, err = tree.ReadYAML([]byte(schema.Text())); err != nil {
			return "", fmt.Errorf("the schema of %s: %w", a.kind, err)
		}
	}
	switch schema.Kind() {
	case tree.Null:
		return "", nil
	case tree.Map:
		// promptfoo's validator reads the seventh draft.
		return literal(tree.Merge(tree.NewMap(textField("$schema", "http://json-schema.org/draft-07/schema#")), withNullTypes(schema)).JSON()), nil
	}
	return "", fmt.Errorf("the value of %s must be a JSON Schema", a.kind)
}

func isJSON(a *assertion) (check, error) {
	holds := "is_json(" + a.output + ")"
	schema, err := a.schema()
	if schema != "" {
		holds += fmt.Sprintf(" and matches_schema(%s, %s)", a.output, schema)
	}
	return check{holds: holds}, err
}

func containsJSON(a *assertion) (check, error) {
	schema, err := a.schema()
	if schema == "" {
		return check{holds: fmt.Sprintf("len(find_json(%s)) > 0", a.output)}, err
	}
	return check{holds: fmt.Sprintf("any(find_json(%s), matches_schema(#, %s))", a.output, schema)}, err
}

func levenshtein(a *assertion) (check, error) {
	text, err := a.text()
	return check{holds: fmt.Sprintf("edit_distance(%s, %s) <= %s", a.output, slot, a.threshold(5)), value: text}, err
}

func wordCount(a *assertion) (check, error) {
	var bounds []string
	for _, bound := range []struct {
		operator string
		node     *tree.Node
	}{{"==", a.value}, {">=", a.value.Get("min")}, {"<=", a.value.Get("max")}} {
		if number, ok := bound.node.Number(); ok {
			bounds = append(bounds, fmt.Sprintf("len(find_all(%s, `\\S+`)) %s %s", a.output, bound.operator, draft.Format(number)))
		}
	}
	if len(bounds) == 0 || len(bounds) < len(a.value.Children()) {
		return check{}, errors.New("word-count needs a number, or a table of min and max")
	}
	return check{holds: strings.Join(bounds, " and ")}, nil
}

func latency(a *assertion) (check, error) {
	switch {
	case a.node.Get("threshold") == nil:
		return check{}, errors.New("latency needs a threshold in milliseconds")
	case a.onlyEchoes():
		return check{}, unsupported("echo asks no model")
	}
	return check{holds: "latency_ms <= " + a.threshold(0)}, nil
}

func cost(a *assertion) (check, error) {
	switch {
	case !a.priced:
		return check{}, unsupported("jostle has no list of prices; give every provider inputCost and outputCost")
	case a.node.Get("threshold") == nil:
		return check{}, unsupported("it has no threshold, and the report has the cost")
	}
	return check{holds: "cost <= " + a.threshold(0)}, nil
}

func isRefusal(*assertion) (check, error) {
	return check{}, unsupported(`it goes by promptfoo's own list of phrases; assert = "refused" goes by jostle's`)
}

func finishReason(a *assertion) (check, error) {
	text, err := a.text()
	return check{holds: `replace(lower(finish_reason ?? ""), "function_call", "tool_calls") == ` + slot, value: strings.ToLower(text)}, err
}

func similar(a *assertion) (c check, err error) {
	const least = 0.75
	if a.value.Kind() == tree.List {
		c.value, err = a.texts()
		c = a.scored(fmt.Sprintf("max(map(%s, similar(%s, #)))", slot, a.output), least, c.value)
	} else {
		c.value, err = a.text()
		c = a.scored(fmt.Sprintf("similar(%s, %s)", a.output, slot), least, c.value)
	}
	return c, cmp.Or(err, a.needHelper(embedderTable, a.node, a.row))
}

func rubric(lead string) func(*assertion) (check, error) {
	return func(a *assertion) (check, error) {
		if cmp.Or(a.node.Get("rubricPrompt"), a.row.options.Get("rubricPrompt")) != nil {
			return check{}, unsupported("jostle's judge has a prompt of its own, and takes no rubricPrompt")
		}
		if lead != "" && a.row.options.Get("factuality") != nil {
			return check{}, unsupported("jostle's judge takes no options.factuality")
		}
		if len(a.value.Children()) > 0 {
			a.value = tree.NewText(a.value.JSON())
		}
		text, err := a.text()
		// promptfoo's grader must say pass, whatever the threshold. For jostle's that is a half.
		const passing = 0.5
		given, _ := a.node.Get("threshold").Number()
		score := fmt.Sprintf("judge(%s, %s)", slot, a.output)
		c := check{holds: score + " >= " + draft.Format(max(given, passing)), score: score, value: lead + text}
		return c, cmp.Or(err, a.needHelper(judgeTable, a.node, a.row))
	}
}
