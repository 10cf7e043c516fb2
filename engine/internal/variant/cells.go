package variant

import (
	"errors"
	"fmt"
	"slices"

	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/rules/suite"
)

// CellColumn returns the column that a test takes its variants from, if there is one.
func CellColumn(test *suite.Test) (name string, reads bool) {
	if len(test.Steps) == 0 || test.Steps[0].Perturbation.ColumnParam == "" {
		return "", false
	}
	first := test.Steps[0]
	return first.Params.String(first.Perturbation.ColumnParam), true
}

// checkCellStep refuses a step whose cell would stand for several texts, or undo the steps before it.
func (m *Maker) checkCellStep(index int) error {
	severalInLists := m.allTurns || slices.ContainsFunc(m.lists, func(list string) bool { return list != record.Messages })
	switch {
	case index > 0:
		return errors.New("it replaces the whole text, so it must come first in a chain")
	case len(m.columns) != 1 || severalInLists:
		return errors.New(`it replaces one text of a row; name that input column with inputs = "..."`)
	}
	return nil
}

func (m *Maker) cellText(cell any) (string, error) {
	text, isText := record.Text(cell)
	if !isText && cell != nil {
		name, _ := CellColumn(m.test)
		return "", fmt.Errorf("the column %q holds something other than text", name)
	}
	return text, nil
}
