package pipeline

import (
	"slices"

	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/internal/variant"
)

// settingOf returns what a model is sent that a swap leaves as it is.
func (p *Plan) settingOf(item *task.Item) *variant.Setting {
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
	return setting
}
