package promptfoo

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jostle/jostle/rules/importer/internal/draft"
)

// choice is a value of one of the matrix's axes: keys as --set spells them.
type choice struct {
	label string
	set   draft.Table
}

func has(keys draft.Table, name string) bool {
	return slices.ContainsFunc(keys, func(key draft.Pair) bool { return key.Key == name })
}

func under(table string, keys draft.Table) (set draft.Table) {
	for _, key := range keys {
		set.Set(table+"."+key.Key, key.Value)
	}
	return set
}

func (p *prompt) choice() choice {
	set := under("model", p.keys)
	if p.input != "" {
		set.Set("data.input", p.input)
	}
	return choice{p.label, set}
}

// takes reports whether a provider's list of prompts, if it has one, has the prompt.
func (p *provider) takes(candidate *prompt) bool {
	wanted := each(p.at.Get("prompts"))
	for _, name := range wanted {
		group, isPattern := strings.CutSuffix(name.Text(), "*")
		if !isPattern {
			group += ":"
		}
		if slices.ContainsFunc(candidate.names, func(own string) bool { return own == name.Text() || strings.HasPrefix(own, group) }) {
			return true
		}
	}
	return p.at.Get("prompts") == nil
}

// cell is a provider with a prompt, and the provider's keys for it.
type cell struct {
	provider *provider
	prompt   *prompt
	keys     draft.Table
}

func (t *translator) cells(prompts []*prompt) (cells []cell) {
	for _, p := range t.models {
		if !slices.ContainsFunc(prompts, p.takes) {
			t.skip("provider "+p.label, "none of the prompts that it names is carried over")
			continue
		}
		if _, err := t.model(p, nil, true); err != nil {
			t.skipOrMistake(p.at, "provider "+p.label, err)
			continue
		}
		for _, prompt := range prompts {
			keys, err := t.model(p, prompt.config, true)
			switch {
			case !prompt.isChat():
			case p.takesOneText():
				err = unsupported("a chat is only sent to an OpenAI-compatible server")
			case has(keys, "system"):
				err = unsupported("both the provider and the chat give instructions")
			}
			if most := t.root.Get("evaluateOptions").Get("maxConcurrency"); most != nil {
				keys.Set("concurrency", most)
			}
			switch {
			case !p.takes(prompt):
			case err != nil:
				t.skipOrMistake(p.at, "provider "+p.label+" with "+prompt.label, err)
			default:
				cells = append(cells, cell{p, prompt, keys})
			}
		}
	}
	return cells
}

// writeModels writes [model] and the matrix. For echo there is no model.
func (t *translator) writeModels(prompts []*prompt) {
	if t.onlyEchoes() {
		t.writeEcho(prompts)
		return
	}
	cells, unknown := t.cells(prompts), provider{label: "model"}
	if len(cells) == 0 {
		t.Note("No provider can be carried over, so [model] has no type and the suite does not run until it is given one. %s", t.reasons("provider"))
		for _, p := range prompts {
			cells = append(cells, cell{prompt: p, provider: &unknown})
		}
	}
	t.tools = toolsOf(cells)
	t.priced = !slices.ContainsFunc(cells, func(c cell) bool { return !has(c.keys, "price") })
	var providers, texts, pairs []choice
	for i, c := range cells {
		own := choice{c.provider.label, under("model", c.keys)}
		if i == 0 || c.provider != cells[i-1].provider {
			providers = append(providers, own)
		}
		pairs = append(pairs, choice{own.label + "+" + c.prompt.label, slices.Concat(own.set, c.prompt.choice().set)})
	}
	for _, p := range prompts {
		texts = append(texts, p.choice())
	}
	configured := slices.ContainsFunc(prompts, func(p *prompt) bool { return p.config != nil })
	switch first := cells[0]; {
	case len(cells) == 1:
		t.Table("model", slices.Concat(first.keys, first.prompt.keys)...)
		if first.prompt.input != "" {
			t.input = []string{first.prompt.input}
		}
	case configured || len(cells) != len(providers)*len(prompts):
		t.writeAxis("cell", pairs)
	case len(providers) == 1:
		t.Table("model", first.keys...)
		t.writeAxis("prompt", texts)
	case len(prompts) == 1:
		if len(first.prompt.keys) > 0 {
			t.Table("model", first.prompt.keys...)
		}
		t.writeAxis("provider", providers)
	default:
		t.writeAxis("provider", providers)
		t.writeAxis("prompt", texts)
	}
}

func (t *translator) writeAxis(name string, choices []choice) {
	for _, c := range choices {
		t.Table("[matrix."+name+"]", pair("label", c.label))
		t.Table("matrix."+name+".set", c.set...)
	}
}

// writeEcho makes a policy, whose outputs are the rendered prompts or what a test gives as providerOutput.
func (t *translator) writeEcho(prompts []*prompt) {
	var choices []choice
	for _, p := range prompts {
		column := strings.Replace(p.input, "prompt", "output", 1)
		t.addColumn(column, func(i int) any {
			given := t.rows[i].test.Get("providerOutput")
			if len(given.Children()) > 0 {
				return given.JSON()
			}
			return cmp.Or(given.Text(), p.turns[i].whole)
		})
		choices = append(choices, choice{p.label, draft.Table{pair("data.input", p.input), pair("data.output", column)}})
		t.recorded = cmp.Or(t.recorded, column)
	}
	if len(choices) > 1 {
		t.writeAxis("prompt", choices)
	}
}
