package engine

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"github.com/jostle/jostle/engine/internal/invalid"
	"github.com/jostle/jostle/engine/internal/tally"
	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/suite"
)

// Merge joins the folders of all the shards of a run, and applies the thresholds. Apart from call
// counts and timings, the result is that of the run made in one piece. Of the options it uses Strict,
// Baseline, Recorder and, if the shards were run with it, Outputs.
func Merge(dirs []string, options Options) (*report.Report, error) {
	shards, err := readShards(dirs)
	if err != nil {
		return nil, invalid.Mark(err)
	}
	first := shards[0]
	spec := taskNamed(first.report.Task)
	if spec.New == nil {
		return nil, invalid.Mark(fmt.Errorf("%s is a run of the task %q, which this jostle does not know", first.dir, first.report.Task))
	}
	scorer, err := spec.New(first.Scoring.config(first.dir))
	if err != nil {
		return nil, invalid.Mark(err)
	}
	totals, err := mergeTotals(shards, spec, scorer)
	if err == nil {
		err = totals.Metrics.Check()
	}
	if err != nil {
		return nil, invalid.Mark(err)
	}
	r := first.report
	r.Shard, r.Warnings, r.Provenance = "", first.Warnings, mergedProvenance(shards)
	for _, s := range shards[1:] {
		r.Seconds += s.report.Seconds
		r.Model.Add(s.report.Model)
		r.Judge.Add(s.report.Judge)
		for name, helper := range r.Helpers {
			helper.Add(s.report.Helpers[name])
		}
	}
	totals.Fill(r, first.Plans, tally.Judging{Strict: options.Strict, Baseline: options.Baseline})
	if options.Outputs != nil {
		if err := inRowOrder(shards, report.Outputs, func(_ *shard, c *report.Case) error { return options.Outputs(c) }); err != nil {
			return nil, err
		}
	}
	if options.Recorder == nil {
		return r, nil
	}
	err = mergeCases(shards, totals, scorer.Files(), options.Recorder)
	if err == nil && (spec.KeepsRows || options.WrongRows) {
		// Where only wrong rows are kept, a shard may have none.
		withRows := slices.DeleteFunc(slices.Clone(shards), func(s *shard) bool {
			_, err := os.Stat(filepath.Join(s.dir, report.RowsFile))
			return !spec.KeepsRows && errors.Is(err, fs.ErrNotExist)
		})
		err = inRowOrder(withRows, report.Rows, func(_ *shard, c *report.Case) error { return options.Recorder.Row(c) })
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

func mergeTotals(shards []*shard, spec task.Spec, scorer task.Scorer) (_ *tally.Tally, err error) {
	first := shards[0]
	for i := range first.Plans {
		if plan := &first.Plans[i]; plan.Skip == "" {
			if plan.Gate, err = suite.Gate(plan.Header.Threshold, suiteTask(spec)); err != nil {
				return nil, fmt.Errorf("%s: the threshold of %q: %w", first.dir, plan.Header.Name, err)
			}
		}
	}
	totals := tally.New(scorer, first.Plans)
	for _, s := range shards {
		if err := totals.Merge(s.Totals); err != nil {
			return nil, fmt.Errorf("%s is damaged: %w; run the shard again", filepath.Join(s.dir, shardFile), err)
		}
	}
	totals.Rename(task.Reunite)
	for _, test := range totals.Tests {
		test.KeepFirstShrunk(first.Shrink)
	}
	return totals, nil
}

// mergeCases records the cases of all shards. Each shard shrank and kept files of its own first
// cases, of which only the first of the whole run stay.
func mergeCases(shards []*shard, totals *tally.Tally, files task.Files, recorder Recorder) error {
	plans := shards[0].Plans
	indexes, kept, shown := map[string]int{}, task.Attachments{}, make([]int, len(plans))
	for i, plan := range plans {
		indexes[plan.Header.Name] = i
	}
	err := inRowOrder(shards, report.Cases, func(s *shard, c *report.Case) error {
		index := indexes[c.Test]
		totals.Tests[index].DropUnkeptMinimal(c)
		if c.Verdict != report.Pass {
			shown[index]++
		}
		if name := kept.Keep(files, c); name != "" {
			if err := copyFile(s.dir, name, recorder); err != nil {
				return err
			}
		}
		return recorder.Case(c)
	})
	if err != nil {
		return err
	}
	for i, test := range totals.Tests {
		if want := test.Failed + test.Errors; shown[i] != want {
			return invalid.Mark(fmt.Errorf("the shards' cases.jsonl files hold %d failed or broken cases of %q, and their totals %d; copy each folder whole", shown[i], plans[i].Header.Name, want))
		}
	}
	return nil
}

func copyFile(dir, name string, recorder Recorder) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return invalid.Mark(err)
	}
	defer root.Close()
	content, err := root.ReadFile(filepath.FromSlash(name))
	if err != nil {
		return invalid.Mark(fmt.Errorf("%s: %w", dir, err))
	}
	return recorder.File(name, content)
}

// inRowOrder visits the lines of one file of every shard, each of which is in order itself.
func inRowOrder(shards []*shard, read func(dir string) iter.Seq2[report.Case, error], visit func(*shard, *report.Case) error) error {
	type head struct {
		shard *shard
		next  func() (report.Case, error, bool)
		c     *report.Case
	}
	var heads []head
	advance := func(h head) error {
		c, err, ok := h.next()
		if err != nil {
			return invalid.Mark(err)
		}
		if h.c = &c; ok {
			at, _ := slices.BinarySearchFunc(heads, c.Row, func(have head, row int) int { return row - have.c.Row })
			heads = slices.Insert(heads, at, h)
		}
		return nil
	}
	for _, s := range shards {
		next, stop := iter.Pull2(read(s.dir))
		defer stop()
		if err := advance(head{shard: s, next: next}); err != nil {
			return err
		}
	}
	// The heads are in falling order, so the next case is the last.
	for len(heads) > 0 {
		h := heads[len(heads)-1]
		heads = heads[:len(heads)-1]
		if err := visit(h.shard, h.c); err != nil {
			return err
		}
		if err := advance(h); err != nil {
			return err
		}
	}
	return nil
}
