package pipeline

import (
	"context"
	"errors"
	"slices"

	"github.com/jostle/jostle/engine/internal/predict"
	"github.com/jostle/jostle/engine/internal/variant"
	"github.com/jostle/jostle/rules/suite"
)

// pick is what a test makes of a row.
type pick struct {
	// passedOver says that where did not pick the row. If it could not tell, its finding is a case itself.
	passedOver bool
	where      suite.Finding
	trials     []trial
	// search is set where the one trial is yet to be found.
	search *searching
}

// asItStands is the pick of every row by a test with neither where nor variants.
var asItStands pick

// varier picks the rows of a job for each test and makes their trials, in memory that it uses again.
type varier struct {
	evaluator *evaluator
	scratch   variant.Scratch
	sources   []variant.Source
	// picks and trials are by test. One with neither where nor variants has no picks.
	picks  [][]pick
	trials [][]trial
	all    []*trial
	// searches are the rows whose trials are not among all, since they are yet to be found.
	searches []*searching
}

func newVarier(e *evaluator) *varier {
	return &varier{evaluator: e, picks: make([][]pick, len(e.plan.Tests)), trials: make([][]trial, len(e.plan.Tests))}
}

// vary returns the trials of all the tests. They and the picks are valid until the next call.
func (v *varier) vary(ctx context.Context, rows []row, tests []*test) []*trial {
	v.scratch.Reset()
	v.all, v.searches = v.all[:0], nil
	for _, t := range tests {
		if t.Filters() || t.variants > 0 {
			v.pickRows(ctx, rows, t)
		}
		if t.variants > 0 {
			v.addTrials(ctx, rows, t)
		}
	}
	return v.all
}

func (v *varier) pickOf(t *test, row int) *pick {
	if picks := v.picks[t.index]; picks != nil {
		return &picks[row]
	}
	return &asItStands
}

func (v *varier) pickRows(ctx context.Context, rows []row, t *test) {
	e, picks := v.evaluator, v.picks[t.index][:0]
	for i := range rows {
		seen := e.see(&rows[i].item)
		seen.Original = &seen.Side
		picked, finding := e.rules.Where(ctx, t.Test, seen)
		// A dry run lacks the answers that where may need, and must count the calls all the same.
		picked = picked || e.plan.DryRun && finding.Verdict != suite.Pass
		picks = append(picks, pick{passedOver: !picked, where: finding})
	}
	v.picks[t.index] = picks
}

// addTrials leaves out a row that has no answer to compare with.
func (v *varier) addTrials(ctx context.Context, rows []row, t *test) {
	var varied []int
	v.sources = v.sources[:0]
	cell, readsCell := v.evaluator.plan.cells[t.Test]
	for i := range rows {
		err := rows[i].item.Answer.Err
		answered := err == nil || errors.Is(err, predict.ErrNotAsked) || rows[i].item.RefusedFor(t.Test)
		if answered && !v.picks[t.index][i].passedOver {
			varied, v.sources = append(varied, i), append(v.sources, variant.SourceOf(&rows[i].item))
			if readsCell {
				v.sources[len(v.sources)-1].Cell = rows[i].Values[cell]
			}
			if t.maker != nil && t.maker.SwapsGroups() {
				v.sources[len(v.sources)-1].Setting = v.evaluator.plan.settingOf(&rows[i].item)
			}
		}
	}
	var variants []variant.Variant
	// A dry run has no recordings to perturb.
	draws := t.maker != nil && (!v.evaluator.plan.DryRun || v.evaluator.plan.files == nil)
	if draws {
		variants = t.maker.Make(ctx, v.sources, &v.scratch)
	}
	searches, hasExpressions := draws && t.Search > 0, t.Asserts() || len(t.Aggregates) > 0
	trials := slices.Grow(v.trials[t.index][:0], len(varied)*t.variants)[:len(varied)*t.variants]
	for i := range trials {
		original := &rows[varied[i/t.variants]].item
		if draws {
			trials[i] = trial{test: t, item: variants[i].Item(original), variant: &variants[i]}
			v.evaluator.plan.followLists(&trials[i].item)
			if hasExpressions {
				trials[i].item.Sites = variants[i].Sites()
			}
		} else {
			trials[i] = trial{test: t, item: original.Vary(original.Inputs, nil, original.Spans)}
		}
		if t.maker != nil && !draws {
			trials[i].item.StandIn(t.index, i%t.variants)
		}
		if !searches {
			v.all = append(v.all, &trials[i])
		}
	}
	for i, row := range varied {
		p := &v.picks[t.index][row]
		if p.trials = trials[i*t.variants : (i+1)*t.variants]; !searches {
			continue
		}
		if p.search = startSearch(p, &rows[row].item); p.search != nil {
			v.searches = append(v.searches, p.search)
		} else {
			v.all = append(v.all, &p.trials[0])
		}
	}
	v.trials[t.index] = trials
}
