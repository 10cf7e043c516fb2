package pipeline

import "github.com/jostle/jostle/engine/internal/predict"

func (p *Pipeline) openModels(_ *Plan, roles []predict.Role) (predict.Models, error) {
	return predict.Open(roles, p.host.Models)
}

// reportModels gives a result the models' counts, which in a dry run are partly a forecast.
func (p *Pipeline) reportModels(result *Result, expected *forecast) {
	if result.Model, result.Judge = p.Models.Report(); p.Plan.DryRun {
		expected.complete(result.Model, result.Judge)
	}
}
