package openlayer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/jostle/jostle/rules/importer/internal/draft"
	"github.com/jostle/jostle/rules/importer/internal/tree"
)

// threshold is one entry of a test's thresholds.
type threshold struct {
	*draft.Draft
	node              *tree.Node
	task, measurement string
	// alone says that the test has no other threshold.
	alone bool
}

func (t *threshold) rule(subtype string) rule {
	if t.node.Get("thresholdMode").Text() == "automatic" {
		return rule{skip: "an automatic threshold needs Openlayer's history; give it a value"}
	}
	switch subtype {
	case "stringValidation":
		return t.stringValidation()
	case "characterLength":
		return t.total("CharacterLength", "len(string("+t.column()+"))")
	case "sentenceLength":
		return t.sentenceLength()
	case "isJson":
		return t.share("isJsonRow", "is_json("+t.column()+")", true)
	case "containsValidUrl":
		return t.share("containsValidUrlRow", "is_url("+t.column()+")", true)
	case "containsPii":
		return t.personalData()
	case "specialCharactersRatio":
		return t.share("specialCharacters", t.column()+` matches "[\\p{L}\\p{N}]" or trim(`+t.column()+`) == ""`, false)
	case "illFormedRowCount":
		return t.share("illFormedRow", "2 * count(split("+t.column()+`, ""), # matches "[\\p{L}\\p{M}]") >= len(`+t.column()+")", false)
	case "expectColumnAToBeInColumnB":
		return t.membership()
	case "duplicateRowCount":
		return t.rows("duplicateRow", "duplicate_rows")
	case "nullRowCount":
		return t.rows("nullRow", "null_rows")
	case "rowCount":
		return t.rows("row", "rows")
	case "columnAverage", "columnStatistic":
		return t.statistic(subtype)
	case "metricThreshold":
		return t.metric()
	case "llmRubricThreshold", "llmRubricThresholdV2":
		return t.rubric()
	case "customMetricThreshold":
		return rule{skip: "a custom metric runs in Openlayer; write it as an expression or a plugin check"}
	case "isCode":
		return rule{skip: "isCode needs a parser for the language; write it as a plugin check"}
	case "sqlQuery":
		return rule{skip: "sqlQuery needs a SQL engine; write it with where and threshold"}
	}
	return rule{skip: fmt.Sprintf("jostle has no equal of the subtype %q", subtype)}
}

// parameter takes insightParameters as a list of {name, value}, or as an object.
func (t *threshold) parameter(name string) *tree.Node {
	parameters := t.node.Get("insightParameters")
	for _, parameter := range parameters.Children() {
		if parameter.Get("name").Text() == name {
			return parameter.Get("value")
		}
	}
	return parameters.Get(name)
}

func (t *threshold) columnName() string { return cmp.Or(t.Text(t.parameter("column_name")), "output") }

func (t *threshold) column() string { return column(t.columnName()) }

func (t *threshold) operator() string { return t.node.Get("operator").Text() }

// compare returns the condition that the threshold puts on a number.
func (t *threshold) compare(number string) string {
	if !slices.Contains(comparisons(), t.operator()) {
		t.Unknown(cmp.Or(t.node.Get("operator"), t.node), "threshold operator", t.operator(), comparisons())
	}
	value, ok := t.node.Get("value").Number()
	if !ok {
		t.Mistake(cmp.Or(t.node.Get("value"), t.node), "the threshold on %s needs a number as its value", t.measurement)
	}
	return number + " " + comparison(t.operator()) + " " + draft.Format(value)
}

// compareShare refuses a percentage, which as a fraction would let every row pass.
func (t *threshold) compareShare(share string) string {
	if value := t.node.Get("value"); value != nil {
		if _, ok := value.Number(); ok {
			t.Fraction(value)
		}
	}
	return t.compare(share)
}

func (t *threshold) unsupported() rule {
	if t.measurement == "" {
		t.Mistake(t.node, "a threshold needs a measurement")
	}
	return rule{skip: fmt.Sprintf("jostle has no equal of the measurement %q", t.measurement)}
}

