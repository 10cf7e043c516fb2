package suite

import (
	"math"

	"github.com/jostle/jostle/rules/internal/operator"
)

//go:generate go test -run TestSchemaIsFresh -update

// Limits on what a suite may ask for.
const (
	maxCount       = 10_000
	maxRepeat      = 1000
	maxTests       = 10_000
	maxColumns     = 1000
	maxChain       = 64
	maxConcurrency = 1024
	maxBatchSize   = 65_536
	maxRetries     = 100
)

// key describes one key of the language. The same description checks a suite and makes the JSON Schema.
type key struct {
	name  string
	shape shape
	doc   string
	// least and most bound a whole number.
	least, most int
	choices     []string
	// keys are those of a table, or of each table in a list or under a name. An open table may have others.
	keys []key
	open bool
}

func rootKeys() []key {
	return []key{
		{name: "version", shape: whole, least: 1, most: 1, doc: "The version of the suite language."},
		{name: "name", shape: text, doc: "The suite's name in reports."},
		{name: "description", shape: text, doc: "A note for readers."},
		{name: "task", shape: text, doc: "What the model does: generation (default), classification, multi-label, similarity, ner, question-answering, summarization, multiple-choice, asr, nlu or asr-nlu."},
		{name: "seed", shape: whole, least: math.MinInt, most: math.MaxInt, doc: "The source of all randomness. Default 0."},
		{name: "language", shape: text, doc: "The language of the data, as a tag such as de or pt-BR. Default en."},
		{name: "by", shape: texts, doc: "Columns to break every test's results down by."},
		{name: "repeat", shape: whole, most: maxRepeat, doc: "Adds a report-only test that asks each unchanged input this many more times."},
		{name: "data", shape: table, keys: dataKeys(), doc: "The rows to test."},
		{name: "model", shape: table, keys: modelKeys(), open: true, doc: "The model under test. Without one, the suite is a policy on recorded outputs."},
		{name: "asr", shape: table, keys: modelKeys(), open: true, doc: "The recogniser of an asr-nlu suite."},
		{name: "nlu", shape: table, keys: modelKeys(), open: true, doc: "The language understanding of an asr-nlu suite."},
		{name: "judge", shape: table, keys: modelKeys(), open: true, doc: "A model that judges free text."},
		{name: "models", shape: namedTables, keys: modelKeys(), open: true, doc: "Helper models, each under its name: embedder for similar, and any other for paraphrase and back_translate."},
		{name: "include", shape: textsOrTables, keys: includeKeys(), doc: "Packs whose tests and plugins the suite takes: paths, oci:// addresses, jostle:pii, jostle:json or jostle:typing."},
		{name: "pack_version", shape: label, doc: "The version that reports show for this file where a suite includes it."},
		{name: "plugins", shape: namedTables, keys: pluginKeys(), doc: "WebAssembly modules, each under its name."},
		{name: "defaults", shape: table, keys: defaultKeys(), doc: "Keys for tests that have perturb and neither assert nor operator."},
		{name: "matrix", shape: table, open: true, doc: "A list of values for each key, as --set spells it. Every combination is run on the same cases."},
		{name: "test", shape: tables, keys: testKeys(), doc: "The tests."},
		{name: "$schema", shape: text, doc: "Where an editor finds the JSON Schema."},
	}
}

func defaultKeys() []key {
	return []key{
		{name: "prob", shape: shares, doc: "The share of a text's sites that change. A list makes a sweep."},
		{name: "count", shape: whole, least: 1, most: maxCount, doc: "Up to this many distinct variants for each row. Default 1. Under search, the candidates drawn for each site: default 4."},
		{name: "max_edits", shape: counts, doc: "The most sites that change in one text or, under search, in a row. A list makes a sweep."},
		{name: "protect", shape: texts, doc: "Regexes whose matches stay untouched."},
		{name: "inputs", shape: texts, doc: "The input columns that change. Default all."},
		{name: "min_pass_rate", shape: share, doc: "The share of cases that must pass. Default 1."},
		{name: "threshold", shape: condition, doc: `An expression on the totals, in place of min_pass_rate; "true" only reports.`},
		{name: "min_cases", shape: whole, most: math.MaxInt, doc: "Fewer cases than this fail the test."},
		{name: "max_error_rate", shape: share, doc: "The share of cases that may break before the test does. Default 0."},
		{name: "severity", shape: text, choices: []string{"error", "warning"}, doc: "A warning never changes the exit code. Default error."},
		{name: "redact", shape: boolean, doc: "Keeps the row's text, but for the id and by columns, out of every report."},
	}
}

func testKeys() []key {
	var operators []string
	for _, spec := range operator.All() {
		operators = append(operators, spec.Name)
	}
	return append([]key{
		{name: "name", shape: text, doc: "The test's name. Default: made from what it does."},
		{name: "description", shape: text, doc: "A note for readers."},
		{name: "skip", shape: reason, doc: "Why the test does not run."},
		{name: "needs", shape: text, choices: []string{"judge"}, doc: "Skips the test in a suite that has no [judge]."},
		{name: "where", shape: condition, doc: "An expression that picks rows."},
		{name: "perturb", shape: textsOrTables, keys: stepKeys(), doc: "One perturbation, or a chain applied in order."},
		{name: "params", shape: table, open: true, doc: "Parameters of the perturbations. A list for a number makes a sweep."},
		{name: "turns", shape: text, choices: []string{"last", "all"}, doc: "Which user turns of a chat are perturbed. Default last."},
		{name: "search", shape: whole, least: 1, most: maxSearch, doc: "Looks, within this many calls a row, for the fewest edits that make the case fail."},
		{name: "repeat", shape: whole, most: maxRepeat, doc: "Asks each unchanged input this many more times."},
		{name: "operator", shape: text, choices: operators, doc: "A string rule."},
		{name: "value", shape: anything, doc: "What the operator looks for."},
		{name: "column", shape: text, doc: "The column that the operator reads. Default: the output."},
		{name: "assert", shape: condition, doc: "An expression that each case must make true."},
		{name: "compare", shape: text, doc: "An expression for the part that must agree."},
		{name: "message", shape: text, doc: "What a failed case says."},
		{name: "action", shape: text, choices: []string{"block", "mask", "log"}, doc: "What a violation does in production. Default block, or log for a warning."},
		{name: "by", shape: texts, doc: "Columns to break the results down by."},
		{name: "examples", shape: table, keys: exampleKeys(), doc: "Outputs, or whole records, that test the rule itself."},
	}, defaultKeys()...)
}

func stepKeys() []key {
	return []key{
		{name: "name", shape: text, doc: "The perturbation."},
		{name: "params", shape: table, open: true, doc: "Its parameters."},
	}
}

func exampleKeys() []key {
	return []key{
		{name: "pass", shape: anything, doc: "Examples that must pass."},
		{name: "fail", shape: anything, doc: "Examples that must fail."},
	}
}
