package predict

import (
	"fmt"
	"maps"
	"slices"

	"github.com/jostle/jostle/engine/internal/chat"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
)

// prompt turns a row's inputs and lists into what a model is sent.
type prompt struct {
	// user is nil where the inputs go as they are, and system where the system prompt does.
	user, system template
	// warning is about a system prompt that may have been meant as a template.
	warning string
}

// joinsInputs reports whether the adapter gets one text in place of the inputs.
func joinsInputs(spec *suite.Model, lists map[string]string) bool {
	_, hasPassages := lists[record.Passages]
	_, hasOptions := lists[record.Options]
	return spec.Prompt != nil || (hasPassages || hasOptions) && !spec.Adapter.SendsLists
}

func newPrompt(spec *suite.Model, model *sdk.Model, config *Config) (p prompt, err error) {
	layout := spec.Prompt
	if layout == nil {
		layout = plainLayout(config.Inputs)
	}
	n := names{inputs: config.Inputs, lists: config.Lists}
	if n.joined, err = joinInputs(layout, config.Inputs); err != nil {
		return p, err
	}
	p.readSystem(model.System, n, config)
	if joinsInputs(spec, config.Lists) {
		p.user = p.layOut(layout, n)
	}
	if _, isChat := config.Lists[record.Messages]; isChat && !model.Chats && len(config.Inputs) == 1 {
		p.writeOutChat()
	}
	return p, p.checkNothingIsLost(spec.Adapter.SendsLists, model.Omits, n)
}

// plainLayout writes several inputs as a chat model gets them.
func plainLayout(inputs []string) *suite.Prompt {
	layout := &suite.Prompt{Separator: "\n", Prefixes: map[string]string{}}
	for i := 0; len(inputs) > 1 && i < len(inputs); i++ {
		layout.Prefixes[inputs[i]] = inputs[i] + ": "
	}
	return layout
}

func joinInputs(layout *suite.Prompt, inputs []string) (joined template, err error) {
	for _, column := range slices.Sorted(maps.Keys(layout.Prefixes)) {
		if !slices.Contains(inputs, column) {
			return nil, fmt.Errorf("there is a prefix for %q, which is not one of the input columns %q; name those in data.input", column, inputs)
		}
	}
	for i, name := range inputs {
		if i > 0 {
			joined = append(joined, literal(layout.Separator))
		}
		joined = append(joined, literal(layout.Prefixes[name]), part{input: i})
	}
	return joined, nil
}

// readSystem takes a system prompt for a template only if it can fill every name in it. Braces are common
// in one that shows a format, as in "Answer: {answer}", and that must never give the right answer away.
func (p *prompt) readSystem(text string, n names, config *Config) {
	if config.HasColumn == nil || text == "" {
		return
	}
	parsed := n.parse(text)
	var known int
	var unknown []string
	for _, part := range parsed {
		if part.column != "" && !config.HasColumn(part.column) {
			unknown = append(unknown, part.column)
		} else if part != literal(part.text) {
			known++
		}
	}
	if len(unknown) == 0 && known > 0 {
		p.system = parsed
	} else if len(unknown) > 0 {
		const format = "the system prompt is sent as it is written, since {%s} is no column of the data, or is the expected one"
		p.warning = fmt.Sprintf(format, unknown[0])
	}
}

func (p *prompt) layOut(layout *suite.Prompt, n names) (t template) {
	wants := func(list string) bool {
		_, has := n.lists[list]
		return has && !p.system.has(listPart(list))
	}
	if layout.Header != "" {
		t = append(t, literal(layout.Header+layout.Separator))
	}
	if layout.Template != "" {
		t = append(t, n.parse(layout.Template)...)
	} else {
		if wants(record.Passages) {
			t = append(t, listPart(record.Passages), literal("\n\n"))
		}
		if t = append(t, n.joined...); wants(record.Options) {
			t = append(t, literal("\n"), listPart(record.Options))
		}
	}
	if layout.Footer != "" {
		t = append(t, literal(layout.Separator+layout.Footer))
	}
	return t
}

// writeOutChat gives a model that takes no turns the whole chat, where it would get the last turn alone.
func (p *prompt) writeOutChat() {
	if p.user == nil {
		p.user = template{{input: 0}}
	}
	if i := slices.Index(p.user, part{input: 0}); i >= 0 && !p.user.has(listPart(record.Messages)) {
		p.user[i] = listPart(record.Messages)
	}
}

// checkNothingIsLost refuses a prompt under which a perturbation would never reach the model.
func (p *prompt) checkNothingIsLost(sendsLists bool, omitted []string, n names) error {
	both := slices.Concat(p.user, p.system)
	for i, name := range n.inputs {
		inChat := i == 0 && both.has(listPart(record.Messages))
		if p.user != nil && !both.has(part{input: i}) && !inChat {
			return fmt.Errorf("the template has neither {%s} nor {input}, so the model would never see that column", name)
		}
	}
	for _, list := range [...]string{record.Passages, record.Options} {
		switch _, has := n.lists[list]; {
		case !has || both.has(listPart(list)):
		case !sendsLists:
			return fmt.Errorf("the template has no {%s}, so the model would never see them", list)
		case slices.Contains(omitted, list):
			return fmt.Errorf("neither the request nor a template has the %s, so the model would never see them", list)
		}
	}
	return nil
}

// wrap puts the prompts into a request, and returns where its first input then lies.
func (p *prompt) wrap(request *sdk.Request, model *sdk.Model, sendsLists bool) (first sdk.Entity) {
	if request.System = model.System; len(request.Inputs) == 0 {
		return first
	}
	if p.system != nil {
		request.System, _ = p.system.fill(request)
	}
	if p.user == nil {
		return first
	}
	text, first := p.user.fill(request)
	request.Inputs = []string{text}
	switch writtenOut := p.user.has(listPart(record.Messages)); {
	case len(request.Messages) == 0:
	case !writtenOut:
		request.Messages = chat.WithLastTurn(request.Messages, text)
	case model.Chats && !sendsLists:
		request.Messages = nil
	}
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
