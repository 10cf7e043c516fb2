package promptfoo

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/jostle/jostle/rules/importer/internal/nunjucks"
	"github.com/jostle/jostle/rules/importer/internal/tree"
)

// mark stands round a variable's name in a text that was rendered with names for values. It is a noncharacter.
const mark = "\ufdd0"

// form is a text as literal parts, with the name of a variable between each two.
type form []string

func formOf(marked string) form { return strings.Split(marked, mark) }

func (f form) names() (names []string) {
	for i := 1; i < len(f); i += 2 {
		if !slices.Contains(names, f[i]) {
			names = append(names, f[i])
		}
	}
	return names
}

func (f form) write(literal, variable func(string) string) string {
	var text strings.Builder
	for i, part := range f {
		if i%2 == 0 {
			text.WriteString(literal(part))
		} else {
			text.WriteString(variable(part))
		}
	}
	return text.String()
}

func (f form) fill(vars *tree.Node) string {
	return f.write(func(text string) string { return text }, func(name string) string { return nunjucks.Text(vars.Get(name)) })
}

func (f form) template() string {
	return f.write(escapeBraces, func(name string) string { return "{" + name + "}" })
}

var plainName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z]\w*$`) })

// marked returns the first row's variables, with their marked names for those that every row has as a text.
func (t *translator) marked() *tree.Node {
	fields := slices.Clone(t.rows[0].vars.Children())
	for i, field := range fields {
		lacking := slices.ContainsFunc(t.rows, func(r *row) bool { return strings.TrimSpace(r.vars.Get(field.Key).Text()) == "" })
		if !lacking && plainName().MatchString(field.Key) {
			fields[i] = textField(field.Key, mark+field.Key+mark)
		}
	}
	return tree.NewMap(fields...)
}

// formOfPrompt returns a prompt's last message as a form, or nil if filling that would not give every row's.
func (t *translator) formOfPrompt(p *prompt, marked *tree.Node) form {
	rendered, err := t.renderPrompt(p, t.rows[0], marked)
	f := formOf(rendered.last)
	if err != nil || len(f)%2 == 0 || slices.ContainsFunc(f.names(), func(name string) bool { return marked.Get(name) == nil }) {
		return nil
	}
	for i, r := range t.rows {
		if f.fill(r.vars) != p.turns[i].last {
			return nil
		}
	}
	return f
}

// chooseInputs makes the variables the input where it can, so that a perturbation leaves the instructions alone.
// Otherwise each prompt's whole last message is a column. It returns the input of the first prompt.
func (t *translator) chooseInputs(prompts []*prompt) (input []string) {
	marked, forms := t.marked(), make([]form, len(prompts))
	for i, p := range prompts {
		if forms[i] = t.formOfPrompt(p, marked); i == 0 {
			input = forms[i].names()
		}
		input = slices.DeleteFunc(input, func(name string) bool { return !slices.Contains(forms[i].names(), name) })
	}
	// To jostle, {input} is all the input columns unless one has that name.
	misread := slices.ContainsFunc(forms, func(f form) bool { return slices.Contains(f.names(), "input") }) && !slices.Contains(input, "input")
	asVariables := len(input) > 0 && !misread && !t.onlyEchoes()
	for i, p := range prompts {
		if asVariables {
			p.keys.Set("prompt", forms[i].template())
			t.addVariables(forms[i].names())
		} else {
			p.input = fmt.Sprintf("_prompt%d", p.number)
			t.addColumn(p.input, func(i int) any { return p.turns[i].last })
		}
		t.addEarlier(p)
	}
	if !asVariables {
		return []string{prompts[0].input}
	}
	return input
}

func (t *translator) addVariables(names []string) {
	for _, name := range names {
		t.addColumn(name, func(i int) any { return nunjucks.Text(t.rows[i].vars.Get(name)) })
	}
}

// addColumn gives every row a column, unless they have it.
func (t *translator) addColumn(name string, value func(i int) any) {
	for _, column := range t.rows[0].columns {
		if column.Key == name {
			return
		}
	}
	for i, r := range t.rows {
		r.columns.Set(name, value(i))
	}
}

// columnName matches what might be taken for a column in a system prompt.
var columnName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{[\pL_][\pL\pN_. -]*\}`) })

// addEarlier carries over the messages before the last: as the system prompt if that is all, and else as a column.
func (t *translator) addEarlier(p *prompt) {
	first := p.turns[0].earlier
	written := func(i int) any { return tree.NewList(p.turns[i].earlier...).JSON() }
	same, firstWritten := true, written(0)
	for i := 1; i < len(p.turns) && same; i++ {
		same = written(i) == firstWritten
	}
	var system string
	if len(first) == 1 && first[0].Get("role").Text() == "system" && len(first[0].Children()) == 2 {
		system = first[0].Get("content").Text()
	}
	switch {
	case same && len(first) == 0:
	case same && system != "" && !columnName().MatchString(system):
		p.keys.Set("system", system)
	default:
		column := fmt.Sprintf("_history%d", p.number)
		p.keys.Set("history", column)
		t.addColumn(column, written)
	}
}

func (p *prompt) isChat() bool {
	return slices.ContainsFunc(p.turns, func(t turn) bool { return t.whole != t.last })
}
