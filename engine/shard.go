package engine

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/jostle/jostle/engine/internal/digest"
	"github.com/jostle/jostle/engine/internal/pipeline"
	"github.com/jostle/jostle/engine/internal/tally"
	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/suite"
)

const (
	shardFile    = "shard.json"
	shardVersion = 1
)

// shardState is all that a merge needs of a shard beside its report and cases.
type shardState struct {
	Version int `json:"version"`
	Index   int `json:"index"`
	Count   int `json:"count"`
	// These five must be equal in all the shards of a run.
	Suite   string `json:"suite"`
	Data    string `json:"data"`
	Plugins string `json:"plugins"`
	Models  string `json:"models"`
	Flags   string `json:"flags"`

	Shrink   int          `json:"shrink,omitempty"`
	Scoring  scoring      `json:"scoring"`
	Plans    []tally.Plan `json:"plans"`
	Totals   *tally.Tally `json:"totals"`
	Warnings []string     `json:"warnings,omitempty"`
}

// scoring is the part of a task's settings that turns totals into metrics.
type scoring struct {
	Positive      string    `json:"positive,omitempty"`
	Scale         []float64 `json:"scale,omitempty"`
	OutputScale   []float64 `json:"output_scale,omitempty"`
	CaseSensitive bool      `json:"case_sensitive,omitempty"`
	HasExpected   bool      `json:"has_expected,omitempty"`
	Recorded      bool      `json:"recorded,omitempty"`
	HasExtra      []bool    `json:"has_extra,omitempty"`
}

func (s scoring) config(dir string) task.Config {
	return task.Config{
		Data:    suite.Data{Positive: s.Positive, Scale: s.Scale, OutputScale: s.OutputScale, CaseSensitive: s.CaseSensitive},
		DataDir: dir, HasExpected: s.HasExpected, Recorded: s.Recorded, HasExtra: s.HasExtra,
	}
}

func saveShard(p *pipeline.Pipeline, result pipeline.Result, r *report.Report, plugins string, options Options) error {
	var tests []string
	for i, plan := range p.Plan.Tests {
		tests = append(tests, plan.Header.Name)
		result.Totals.Tests[i].Causes.Trim()
	}
	hash := func(value any) string { return fmt.Sprintf("%016x", digest.Value(0, value)) }
	c, d := p.Plan.Scoring, p.Plan.Scoring.Data
	text, err := json.Marshal(shardState{
		Version: shardVersion, Index: options.Shard.Index, Count: options.Shard.Count,
		Suite: p.Plan.Suite.Fingerprint, Data: hash(result.Content), Plugins: plugins, Models: hash(p.Models.Identity()),
		Flags: hash([]any{tests, options.AllCases, options.Shrink}), Shrink: options.Shrink,
		Scoring: scoring{d.Positive, d.Scale, d.OutputScale, d.CaseSensitive, c.HasExpected, c.Recorded, c.HasExtra},
		Plans:   p.Plan.Tests, Totals: result.Totals, Warnings: r.Warnings,
	})
	if err == nil {
		err = options.Recorder.File(shardFile, text)
	}
	if err != nil {
		r.Partial = err.Error()
	}
	return err
}

// shard is a finished shard's folder.
type shard struct {
	shardState
	dir    string
	report *report.Report
}

func readShard(dir string) (*shard, error) {
	r, err := report.Read(dir)
	switch {
	case err != nil:
		return nil, err
	case r.Shard == "":
		return nil, fmt.Errorf("%s holds a whole run, not a shard; merge takes the folders of `jostle run --shard I/N --out DIR`", dir)
	case r.Partial != "":
		return nil, fmt.Errorf("%s: shard %s did not finish (%s); run it again", dir, r.Shard, r.Partial)
	}
	if later := report.Unfinished(dir); later != "" {
		return nil, fmt.Errorf("%s: a later run of shard %s did not finish; run it again, or remove %s to merge the earlier one", dir, r.Shard, later)
	}
	s, path := &shard{dir: dir, report: r}, filepath.Join(dir, shardFile)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is missing; copy the whole folder of each shard", path)
	}
	if err == nil {
		err = json.Unmarshal(text, &s.shardState)
	}
	switch {
	case s.Version > shardVersion:
		return nil, fmt.Errorf("%s has format version %d, and this jostle reads up to %d; upgrade jostle", path, s.Version, shardVersion)
	case err != nil:
		return nil, fmt.Errorf("%s is damaged: %w; run the shard again", path, err)
	case s.Totals == nil || len(s.Totals.Tests) != len(s.Plans) || s.Count < 1 || s.Count > maxShards || r.Shard != (Shard{s.Index, s.Count}).String() || s.Index < 0 || s.Index >= s.Count:
		return nil, fmt.Errorf("%s is damaged, or belongs to another report; run the shard again", path)
	}
	return s, nil
}

// readShards returns the shards in order, if they are all those of one run.
func readShards(dirs []string) ([]*shard, error) {
	if len(dirs) == 0 {
		return nil, errors.New("there is no shard to merge")
	}
	var shards []*shard
	var first *shard
	for _, dir := range dirs {
		s, err := readShard(dir)
		if err != nil {
			return nil, err
		}
		if first == nil {
			first, shards = s, make([]*shard, s.Count)
		}
		if differing := first.difference(s); differing != "" {
			return nil, fmt.Errorf("%s and %s are shards of different runs: %s", first.dir, dir, differing)
		}
		if have := shards[s.Index]; have != nil {
			return nil, fmt.Errorf("shard %s is given twice, in %s and %s", s.report.Shard, have.dir, dir)
		}
		shards[s.Index] = s
	}
	for index, s := range shards {
		if s == nil {
			return nil, fmt.Errorf("shard %s is missing: there are %d of %d", Shard{index, len(shards)}, len(dirs), len(shards))
		}
	}
	return shards, nil
}

func (s *shard) difference(other *shard) string {
	switch {
	case s.Count != other.Count:
		return fmt.Sprintf("one is of %d shards and the other of %d", s.Count, other.Count)
	case s.Plugins != other.Plugins:
		return "their plugins differ"
	case !slices.Equal(s.report.Provenance.Packs, other.report.Provenance.Packs):
		return "their packs differ"
	case s.Suite != other.Suite:
		return "their suites differ, in the tests, the model, the seed or another setting"
	case s.Flags != other.Flags || len(s.Plans) != len(other.Plans):
		return "their --only, --all-cases or --shrink differs"
	case s.Data != other.Data:
		return "their data or --limit differs"
	case s.Models != other.Models:
		return "their models differ"
	}
	return ""
}
