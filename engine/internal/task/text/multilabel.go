package text

import (
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/record"
)

// labelSet is in the order of its keys.
type labelSet []label

// readLabelSet takes a list that package record has read.
func readLabelSet(value any) labelSet {
	names, _ := value.([]any)
	set := make(labelSet, len(names))
	for i, name := range names {
		set[i], _ = readLabel(name)
	}
	slices.SortFunc(set, compareLabels)
	return set
}

func compareLabels(a, b label) int { return strings.Compare(a.key, b.key) }

func (s labelSet) has(l label) bool {
	_, found := slices.BinarySearchFunc(s, l, compareLabels)
	return found
}

// without names the labels that the other set lacks.
func (s labelSet) without(other labelSet) string {
	var rest labelCounts
	for _, l := range s {
		if !other.has(l) {
			rest.add(l, 1, 0)
		}
	}
	return rest.String()
}

func sameSet(a, b any) bool {
	x, okX := a.(labelSet)
	y, okY := b.(labelSet)
	return okX && okY && slices.EqualFunc(x, y, func(l, m label) bool { return l.key == m.key })
}

// multiLabeller keeps the expected set in Item.Truth and the answered one in Item.Memo.
type multiLabeller struct {
	task.Plain
	config  task.Config
	classes []label
}

func newMultiLabeller(config task.Config) (task.Scorer, error) {
	s := &multiLabeller{config: config}
	for _, name := range config.Data.Classes {
		class, _ := readLabel(name)
		s.classes = append(s.classes, class)
	}
	return s, nil
}

func (*multiLabeller) Expect(item *task.Item) error {
	if item.Expected != nil {
		item.Truth = readLabelSet(item.Expected)
	}
	return nil
}

func (*multiLabeller) Read(item *task.Item) error {
	item.Memo = readLabelSet(item.Answer.Output)
	return nil
}

func (*multiLabeller) Correct(item *task.Item) bool { return sameSet(item.Memo, item.Truth) }

func (*multiLabeller) Agrees(item *task.Item) bool { return sameSet(item.Memo, item.Original.Memo) }

func (*multiLabeller) Explain(item *task.Item) string {
	answered, _ := item.Memo.(labelSet)
	if item.Original != nil {
		before, _ := item.Original.Memo.(labelSet)
		return "the output " + difference("lost", before.without(answered), "gained", answered.without(before))
	}
	expected, labelled := item.Truth.(labelSet)
	if !labelled {
		return "the row has no expected labels"
	}
	return "the output " + difference("lacks", expected.without(answered), "wrongly has", answered.without(expected))
}

func difference(lacks, missing, has, added string) string {
	switch {
	case added == "":
		return lacks + " " + missing
	case missing == "":
		return has + " " + added
	}
	return lacks + " " + missing + " and " + has + " " + added
}

func (*multiLabeller) Describe(*task.Item, *report.Case) {}

func multiLabel() task.Spec {
	return task.Spec{
		Name:          record.MultiLabel,
		KeepsMistakes: true,
		Metrics: []task.Metric{
			{Name: "accuracy", Doc: "The share of rows with exactly the expected set of labels."},
			{Name: "micro_precision", Doc: "The share of all given labels that were expected."},
			{Name: "micro_recall", Doc: "The share of all expected labels that were given."},
			{Name: "micro_f1", Doc: "The harmonic mean of micro_precision and micro_recall."},
			{Name: "macro_f1", Doc: "The unweighted mean of the F1 of each label."},
		},
		New: newMultiLabeller,
	}
}
