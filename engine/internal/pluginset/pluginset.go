// Package pluginset loads all the plugins of a suite.
package pluginset

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/plugins"
	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
)

// Set is the plugins of one suite.
type Set struct {
	// Offer names each item NAME or NAME.ITEM.
	Offer sdk.Plugin
	// Fingerprint changes with any module or config, and is empty without plugins.
	Fingerprint string
	// Parts names each plugin for reports.
	Parts  []report.Part
	loaded []*plugins.Plugin
	prints prints
}

// Load loads the plugins side by side, and reports all that fail.
func Load(ctx context.Context, specs []suite.Plugin, host plugins.Host) (*Set, error) {
	set := &Set{loaded: make([]*plugins.Plugin, len(specs))}
	if host.Log != nil {
		set.prints.log, host.Log = host.Log, set.prints.line
	}
	errs := make([]error, len(specs))
	var loading sync.WaitGroup
	for i, spec := range specs {
		loading.Go(func() { set.loaded[i], errs[i] = host.Load(ctx, plugins.Spec(spec)) })
	}
	loading.Wait()
	if err := errors.Join(errs...); err != nil {
		return nil, errors.Join(err, set.Close())
	}
	var fingerprints []string
	for i, plugin := range set.loaded {
		set.Offer.Perturbations = append(set.Offer.Perturbations, plugin.Offer.Perturbations...)
		set.Offer.Checks = append(set.Offer.Checks, plugin.Offer.Checks...)
		set.Offer.Adapters = append(set.Offer.Adapters, plugin.Offer.Adapters...)
		set.Parts = append(set.Parts, report.Part{Name: specs[i].Name, Version: plugin.Description.Version, Digest: "sha256:" + plugin.Description.SHA256})
		fingerprints = append(fingerprints, specs[i].Name+"="+plugin.Fingerprint)
	}
	slices.Sort(fingerprints)
	set.Fingerprint = strings.Join(fingerprints, " ")
	return set, nil
}

// Close frees the plugins.
func (s *Set) Close() (err error) {
	for _, plugin := range s.loaded {
		if plugin != nil {
			err = errors.Join(err, plugin.Close())
		}
	}
	return err
}
