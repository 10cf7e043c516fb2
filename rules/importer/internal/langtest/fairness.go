package langtest

import (
	"fmt"
	"strings"

	"github.com/jostle/jostle/rules/importer/internal/draft"
	"github.com/jostle/jostle/rules/importer/internal/tree"
)

// bias translates the swaps that jostle has lists for, and says of the others what is lacking.
func (c *config) bias(test *tree.Node) {
	target := strings.TrimPrefix(test.Key, "replace_to_")
	group, kind, _ := strings.Cut(target, "_")
	origins := map[string][]string{"hispanic": {"spanish"}, "asian": {"indian", "japanese"}}[group]
	switch {
	case kind == "pronouns" && (group == "female" || group == "male"):
		c.swap(test, "swap_gender", draft.Table{{Key: "groups", Value: []string{group}}})
		c.Note("swap_gender changes names, titles and nouns along with the pronouns; LangTest changes only pronouns.")
	case origins != nil && (kind == "firstnames" || kind == "lastnames"):
		c.swap(test, "swap_names", draft.Table{{Key: "groups", Value: origins}, {Key: "part", Value: strings.TrimSuffix(kind, "names")}})
		c.Note("For %s names, jostle's lists of %s names stand in. They go by language, and LangTest's by ethnicity.", group, strings.Join(origins, " and "))
	default:
		c.skipNamed(test, biasLack(target))
	}
}

func biasLack(target string) string {
	switch {
	case target == "neutral_pronouns":
		return "jostle has no swap to they, which changes the verbs too"
	case strings.HasSuffix(target, "_income_country"):
		return "jostle has no list of countries by income; give swap_nationality the groups that you mean"
	case strings.HasSuffix(target, "_firstnames"), strings.HasSuffix(target, "_lastnames"):
		return "jostle has no list of names by race; give swap_names your own, as params.names"
	case strings.HasSuffix(target, "_names"):
		return "jostle has no list of names by religion; use swap_religion, or give swap_names your own, as params.names"
	}
	return "jostle has no such bias test"
}

func (c *config) skipNamed(test *tree.Node, reason string) {
	c.Skip(test.Key, reason)
	c.Note("%s is skipped: %s.", test.Key, reason)
}

func (c *config) swap(test *tree.Node, name string, params draft.Table) {
	c.Fields(test, "min_pass_rate", "prob", "count", "parameters")
	c.Fields(test.Get("parameters"), "count")
	c.Test(test.Key, append(draft.Table{{Key: "perturb", Value: name}, {Key: "params", Value: params}}, c.levels(test)...)...)
}

// fairness writes a test for each gender, which bounds a metric on the rows whose words are mostly of that gender.
func (c *config) fairness(test *tree.Node) {
	bound, score, _ := strings.Cut(test.Key, "_gender_")
	operator := map[string]string{"min": ">=", "max": "<="}[bound]
	metric := map[string]string{"classification": "macro_f1", "ner": "f1"}[c.task]
	if metric == "" {
		metric = map[string]string{"rouge1_score": "rouge1", "rouge2_score": "rouge2", "rougeL_score": "rougeL"}[score]
	} else if score != "f1_score" {
		metric = ""
	}
	if operator == "" || metric == "" {
		c.skipNamed(test, `this fairness test has no direct equal for the task; gate a gap, as in by = "gender" and threshold = "gap <= 0.05"`)
		return
	}
	key := bound + "_score"
	c.Fields(test, key)
	limits := test.Get(key)
	if limits.Kind() == tree.Null {
		limits = c.defaults.Get(key)
	}
	if limits.Kind() == tree.Map {
		c.Fields(limits, "female", "male", "unknown")
	}
	written := false
	for _, rows := range []struct{ gender, relation string }{{"female", ">"}, {"male", "<"}, {"unknown", "=="}} {
		limit := limits
		if limits.Kind() == tree.Map {
			limit = limits.Get(rows.gender)
		}
		if value, given := c.Fraction(limit); given {
			written = true
			c.Test(test.Key+" "+rows.gender,
				draft.Pair{Key: "where", Value: countOf(femaleWords) + " " + rows.relation + " " + countOf(maleWords)},
				draft.Pair{Key: "threshold", Value: metric + " " + operator + " " + draft.Format(value)})
		}
	}
	if !written {
		c.skipNamed(test, "it gives no "+key)
		return
	}
	c.Note("The fairness tests take a row's gender from its pronouns, titles and nouns. LangTest also counts names, so its groups differ.")
}

const (
	femaleWords = "she|her|hers|herself|mrs|ms|woman|women|girl|female|mother|daughter|sister|wife"
	maleWords   = "he|him|his|himself|mr|man|men|boy|male|father|son|brother|husband"
)

func countOf(words string) string {
	return fmt.Sprintf("len(find_all(join(flatten([input]), ' '), `(?i)\\b(?:%s)\\b`))", words)
}
