// Package order sorts with little code. The sorts of package slices are compiled anew for each type of
// item, and each adds about 5 kB to the edge module.
package order

import (
	"slices"
	"sort"
)

// By sorts as slices.SortStableFunc does.
func By[T any](items []T, compare func(a, b T) int) {
	if !slices.IsSortedFunc(items, compare) {
		sort.SliceStable(items, func(i, j int) bool { return compare(items[i], items[j]) < 0 })
	}
}

// Spans sorts by start, and then by end.
func Spans(spans [][2]int) {
	By(spans, func(a, b [2]int) int { return slices.Compare(a[:], b[:]) })
}
