package text

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/record"
)

// maxLabels is the most distinct labels that are counted on each side.
const maxLabels = 10_000

// labelCounts counts labels by key. Past maxLabels it forgets them all, which unlike keeping the first
// ones does not depend on order.
type labelCounts struct {
	ByKey   map[string]*labelCount `json:"by_key,omitempty"`
	TooMany bool                   `json:"too_many,omitempty"`
}

type labelCount struct {
	// Name is the spelling that sorts last, which prefers lower case.
	Name    string `json:"name"`
	Count   int    `json:"count"`
	Correct int    `json:"correct,omitempty"`
}

func (c *labelCounts) add(l label, count, correct int) {
	if c.TooMany {
		return
	}
	entry := c.ByKey[l.key]
	if entry == nil {
		if len(c.ByKey) >= maxLabels {
			*c = labelCounts{TooMany: true}
			return
		}
		if c.ByKey == nil {
			c.ByKey = map[string]*labelCount{}
		}
		entry = new(labelCount)
		c.ByKey[strings.Clone(l.key)] = entry
	}
	if l.name > entry.Name {
		entry.Name = strings.Clone(l.name)
	}
	entry.Count += count
	entry.Correct += correct
}

func (c *labelCounts) merge(other *labelCounts) {
	if other.TooMany {
		*c = labelCounts{TooMany: true}
	}
	for key := range other.ByKey {
		entry := other.get(key)
		c.add(label{key, entry.Name}, entry.Count, entry.Correct)
	}
}

func (c *labelCounts) get(key string) labelCount {
	if entry := c.ByKey[key]; entry != nil {
		return *entry
	}
	return labelCount{}
}

// keys are in order of number, then of text.
func (c *labelCounts) keys() []string {
	return slices.SortedFunc(maps.Keys(c.ByKey), func(a, b string) int {
		x, _ := record.Number(a)
		y, _ := record.Number(b)
		return cmp.Or(cmp.Compare(x, y), cmp.Compare(a, b))
	})
}

// maxListedLabels is the most labels that a message names.
const maxListedLabels = 6

func (c *labelCounts) String() string {
	if c.TooMany {
		return fmt.Sprintf("over %d different texts", maxLabels)
	}
	var names []string
	for i, key := range c.keys() {
		if i == maxListedLabels {
			return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(c.ByKey)-i)
		}
		names = append(names, record.Shown(c.get(key).Name))
	}
	return strings.Join(names, ", ")
}

// labelTable holds what was expected and what was answered, for classes or entity types.
type labelTable struct {
	Expected labelCounts `json:"expected"`
	Answered labelCounts `json:"answered"`
}

func (t *labelTable) merge(other *labelTable) {
	t.Expected.merge(&other.Expected)
	t.Answered.merge(&other.Answered)
}

// addAnswered counts a label of an item's answer, and returns the key that it is counted under. One that
// is in the open already is not worth concealing.
func (t *labelTable) addAnswered(config *task.Config, item *task.Item, l label) string {
	isOpen := t.Answered.ByKey[l.key] != nil || t.Expected.ByKey[l.key] != nil
	if !isOpen && !t.Answered.TooMany {
		name := config.ConcealEcho(item, l.key, l.name)
		l = label{name.Key, name.Text}
	}
	t.Answered.add(l, 1, 0)
	return l.key
}

// rename returns the names that changed. Redact leaves the usual words for yes and no, since metrics
// depend on their meaning.
func (t *labelTable) rename(rename task.Renamer) map[string]task.Name {
	var names []task.Name
	for _, key := range t.keys() {
		names = append(names, task.Name{Key: key, Text: t.score(key).Label, Open: t.Expected.ByKey[key] != nil || key == "" || polarity(key) != 0})
	}
	changed := rename(names)
	for _, side := range []*labelCounts{&t.Expected, &t.Answered} {
		for key, name := range changed {
			if entry := side.ByKey[key]; entry != nil {
				delete(side.ByKey, key)
				side.add(label{name.Key, name.Text}, entry.Count, entry.Correct)
			}
		}
	}
	return changed
}

