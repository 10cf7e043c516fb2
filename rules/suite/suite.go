// Package suite is the suite language: it parses TOML or JSON, checks it against a catalogue of what
// the caller offers, and compiles it. The engine runs the result; package rules checks one record.
package suite

import (
	"github.com/jostle/jostle/rules/internal/sensitive"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

// Catalogue is what a host offers to a suite.
type Catalogue struct {
	Tasks         []Task
	Perturbations []sdk.Perturbation
	Checks        []sdk.Check
	Adapters      []sdk.Adapter
	// Judge answers judge(rubric, text) with a score from 0 to 1, for a suite that has a [judge].
	Judge *sdk.Check
	// Grounded answers grounded(text, passages) for such a suite too, and Similar answers similar(a, b) for
	// one that has [models.embedder].
	Grounded, Similar *sdk.Check
	// Language, if set, checks a language tag and returns its usual spelling.
	Language func(tag string) (string, error)
	// ReadFile reads a file that the suite names. Nil refuses all such files.
	ReadFile func(path string) ([]byte, error)
	// Fetch gets and verifies a pack or a plugin that has an address or a key. Nil refuses them.
	// Package plugins/registry has one.
	Fetch func(sdk.Reference) (*sdk.Artifact, error)
	// Partial says that the host runs only some tests. A task, model, perturbation or plugin's check
	// that it lacks is then no mistake, and a test that calls such a check is skipped.
	Partial bool
}

// Task names a task and the metrics that its thresholds may use.
type Task struct {
	Name    string
	Metrics []string
}

// Suite is a compiled suite. It is safe for concurrent use, and its paths are ready to open.
type Suite struct {
	Name string
	Dir  string
	Task string
	Seed int64
	// Language is the tag of the data's language, or "" where the suite leaves it to be English.
	Language string
	Data     Data
	// Model is nil for a policy. For asr-nlu, ASR and NLU stand in its place.
	Model, ASR, NLU, Judge *Model
	// Helpers are the models of [models.NAME], by name.
	Helpers map[string]*Model
	// Tests has one entry for each level of a sweep.
	Tests []*Test
	// Columns are those that the tests name, in the order of Case.Row.
	Columns  []Column
	Warnings []string
	// Packs are what the suite includes, directly or through others.
	Packs []Pack
	// Fingerprint changes with anything that can change a result, files that the suite names
	// included. It leaves out data paths, comments, layout and the folder that the suite lies in.
	Fingerprint string

	masks    sensitive.Set
	alsoMask func(string) string
	// metrics are those of the task, and asked is what all the tests need.
	metrics []string
	asked   needs
	sets    *record.LabelSets
	// measuring lists the tests that take len(output).
	measuring []*Test
}

// Column is a column that a suite names, as a dotted path where it is nested, or * for the whole row.
type Column struct {
	Name string
	// Place is the file and line of its first use.
	Place string
	// Optional says that the suite only ever tests it for nil or gives it a fallback.
	Optional bool
}
