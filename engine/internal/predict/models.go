package predict

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/suite"
)

const (
	// JudgeName is the name of the model that judges free text.
	JudgeName = "judge"
	// Embedder is the helper that similar asks.
	Embedder = "embedder"
	// helperPrefix starts the name of a helper's role. Every other model but the judge answers for the task.
	helperPrefix = "models."
)

// Role is a model of the suite under its name, with what it is asked. A nil Model leaves the role empty.
type Role struct {
	Name, Task string
	Model      *suite.Model
	Inputs     []string
	// Lists has the column of each list that requests carry, by the list's name. It may be empty.
	Lists map[string]string
}

// JudgeRole is the role of a suite's judge, which may be nil.
func JudgeRole(judge *suite.Model) Role {
	return Role{Name: JudgeName, Task: "generation", Model: judge, Inputs: []string{"input"}}
}

// HelperRoles are the roles of the models of [models.NAME].
func HelperRoles(helpers map[string]*suite.Model) (roles []Role) {
	for _, name := range slices.Sorted(maps.Keys(helpers)) {
		role := Role{Name: helperPrefix + name, Task: "generation", Model: helpers[name], Inputs: []string{"input"}}
		if name == Embedder {
			role.Task = "embedding"
		}
		roles = append(roles, role)
	}
	return roles
}

// Models are the models of a run. All are asked, cached and counted in the same way.
type Models []*Predictor

// Open sets up the models without starting any.
func Open(roles []Role, config Config) (models Models, err error) {
	config.join()
	for _, role := range roles {
		if role.Model == nil {
			continue
		}
		own := config
		own.Name, own.Task, own.Dir, own.Inputs, own.Lists = role.Name, role.Task, role.Model.Dir, role.Inputs, role.Lists
		if own.helps = role.Name == JudgeName || strings.HasPrefix(role.Name, helperPrefix); own.helps {
			own.HasColumn = nil
		}
		p, err := New(role.Model, own)
		if err != nil {
			models.Close()
			return nil, err
		}
		models = append(models, p)
	}
	return models, nil
}

// Named returns nil if the run has no such model.
func (m Models) Named(name string) *Predictor {
	if i := slices.IndexFunc(m, func(p *Predictor) bool { return p.config.Name == name }); i >= 0 {
		return m[i]
	}
	return nil
}

// Close stops the models.
func (m Models) Close() {
	for _, p := range m {
		if err := p.Close(); err != nil {
			p.config.Log("closing the model: " + err.Error())
		}
	}
}

// Identity is equal for runs of the same models, wherever they run.
func (m Models) Identity() (identity string) {
	for _, p := range m {
		identity += p.model.Identity + "\n"
	}
	return identity
}

// Calls counts the inputs sent so far.
func (m Models) Calls() (calls int) {
	for _, p := range m {
		calls += p.Report().Calls
	}
	return calls
}

// Report returns the report's entries. Models that answer one after another share one.
func (m Models) Report() (model, judge *report.Model) {
	for _, p := range m {
		switch next := p.Report(); {
		case p.config.Name == JudgeName:
			judge = &next
		case p.Helps():
		case model == nil:
			model = &next
		default:
			if next.Name != "" {
				model.Name = cmp.Or(model.Name, model.Type) + " + " + next.Name
			}
			model.Type += " + " + next.Type
			model.Add(&next)
		}
	}
	return model, judge
}

// Helpers returns the report's entries for the models of [models.NAME].
func (m Models) Helpers() (helpers map[string]*report.Model) {
	for _, p := range m {
		if name, isHelper := strings.CutPrefix(p.config.Name, helperPrefix); isHelper {
			if helpers == nil {
				helpers = map[string]*report.Model{}
			}
			helpers[name] = new(p.Report())
		}
	}
	return helpers
}

// Warnings are doubts about the models' prompts.
func (m Models) Warnings() (warnings []string) {
	for _, p := range m {
		if p.prompt.warning != "" {
			warnings = append(warnings, p.spec.Place+": "+p.prompt.warning)
		}
	}
	return warnings
}

// Helps reports whether the model is the judge or a helper, which sees no column of the data.
func (p *Predictor) Helps() bool { return p.config.helps }
