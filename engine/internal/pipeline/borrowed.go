package pipeline

import (
	"context"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/internal/arrange"
	"github.com/jostle/jostle/engine/internal/perturb/lists"
	"github.com/jostle/jostle/engine/internal/table"
	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/internal/variant"
	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
)

// borrows says what a test's perturbations take from other rows.
type borrows struct{ passages, names bool }

func borrowsOf(t *suite.Test) (b borrows) {
	for _, step := range t.Steps {
		if lists.NeedsOthers(step.Perturbation, step.Params) {
			b.passages = true
		} else if variant.NeedsNames(&suite.Test{Steps: []suite.Step{step}}) {
			b.names = true
		}
	}
	return b
}

// openTexts are those that a case may borrow and still be shown: the texts of the rows that no test redacts.
// Redact leaves the draws alone, so that no test's result depends on another test.
type openTexts struct {
	// passages has every open one of the whole data's sample, since both keep the lowest hashes.
	passages lists.Sample
	names    map[string]bool
}

// findOpenTexts reads all the data, as the draws do. It returns nil where no borrowed text needs hiding.
func (p *Plan) findOpenTexts(ctx context.Context, input *table.Input) (*openTexts, error) {
	redacting := slices.DeleteFunc(slices.Clone(p.running), func(t *test) bool { return !t.Redact })
	showsBorrowed := slices.ContainsFunc(p.running, func(t *test) bool { return !t.Redact && t.borrows != borrows{} })
	if len(redacting) == 0 || !showsBorrowed || p.DryRun {
		return nil, nil
	}
	open := &openTexts{names: map[string]bool{}}
	if slices.ContainsFunc(redacting, p.mayPickAnyRow) {
		return open, nil
	}
	var r row
	e, anyRedacted := newEvaluator(p, nil), false
	mayPick := func(t *test) bool {
		picked, finding := e.rules.Where(ctx, t.Test, e.see(&r.item))
		return picked || finding.Verdict != suite.Pass
	}
	err := input.Each(ctx, p.columns, 0, func(values *table.Row) error {
		if p.read(&r, values) != nil || slices.ContainsFunc(redacting, mayPick) {
			anyRedacted = true
		} else {
			open.add(&r.item)
		}
		return nil
	})
	if !anyRedacted {
		return nil, err
	}
	return open, err
}

// mayPickAnyRow reports whether no row can be ruled out for a test before a model is asked.
func (p *Plan) mayPickAnyRow(t *test) bool {
	asksModel := p.judgeCallsOf(t).toPick != asks{}
	return !t.Filters() || asksModel || t.WhereSeesAnswer() || t.WhereSees("original")
}

func (open *openTexts) add(item *task.Item) {
	if item.Lists != nil {
		for _, passage := range item.Lists.Passages {
			open.passages.Add(passage)
		}
	}
	for _, span := range item.Spans {
		if name := item.Inputs[0][span.Start:span.End]; !open.names[name] {
			open.names[strings.Clone(name)] = true
		}
	}
}

// hides reports whether a case may hold text of a redacted row, which its answer may then repeat. A
// name that a later step has changed cannot be told from such a text.
func (open *openTexts) hides(o *outcome) bool {
	if open == nil {
		return false
	}
	if o.test.borrows.passages && slices.ContainsFunc(o.item.Steps, open.hidesStep) {
		return true
	}
	return o.test.borrows.names && slices.ContainsFunc(slices.Concat(o.item.Edits...), open.hidesEdit)
}

func (open *openTexts) hidesStep(step arrange.Step) bool {
	return step.Kind == arrange.Insert && !open.passages.Has(step.Entry)
}

func (open *openTexts) hidesEdit(edit sdk.Edit) bool {
	mendsArticle := strings.EqualFold(edit.Text, "a") || strings.EqualFold(edit.Text, "an")
	return edit.Text != "" && !mendsArticle && !open.names[edit.Text]
}