func asserting(expression string) draft.Table { return draft.Table{{Key: "assert", Value: expression}} }

// onTotals is a rule that judges no single row.
func onTotals(gate string) rule { return rule{keys: asserting("true"), gate: gate} }

// share gates the count or the share of the rows that pass the assertion, or else of those that fail it.
func (t *threshold) share(prefix, assertion string, passing bool) rule {
	return t.gateRows(prefix, asserting(assertion), passing)
}

func (t *threshold) gateRows(prefix string, keys draft.Table, passing bool) rule {
	count, rate := "failed", "fail_rate"
	if passing {
		count, rate = "passed", "pass_rate"
	}
	switch strings.TrimPrefix(strings.ToLower(t.measurement), strings.ToLower(prefix)) {
	case "count":
		return rule{keys: keys, gate: t.compare(count)}
	case "percentage", "ratio":
		return rule{keys: keys, gate: t.compareShare(rate)}
	}
	return t.unsupported()
}

func (t *threshold) rows(prefix, count string) rule {
	switch t.measurement {
	case prefix + "Count":
		return onTotals(t.compare(count))
	case prefix + "Percentage":
		return onTotals(t.compareShare(count + " / rows"))
	}
	return t.unsupported()
}

// total gates a measurement such as maxLatency, where the noun is Latency.
func (t *threshold) total(noun, number string) rule {
	statistic, ok := strings.CutSuffix(t.measurement, noun)
	if !ok {
		return t.unsupported()
	}
	return t.aggregate(statistic, number)
}

// aggregate makes a cap on a maximum, or a floor on a minimum, a rule on each row, so that the report
// shows the rows that break it.
func (t *threshold) aggregate(statistic, number string) rule {
	switch statistic {
	case "total":
		statistic = "sum"
	case "average":
		statistic = "mean"
	case "max", "min":
		if t.alone && strings.HasPrefix(t.operator(), map[string]string{"max": "<", "min": ">"}[statistic]) {
			return rule{keys: asserting(t.compare(number))}
		}
	}
	if !slices.Contains([]string{"mean", "sum", "min", "max", "median", "p50", "p90", "p95", "p99"}, statistic) {
		return t.unsupported()
	}
	if !strings.HasPrefix(number, "(") {
		number = "(" + number + ")"
	}
	return onTotals(t.compare(statistic + number))
}

func (t *threshold) statistic(subtype string) rule {
	statistic := "mean"
	if subtype == "columnStatistic" {
		statistic = strings.ToLower(t.Text(t.parameter("statistic")))
	}
	if t.parameter("column_name") == nil || statistic == "" {
		return rule{skip: subtype + " is translated only with the parameters column_name and, for a statistic, statistic"}
	}
	r := t.aggregate(statistic, t.column())
	if r.skip != "" {
		r.skip = fmt.Sprintf("jostle has no equal of the statistic %q", statistic)
	}
	r.where = filled(t.column())
	if measured[t.columnName()] != "" {
		// No one column must be there, so data with none of them would be skipped.
		r.gate = "rows > 0 and " + cmp.Or(r.gate, "failed == 0")
	}
	return r
}

func (t *threshold) sentenceLength() rule {
	pick, ok := strings.CutSuffix(t.measurement, "SentenceLength")
	if !ok || pick != "max" && pick != "min" {
		return t.unsupported()
	}
	return t.aggregate(pick, fmt.Sprintf("(sentence_count(%[1]s) == 0 ? 0 : %[2]s(map(sentences(%[1]s), len(#))))", t.column(), pick))
}

func (t *threshold) membership() rule {
	a, b := t.Text(t.parameter("column_a_name")), t.Text(t.parameter("column_b_name"))
	if a == "" || b == "" {
		return rule{skip: "expectColumnAToBeInColumnB is translated only with the parameters column_a_name and column_b_name"}
	}
	return t.share("failingRow", column(a)+" in "+column(b), false)
}
