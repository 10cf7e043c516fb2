package show

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/report"
)

// maxPositions is how many positions a line has room for.
const maxPositions = 10

// PositionsHeading says what the figures of Positions are.
const PositionsHeading = "by position of the option: share of the choices (and of the right answers)"

// Positions are the answers of one test, or of the rows as they stand, by the place of the option.
type Positions struct {
	Name string
	// Test is nil for the rows.
	Test   *report.Test
	Places []report.Position
}

// PositionsOf returns those of the rows, then those of each test that moves the right answers.
func PositionsOf(r *report.Report) []Positions {
	if r.Details == nil || len(r.Details.Positions) == 0 || r.DryRun {
		return nil
	}
	all := []Positions{{"unperturbed", nil, r.Details.Positions}}
	for i := range r.Tests {
		if t := &r.Tests[i]; t.Details != nil && slices.Contains(t.Perturb, "shuffle_options") {
			all = append(all, Positions{Name(t.Name), t, t.Details.Positions})
		}
	}
	return all
}

// Shares writes how much of the choices, and of the right answers, a place has. Either may be unknown.
func (p Positions) Shares(place int) (chosen, expected string) {
	var total report.Position
	for _, position := range p.Places {
		total.Chosen += position.Chosen
		total.Expected += position.Expected
	}
	return Share(p.Places[place].Chosen, total.Chosen), Share(p.Places[place].Expected, total.Expected)
}

// Share writes a part of a whole, or a dash for a whole of nothing.
func Share(part, whole int) string {
	if whole == 0 {
		return "–"
	}
	return Percent(float64(part) / float64(whole))
}

// Items lists the first places, each with its shares.
func (p Positions) Items() (items []string) {
	for place := range min(len(p.Places), maxPositions) {
		chosen, expected := p.Shares(place)
		items = append(items, fmt.Sprintf("#%d %s (%s)", place+1, chosen, expected))
	}
	if more := len(p.Places) - maxPositions; more > 0 {
		items = append(items, Count(more)+" more")
	}
	return items
}

// PlainPositions lays out a run's positions as lines of text.
func PlainPositions(r *report.Report) (lines []string) {
	for i, p := range PositionsOf(r) {
		if i == 0 {
			lines = append(lines, PositionsHeading)
		}
		lines = append(lines, "  "+p.Name+": "+strings.Join(p.Items(), ", "))
	}
	return lines
}
