package record

import (
	"strconv"
	"strings"

	"github.com/jostle/jostle/sdk"
)

// The names of the lists, in suites, requests and reports.
const (
	Messages = "messages"
	Passages = "passages"
	Options  = "options"
)

// Lists are the parts of an input that have structure. A list is nil where the data has none. Variants
// share what they leave alone, so a list is replaced and never edited.
type Lists struct {
	Messages, Passages, Options []Entry
	// LastTurn is the index in Messages of the last user turn, whose text is the item's first input.
	LastTurn int
	// Right is the From of the right option, or -1. A task that sets it has that option's label as a
	// variant's expected value.
	Right int
	// GivenLabels are the data's own labels for the options, if it has any, by From.
	GivenLabels []string
	// Labels is the first option's label: A, a, 1 or I. Pattern is how an option is written, with A for
	// its label, and Separator is what lies between two.
	Labels, Pattern, Separator string
}

// Entry is one item of a list.
type Entry struct {
	Text string
	// Object is what holds the text, or nil for a bare text.
	Object map[string]any
	// From is its index in the row as it stands. Those of inserted items follow.
	From int
}

// NewLists returns lists with no items, and the usual way to write options.
func NewLists() *Lists { return &Lists{Right: -1, Labels: "A", Pattern: "A. ", Separator: "\n"} }

// List returns the list of a name.
func (l *Lists) List(name string) *[]Entry {
	switch name {
	case Messages:
		return &l.Messages
	case Passages:
		return &l.Passages
	}
	return &l.Options
}

// Label returns the label of the option at a place. Options too many for letters are numbered.
func (l *Lists) Label(place int) string {
	switch {
	case l.Labels == "1" || len(l.Options) > 26:
		return strconv.Itoa(place + 1)
	case l.Labels == "I":
		units := [...]string{"", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"}
		return strings.Repeat("X", (place+1)/10) + units[(place+1)%10]
	}
	return string(rune(l.Labels[0]) + rune(place))
}

// Lead returns what is written before the option at a place, such as "B. ".
func (l *Lists) Lead(place int) string { return strings.Replace(l.Pattern, "A", l.Label(place), 1) }

// Request returns the lists as a model gets them. l may be nil.
func (l *Lists) Request() (out sdk.Lists) {
	if l == nil {
		return out
	}
	for _, turn := range l.Messages {
		out.Messages = append(out.Messages, turn.Object)
	}
	out.Passages = Values(l.Passages)
	var passages, options []string
	for _, passage := range l.Passages {
		passages = append(passages, titled(passage))
	}
	for place, option := range l.Options {
		out.Options, out.Labels = append(out.Options, option.Text), append(out.Labels, l.Label(place))
		options = append(options, l.Lead(place)+option.Text)
	}
	out.PassagesText, out.OptionsText = strings.Join(passages, "\n\n"), strings.Join(options, l.Separator)
	return out
}

func titled(passage Entry) string {
	if title, _ := passage.Object["title"].(string); title != "" {
		return title + "\n" + passage.Text
	}
	return passage.Text
}

// Values returns a list in the shape that the data has, or nil for nil.
func Values(list []Entry) []any {
	if list == nil {
		return nil
	}
	values := make([]any, len(list))
	for i, entry := range list {
		if values[i] = entry.Text; entry.Object != nil {
			values[i] = entry.Object
		}
	}
	return values
}
