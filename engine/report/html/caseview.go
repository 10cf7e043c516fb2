package html

import (
	"maps"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/engine/report/internal/show"
)

const lineWidth = 600

// caseView is what the template "case" draws.
type caseView struct {
	Where, Message, Shrinking string
	Status                    show.Status
	// Lines show the minimal case if there is one, and Whole then has the case as it first failed.
	Lines, Whole []show.Line
	Speech       *speechView

	// Link leads from a sample to the case in the list.
	Link *link

	// The rest is for the list of cases.
	Source, ID, Address, Facets string
	Tags                        []tag
	// Repeat says that a test shows this unperturbed row already.
	Repeat, IsNew, perturbed bool
	key                      caseKey
	verdict                  report.Verdict
	facets                   []facet
}

// tag links to the cases that share a fact with this one.
type tag struct{ Href, Name, Value string }

func newCaseView(c *report.Case, data report.Data, width int) *caseView {
	small := show.Smallest(c)
	v := &caseView{
		Where: show.Where(c, data), Message: show.Message(small.Message), Shrinking: show.Shrinking(c),
		Status: show.VerdictStatus(c.Verdict), Lines: show.Lines(small, data, width),
	}
	if small != c && !c.Redacted {
		v.Whole = show.Lines(c, data, width)
	}
	if small.Speech != nil && !c.Redacted && width == show.Whole {
		if v.Speech = newSpeechView(small); strings.HasPrefix(v.Speech.Counts, v.Message) {
			v.Message = ""
		}
	}
	return v
}

// newSample lays out a case in short, for a figure that it illustrates.
func newSample(c *report.Case, data report.Data, width int, ls *links) *caseView {
	v := newCaseView(c, data, width)
	v.Whole, v.Shrinking = nil, ""
	v.Link = ls.to(1, identity(c)...)
	v.Link.Text = v.Where
	return v
}

// newListedCase lays out a case with its texts whole. The first of its facets is its test.
func newListedCase(c *report.Case, data report.Data, facets []facet) *caseView {
	v := newCaseView(c, data, show.Whole)
	v.key, v.verdict, v.facets = keyOf(c), c.Verdict, facets
	v.Source, v.ID, v.Address, v.Facets = show.Name(c.Test), show.Name(c.ID), address(identity(c)...), query(facets)
	v.IsNew, v.perturbed = slices.Contains(facets, newlyFailing()), c.Original != nil
	if c.Test == "" {
		v.Source = "unperturbed rows"
	}
	if c.Verdict == fixedVerdict {
		v.Status = show.Status(fixedVerdict)
	}
	for _, f := range tags(c) {
		v.Tags = append(v.Tags, tag{Href: address(facets[0], f), Name: show.Name(strings.TrimPrefix(f.key, "by.")), Value: show.Name(f.value)})
	}
	for _, column := range slices.Sorted(maps.Keys(c.Columns)) {
		text := show.Paragraphs(show.Value(c.Columns[column]), answerWidth)
		v.Lines = append(v.Lines, show.Line{Label: show.Clip(column, 16), Parts: []show.Part{{Text: text}}})
	}
	return v
}

// size is about the bytes that a listed case adds to the page.
func (v *caseView) size() int {
	const markup = 400
	size := markup + len(v.Message) + 2*len(v.Facets) + textBytes(v.Lines) + textBytes(v.Whole)
	if v.Speech != nil {
		size += v.Speech.size()
	}
	return size
}

func textBytes(lines []show.Line) (size int) {
	const markup = 20
	for _, line := range lines {
		for _, part := range line.Parts {
			size += len(part.Text) + markup
		}
	}
	return size
}
