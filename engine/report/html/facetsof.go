package html

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/jostle/jostle/engine/internal/tally"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/engine/report/internal/show"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

// otherLabel and noIntent are the columns of a confusion matrix that stand for no one label.
const (
	otherLabel = "(other)"
	noIntent   = "(none)"
)

// faceter finds the facets of a run's cases. Each must count as the figure does that links to it.
type faceter struct {
	tests map[string]*report.Test
	// labels has the name under which the report knows each label, by its key.
	labels map[string]string
	bins   []report.Bin
}

func newFaceter(r *report.Report) *faceter {
	f := &faceter{tests: map[string]*report.Test{}, labels: map[string]string{}}
	for i := range r.Tests {
		f.tests[r.Tests[i].Name] = &r.Tests[i]
	}
	if r.Details == nil {
		return f
	}
	f.bins = r.Details.Calibration
	var names []string
	if r.Details.Confusion != nil {
		names = r.Details.Confusion.Labels
	} else {
		for _, l := range r.Details.Labels {
			names = append(names, l.Label)
		}
	}
	for _, name := range names {
		key, _, _ := record.Label(name)
		f.labels[key] = name
	}
	return f
}

// identity picks one case, and is its address.
func identity(c *report.Case) []facet {
	row := inRow(c.Row)
	switch {
	case c.Test == "":
		return []facet{inRows(), row}
	case c.Verdict == fixedVerdict:
		return []facet{inTest(c.Test), fixed(), row, {"variant", strconv.Itoa(c.Variant)}}
	}
	return []facet{inTest(c.Test), row, {"variant", strconv.Itoa(c.Variant)}}
}

// tags are the facets that a case shows, each as a link to the cases that are like it.
func tags(c *report.Case) (facets []facet) {
	for _, column := range slices.Sorted(maps.Keys(c.By)) {
		facets = append(facets, inSlice(report.Slice{Column: column, Value: c.By[column]}))
	}
	if c.Group != "" {
		facets = append(facets, inSlice(report.Slice{Column: report.SwappedIn, Value: c.Group}))
	}
	if c.Speech != nil && c.Speech.Speaker != "" {
		facets = append(facets, bySpeaker(c.Speech.Speaker))
	}
	for _, call := range slices.Concat(c.ToolCalls, show.ExpectedCalls(c)) {
		if tool := calling(call.Name); !slices.Contains(facets, tool) {
			facets = append(facets, tool)
		}
	}
	return facets
}

// figures are the facets by which the report's figures count a case.
func (f *faceter) figures(c *report.Case) []facet {
	facets := append(f.labelFacets(c), speechFacets(c.Speech)...)
	if c.ChosenPosition > 0 {
		facets = append(facets, choosing(c.ChosenPosition-1))
	}
	if c.RightPosition > 0 {
		facets = append(facets, rightAt(c.RightPosition-1))
	}
	t := f.tests[c.Test]
	if t == nil {
		return facets
	}
	if len(t.Causes) > 0 && c.Verdict != report.Error {
		facets = append(facets, causeFacets(c)...)
	}
	if t.Search != nil && c.Verdict == report.Fail {
		for _, h := range t.Search.Curve {
			if c.Search == nil || c.Search.Edits <= h.Edits {
				facets = append(facets, brokenWithin(h.Edits))
			}
		}
	}
	return facets
}

func (f *faceter) labelFacets(c *report.Case) (facets []facet) {
	labelled := c.Expected != nil
	if c.Speech != nil {
		labelled = c.Speech.ExpectedIntent != ""
	}
	if len(f.labels) == 0 || !labelled {
		return nil
	}
	expected, answered := f.names(c.Expected), f.names(c.Output)
	if s := c.Speech; s != nil {
		expected, answered = f.names(s.ExpectedIntent), f.names(cmp.Or(s.Intent, noIntent))
	} else if c.Verdict == report.Error {
		answered = nil
	}
	for _, label := range expected {
		if facets = append(facets, expecting(label)); !slices.Contains(answered, label) {
			facets = append(facets, missing(label))
		}
	}
	for _, label := range answered {
		if facets = append(facets, answering(label)); !slices.Contains(expected, label) {
			facets = append(facets, spurious(label))
		}
	}
	if c.Score != nil && answered != nil {
		// A confidence on an edge belongs to the lower bin.
		confidence := min(*c.Score, 1) / (1 + 1e-8)
		if i := slices.IndexFunc(f.bins, func(b report.Bin) bool { return b.Low <= confidence && confidence < b.High }); i >= 0 {
			facets = append(facets, inBin(f.bins[i]))
		}
	}
	return facets
}

// names returns a label, or each of a list, as the report spells it.
func (f *faceter) names(value any) (names []string) {
	labels, isList := value.([]any)
	if !isList {
		labels = []any{value}
	}
	for _, label := range labels {
		if key, _, ok := record.Label(label); ok {
			name, known := f.labels[key]
			if !known {
				name = otherLabel
			}
			names = append(names, name)
		}
	}
	return names
}

func speechFacets(s *report.Speech) (facets []facet) {
	if s == nil {
		return nil
	}
	wrongIntent := s.IntentCorrect != nil && !*s.IntentCorrect
	wrongSlot := false
	for _, slot := range s.Slots {
		facets, wrongSlot = append(facets, withSlot(slot.Name, slot.Op)), wrongSlot || !isRight(slot.Op)
	}
	if s.Words != nil && s.Words.Errors() > 0 {
		facets = append(facets, wrongIn("transcript"))
	}
	if wrongIntent {
		facets = append(facets, wrongIn("intent"))
	}
	if wrongIntent || wrongSlot {
		facets = append(facets, wrongIn("nlu"), wrongIn(s.Origin+" nlu"))
	}
	return facets
}

func isRight(op string) bool { return op == report.OpHit || op == report.OpCasing }

// causeFacets names the words that a case's edits changed, and the changes.
func causeFacets(c *report.Case) (facets []facet) {
	if c.Original == nil {
		return nil
	}
	var words []byte
	for edits := c.Edits; len(edits) > 0; {
		first := edits[0]
		count := slices.IndexFunc(edits, func(e report.Edit) bool {
			return e.Column != first.Column || e.List != first.List || e.Item != first.Item || e.Kind != first.Kind
		})
		if count < 0 {
			count = len(edits)
		}
		if text := show.EditedText(c.Original, first); first.Kind == "" {
			words = tally.AppendWords(words, text, inBytes(text, edits[:count]))
		}
		edits = edits[count:]
	}
	pairs := strings.Split(string(words), "\x00")
	for i := 0; i+1 < len(pairs); i += 2 {
		facets = append(facets,
			withCause(report.Cause{Kind: "word", From: strings.ToLower(pairs[i])}),
			withCause(report.Cause{Kind: "edit", From: pairs[i], To: strings.TrimSpace(pairs[i+1])}))
	}
	return facets
}

// inBytes returns nothing for edits that do not fit the text.
func inBytes(text string, edits []report.Edit) (converted []sdk.Edit) {
	offsets := make([]int, 0, len(text)+1)
	for offset := range text {
		offsets = append(offsets, offset)
	}
	offsets = append(offsets, len(text))
	done := 0
	for _, e := range edits {
		if e.Start < done || e.End < e.Start || e.End >= len(offsets) {
			return nil
		}
		converted, done = append(converted, sdk.Edit{Start: offsets[e.Start], End: offsets[e.End], Text: e.Text}), e.End
	}
	return converted
}
