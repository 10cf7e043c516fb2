package predict

import (
	"regexp"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/internal/chat"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

// template is a list of parts, so that a value is put in once and never read as a template itself.
type template []part

// part is literal text, the input with the given index, a list, or another column.
type part struct {
	text         string
	input        int
	list, column string
}

func literal(text string) part { return part{text: text, input: -1} }

func listPart(name string) part { return part{list: name, input: -1} }

// names are what a template may have in braces, beside the data's other columns.
type names struct {
	inputs []string
	// lists is as in a Role, and joined is what {input} stands for.
	lists  map[string]string
	joined template
}

// parse leaves braces round anything but a name as they are, so a template may show JSON.
func (n names) parse(text string) (t template) {
	done := 0
	for _, match := range regexp.MustCompile(`\{\{|\}\}|\{[\pL_][\pL\pN_. -]*\}`).FindAllStringIndex(text, -1) {
		t = append(t, literal(text[done:match[0]]))
		done = match[1]
		switch name := text[match[0]+1 : done-1]; {
		case name == "":
			t = append(t, literal(text[done-1:done]))
		case n.list(name) != "":
			t = append(t, listPart(n.list(name)))
		case slices.Contains(n.inputs, name):
			t = append(t, part{input: slices.Index(n.inputs, name)})
		case name == "input":
			t = append(t, n.joined...)
		default:
			t = append(t, part{input: -1, column: name})
		}
	}
	return append(t, literal(text[done:]))
}

// list finds a list by its own name or its column's.
func (n names) list(name string) string {
	for _, list := range [...]string{record.Messages, record.Passages, record.Options} {
		if column, has := n.lists[list]; has && (name == list || name == column) {
			return list
		}
	}
	return ""
}

func (t template) has(p part) bool { return slices.Contains(t, p) }

func (t template) columns() (names []string) {
	for _, part := range t {
		if part.column != "" {
			names = append(names, part.column)
		}
	}
	return names
}

// fill also returns where the first input lies in the text.
func (t template) fill(request *sdk.Request) (filled string, first sdk.Entity) {
	var text strings.Builder
	for _, part := range t {
		switch {
		case part.list == record.Messages && len(request.Messages) > 0:
			text.WriteString(chat.Written(request.Messages))
			start := max(0, strings.LastIndex(text.String(), request.Inputs[0]))
			first = sdk.Entity{Start: start, End: start + len(request.Inputs[0])}
		case part.input == 0 || part.list == record.Messages:
			first = sdk.Entity{Start: text.Len(), End: text.Len() + len(request.Inputs[0])}
			text.WriteString(request.Inputs[0])
		case part.input > 0:
			text.WriteString(request.Inputs[part.input])
		case part.list == record.Passages:
			text.WriteString(request.PassagesText)
		case part.list == record.Options:
			text.WriteString(request.OptionsText)
		case part.column != "":
			text.WriteString(record.Written(request.Row[part.column]))
		default:
			text.WriteString(part.text)
		}
	}
	return text.String(), first
}
