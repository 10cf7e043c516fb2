package show

import (
	"cmp"
	"slices"

	"github.com/jostle/jostle/engine/report"
)

// LabelsHeading says what the figures of Labels are.
const LabelsHeading = "f1 by label, weakest first"

// WeakestLabels returns the labels of the unperturbed rows by rising f1.
func WeakestLabels(r *report.Report) []report.LabelScore {
	if r.Details == nil {
		return nil
	}
	return slices.SortedStableFunc(slices.Values(r.Details.Labels), func(a, b report.LabelScore) int { return cmp.Compare(a.F1, b.F1) })
}

// Labels lists the weakest labels, where there are more than two and the model has trouble with one.
func Labels(r *report.Report) (list []string) {
	const fewest, most = 3, 5
	// A label that no row expects has an f1 of 0, which says nothing.
	labels := slices.DeleteFunc(WeakestLabels(r), func(l report.LabelScore) bool { return l.Support == 0 })
	if r.DryRun || len(labels) < fewest || labels[0].F1 == 1 {
		return nil
	}
	for _, l := range labels[:min(len(labels), most)] {
		list = append(list, Clip(l.Label, MaxName/2)+" "+Metric("f1", l.F1)+" (n="+Count(l.Support)+")")
	}
	if len(labels) > most {
		list = append(list, Count(len(labels)-most)+" more")
	}
	return list
}
