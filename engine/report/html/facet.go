package html

import (
	"net/url"
	"strconv"

	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/engine/report/internal/show"
)

// facet is one fact about a case, by which the list can be filtered. The page shows it as it is written here.
type facet struct{ key, value string }

func (f facet) String() string { return url.QueryEscape(f.key) + "=" + url.QueryEscape(f.value) }

// inTest picks a test's cases, and inRows the unperturbed rows, which Report.Details is about.
func inTest(name string) facet { return facet{"test", name} }
func inRows() facet            { return facet{"rows", "unperturbed"} }

func inRow(number int) facet { return facet{"row", strconv.Itoa(number)} }

func withVerdict(v report.Verdict) facet { return facet{"verdict", string(v)} }

// newlyFailing and fixed pick what changed since the baseline. A fixed case has no other verdict.
func newlyFailing() facet { return facet{"change", "newly failing"} }
func fixed() facet        { return facet{"verdict", "fixed"} }

// inSlice also picks a group that was swapped in.
func inSlice(s report.Slice) facet { return facet{"by." + s.Column, s.Value} }

func withCause(c report.Cause) facet {
	if c.Kind == "word" {
		return facet{"word", c.From}
	}
	return facet{"edit", c.From + " → " + c.To}
}

// expecting and answering pick by a class, an intent or a tool: together, a confusion cell.
func expecting(label string) facet { return facet{"expected", label} }
func answering(label string) facet { return facet{"got", label} }

// missing picks the rows that expect a label and did not get it, and spurious those that got it unexpectedly.
func missing(label string) facet  { return facet{"missed", label} }
func spurious(label string) facet { return facet{"spurious", label} }

// choosing and rightAt pick by the place of an option, from 0.
func choosing(place int) facet { return facet{"chosen position", strconv.Itoa(place + 1)} }
func rightAt(place int) facet  { return facet{"right position", strconv.Itoa(place + 1)} }

// brokenWithin picks the rows of a search that fail with so many edits or fewer, or with none.
func brokenWithin(edits int) facet { return facet{"edits at most", strconv.Itoa(edits)} }

func calling(tool string) facet { return facet{"tool", tool} }

func inBin(b report.Bin) facet {
	return facet{"confidence", show.Short(b.Low) + " to " + show.Short(b.High)}
}

func bySpeaker(name string) facet { return facet{"speaker", name} }

// withSlot picks the rows in which a slot had an outcome, such as report.OpDeletion.
func withSlot(name, op string) facet { return facet{"slot", name + ": " + op} }

// wrongIn picks the speech rows whose transcript, intent or nlu (intent and slots) is wrong. An
// origin may come first, as in "grammar nlu".
func wrongIn(part string) facet { return facet{"wrong", part} }