// redacted reports whether a key is that of an answer which may not be named.
func (t *labelTable) redacted(key string) bool {
	return t.Expected.ByKey[key] == nil && t.Answered.get(key).Name == task.Redacted
}

func (t *labelTable) complete() bool { return !t.Expected.TooMany && !t.Answered.TooMany }

// keys lists the data's labels, then those that only the model has.
func (t *labelTable) keys() []string {
	return append(t.Expected.keys(), slices.DeleteFunc(t.Answered.keys(), func(key string) bool {
		return t.Expected.ByKey[key] != nil
	})...)
}

func (t *labelTable) score(key string) report.LabelScore {
	expected, answered := t.Expected.get(key), t.Answered.get(key)
	return report.LabelScore{
		Label:     cmp.Or(expected.Name, answered.Name, "(empty)"),
		Support:   expected.Count,
		Precision: ratio(expected.Correct, answered.Count),
		Recall:    ratio(expected.Correct, expected.Count),
		F1:        ratio(2*expected.Correct, expected.Count+answered.Count),
	}
}

// macro averages over every label that was expected or answered, as scikit-learn does.
func (t *labelTable) macro() report.LabelScore {
	var sum report.LabelScore
	keys := t.keys()
	for _, key := range keys {
		score := t.score(key)
		sum.Precision += score.Precision
		sum.Recall += score.Recall
		sum.F1 += score.F1
	}
	n := float64(len(keys))
	return report.LabelScore{Precision: sum.Precision / n, Recall: sum.Recall / n, F1: sum.F1 / n}
}

// maxStrayLabels is the most labels that a report lists beside the data's own.
const maxStrayLabels = 20

func (t *labelTable) scores() []report.LabelScore {
	if !t.complete() {
		return nil
	}
	var scores []report.LabelScore
	keys := slices.DeleteFunc(t.keys(), t.redacted)
	for _, key := range keys[:min(len(keys), len(t.Expected.ByKey)+maxStrayLabels)] {
		scores = append(scores, t.score(key))
	}
	return scores
}

// mismatch returns an error with the cure if no label of the model's is one of the data's.
func (t *labelTable) mismatch(recorded bool) error {
	if len(t.Expected.ByKey) == 0 || len(t.Answered.ByKey) == 0 || len(t.keys()) < len(t.Expected.ByKey)+len(t.Answered.ByKey) {
		return nil
	}
	// A few rows that are all answered wrongly show one class on each side, and are a finding.
	if expected, answered := t.Expected.keys(), t.Answered.keys(); len(expected) == 1 && len(answered) == 1 &&
		usualOpposites(expected[0], answered[0]) {
		return nil
	}
	if recorded {
		return fmt.Errorf("the recorded outputs (%v) never match the expected labels (%v); "+
			"name the right columns with output and expected in [data], or write both with the same labels", &t.Answered, &t.Expected)
	}
	return fmt.Errorf("the model's labels (%v) never match the data's (%v); "+
		"map the model's own, on the left, to the data's in [model], as in labels = { %s }", &t.Answered, &t.Expected, t.guessMap())
}

func usualOpposites(a, b string) bool {
	switch min(a, b) + " " + max(a, b) {
	case "0 1", "-1 1", "no yes", "neg pos", "negative positive":
		return true
	}
	return false
}

// guessMap pairs the labels by their usual meaning or by a shared beginning, and leaves the rest open.
func (t *labelTable) guessMap() string {
	quote := func(text string) []byte {
		quoted, _ := json.Marshal(text) // a JSON string is a TOML string
		return quoted
	}
	var pairs []string
	answered, expected := t.Answered.keys(), t.Expected.keys()
	for _, from := range answered[:min(len(answered), maxListedLabels)] {
		to := "..."
		for _, key := range expected {
			if polarity(from) != 0 && polarity(from) == polarity(key) && len(expected) <= 2 || from == "label_"+key ||
				min(len(from), len(key)) >= 3 && (strings.HasPrefix(key, from) || strings.HasPrefix(from, key)) {
				to = t.Expected.get(key).Name
			}
		}
		pairs = append(pairs, fmt.Sprintf("%s = %s", quote(t.Answered.get(from).Name), quote(to)))
	}
	return strings.Join(pairs, ", ")
}
