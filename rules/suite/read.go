package suite

import (
	"fmt"
	"slices"

	"github.com/jostle/jostle/rules/internal/value"
	"github.com/jostle/jostle/rules/record"
)

// Read makes an item of the values of Columns, in the memory that the item has. An error means that
// the data is wrong. An input that no model can take, or a recorded output that the task cannot read,
// is only the error of the item's answer.
func (l *Layout) Read(values []any, item *record.Item) error {
	*item = record.Item{Inputs: item.Inputs[:0], Extra: item.Extra[:0], Row: values, Expected: l.expected(values), Sets: l.sets, Recorded: l.recorded}
	if !l.isChat(cell(values, l.chat)) {
		l.readInputs(item)
	}
	if len(l.Lists) > 0 {
		l.readLists(item)
	}
	for _, column := range l.Extra {
		item.Extra = append(item.Extra, cell(values, column))
	}
	wrong := l.task.Expect(item)
	l.shareNumber(item, l.Expected, item.Expected)
	if !l.recorded {
		return wrong
	}
	answer := &item.Answer
	answer.Output, answer.Scores = cell(values, l.Output), l.scoresOf(cell(values, l.scores))
	l.readFacts(values, answer)
	answer.Err = l.task.Read(item)
	if l.measuresOutput && l.guessedOutput {
		if wrapped := unwrapAdvice(l.Columns[l.Output].Name, answer.Output); wrapped != nil {
			answer.Err = wrapped
		}
	}
	l.shareNumber(item, l.Output, answer.Output)
	if item.Score == nil {
		item.Score = cell(values, l.score)
	}
	return wrong
}

func cell(values []any, column int) any {
	if column < 0 || column >= len(values) {
		return nil
	}
	return values[column]
}

// readInputs takes a null for an empty cell. Rules see an object as null, so that none passes on it.
func (l *Layout) readInputs(item *record.Item) {
	for i, column := range l.inputs {
		text, isText := record.Text(item.Row[column])
		switch {
		case isText:
		case !l.recorded:
			item.Answer.Err = fmt.Errorf("the input column %q is missing, null or not text", l.Inputs[i])
		case l.seesInput && item.Row[column] != nil:
			item.Inputs = item.Inputs[:0]
			return
		}
		if item.Inputs = append(item.Inputs, text); i == 0 && isText {
			item.Tokens, _ = item.Row[column].([]any)
		}
	}
}

// shareNumber keeps one cell to one reading: where only its role makes a number of a text such as
// 2,500, the cell is that number under its column's name too.
func (l *Layout) shareNumber(item *record.Item, role int, reading any) {
	if _, isNumber := reading.(float64); !isNumber || role == absent {
		return
	}
	if _, plainly := value.Number(item.Row[role]); plainly {
		return
	}
	item.Row = slices.Clone(item.Row)
	for i, column := range l.Columns {
		if record.SameName(column.Name, l.Columns[role].Name) {
			item.Row[i] = reading
		}
	}
}

func (l *Layout) scoresOf(v any) map[string]float64 {
	if l.sets != nil {
		return l.sets.Scores(v)
	}
	object, ok := v.(map[string]any)
	if !ok {
		return nil
	}
	scores := make(map[string]float64, len(object))
	for label, score := range object {
		if number, ok := value.Number(score); ok {
			scores[label] = number
		}
	}
	return scores
}

// Set makes the side what expressions see of an item.
func (s *Side) Set(item *record.Item) {
	s.Inputs, s.Answer, s.Score, s.Transcript, s.Intent = item.Inputs, &item.Answer, item.Score, item.Transcript, item.Intent
	if s.Lists, s.Choice = item.Lists, nil; item.Choice != nil {
		s.Choice = item.Choice.Text
	}
}
