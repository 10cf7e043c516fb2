package text

import (
	"fmt"
	"strings"

	"github.com/jostle/jostle/engine/internal/arrange"
	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/record"
)

// chooser scores multiple choice. It compares options, wherever they lie and however they are labelled.
type chooser struct {
	task.Plain
	config task.Config
}

func newChooser(config task.Config) (task.Scorer, error) { return &chooser{config: config}, nil }

func isLabelled(item *task.Item) bool { return item.Lists != nil && item.Lists.Right >= 0 }

// chose reports whether an item's answer is the option that lay at from in the row, or its double.
func chose(item *task.Item, from int) bool {
	if item.Choice == nil || item.Answer.Err != nil {
		return false
	}
	row := item
	if item.Original != nil {
		row = item.Original
	}
	options := row.Lists.Options
	inRow := item.Choice.From < len(options)
	return inRow && options[item.Choice.From].Text == options[from].Text
}

func (*chooser) Correct(item *task.Item) bool {
	return isLabelled(item) && chose(item, item.Lists.Right)
}

func (*chooser) Agrees(item *task.Item) bool {
	return item.Original.Choice != nil && chose(item, item.Original.Choice.From)
}

func (*chooser) Explain(item *task.Item) string {
	switch original := item.Original; {
	case item.Choice == nil:
		return "the output " + unreadable(item)
	case original != nil && original.Choice == nil:
		return "the original's output " + unreadable(original)
	case original != nil:
		return fmt.Sprintf("the output chose %s, and the original's chose %s", option(item, item.Choice.From), option(original, original.Choice.From))
	case !isLabelled(item):
		return "the row has no expected answer"
	}
	return fmt.Sprintf("the output chose %s, and the right option is %s", option(item, item.Choice.From), option(item, item.Lists.Right))
}

func unreadable(item *task.Item) string {
	if missing := readReply(item.Answer.Output).missing; missing != "" {
		return missing
	}
	if blank(item.Answer.Output) {
		return "is empty"
	}
	return "does not name one option"
}

// option names one as the item showed it, with its text where that is short.
func option(item *task.Item, from int) string {
	place := arrange.Place(item.Lists.Options, from)
	label := item.Lists.Label(place)
	if text := record.Shown(item.Lists.Options[place].Text); strings.HasPrefix(text, `"`) {
		return label + " (" + text + ")"
	}
	return label
}

func (s *chooser) Describe(item *task.Item, c *report.Case) {
	describeScores(item, c)
	chosen, right := s.places(item)
	c.ChosenPosition, c.RightPosition = chosen+1, right+1
}

// places returns where the chosen and the right option lie, or -1.
func (s *chooser) places(item *task.Item) (chosen, right int) {
	chosen, right = -1, -1
	if item.Choice != nil && item.Answer.Err == nil {
		chosen = arrange.Place(item.Lists.Options, item.Choice.From)
	}
	if s.Correct(item) {
		// Of two options with one text, the chosen one counts as the right one.
		return chosen, chosen
	}
	if isLabelled(item) {
		right = arrange.Place(item.Lists.Options, item.Lists.Right)
	}
	return chosen, right
}
