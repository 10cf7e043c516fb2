package pipeline

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/rules/suite"
)

// inputCell ties a column that the tests name to an input. The column is the input itself, holds it, or lies in it.
type inputCell struct {
	column, input int
	// toInput leads from the column to the input, and fromInput the other way. At most one has steps.
	toInput, fromInput []string
	// ifEqual says that one path counts a list's items from the end and the other from the start, so
	// that only the value tells whether they meet.
	ifEqual bool
}

func findInputCells(columns []suite.Column, inputs []string) (cells []inputCell) {
	for column := range columns {
		for input, name := range inputs {
			if cell, meet := relate(pathSteps(columns[column].Name), pathSteps(name)); meet {
				cell.column, cell.input = column, input
				cells = append(cells, cell)
			}
		}
	}
	return cells
}

func pathSteps(path string) []string {
	if path == record.Whole {
		return nil
	}
	return strings.FieldsFunc(path, func(r rune) bool { return r == '.' || r == '[' || r == ']' })
}

func relate(column, input []string) (cell inputCell, meet bool) {
	shared := min(len(column), len(input))
	for i := range shared {
		a, aErr := strconv.Atoi(column[i])
		b, bErr := strconv.Atoi(input[i])
		areIndexes := aErr == nil && bErr == nil
		if areIndexes && (a < 0) != (b < 0) {
			cell.ifEqual = true
		} else if !record.SameName(column[i], input[i]) {
			return cell, false
		}
	}
	cell.toInput, cell.fromInput = input[shared:], column[shared:]
	return cell, true
}

// perturbRow lets expressions see a variant's row as the model saw it. The new row is made in buffer.
func (p *Plan) perturbRow(seen *suite.Case, item *task.Item, buffer *[]any) {
	seen.OriginalRow = nil
	if item.Original == nil || len(p.inputCells)+len(p.listCells) == 0 {
		return
	}
	row := append((*buffer)[:0], item.Row...)
	isChat := item.Lists != nil && item.Lists.Messages != nil
	for _, cell := range p.listCells {
		row[cell.column] = cell.change(row[cell.column], item)
	}
	for _, cell := range p.inputCells {
		if before, after := item.Original.Inputs[cell.input], item.Inputs[cell.input]; before != after && !isChat {
			row[cell.column] = cell.change(row[cell.column], before, after)
		}
	}
	*buffer, seen.Row, seen.OriginalRow = row, row, item.Row
}

func (c inputCell) change(value any, before, after string) any {
	if len(c.fromInput) > 0 {
		path := strings.Join(c.fromInput, ".")
		if _, inText, _ := record.Reach(before, path); inText {
			value, _, _ = record.Reach(after, path)
		}
		return value
	}
	return replaceAt(value, c.toInput, func(input any) any {
		if c.ifEqual && record.Written(input) != before {
			return input
		}
		if _, isTokens := input.([]any); !isTokens {
			return after
		}
		tokens := []any{}
		for token := range strings.FieldsSeq(after) {
			tokens = append(tokens, token)
		}
		return tokens
	})
}

// replaceAt returns a copy of a value in which what lies at a path is replaced.
func replaceAt(value any, steps []string, replace func(any) any) any {
	if len(steps) == 0 {
		return replace(value)
	}
	switch v := value.(type) {
	case map[string]any:
		keys := slices.Sorted(maps.Keys(v))
		if i, within, _ := record.Find(strings.Join(steps, "."), keys); i >= 0 {
			v = maps.Clone(v)
			v[keys[i]] = replaceAt(v[keys[i]], pathSteps(within), replace)
		}
		return v
	case []any:
		i, err := strconv.Atoi(steps[0])
		if i < 0 {
			i += len(v)
		}
		if err == nil && 0 <= i && i < len(v) {
			v = slices.Clone(v)
			v[i] = replaceAt(v[i], steps[1:], replace)
		}
		return v
	case string:
		// A cell of a table may hold its object as JSON.
		var held any
		if json.Unmarshal([]byte(v), &held) == nil {
			return record.Written(replaceAt(held, steps, replace))
		}
	}
	return value
}
