package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/jostle/jostle/engine/internal/digest"
	"github.com/jostle/jostle/engine/internal/invalid"
	"github.com/jostle/jostle/engine/internal/predict"
	"github.com/jostle/jostle/engine/internal/table"
	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/suite"
)

// worker takes jobs through the stages, reusing its memory from one to the next.
type worker struct {
	plan      *Plan
	evaluator *evaluator
	varier    *varier
	counter   *counter
	forecast  *forecast
	places    *shrinkPlaces
	stop      context.CancelCauseFunc

	decoded []table.Row
	rows    []row
	// attached counts the files that this worker has made, by test. The run's first are among them.
	attached []int
	// shrinkable are the job's cases that may get a place, of which freePlaces are left by test.
	shrinkable []*shrinking
	freePlaces []int
}

func newWorker(plan *Plan, models predict.Models, places *shrinkPlaces, stop context.CancelCauseFunc) *worker {
	e := newEvaluator(plan, models)
	return &worker{
		plan: plan, evaluator: e, varier: newVarier(e), counter: &counter{evaluator: e, totals: plan.newTotals()},
		forecast: newForecast(plan), places: places, stop: stop, attached: make([]int, len(plan.Tests)),
	}
}

// work stops the run at once for a broken model. Wrong data waits its turn, so that the first wrong row
// is the one named.
func (w *worker) work(ctx context.Context, j *job) error {
	if err := w.readRows(j); err != nil {
		return invalid.Mark(err)
	}
	err := w.runTests(ctx, j)
	if err != nil {
		w.stop(err)
	}
	return err
}

func (w *worker) readRows(j *job) (err error) {
	plan, rows := w.plan, j.rows
	if j.chunk != nil {
		if w.decoded, err = j.chunk.Decode(w.decoded); err != nil {
			return err
		}
		j.chunk.Release()
		rows = w.decoded
	}
	w.rows = slices.Grow(w.rows[:0], len(rows))
	for i := range rows {
		values := &rows[i]
		if j.read++; plan.Shards > 0 {
			j.content += digest.Value(uint64(values.Number), values.Values)
		}
		if !plan.inShard(values.Number) {
			continue
		}
		w.rows = w.rows[:len(w.rows)+1]
		r := &w.rows[len(w.rows)-1]
		if err = plan.read(r, values); err == nil && !r.item.Recorded && !r.item.Broke() {
			err = plan.load(r)
		}
		if err != nil {
			return err
		}
		if j.chunk != nil {
			w.counter.totals.Fingerprint += plan.content(r, uint64(r.Number))
		}
	}
	return nil
}

// runTests lets rows reach the totals only once the model has answered for the whole job.
func (w *worker) runTests(ctx context.Context, j *job) error {
	var unanswered []*task.Item
	for i := range w.rows {
		if item := &w.rows[i].item; !item.Recorded && !item.Broke() {
			unanswered = append(unanswered, item)
		}
	}
	if err := w.evaluator.answer(ctx, unanswered, (*predict.Predictor).Ask); err != nil {
		return err
	}
	ctx = w.evaluator.startJob(ctx, w.rows, j.tests)
	if err := w.evaluator.evaluate(ctx, w.varier.vary(ctx, w.rows, j.tests)); err != nil {
		return err
	}
	if err := searchAll(ctx, w.evaluator, w.varier.searches); err != nil {
		return err
	}
	w.shrinkable, w.freePlaces = nil, w.places.free()
	for i := range w.rows {
		if err := context.Cause(ctx); err != nil {
			return err
		}
		if w.counter.startRow(&w.rows[i]); w.plan.DryRun {
			for _, t := range j.tests {
				w.forecast.add(t, w.varier.pickOf(t, i))
			}
			continue
		}
		for _, t := range j.tests {
			if counts := w.counter.addTest(ctx, &w.rows[i], t, w.varier.pickOf(t, i)); w.plan.EarlyStop {
				j.counts = append(j.counts, counts)
			}
		}
		w.show(ctx, j, i)
	}
	return w.shrink(ctx, j)
}

