// Package serve is a policy in production: loaded with its plugins, and answering lines or HTTP.
package serve

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/jostle/jostle/cmd/internal/job"
	"github.com/jostle/jostle/plugins"
	"github.com/jostle/jostle/rules"
	"github.com/jostle/jostle/rules/proxy"
	"github.com/jostle/jostle/rules/suite"
)

const maxNamedFileBytes = 256 << 20

// Policy is one that has passed its examples, with the plugins that it calls.
type Policy struct {
	*rules.Policy
	plugins []*plugins.Plugin
}

// Load reads a policy. Its errors are the user's to mend.
func Load(ctx context.Context, path string, log func(string), options ...rules.Option) (*Policy, error) {
	return load(ctx, path, stamps{}, log, options...)
}

// load notes each file that it reads, or tries to, in files.
func load(ctx context.Context, path string, files stamps, log func(string), options ...rules.Option) (*Policy, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, job.DefaultSuite)
	}
	files.note(path)
	source, err := job.ReadSource(path)
	if err != nil {
		return nil, job.Invalid(err)
	}
	p := &Policy{}
	if err := p.compile(ctx, source, files, log, options); err != nil {
		return nil, job.Invalid(errors.Join(err, p.Close()))
	}
	for _, note := range source.Notes {
		log("note: " + note)
	}
	for _, skipped := range p.Skipped() {
		log(fmt.Sprintf("note: the test %q is not applied: %s", skipped.Test, skipped.Reason))
	}
	return p, nil
}

func (p *Policy) compile(ctx context.Context, source job.Source, files stamps, log func(string), options []rules.Option) error {
	document, err := suite.Parse(source.Name, source.Text)
	if err != nil {
		return err
	}
	registry := job.Registry(source.Name)
	files.note(registry.LockFile)
	includes := job.Includes(registry.Fetcher(ctx))
	includes.ReadFile = files.ReadFile
	if document, err = document.Include(includes); err != nil {
		return err
	}
	specs, err := document.Plugins()
	if err != nil {
		return err
	}
	host := job.PluginHost()
	printed := &prints{log: log}
	host.ReadFile, host.Log = files.ReadFile, printed.line
	options = append(options, rules.WithFiles(files), rules.WithFetch(includes.Fetch), proxy.ReplyColumns())
	for _, spec := range specs {
		plugin, err := host.Load(ctx, plugins.Spec(spec))
		if err != nil {
			return err
		}
		p.plugins, options = append(p.plugins, plugin), append(options, rules.WithChecks(plugin.Offer.Checks...))
	}
	if p.Policy, err = rules.Compile(source.Name, source.Text, options...); err != nil {
		return err
	}
	printed.policy.Store(p.Policy)
	for _, skipped := range p.Skipped() {
		// Such a test is meant for each record, so that to go on without it would open a hole.
		if strings.HasPrefix(skipped.Reason, "it calls ") {
			return fmt.Errorf("%s: the test %q cannot be applied: %s; mend it, or give it a skip", source.Name, skipped.Test, skipped.Reason)
		}
	}
	return p.CheckExamples(ctx)
}

// Close frees the plugins.
func (p *Policy) Close() (err error) {
	for _, plugin := range p.plugins {
		err = errors.Join(err, plugin.Close())
	}
	return err
}

// stamps has the state of files when they were read, and nil for one that was missing. As a file
// system it is the disk, and notes what is read.
type stamps map[string]fs.FileInfo

// note keeps a file's first state, so that a change between two readings in one load is seen.
func (s stamps) note(path string) {
	if _, noted := s[path]; noted {
		return
	}
	if info, err := os.Stat(path); err == nil {
		s[path] = info
	} else {
		s[path] = nil
	}
}

func (s stamps) Open(path string) (fs.File, error) {
	s.note(path)
	return os.Open(path)
}

func (s stamps) ReadFile(path string) ([]byte, error) {
	s.note(path)
	return suite.ReadFile(path, maxNamedFileBytes, "check that the policy names the right file")
}
