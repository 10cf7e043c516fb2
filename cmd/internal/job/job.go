// Package job is what the binaries share: a run as a command line describes it, with the adapters and
// readers that they link.
package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/engine/cache"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/plugins/registry"
	"github.com/jostle/jostle/rules/suite"
)

const (
	// DefaultSuite is the suite of a run that names none, and of a folder.
	DefaultSuite = "jostle.toml"
	// maxSuiteFileBytes only keeps a wrong argument out of memory; the parsers have lower limits.
	maxSuiteFileBytes = 64 << 20
)

// Job says which suite to run on what. It holds references, and never rows or secrets of the environment.
type Job struct {
	Suite    string   `json:"suite"`
	Data     []string `json:"data,omitempty"`
	Model    string   `json:"model,omitempty"`
	Set      []string `json:"set,omitempty"`
	Only     []string `json:"only,omitempty"`
	Seed     *int64   `json:"seed,omitempty"`
	Language string   `json:"language,omitempty"`
	Limit    int      `json:"limit,omitempty"`
	Shrink   int      `json:"shrink,omitempty"`
	AllCases bool     `json:"all_cases,omitempty"`
	NoCache  bool     `json:"no_cache,omitempty"`
	Resume   bool     `json:"resume,omitempty"`

	// Text, if set, is the suite itself, which Suite then only names.
	Text string `json:"text,omitempty"`

	// fetch, if set, stands in for the one that obeys the lock.
	fetch registry.Fetch
}

// Invalid marks an error as the user's to mend, like those that match engine.ErrInvalid.
func Invalid(err error) error {
	if err == nil {
		return nil
	}
	return invalidError{err}
}

type invalidError struct{ error }

func (e invalidError) Unwrap() []error { return []error{e.error, engine.ErrInvalid} }

// Run runs the job, with the options that it does not settle itself. It refuses a matrix.
func (j Job) Run(ctx context.Context, options engine.Options) (*report.Report, error) {
	loaded, err := j.Load(ctx)
	if err != nil {
		return nil, err
	}
	return loaded.Run(ctx, options)
}

// Loaded is a job whose suite has been read.
type Loaded struct {
	// Cells are those of the suite's [matrix], if it has one.
	Cells    []suite.Cell
	job      Job
	document *suite.Document
	notes    []string
}

// Load reads the suite, and applies the command line's model and settings.
func (j Job) Load(ctx context.Context) (*Loaded, error) {
	loaded, err := j.load(ctx)
	if err == nil && j.NoCache && j.Resume {
		err = errors.New("--resume reads the cache, so it cannot go with --no-cache")
	}
	return loaded, Invalid(err)
}

// Document returns the suite.
func (l *Loaded) Document() *suite.Document { return l.document }

// Run is Job.Run.
func (l *Loaded) Run(ctx context.Context, options engine.Options) (*report.Report, error) {
	closeCache, err := l.Complete(&options)
	if err != nil {
		return nil, err
	}
	defer closeCache()
	return engine.Run(ctx, l.document, options)
}

// Complete fills in the options that the job settles, and opens the cache.
func (l *Loaded) Complete(options *engine.Options) (closeCache func(), err error) {
	j, log := l.job, options.Log
	for _, note := range l.notes {
		log("note: " + note)
	}
	options.Adapters, options.Formats, options.Stores, options.Plugins = Adapters(), Formats(), Stores(), PluginHost()
	options.Plugins.Log = func(plugin, line string) { log(plugin + ": " + line) }
	options.Data, options.Only, options.Limit = j.Data, j.Only, j.Limit
	options.Shrink, options.AllCases, options.Resume = j.Shrink, j.AllCases, j.Resume
	options.WrongRows = true
	dir := CacheDir()
	if dir == "" && j.Resume {
		return nil, Invalid(errors.New("--resume needs a cache, and this user has no cache folder; set JOSTLE_CACHE_DIR"))
	}
	if dir == "" || j.NoCache {
		return func() {}, nil
	}
	answers, err := cache.Open(dir)
	if err != nil {
		return nil, err
	}
	options.Cache = answers
	return func() { _ = answers.Close() }, nil
}

func (j Job) load(ctx context.Context) (*Loaded, error) {
	source, err := j.Source()
	if err != nil {
		return nil, err
	}
	l := &Loaded{job: j, notes: source.Notes}
	if l.document, err = suite.Parse(source.Name, source.Text); err != nil {
		if namedLikeData(source.Name) {
			err = fmt.Errorf("%s looks like data, and %s", source.Name, dataAfterSuite)
		}
		return nil, err
	}
	if j.Model != "" {
		if err := useModel(l.document, j.Model); err != nil {
			return nil, err
		}
	}
	ofMatrix, others, err := j.settings()
	if err != nil {
		return nil, err
	}
	if others, err = l.include(ctx, source.Name, j.fetch, others); err != nil {
		return nil, err
	}
	if err := apply(l.document, ofMatrix); err != nil {
		return nil, err
	}
	if l.Cells, err = l.document.Cells(); err != nil {
		return nil, err
	}
	if l.Cells == nil {
		return l, apply(l.document, others)
	}
	// The settings come after the matrix, so that they reach into a table that it replaces.
	for _, cell := range l.Cells {
		if err := cmp.Or(j.checkOverrides(cell, others), apply(cell.Document, others)); err != nil {
			return nil, err
		}
	}
	return l, nil
}

type setting struct{ key, value string }

func (j Job) settings() (ofMatrix, others []setting, err error) {
	if j.Seed != nil {
		others = append(others, setting{"seed", fmt.Sprint(*j.Seed)})
	}
	if j.Language != "" {
		others = append(others, setting{"language", j.Language})
	}
	for _, text := range j.Set {
		switch key, value, ok := strings.Cut(text, "="); {
		case !ok:
			return nil, nil, fmt.Errorf("--set takes KEY=VALUE, such as model.type=vader, and got %q", text)
		case within(key, "matrix"):
			ofMatrix = append(ofMatrix, setting{key, value})
		default:
			others = append(others, setting{key, value})
		}
	}
	return ofMatrix, others, nil
}

func within(key, table string) bool { return key == table || strings.HasPrefix(key, table+".") }

func apply(document *suite.Document, settings []setting) error {
	for _, s := range settings {
		if err := document.Set(s.key, s.value); err != nil {
			return err
		}
	}
	return nil
}

// checkOverrides refuses what would make a cell something other than its name says, or have no effect.
func (j Job) checkOverrides(cell suite.Cell, settings []setting) error {
	const advice = "give the matrix other values with --set 'matrix.%s=[...]', or turn it off with --set 'matrix={}'"
	for _, key := range slices.Sorted(maps.Keys(cell.Set)) {
		if j.Model != "" && slices.Contains([]string{"model", "model.type", "model.name"}, key) {
			return fmt.Errorf("--model cannot go with a [matrix] that varies %s: "+advice, key, key)
		}
		for _, s := range settings {
			if within(key, s.key) {
				return fmt.Errorf("--set %s would replace %s, which the [matrix] varies: "+advice, s.key, key, key)
			}
		}
	}
	return nil
}
