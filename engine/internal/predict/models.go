package predict

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
)

// JudgeName is the name of the model that judges free text. Every other one answers for the task.
const JudgeName = "judge"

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

// Models are the models of a run. All are asked, cached and counted in the same way.
type Models []*Predictor

// Open sets up the models without starting any.
func Open(roles []Role, config Config) (models Models, err error) {
	for _, role := range roles {
		if role.Model == nil {
			continue
		}
		config.Name, config.Task, config.Dir, config.Inputs = role.Name, role.Task, role.Model.Dir, role.Inputs
		p, err := New(role.Model, config)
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
		case model == nil:
			model = &next
		default:
			if next.Name != "" {
				model.Name = cmp.Or(model.Name, model.Type) + " + " + next.Name
			}
			model.Type, model.Calls, model.Cached = model.Type+" + "+next.Type, model.Calls+next.Calls, model.Cached+next.Cached
		}
	}
	return model, judge
}

type judgeKey struct{}

type judging struct {
	judge *Predictor
	stop  context.CancelCauseFunc
}

// WithJudge returns a context in which Judge asks this run's judge. A suite is compiled before its models
// exist, so that is how an expression finds one. A judge that cannot go on cancels the context.
func (m Models) WithJudge(ctx context.Context) (context.Context, context.CancelCauseFunc) {
	ctx, stop := context.WithCancelCause(ctx)
	return context.WithValue(ctx, judgeKey{}, judging{m.Named(JudgeName), stop}), stop
}

// Judge scores a text against a rubric, with the context's judge.
func Judge(ctx context.Context, rubric, text string) (float64, error) {
	j, _ := ctx.Value(judgeKey{}).(judging)
	if j.judge == nil {
		return 0, errors.New("the judge is only asked about the cases of a run")
	}
	score, broke, stop := j.judge.Judge(ctx, rubric, text)
	if stop != nil {
		j.stop(stop)
	}
	return score, cmp.Or(stop, broke)
}

// JudgeCheck is Judge as a function for expressions.
func JudgeCheck() *sdk.Check {
	return &sdk.Check{Name: JudgeName, Args: []sdk.Kind{sdk.String, sdk.Any}, Result: sdk.Number,
		Call: func(ctx context.Context, args []any) (any, error) {
			return Judge(ctx, record.Written(args[0]), record.Written(args[1]))
		},
	}
}

// Helps reports whether the model is the judge or a helper, which sees no column of the data.
func (p *Predictor) Helps() bool { return p.config.Name == JudgeName }
