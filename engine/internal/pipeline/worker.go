package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jostle/jostle/engine/internal/digest"
	"github.com/jostle/jostle/engine/internal/invalid"
	"github.com/jostle/jostle/engine/internal/predict"
	"github.com/jostle/jostle/engine/internal/table"
	"github.com/jostle/jostle/engine/internal/tally"
	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/internal/variant"
	"github.com/jostle/jostle/engine/internal/wav"
	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
)

// worker takes chunks of rows through the pipeline, reusing its memory from one to the next.
type worker struct {
	*Pipeline
	totals    *tally.Tally
	evaluator *suite.Evaluator

	decoded   []table.Row
	rows      []row
	lanes     []lane
	scratch   variant.Scratch
	sources   []variant.Source
	questions questions
	repeats   questions
	outcomes  []outcome
	words     []byte
	// seen and seenOriginal are what the expression at hand sees.
	seen         suite.Case
	seenOriginal suite.Side
	batch        *batch
}

// lane is one test's part of a chunk.
type lane struct {
	// picks has an entry for each row, if the test has a where.
	picks []pick
	// trials has the test's variants for each row that it can vary, and next is the first not yet judged.
	trials []trial
	next   int
	// shown counts the chunk's cases of each kind that the collector was sent.
	shown [kinds]int
}

// pick is what a where made of a row. One that failed or broke is a case itself.
type pick struct {
	picked  bool
	finding suite.Finding
}

// trial is a variant of a row, or a repeat of it, with the answer.
type trial struct {
	item    task.Item
	variant *variant.Variant
}

func newWorker(p *Pipeline) *worker {
	return &worker{Pipeline: p, totals: tally.New(p.Scorer, p.Plans), evaluator: p.Suite.NewEvaluator(), lanes: make([]lane, len(p.Plans))}
}

// work does a job. Rows reach the totals only once the model has answered for the whole chunk.
func (w *worker) work(ctx context.Context, j *job) (err error) {
	w.batch = &j.batch
	rows := j.rows
	if j.chunk != nil {
		if w.decoded, err = j.chunk.Decode(w.decoded); err != nil {
			return invalid.Mark(err)
		}
		j.chunk.Release()
		rows = w.decoded
	}
	if err := w.prepareRows(rows); err != nil {
		return invalid.Mark(err)
	}
	if err := w.askOriginals(ctx); err != nil {
		return err
	}
	w.scratch.Reset()
	for _, t := range j.tests {
		w.pickRows(ctx, t)
		w.vary(ctx, t)
	}
	if err := w.askVariants(ctx); err != nil {
		return err
	}
	for i := range w.rows {
		if err := context.Cause(ctx); err != nil {
			return err
		}
		if w.totals.Rows++; w.DryRun {
			w.countUnasked(w.rows[i].item)
		} else {
			w.judgeRow(ctx, i, j.tests)
		}
	}
	return nil
}

// countUnasked lets a dry run check the data's labels. Cached answers are left out, since a few of
// them may match no label by chance.
func (w *worker) countUnasked(item task.Item) {
	if w.model != nil {
		item.Answer.Err = predict.ErrNotAsked
	}
	w.totals.Metrics.Add(&item)
}

func (w *worker) prepareRows(rows []table.Row) error {
	w.rows = slices.Grow(w.rows[:0], len(rows))
	for i := range rows {
		values := &rows[i]
		if w.Limit > 0 && values.Number > w.Limit {
			continue
		}
		w.batch.read++
		if w.Shards > 0 {
			w.batch.content += digest.Value(uint64(values.Number), values.Values)
		}
		if !w.inShard(values.Number) {
			continue
		}
		w.rows = w.rows[:len(w.rows)+1]
		r := &w.rows[len(w.rows)-1]
		if err := w.prepare(r, values); err != nil {
			return err
		}
		if !w.EarlyStop {
			w.totals.Fingerprint += w.fingerprint(r)
		}
	}
	return nil
}

