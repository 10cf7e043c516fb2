package wasmexport

import (
	"unicode/utf16"

	"github.com/jostle/jostle/rules"
)

// decided is a decision as jostle check writes it, with each violation's spans again in UTF-16 units.
func decided(rest string, decision rules.Decision) object {
	offsets := make([][][2]int, len(decision.Violations))
	for i, violation := range decision.Violations {
		offsets[i] = inUnits(violation.Spans())
	}
	return object{"text": rest, "decision": decision, "offsets": offsets}
}

// inUnits counts on from the span before, so that a text with many matches is read once.
func inUnits(spans []rules.Span) [][2]int {
	offsets := make([][2]int, len(spans))
	var before rules.Span
	start := 0
	for i, span := range spans {
		if span.Start < before.Start || span.Source() != before.Source() {
			before, start = rules.Span{}, 0
		}
		start += units(span.Source()[before.Start:span.Start])
		offsets[i], before = [2]int{start, start + units(span.Text())}, span
	}
	return offsets
}

func units(text string) (count int) {
	for _, r := range text {
		count += utf16.RuneLen(r)
	}
	return count
}
