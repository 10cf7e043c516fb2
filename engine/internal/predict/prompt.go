package predict

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
)

// prompt is a list of parts, so that a value is put in once and never read as a template itself.
type prompt struct{ parts []part }

// part is literal text, the input with the given index, or another column.
type part struct {
	text   string
	input  int
	column string
}

func literal(text string) part { return part{text: text, input: -1} }

func newPrompt(spec *suite.Prompt, inputs []string) (*prompt, error) {
	for _, column := range slices.Sorted(maps.Keys(spec.Prefixes)) {
		if !slices.Contains(inputs, column) {
			return nil, fmt.Errorf("there is a prefix for %q, which is not one of the input columns %q; name those in data.input", column, inputs)
		}
	}
	var joined []part
	for i, name := range inputs {
		if i > 0 {
			joined = append(joined, literal(spec.Separator))
		}
		joined = append(joined, literal(spec.Prefixes[name]), part{input: i})
	}
	p := &prompt{}
	if spec.Header != "" {
		p.parts = append(p.parts, literal(spec.Header+spec.Separator))
	}
	if spec.Template == "" {
		p.parts = append(p.parts, joined...)
	} else {
		p.parts = append(p.parts, parseTemplate(spec.Template, inputs, joined)...)
	}
	if spec.Footer != "" {
		p.parts = append(p.parts, literal(spec.Separator+spec.Footer))
	}
	for i, name := range inputs {
		if !slices.Contains(p.parts, part{input: i}) {
			return nil, fmt.Errorf("the template has neither {%s} nor {input}, so the model would never see that column", name)
		}
	}
	return p, nil
}

// parseTemplate leaves braces round anything but a name as they are, so a template may show JSON.
func parseTemplate(template string, inputs []string, joined []part) []part {
	var parts []part
	done := 0
	for _, match := range regexp.MustCompile(`\{\{|\}\}|\{[\pL_][\pL\pN_. -]*\}`).FindAllStringIndex(template, -1) {
		parts = append(parts, literal(template[done:match[0]]))
		done = match[1]
		switch name := template[match[0]+1 : done-1]; {
		case name == "":
			parts = append(parts, literal(template[done-1:done]))
		case slices.Contains(inputs, name):
			parts = append(parts, part{input: slices.Index(inputs, name)})
		case name == "input":
			parts = append(parts, joined...)
		default:
			parts = append(parts, part{input: -1, column: name})
		}
	}
	return append(parts, literal(template[done:]))
}

func (p *prompt) columns() (names []string) {
	for _, part := range p.parts {
		if part.column != "" {
			names = append(names, part.column)
		}
	}
	return names
}

// wrap replaces a request's inputs by the prompt, and returns where the first of them lies in it.
func (p *prompt) wrap(request *sdk.Request) (first sdk.Entity) {
	if len(request.Inputs) == 0 {
		return first
	}
	var text strings.Builder
	for _, part := range p.parts {
		switch {
		case part.input >= 0:
			if part.input == 0 {
				first = sdk.Entity{Start: text.Len(), End: text.Len() + len(request.Inputs[0])}
			}
			text.WriteString(request.Inputs[part.input])
		case part.column != "":
			text.WriteString(record.Written(request.Row[part.column]))
		default:
			text.WriteString(part.text)
		}
	}
	request.Inputs = []string{text.String()}
	return first
}

// unwrap moves entities from a prompt to the input that lies at place in it.
func unwrap(entities []sdk.Entity, place sdk.Entity) (inside []sdk.Entity) {
	for _, e := range entities {
		if e.Start >= place.Start && e.End <= place.End {
			inside = append(inside, sdk.Entity{Label: e.Label, Start: e.Start - place.Start, End: e.End - place.Start})
		}
	}
	return inside
}
