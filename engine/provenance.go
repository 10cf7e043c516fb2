package engine

import (
	"cmp"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/internal/pluginset"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/suite"
)

const modulePath = "github.com/jostle/jostle"

// version is set by the release build.
var version string

// Version returns the release of jostle that this program has, or devel.
func Version() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range slices.Concat([]*debug.Module{&info.Main}, info.Deps) {
			linked := cmp.Or(module.Replace, module).Version
			if module.Path == modulePath && linked != "" && linked != "(devel)" {
				return linked
			}
		}
	}
	return "devel"
}

func provenanceOf(s *suite.Suite, plugins *pluginset.Set) report.Provenance {
	made := report.Provenance{Jostle: Version(), Plugins: plugins.Parts}
	for _, pack := range s.Packs {
		made.Packs = append(made.Packs, report.Part{Name: pack.Name, Version: pack.Version, Digest: pack.Digest})
	}
	return made
}

// mergedProvenance names each release that made a shard. Their plugins and packs are the same, though
// the first release did not name them.
func mergedProvenance(shards []*shard) (merged report.Provenance) {
	var releases []string
	for _, s := range shards {
		if made := s.report.Provenance; made.Jostle != "" {
			merged, releases = made, append(releases, made.Jostle)
		}
	}
	slices.Sort(releases)
	merged.Jostle = strings.Join(slices.Compact(releases), ", ")
	return merged
}
