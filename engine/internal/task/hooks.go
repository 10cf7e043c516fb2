package task

import (
	"context"

	"github.com/jostle/jostle/engine/internal/mask"
	"github.com/jostle/jostle/engine/internal/predict"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
)

// Ask sends requests to the model of a name. An error means that the run must stop.
type Ask func(ctx context.Context, model string, requests []sdk.Request) ([]sdk.Answer, error)

// Hooks are where a task departs from text that goes to one model. A scorer embeds Plain for the rest.
type Hooks interface {
	// Roles lists the models that answer, the first of them first, given the input columns.
	Roles(s *suite.Suite, inputs []string) []predict.Role
	// Answer gives each item its answer from those models.
	Answer(ctx context.Context, ask Ask, items []*Item) error
	// Supplies reports whether Answer itself gives a model this column.
	Supplies(column string) bool
	// Files is nil unless a model is given a file that the row names.
	Files() Files
	// Lacks names a column that a metric needs and the data does not have, or is "".
	Lacks(metric string) string
	// Conceal widens the mask to what the task's fields of a case hold, and drops any that it cannot hide.
	Conceal(*report.Case, *mask.Forms)
}

// Files are inputs that lie beside the data. Their variants have no edits, so they have no causes and
// are not shrunk; a test's first failing ones are kept with the run.
type Files interface {
	// Check finds a missing or unreadable file without reading all of it.
	Check(*Item) error
	// Load reads the file into the item, and returns the memory that it takes.
	Load(*Item) (bytes int64, err error)
	// Attach returns a variant as a file, and gives its case a name for it that has the stem.
	Attach(item *Item, c *report.Case, stem string) []byte
	// Attachment returns where a case has that name, or nil.
	Attachment(*report.Case) *string
}

// MaxAttachments is how many files a run keeps for each test.
const MaxAttachments = 10

// Attachments counts the files that were kept, by test.
type Attachments map[string]int

// Keep returns the name of a case's file if that is among its test's first, and else takes it from the case.
func (kept Attachments) Keep(files Files, c *report.Case) string {
	if files == nil {
		return ""
	}
	name := files.Attachment(c)
	if name == nil || *name == "" {
		return ""
	}
	if kept[c.Test]++; kept[c.Test] > MaxAttachments {
		*name = ""
	}
	return *name
}

// Plain is a task with nothing to prepare, whose texts go to the suite's one model.
type Plain struct{}

// Model is the name of that model.
const Model = "model"

func (Plain) Roles(s *suite.Suite, inputs []string) []predict.Role {
	return []predict.Role{{Name: Model, Task: s.Task, Model: s.Model, Inputs: inputs}}
}

func (Plain) Answer(ctx context.Context, ask Ask, items []*Item) error {
	requests := make([]sdk.Request, len(items))
	for i, item := range items {
		if requests[i] = (sdk.Request{Audio: item.Audio, Row: item.Columns, Lists: item.Lists.Request()}); item.Audio == nil {
			requests[i].Inputs = item.Inputs
		}
	}
	answers, err := ask(ctx, Model, requests)
	for i := range answers {
		items[i].Answer = answers[i]
	}
	return err
}

func (Plain) Expect(*Item) error                { return nil }
func (Plain) Read(*Item) error                  { return nil }
func (Plain) Supplies(string) bool              { return false }
func (Plain) Files() Files                      { return nil }
func (Plain) Lacks(string) string               { return "" }
func (Plain) Conceal(*report.Case, *mask.Forms) {}
