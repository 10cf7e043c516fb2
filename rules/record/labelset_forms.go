package record

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/jostle/jostle/rules/internal/value"
)

// errNoSet ends a sentence that shows the value, as the other errors of this file do.
var errNoSet = errors.New("not a list of labels or a score for each")

// setForm is a set of labels as it was written. An object of 0 and 1 is both labels and scores.
type setForm struct {
	// listed says that labels is the set, even if it is empty.
	listed bool
	labels []string
	scores map[string]float64
}

func (s *LabelSets) read(written any) (setForm, error) {
	switch v := value.Plain(written).(type) {
	case nil:
		return setForm{}, errNoSet
	case string:
		return s.readText(v)
	case []any:
		return s.readList(v)
	case map[string]any:
		return s.readObject(v)
	default:
		return s.readList([]any{v})
	}
}

func (s *LabelSets) readText(reply string) (setForm, error) {
	text, reached := FinalAnswer(reply)
	if !reached {
		return setForm{}, errors.New("which ends inside its reasoning")
	}
	if text = strings.TrimSpace(text); text == "set()" {
		text = ""
	}
	// Python's tuples and sets are lists in other brackets.
	inside, bracketed := between(text, "{", "}")
	if !bracketed {
		inside, bracketed = between(text, "(", ")")
	}
	held := Held(text)
	if _, isText := held.(string); isText && bracketed {
		held = Held("[" + inside + "]")
	}
	if _, isText := held.(string); !isText {
		return s.read(held)
	}
	// Spark and PostgreSQL write a list without quotes. Any other that did not parse is cut off or broken.
	if strings.HasPrefix(text, "[") || strings.HasPrefix(text, "{") {
		isClosed := strings.HasSuffix(text, "]") || strings.HasSuffix(text, "}")
		if !isClosed || strings.ContainsAny(text[1:len(text)-1], ":[]{}") {
			return setForm{}, errNoSet
		}
		text = text[1 : len(text)-1]
	}
	return s.readList(s.split(text))
}

func (s *LabelSets) readList(items []any) (setForm, error) {
	if len(items) == 0 {
		return setForm{listed: true}, nil
	}
	switch first := value.Plain(items[0]).(type) {
	case []any:
		// A server may answer one text as a batch of one.
		if len(items) == 1 {
			return s.readList(first)
		}
	case map[string]any:
		return readScored(items)
	}
	if slices.ContainsFunc(items, isFraction) {
		if scores := numbersFor(s.classes, items); scores != nil {
			return setForm{scores: scores}, nil
		}
		return setForm{}, s.unnamed("scores", len(items))
	}
	if s.areFlags(items) {
		return s.readFlags(items)
	}
	form := setForm{listed: true, labels: make([]string, len(items))}
	for i, item := range items {
		var isLabel bool
		if form.labels[i], isLabel = scalar(item); !isLabel {
			return setForm{}, errNoSet
		}
	}
	return form, nil
}

func isFraction(item any) bool {
	number, isNumber := value.Plain(item).(float64)
	return isNumber && number != math.Trunc(number)
}

// areFlags tells a 0 or 1 for each class from a list of the classes 0 and 1, which has neither twice.
func (s *LabelSets) areFlags(items []any) bool {
	ones := 0
	for _, item := range items {
		switch labelKey(item) {
		case "1":
			ones++
		case "0":
		default:
			return false
		}
	}
	_, isTruth := items[0].(bool)
	// Among two classes [0, 1] could be either, so numbers are always flags there.
	fewClasses := s.indexed && len(s.classes) <= 2
	return isTruth || fewClasses || ones > 1 || len(items)-ones > 1
}

func (s *LabelSets) readFlags(flags []any) (setForm, error) {
	if len(flags) != len(s.classes) {
		return setForm{}, s.unnamed("flags", len(flags))
	}
	form := setForm{listed: true}
	for i, flag := range flags {
		if labelKey(flag) == "1" {
			form.labels = append(form.labels, s.classes[i])
		}
	}
	return form, nil
}

