// Package langtest translates a LangTest config.
package langtest

import (
	"slices"
	"strings"

	"github.com/jostle/jostle/rules/importer/internal/draft"
	"github.com/jostle/jostle/rules/importer/internal/tree"
	"github.com/jostle/jostle/rules/internal/near"
)

// defaultPassRate is LangTest's gate where a config gives none.
const defaultPassRate = 0.65

func categories() []string {
	return strings.Fields(`robustness accuracy bias fairness representation performance toxicity security safety
		sensitivity sycophancy grammar clinical stereotype stereoset ideology political legal factuality disinformation`)
}

func settings() []string {
	return []string{"task", "model_parameters", "evaluation", "embeddings", "benchmarking"}
}

// Detect reports whether a document is a LangTest config, or a part of one.
func Detect(root *tree.Node) bool {
	if root.Get("test") != nil {
		return false
	}
	return root.Get("tests").Kind() == tree.Map && root.Get("tests").Get("perturb") == nil ||
		slices.ContainsFunc(root.Children(), func(child *tree.Node) bool {
			_, known := parametersOf(child.Key)
			return known || child.Key == chainTest || slices.Contains(categories(), child.Key)
		})
}

// NearMiss reports whether a document looks like one test whose name is misspelt.
func NearMiss(root *tree.Node) bool {
	return slices.ContainsFunc(root.Children(), func(child *tree.Node) bool {
		return child.Key != "defaults" && child.Get("min_pass_rate") != nil
	})
}

// entry is one test of a config.
type entry struct {
	category string
	*tree.Node
}

type config struct {
	*draft.Draft
	root, defaults *tree.Node
	entries        []entry
	task           string
}

// Translate writes the suite for a config.
func Translate(d *draft.Draft, root *tree.Node) {
	c := &config{Draft: d, root: root}
	c.collect(root)
	if len(c.entries) == 0 && len(d.Mistakes) == 0 {
		d.Mistake(root, "the config has no tests; add one under tests: robustness:, such as uppercase:")
	}
	d.Comment("Translated from a LangTest config, which names no data and no model. Give them as in: " +
		"jostle run SUITE reviews.csv --set model.type=vader")
	if c.task = d.Text(root.Get("task")); c.task == "" {
		c.task = c.likelyTask()
		d.Note("A LangTest config names no task, so %s is assumed; --set task=... changes it.", c.task)
	}
	c.task = strings.TrimPrefix(c.task, "text-")
	d.Start(c.task)
	c.model()

	gate, given := d.Fraction(c.defaults.Get("min_pass_rate"))
	if !given {
		gate = defaultPassRate
	}
	d.Table("defaults", draft.Pair{Key: "min_pass_rate", Value: gate})
	for _, test := range c.entries {
		switch test.category {
		case "robustness":
			c.robustness(test.Node)
		case "accuracy":
			c.accuracy(test.Node)
		case "bias":
			c.bias(test.Node)
		case "fairness":
			c.fairness(test.Node)
		default:
			d.Skip(test.Key, "jostle has no "+test.category+" tests")
			d.Note("The %s tests are skipped, since jostle has none.", test.category)
		}
	}
}

// collect finds the tests, with or without the levels tests: and robustness: above them.
func (c *config) collect(level *tree.Node) {
	for _, field := range c.Fields(level) {
		_, isTest := parametersOf(field.Key)
		switch {
		case level == c.root && slices.Contains(settings(), field.Key):
		case level == c.root && field.Key == "tests":
			c.collect(field)
		case field.Key == "defaults":
			c.setDefaults(field)
		case isTest || field.Key == chainTest:
			c.entries = append(c.entries, entry{"robustness", field})
		case slices.Contains(categories(), field.Key) || level != c.root && isOtherCategory(field):
			c.category(field)
		case level == c.root:
			c.Unknown(field, "key", field.Key, slices.Concat([]string{"tests", "defaults"}, settings(), categories(), testNames()))
		default:
			c.Unknown(field, "category", field.Key, slices.Concat([]string{"defaults"}, categories(), testNames()))
		}
	}
}

// isOtherCategory tells a category that LangTest has gained, or a user's own, from a misspelt name.
func isOtherCategory(field *tree.Node) bool {
	return field.Kind() == tree.Map && field.Get("min_pass_rate") == nil &&
		near.Name(field.Key, append(testNames(), "robustness", "accuracy", "defaults")) == ""
}

