package pipeline

import (
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/internal/variant"
)

// shortAnswerWords is the length up to which another name alone may make two answers disagree.
const shortAnswerWords = 20

// settingOf returns what a model is sent, or its answer is compared with, that a swap leaves as it is.
func (p *Plan) settingOf(item *task.Item, t *test) *variant.Setting {
	setting := &variant.Setting{}
	if model := p.Suite.Model; model != nil {
		setting.System = model.Params.String("system") + string(model.Params.File("system_file"))
	}
	for _, column := range p.forModels {
		isList := slices.ContainsFunc(p.listCells, func(cell listCell) bool { return cell.column == column })
		if !isList && len(findInputCells(p.columns[column:column+1], p.Layout.Inputs)) == 0 {
			setting.Values = append(setting.Values, item.Row[column])
		}
	}
	_, isFreeText := p.Scorer.(task.Comparer)
	output, _ := item.Answer.Output.(string)
	if isFreeText && !t.Asserts() && len(strings.Fields(output)) <= shortAnswerWords {
		setting.Values = append(setting.Values, output)
	}
	return setting
}
