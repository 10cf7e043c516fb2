// Package rules checks one record at a time against a policy: the same suite file that gates CI,
// applied to each response in production. It starts no process and opens no socket or file.
package rules

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/jostle/jostle/rules/internal/expression"
	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
)

// Option sets up Compile.
type Option struct{ apply func(*settings) }

type settings struct {
	suite.Catalogue
	replyColumns []string
}

// WithChecks offers the host's own functions to the policy's expressions.
func WithChecks(checks ...sdk.Check) Option {
	return Option{func(s *settings) { s.Checks = append(s.Checks, checks...) }}
}

// WithFiles lets the policy read the files that it names, such as JSON Schemas. The name given to
// Compile is then the policy's own path in files.
func WithFiles(files fs.FS) Option {
	return Option{func(s *settings) {
		s.ReadFile = func(path string) ([]byte, error) { return fs.ReadFile(files, filepath.ToSlash(path)) }
	}}
}

// Policy is a compiled suite. It is safe for concurrent use.
type Policy struct {
	suite        *suite.Suite
	rules        []*rule
	skipped      []Skipped
	replyColumns []string
	checkers     *sync.Pool
	// onSideText says that no task reads the output, and that a rule holds wherever its bans find nothing.
	onSideText bool
}

// Skipped is a test that cannot be applied to one record.
type Skipped struct {
	Test   string `json:"test"`
	Reason string `json:"reason"`
}

// Compile reads a suite in TOML or JSON; name places it in messages. Mistakes in it come all together,
// as a suite.Mistakes. A suite with no test that applies to one record is an error too.
func Compile(name string, src []byte, options ...Option) (*Policy, error) {
	given := settings{Catalogue: suite.Catalogue{Partial: true}}
	for _, option := range options {
		if option.apply != nil {
			option.apply(&given)
		}
	}
	document, err := suite.Parse(name, src)
	if err != nil {
		return nil, err
	}
	compiled, err := document.Compile(given.Catalogue)
	if err != nil {
		return nil, err
	}
	p := &Policy{suite: compiled}
	p.checkers = &sync.Pool{New: func() any { return &checker{Evaluator: compiled.NewEvaluator()} }}
	var reasons strings.Builder
	for _, t := range compiled.Tests {
		if reason := obstacle(t); reason != "" {
			p.skipped = append(p.skipped, Skipped{t.Name, reason})
			fmt.Fprintf(&reasons, "\n%s: %s: %s", t.Place, t.Name, reason)
		} else {
			p.rules = append(p.rules, &rule{Test: t, Anatomy: *expression.AnatomyOf(t)})
		}
	}
	if len(p.rules) == 0 {
		return nil, errors.New(name + ": no test applies to one record, so every record would pass; add a [[test]] with operator or assert" + reasons.String())
	}
	p.replyColumns = replyColumns(compiled, p.rules[0].Answers, given.replyColumns)
	return p, nil
}

func obstacle(t *suite.Test) string {
	switch {
	case t.Skip != "":
		return t.Skip
	case len(t.Steps) > 0 || t.Repeat > 0:
		return "it needs a model to ask again"
	case !t.Asserts():
		return "it has no operator, assert or compare, so only a run over many rows can judge it"
	}
	return ""
}

// Tests names the tests that Check applies.
func (p *Policy) Tests() []string {
	var names []string
	for _, r := range p.rules {
		names = append(names, r.Name)
	}
	return names
}

// Skipped lists the tests that Check leaves out.
func (p *Policy) Skipped() []Skipped { return slices.Clone(p.skipped) }

// CheckExamples runs each test on its own examples. An error is a suite.Mistakes.
func (p *Policy) CheckExamples(ctx context.Context) error { return p.suite.CheckExamples(ctx) }

// Mask hides what the policy's has_pii and has_secret look for.
func (p *Policy) Mask(text string) string { return p.suite.Mask(text) }
