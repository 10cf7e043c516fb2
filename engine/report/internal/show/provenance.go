package show

import (
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/report"
)

// shortDigest is as much of a digest as tells two apart.
const shortDigest = len("sha256:") + 12

// Provenance names jostle's release and each plugin and pack of some runs, once.
func Provenance(reports ...*report.Report) string {
	var items []string
	add := func(words ...string) {
		item := strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " ")
		if !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	addParts := func(kind string, parts []report.Part) {
		for _, part := range parts {
			add(kind, Name(part.Name), Name(part.Version), Visible(part.Digest[:min(len(part.Digest), shortDigest)]))
		}
	}
	for _, r := range reports {
		if r.Provenance.Jostle != "" {
			add("jostle", Name(r.Provenance.Jostle))
		}
		addParts("plugin", r.Provenance.Plugins)
		addParts("pack", r.Provenance.Packs)
	}
	return Join(items...)
}

// MatrixProvenance is the Provenance of all the cells.
func MatrixProvenance(m *report.Matrix) string {
	return Provenance(cellReports(m)...)
}
