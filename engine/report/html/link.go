package html

import (
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/report/internal/show"
)

// uncounted is the count of a link whose figure was taken on a sample, or is no count.
const uncounted = -1

// link leads from a figure to the cases that have all of some facets. The template "link" draws it.
type link struct {
	Href, Text string
	// Count is how many such cases the run has, and Held how many of them the page has.
	Count, Held int

	facets []facet
}

// As returns the link with other text than its count. It is for templates, which run once Held is known.
func (l link) As(text string) link {
	l.Text = text
	return l
}

// Short reports whether the page lacks some of the cases.
func (l link) Short() bool { return l.Held < l.Count }

// links are all those of a page. They are made before its cases are picked, so that each gets some.
type links struct{ all []*link }

// to returns the link for a figure that counts the cases with these facets. The first is inTest or inRows.
func (ls *links) to(count int, facets ...facet) *link {
	l := &link{Href: address(facets...), Text: show.Count(count), Count: count, facets: slices.Clone(facets)}
	ls.all = append(ls.all, l)
	return l
}

// address is the fragment that opens the case list with these filters.
func address(facets ...facet) string { return strings.TrimSuffix("#cases?"+query(facets), "?") }

func query(facets []facet) string {
	pairs := make([]string, len(facets))
	for i, f := range facets {
		pairs[i] = f.String()
	}
	return strings.Join(pairs, "&")
}
