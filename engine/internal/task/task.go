// Package task says what a task supplies to the pipeline: how its model is asked, the default
// assertions and the metrics. How it reads a row is in package record.
package task

import (
	"github.com/jostle/jostle/engine/internal/locale"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/suite"
)

// Spec describes a task.
type Spec struct {
	Name string
	// KeepsRows says that every unperturbed row is recorded, not only failed cases.
	KeepsRows bool
	// KeepsMistakes says that the unperturbed rows with a wrong answer are, and with AllCases the right ones too.
	KeepsMistakes bool
	// FreeText says that a judge, where the suite has one, decides agreement and correctness.
	FreeText bool
	Metrics  []Metric
	New      func(Config) (Scorer, error)
}

// Metric documents a name that thresholds may use.
type Metric struct {
	Name, Doc string
	// Unlabelled says that it needs no expected values.
	Unlabelled bool
}

// Config is what a scorer is made from.
type Config struct {
	Data suite.Data
	// Language is the suite's.
	Language locale.Tag
	// DataDir is the folder of the first data file, or the suite's where there is none.
	DataDir string
	// HasExpected says that the data has an expected column, and Recorded that there is no model.
	HasExpected, Recorded bool
	Tools
	// HasExtra says which of the task's further columns the data has.
	HasExtra []bool
	// Log, which may be nil, tells the user what the scorer found by itself.
	Log func(string) `json:"-"`
	// Mask is the suite's, and may be nil.
	Mask func(string) string `json:"-"`
}

// Scorer judges items. It is used from many goroutines, each with items of its own.
type Scorer interface {
	Hooks
	// Expect sets Truth, after record.Task's Expect and before any model call. An error means that the
	// data is wrong; the pipeline adds the file and line.
	Expect(*Item) error
	// Read prepares an answer that record.Task's Read has accepted. An error means that it has the wrong
	// type: the case is then an error, or a failure if the output was recorded. Read should leave
	// costly work until a later call needs it.
	Read(*Item) error
	// Correct reports whether the answer agrees with what is expected.
	Correct(*Item) bool
	// Agrees reports whether the answer agrees with that of Item.Original.
	Agrees(*Item) bool
	// Explain says why Correct, or on a variant Agrees, is false.
	Explain(*Item) string
	// Describe adds the task's own fields to a case, also for an item whose answer has an error.
	Describe(*Item, *report.Case)
	// NewTotals returns empty totals. uses tells whether a threshold names a metric: one that needs
	// all values and is not the task's main result may be left out, or estimated, where none does.
	NewTotals(uses func(metric string) bool) Totals
}

// Totals add up items for one goroutine. The result is the same, to the bit, for any order and any
// split. A shard stores them with encoding/json, and they are read back into new totals.
type Totals interface {
	// Add counts an item. One whose answer broke or could not be read has Answer.Err set.
	Add(*Item)
	// Merge adds totals from the same scorer, and leaves them unchanged.
	Merge(Totals)
	Metrics() report.Metrics
	// Details may be nil.
	Details() *report.Details
	// Check returns an error if the totals show that the suite is wrong, as when no label of the
	// model's is one of the data's.
	Check() error
}

// Warner is implemented by Totals that can hint at a wrong set-up, under which tests pass all the same.
type Warner interface {
	// Warnings adds to those that hold for any task, or replaces them by a more telling one.
	Warnings(general []string) []string
}
