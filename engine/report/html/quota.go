package html

import (
	"slices"
)

// budget is the cases, and the bytes of their text, that some filters share.
type budget struct{ cases, bytes int }

// quota is the part of the page that the cases of one filter are sure of. They may get more through other filters.
type quota struct {
	facets []facet
	// count is how many such cases the run has, or uncounted.
	count      int
	room, used budget
	// spare says that the quota is given up once the page is large, or much has been read.
	spare bool
}

func (q *quota) open() bool { return q.used.cases < q.room.cases && q.used.bytes <= q.room.bytes }

// takes reports whether the filter shows a case. list.js has the same rule.
func (q *quota) takes(facets []facet) bool {
	for _, aside := range [...]facet{inRows(), fixed()} {
		if slices.Contains(facets, aside) && !slices.Contains(q.facets, aside) {
			return false
		}
	}
	return !slices.ContainsFunc(q.facets, func(f facet) bool { return !slices.Contains(facets, f) })
}

// quotas has one quota for each filter that the page links to.
type quotas struct {
	byAddress map[string]*quota
	// byFacet files each quota under the facet that fewest cases are likely to have, and used has all their facets.
	byFacet map[facet][]*quota
	used    map[facet]bool
}

func newQuotas() *quotas {
	return &quotas{byAddress: map[string]*quota{}, byFacet: map[facet][]*quota{}, used: map[facet]bool{}}
}

// add returns nil for a filter that has a quota already.
func (qs *quotas) add(count int, facets ...facet) *quota {
	key := address(facets...)
	if qs.byAddress[key] != nil || len(facets) == 0 {
		return nil
	}
	q, rarest := &quota{facets: facets, count: count}, facets[0]
	for _, f := range facets {
		if qs.used[f] = true; f.key != "verdict" && f.key != "variant" {
			rarest = f
		}
	}
	qs.byAddress[key], qs.byFacet[rarest] = q, append(qs.byFacet[rarest], q)
	return q
}

// taking returns the quotas whose filters show a case. No facet may come twice.
func (qs *quotas) taking(facets []facet) (found []*quota) {
	for _, f := range facets {
		for _, q := range qs.byFacet[f] {
			if q.takes(facets) {
				found = append(found, q)
			}
		}
	}
	return found
}

// share gives each quota an equal part, so that one with many cases hides no other's, and passes on
// what the small ones do not need.
func (b budget) share(among []*quota) {
	const screenful = 20
	wish := func(q *quota) int {
		if q.count == uncounted {
			return screenful
		}
		return q.count
	}
	among = slices.DeleteFunc(slices.Clone(among), func(q *quota) bool { return q == nil || q.count == 0 })
	slices.SortStableFunc(among, func(x, y *quota) int { return wish(x) - wish(y) })
	given := 0
	for i, q := range among {
		q.room.cases = max(1, min(wish(q), (b.cases-given)/(len(among)-i)))
		given += q.room.cases
	}
	// Half of the bytes go by the number of cases, and half alike to all, for a few cases with long texts.
	for _, q := range among {
		q.room.bytes = b.bytes/2/given*q.room.cases + b.bytes/2/len(among)
	}
}
