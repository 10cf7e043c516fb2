package pipeline

import (
	"slices"

	"github.com/jostle/jostle/engine/internal/predict"
	"github.com/jostle/jostle/rules/record"
)

// openModels sets up the models of the roles, and the suite's helpers.
func (p *Pipeline) openModels(plan *Plan, roles []predict.Role) (predict.Models, error) {
	config, layout := p.host.Models, plan.Layout
	config.HasColumn = func(name string) bool {
		isExpected := slices.ContainsFunc(append([]int{layout.Expected}, layout.Flags...), func(column int) bool {
			return column != absent && record.SameName(name, layout.Columns[column].Name)
		})
		return p.input.Source.Has(name) && !isExpected
	}
	models, err := predict.Open(append(roles, predict.HelperRoles(plan.Suite.Helpers)...), config)
	plan.Warnings = append(plan.Warnings, models.Warnings()...)
	return models, err
}

// reportModels gives a result the models' counts, which in a dry run are partly a forecast.
func (p *Pipeline) reportModels(result *Result, expected *forecast) {
	result.Model, result.Judge = p.Models.Report()
	if result.Helpers = p.Models.Helpers(); p.Plan.DryRun {
		expected.complete(result)
	}
}