func (s *LabelSets) unnamed(what string, count int) error {
	if len(s.classes) == 0 {
		return fmt.Errorf("which has %s without names; name them in order with classes = [...] under [data]", what)
	}
	return fmt.Errorf("and classes under [data] needs %d %s, not %d", len(s.classes), what, count)
}

// numbersFor is nil unless there is one number for each label.
func numbersFor(labels []string, items []any) map[string]float64 {
	if len(labels) != len(items) {
		return nil
	}
	scores := make(map[string]float64, len(items))
	for i, item := range items {
		var isNumber bool
		if scores[labels[i]], isNumber = Number(item); !isNumber {
			return nil
		}
	}
	return scores
}

// readScored takes the list of label and score that transformers and many servers give, or one of labels alone.
func readScored(items []any) (setForm, error) {
	labels, scores := make([]string, len(items)), make([]any, 0, len(items))
	for i, item := range items {
		object, _ := value.Plain(item).(map[string]any)
		var isNamed bool
		if labels[i], isNamed = scalar(firstSet(object["label"], object["name"])); !isNamed {
			return setForm{}, errNoSet
		}
		if score := firstSet(object["score"], object["confidence"]); score != nil {
			scores = append(scores, score)
		}
	}
	if len(scores) == 0 {
		return setForm{listed: true, labels: labels}, nil
	}
	return scoredForm(labels, scores)
}

func scoredForm(labels []string, numbers []any) (setForm, error) {
	if scores := numbersFor(labels, numbers); len(scores) > 0 {
		return setForm{scores: scores}, nil
	}
	return setForm{}, errNoSet
}

func (s *LabelSets) readObject(object map[string]any) (setForm, error) {
	if allNull(object) {
		return setForm{}, errNoSet
	}
	names, hasNames := value.Plain(object["labels"]).([]any)
	if numbers, hasNumbers := value.Plain(object["scores"]).([]any); hasNames && hasNumbers {
		// The zero-shot pipeline gives two lists.
		labels := make([]string, len(names))
		for i, name := range names {
			labels[i] = Written(name)
		}
		return scoredForm(labels, numbers)
	}
	if hasNames {
		return s.readList(names)
	}
	labels, members := make([]string, 0, len(object)), make([]any, 0, len(object))
	for label, member := range object {
		if items, isList := value.Plain(member).([]any); isList && len(object) == 1 {
			return s.readList(items)
		}
		labels, members = append(labels, label), append(members, member)
	}
	flagged := setForm{listed: true, scores: numbersFor(labels, members)}
	for i, member := range members {
		switch key := labelKey(member); {
		case key == "1" || key == "yes":
			flagged.labels = append(flagged.labels, labels[i])
		case key != "0" && key != "no" && !blank(member):
			return scoredForm(labels, members)
		}
	}
	return flagged, nil
}

// split parts a text at the suite's separator, or else at the first usual one that it has.
func (s *LabelSets) split(text string) []any {
	separator := s.separator
	for _, usual := range [...]string{"\n", "|", ";", "、", "，", ","} {
		if separator == "" && strings.Contains(text, usual) {
			separator = usual
		}
	}
	parts := []string{text}
	if separator != "" {
		parts = strings.Split(text, separator)
	}
	items := make([]any, 0, len(parts))
	for _, part := range parts {
		if part = strings.TrimSpace(part); separator == "\n" {
			part = withoutBullet(strings.TrimSuffix(part, ","))
		}
		if part != "" {
			items = append(items, part)
		}
	}
	return items
}

func withoutBullet(line string) string {
	mark, rest, _ := strings.Cut(line, " ")
	afterNumber := strings.TrimLeft(mark, "0123456789")
	isNumbered := afterNumber != mark && (afterNumber == "." || afterNumber == ")")
	if isNumbered || slices.Contains([]string{"-", "*", "•"}, mark) {
		return rest
	}
	return line
}