// show follows all the tests of a row, since only then is it known whether one keeps the row's text out of the reports.
func (w *worker) show(ctx context.Context, j *job, index int) {
	r, outcomes := &w.rows[index], w.counter.outcomes
	hidden := false
	for i := range outcomes {
		hidden = hidden || outcomes[i].test.Redact && outcomes[i].verdict != report.Pass
	}
	for i := range outcomes {
		o := &outcomes[i]
		w.showCase(ctx, j, r, o, hidden || o.test.Redact || w.plan.open.hides(o))
	}
	if w.plan.records && w.plan.keepsRow(&r.item) {
		plain := &test{Test: &suite.Test{}, onlyCounts: !w.plan.Scoring.HasExpected}
		o := outcome{finding: w.evaluator.find(ctx, plain, &r.item), test: plain, item: &r.item}
		hidden = hidden || slices.ContainsFunc(j.tests, func(t *test) bool { return t.Redact && !w.varier.pickOf(t, index).passedOver })
		j.shown.rows = append(j.shown.rows, describe(ctx, w.evaluator, r, &o, hidden))
	}
}

// keepsRow reports whether an unperturbed row is recorded, as what the task's tables count.
func (p *Plan) keepsRow(item *task.Item) bool {
	if !p.Spec.KeepsMistakes {
		return p.Spec.KeepsRows
	}
	if !p.WrongRows || item.Expected == nil || !p.answered() {
		return false
	}
	return p.AllCases || item.Answer.Err != nil || !p.Scorer.Correct(item)
}

// showCase puts a case into words only if something will keep it.
func (w *worker) showCase(ctx context.Context, j *job, r *row, o *outcome, redact bool) {
	plan, index := w.plan, o.test.index
	perturbed := o.variant != nil && o.verdict != report.Error && !redact
	// A search picks its edits by their effect, so their rates of failure would say nothing.
	if perturbed && plan.files == nil && o.searched == nil {
		w.counter.addCause(o)
	}
	flipped := perturbed && o.verdict == report.Fail
	shrinkable := flipped && plan.files == nil && o.searched == nil && w.hasPlace(r, o.test)
	sampled := w.counter.totals.Tests[index].WantsSample(o.verdict, r.Number)
	recorded := plan.records && (o.verdict != report.Pass || plan.AllCases)
	overlaps := &w.counter.totals.Tests[index].Overlap
	likeness, onOverlap := o.cause.(byOverlap)
	leastAlike := onOverlap && overlaps.Add(float64(likeness), r.Number, o.number)
	if !shrinkable && !sampled && !recorded && !leastAlike {
		return
	}
	c := describe(ctx, w.evaluator, r, o, redact)
	if leastAlike {
		overlaps.LeastAlike = c
	}
	if shrinkable {
		w.freePlaces[index]--
		w.shrinkable = append(w.shrinkable, newShrinking(r, o, c))
	}
	if sampled {
		w.counter.totals.Tests[index].Sample(c)
	}
	if !recorded {
		return
	}
	one := shownCase{Case: c}
	if flipped && plan.files != nil && w.attached[index] < task.MaxAttachments {
		w.attached[index]++
		one.file = plan.files.Attach(o.item, c, fmt.Sprintf("%d-%d-%d", index+1, c.Row, c.Variant))
	}
	j.shown.cases = append(j.shown.cases, one)
}

// hasPlace reports whether a test may shrink another case of the row at hand.
func (w *worker) hasPlace(r *row, t *test) bool {
	if w.freePlaces[t.index] <= 0 {
		return false
	}
	taken := 0
	for _, s := range slices.Backward(w.shrinkable) {
		if s.row != r || s.best.test != t {
			break
		}
		taken++
	}
	return taken*shrinkRows < w.plan.Shrink
}

func (w *worker) shrink(ctx context.Context, j *job) error {
	cases, err := w.places.claim(ctx, j.number, w.shrinkable)
	if err = cmp.Or(err, shrinkAll(ctx, w.evaluator, cases)); err != nil {
		return err
	}
	for _, s := range cases {
		_, minimal := s.search.Result()
		w.counter.totals.Tests[s.best.test.index].AddShrunk(s.shown, minimal)
	}
	return nil
}