func (w *worker) askOriginals(ctx context.Context) (err error) {
	for i := range w.rows {
		r := &w.rows[i]
		switch {
		case w.model == nil:
			w.readRecorded(r)
			continue
		case r.item.Answer.Err != nil:
			continue
		case w.audioPath != nil:
			if r.audio, err = wav.ReadFile(w.audioPath(&r.item)); err != nil {
				return invalid.Mark(fmt.Errorf("%s: %w", place(r.Row), err))
			}
		}
		if err := w.checkSize(r); err != nil {
			return invalid.Mark(err)
		}
		w.questions.add(w.Pipeline, &r.item, r, r.audio)
	}
	return w.questions.answer(ctx, w.Pipeline, (*predict.Predictor).Ask)
}

// see sets what expressions see to an item of a row.
func (w *worker) see(r *row, item *task.Item) *suite.Case {
	w.seen = suite.Case{Side: side(item), Expected: item.Expected, Row: r.Values}
	if item.Original != nil {
		w.seenOriginal = side(item.Original)
		w.seen.Original = &w.seenOriginal
	}
	return &w.seen
}

func (w *worker) pickRows(ctx context.Context, t *test) {
	l := &w.lanes[t.index]
	*l = lane{picks: l.picks[:0], trials: l.trials[:0]}
	if !t.Filters() {
		return
	}
	for i := range w.rows {
		r := &w.rows[i]
		seen := w.see(r, &r.item)
		seen.Original = &seen.Side
		picked, finding := w.evaluator.Where(ctx, t.Test, seen)
		if w.DryRun && finding.Verdict != suite.Pass {
			picked, finding = true, suite.Finding{Verdict: suite.Pass}
		}
		l.picks = append(l.picks, pick{picked && finding.Verdict == suite.Pass, finding})
	}
}

// varies reports whether a test has trials for a row. Without an answer to compare with, it has none.
func (w *worker) varies(t *test, index int) bool {
	err := w.rows[index].item.Answer.Err
	return t.variants > 0 && (!t.Filters() || w.lanes[t.index].picks[index].picked) && (err == nil || errors.Is(err, predict.ErrNotAsked))
}

func (w *worker) vary(ctx context.Context, t *test) {
	if t.variants == 0 {
		return
	}
	l := &w.lanes[t.index]
	w.sources = w.sources[:0]
	var varied []*row
	for i := range w.rows {
		if r := &w.rows[i]; w.varies(t, i) {
			varied, w.sources = append(varied, r), append(w.sources, variant.Source{Texts: r.item.Inputs, Spans: r.item.Spans, Audio: r.audio})
		}
	}
	var variants []variant.Variant
	if t.maker != nil {
		variants = t.maker.Make(ctx, w.sources, &w.scratch)
	}
	// The questions point into the trials, so these must not move.
	l.trials = slices.Grow(l.trials, len(varied)*t.variants)[:len(varied)*t.variants]
	for i := range l.trials {
		r, one := varied[i/t.variants], &l.trials[i]
		if t.maker == nil {
			*one = trial{item: derive(&r.item, r.item.Inputs, nil, r.item.Spans)}
			w.repeats.add(w.Pipeline, &one.item, r, r.audio)
			continue
		}
		v := &variants[i]
		*one = trial{item: derive(&r.item, v.Texts, editsOf(v), v.Spans), variant: v}
		switch {
		case v.Err != nil:
			one.item.Answer.Err = v.Err
		case !v.Changed:
			one.item.Answer, one.item.Heard = r.item.Answer, r.item.Heard
			one.item.Memo, one.item.Score, one.item.Transcript, one.item.Intent = r.item.Memo, r.item.Score, r.item.Transcript, r.item.Intent
		default:
			w.questions.add(w.Pipeline, &one.item, r, v.Audio)
		}
	}
}

func derive(original *task.Item, inputs []string, edits [][]sdk.Edit, spans []sdk.Entity) task.Item {
	return task.Item{Inputs: inputs, Original: original, Edits: edits, Spans: spans, Expected: original.Expected, Extra: original.Extra, Truth: original.Truth}
}

func editsOf(v *variant.Variant) [][]sdk.Edit {
	edits := make([][]sdk.Edit, len(v.Changes))
	for i := range edits {
		if v.Changed {
			edits[i] = v.Changes[i].Edits
		}
	}
	return edits
}

func (w *worker) askVariants(ctx context.Context) error {
	if err := w.questions.answer(ctx, w.Pipeline, (*predict.Predictor).Ask); err != nil {
		return err
	}
	return w.repeats.answer(ctx, w.Pipeline, (*predict.Predictor).AskAgain)
}
