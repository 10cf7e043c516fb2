// Package record says how a row of data reads: how a column is found, what is a number or a text, and
// what each task makes of its columns. A run and a policy both read through it, so they cannot differ.
// It serves package engine; a program that embeds jostle has no need of it.
package record

import (
	"slices"
	"sync"

	"github.com/jostle/jostle/sdk"
)

// Item is an input with the answer to it, as expressions see them.
type Item struct {
	// Inputs is empty where the data has no input.
	Inputs []string
	// Lists is nil unless the input has structure.
	Lists *Lists
	// Tokens are the texts that Inputs[0] was joined from, where its column holds a list.
	Tokens []any
	// Expected is nil if there is none, and Spans are the labelled spans of Inputs[0], in bytes.
	Expected any
	Spans    []sdk.Entity
	// ExpectedAs is data.expected_as, and Choice the option that the answer names, or nil.
	ExpectedAs string
	Choice     *Entry
	// Sets is for multi-label. Without it, as where rows are only copied, labels stay as they are written.
	Sets *LabelSets
	// Row starts with the values of the columns that the suite names. Extra has those of Task.Extra.
	Row, Extra []any
	// Answer's maps and slices are shared, so they are replaced and never edited. Recorded says that it
	// came from the row and not from a model.
	Answer   sdk.Answer
	Recorded bool
	// Heard is the recogniser's answer in asr-nlu, where Answer is the understanding of it.
	Heard *sdk.Answer
	// Score, Transcript and Intent are nil where the task has none.
	Score, Transcript, Intent any
}

// Task is how one task reads a row. Its lists are shared, and must not be changed.
type Task struct {
	Name string
	// Inputs lists the usual sets of input columns, and Expected and Output the usual names. The first
	// that the data has wins. Extra lists usual names likewise, for each further column.
	Inputs, Extra    [][]string
	Expected, Output []string
	// Options has the usual names of the column of options, for a task that needs one.
	Options []string
	// Gives names the variables, beside output and its scores, that the task works out from an answer.
	// Answers are the names in Extra that hold a part of one.
	Gives, Answers []string

	expect, read func(*Item) error
}

var tasks = sync.OnceValue(func() []Task { return slices.Concat(textTasks(), speechTasks()) })

// TaskNamed returns the default task, generation, for a name that it does not know.
func TaskNamed(name string) *Task {
	all := tasks()
	return &all[max(0, slices.IndexFunc(all, func(t Task) bool { return t.Name == name }))]
}

// Expect gives Expected the task's one shape, and sets Spans. An error means that the data is wrong.
func (t *Task) Expect(item *Item) error {
	if t.expect == nil {
		return nil
	}
	return t.expect(item)
}

// Read makes sense of an answer, and sets the score and what the task gives. An error means that the
// answer has the wrong type.
func (t *Task) Read(item *Item) error { return t.read(item) }

// GuessInputs returns the first usual set whose columns are all free, or else the only column of all.
func GuessInputs(usual [][]string, all []string, free func(column string) bool) []string {
	for _, set := range usual {
		if !slices.ContainsFunc(set, func(name string) bool { return !free(name) }) {
			return set
		}
	}
	if len(all) == 1 && free(all[0]) {
		return all
	}
	return nil
}

// singles makes a set of one column from each name.
func singles(names ...string) [][]string { return slices.Collect(slices.Chunk(names, 1)) }