func (c *config) category(field *tree.Node) {
	tests := c.Fields(field)
	for _, test := range tests {
		if test.Key == "defaults" && field.Key == "robustness" {
			c.setDefaults(test)
			continue
		}
		c.entries = append(c.entries, entry{field.Key, test})
	}
	if len(tests) == 0 && field.Key != "robustness" {
		c.entries = append(c.entries, entry{field.Key, field})
	}
}

func (c *config) setDefaults(field *tree.Node) {
	if c.defaults != nil {
		c.Mistake(field, "defaults is already on line %d; keep one of them", c.defaults.Line)
	}
	c.defaults = field
	for _, setting := range c.Fields(field) {
		if valid := []string{"min_pass_rate"}; setting.Key != valid[0] && near.Name(setting.Key, valid) != "" {
			c.Unknown(setting, "key", setting.Key, valid)
		}
	}
}

func (c *config) has(prefix string) bool {
	return slices.ContainsFunc(c.entries, func(test entry) bool { return strings.HasPrefix(test.Key, prefix) })
}

// likelyTask goes by the tests and settings that LangTest allows for some tasks only.
func (c *config) likelyTask() string {
	switch {
	case c.has("swap_entities") && !c.has(chainTest):
		return "ner"
	case (c.has("min_rouge") || c.has("min_gender_rouge") || c.has("max_gender_rouge")) && !c.has("min_exact_match"):
		return "summarization"
	case c.has("min_exact_match") || c.root.Get("model_parameters") != nil || c.root.Get("evaluation") != nil:
		return "question-answering"
	}
	return "classification"
}

// model keeps the prompt, which any adapter takes. The other settings depend on the adapter.
func (c *config) model() {
	if c.root.Get("evaluation") != nil || c.root.Get("embeddings") != nil {
		c.Note("evaluation and embeddings are not used: answers agree by token F1 or ROUGE, or by a [judge] model if the suite has one.")
	}
	var prompt string
	for _, setting := range c.Fields(c.root.Get("model_parameters")) {
		switch {
		case setting.Key == "user_prompt" && setting.IsScalar():
			prompt = setting.Text()
		case setting.Kind() == tree.Null:
		case draft.Secret(setting.Key):
			variable := strings.ToUpper(setting.Key)
			c.Note("The secret %s is left out. Put it in the environment as %s, and pass --set model.api_key_env=%[2]s.", setting.Key, variable)
		case setting.Kind() == tree.Number || setting.Kind() == tree.Bool:
			c.Note("model_parameters.%s is not applied; for an openai model, pass --set model.params.%[1]s=%s.", setting.Key, setting.Text())
		default:
			c.Note("model_parameters.%s is not applied; set it in [model].", setting.Key)
		}
	}
	if prompt != "" {
		c.Table("model.prompt", draft.Pair{Key: "template", Value: prompt})
	}
}

func (c *config) accuracy(test *tree.Node) {
	labels := c.task == "classification" || c.task == "ner"
	metric, translated := map[string]string{
		"min_macro_f1_score": "macro_f1", "min_exact_match_score": "exact_match",
		"min_rouge1_score": "rouge1", "min_rouge2_score": "rouge2", "min_rougeL_score": "rougeL",
	}[test.Key]
	ofLabels := metric == "macro_f1"
	if test.Key == "min_micro_f1_score" {
		// With one label for each row, the micro average of F1 is the accuracy.
		metric, translated, ofLabels = map[string]string{"classification": "accuracy", "ner": "f1"}[c.task], true, true
	}
	floor := test.Get("min_score")
	if floor == nil {
		floor = c.defaults.Get("min_score")
	}
	if !translated || labels != ofLabels || !floor.IsScalar() {
		c.Skip(test.Key, `this accuracy test has no direct equal; gate one of the task's metrics, as in threshold = "f1 >= 0.8"`)
		c.Note("The accuracy test %s is skipped.", test.Key)
		return
	}
	value, _ := c.Fraction(floor)
	c.Test(test.Key, draft.Pair{Key: "threshold", Value: metric + " >= " + draft.Format(value)})
}
