package record

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// none is the place of no option.
const none = -1

// The values of data.expected_as.
const (
	asLetter       = "letter"
	asIndex        = "index"
	asIndexFromOne = "index_from_1"
	asText         = "text"
)

func expectChoice(item *Item) error {
	lists := item.Lists
	if lists == nil || len(lists.Options) == 0 {
		return nil
	}
	if blank(item.Expected) {
		item.Expected = nil
		return nil
	}
	place, err := storedChoice(item.Expected, lists, item.ExpectedAs)
	if written, _ := scalar(item.Expected); err != nil && written == "-1" && item.ExpectedAs != asText {
		// The test splits on Hugging Face have this for a hidden answer.
		item.Expected = nil
		return nil
	}
	if err != nil {
		return fmt.Errorf("the expected value %s %w", Shown(item.Expected), err)
	}
	lists.Right, item.Expected = place, lists.Label(place)
	return nil
}

// storedChoice reads an option as data sets store one: by its label, its index or its text.
func storedChoice(value any, lists *Lists, as string) (place int, err error) {
	written, ok := scalar(value)
	if !ok {
		return none, errors.New("is not one option; name the column of right answers with expected in [data]")
	}
	written = strings.TrimSpace(written)
	_, isText := value.(string)
	given := slices.IndexFunc(lists.GivenLabels, func(label string) bool { return strings.EqualFold(label, written) })
	letter, text := lists.byLetter(written), lists.byText(written)
	switch {
	case as == asLetter:
		return lists.found(given, letter, "is not the letter of one of the %d options")
	case as == asIndex:
		return lists.found(lists.byIndex(written, 0), none, "is not an index from 0 into the %d options")
	case as == asIndexFromOne:
		return lists.found(lists.byIndex(written, 1), none, "is not an index from 1 into the %d options")
	case as == asText:
		return lists.found(text, none, "is not the text of one of the %d options")
	case given != none:
		return given, nil
	case letter != none:
		// A letter in another case than an option's text is not that text.
		if text != none && strings.TrimSpace(lists.Options[text].Text) != written {
			text = none
		}
		return lists.unlessOther(letter, text, asLetter)
	}
	index := lists.byIndex(written, 0)
	_, isNumber := Number(value)
	switch {
	case index != none && isText:
		return lists.unlessOther(index, text, asIndex)
	case index != none:
		return index, nil
	case lists.byIndex(written, 1) != none && (text == none || !isText):
		return none, fmt.Errorf(`is past the last of the %d options, whose indexes start at 0; if yours start at 1, set expected_as = %q under [data]`, len(lists.Options), asIndexFromOne)
	case text != none && isNumber && !isText:
		return none, fmt.Errorf(`is a number, and so an index, but there are only %d options; if it is an option's text, set expected_as = %q under [data]`, len(lists.Options), asText)
	}
	return lists.found(text, none, "is neither the letter, the index from 0 nor the text of one of the %d options")
}

func (l *Lists) found(place, otherwise int, fault string) (int, error) {
	if place == none {
		place = otherwise
	}
	if place == none {
		return none, fmt.Errorf(fault, len(l.Options))
	}
	return place, nil
}

// unlessOther refuses a letter or an index that is also the text of another option.
func (l *Lists) unlessOther(place, byText int, as string) (int, error) {
	if byText == none || l.Options[byText].Text == l.Options[place].Text {
		return place, nil
	}
	return none, fmt.Errorf("is ambiguous: it is the %s of option %s and the text of option %s; set expected_as = %q or %q under [data]",
		as, l.Label(place), l.Label(byText), as, asText)
}

// byLetter also takes a letter in brackets, as BIG-Bench Hard has it.
func (l *Lists) byLetter(written string) int {
	letter := strings.ToUpper(strings.TrimRight(strings.TrimPrefix(written, "("), ")."))
	if len(letter) != 1 || letter[0] < 'A' || letter[0] > 'Z' || int(letter[0]-'A') >= len(l.Options) {
		return none
	}
	return int(letter[0] - 'A')
}

func (l *Lists) byIndex(written string, first int) int {
	index, err := strconv.Atoi(wholeNumber(written))
	if err != nil || index < first || index-first >= len(l.Options) {
		return none
	}
	return index - first
}

// byText takes an option in another case, or without its stop, only if no other is the same but for that.
func (l *Lists) byText(written string) int {
	for exact, option := range l.Options {
		if strings.TrimSpace(option.Text) == written {
			return exact
		}
	}
	place, bare := none, undecorated(written)
	for i, option := range l.Options {
		if !strings.EqualFold(undecorated(strings.TrimSpace(option.Text)), bare) {
			continue
		}
		if place != none && l.Options[place].Text != option.Text {
			return none
		}
		if place == none {
			place = i
		}
	}
	return place
}

// readChoice accepts any output: one that names no option is a wrong answer, and no fault of the run's.
func readChoice(item *Item) error {
	answer, lists := &item.Answer, item.Lists
	if answer.Output == nil && len(answer.Scores) > 0 {
		answer.Output = likeliest(answer.Scores)
	}
	item.Choice, item.Score = nil, statedConfidence(answer)
	if lists == nil {
		return nil
	}
	if place := answeredPlace(item); place != none {
		key, label, _ := Label(lists.Label(place))
		item.Choice, item.Score = &lists.Options[place], confidence(answer, key, label)
	}
	return nil
}

func answeredPlace(item *Item) int {
	output, lists := item.Answer.Output, item.Lists
	written, _ := scalar(output)
	_, isText := output.(string)
	_, notWhole := strconv.Atoi(wholeNumber(strings.TrimSpace(written)))
	switch {
	case notWhole == nil && item.Recorded:
		// Nobody showed these options with our labels, so the number is read as the expected ones are.
		as := item.ExpectedAs
		if as == asLetter {
			as = ""
		}
		place, _ := storedChoice(output, lists, as)
		return place
	case notWhole == nil && !isText:
		return lists.byIndex(written, 0)
	}
	return lists.chosen(cmp.Or(written, Written(output)), item.Inputs...)
}
