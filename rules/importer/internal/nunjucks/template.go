// Package nunjucks renders the common forms of Nunjucks templates. Any other form is an error, never text.
package nunjucks

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/jostle/jostle/rules/importer/internal/tree"
)

// Limits on one template, and on one rendering of it.
const (
	maxDepth = 64
	maxBytes = 4 << 20
	maxSteps = 200_000
	// stepsInTurn is what the turn of a loop counts as.
	stepsInTurn = 10
)

var errTooLarge = errors.New("the template makes more than 4 MiB, or takes more than 200,000 steps")

// Template is a parsed template.
type Template struct{ body block }

type (
	statement func(*state) error
	block     []statement
)

// state is that of one rendering.
type state struct {
	// scopes holds maps, the innermost last.
	scopes    []*tree.Node
	out       strings.Builder
	steps     int
	undefined bool
}

// Render fills the template from a map. undefined says that it read a name that the map lacks, which counts as empty.
func (t *Template) Render(vars *tree.Node) (text string, undefined bool, err error) {
	s := state{scopes: []*tree.Node{vars, nil}}
	err = t.body.run(&s)
	return s.out.String(), s.undefined, err
}

func (b block) run(s *state) error {
	if s.steps += 1 + len(b); s.steps > maxSteps {
		return errTooLarge
	}
	for _, do := range b {
		if err := do(s); err != nil {
			return err
		}
		if s.out.Len() > maxBytes {
			return errTooLarge
		}
	}
	return nil
}

// Parse reads a template.
func Parse(source string) (*Template, error) {
	p := parser{rest: source}
	body, _, err := p.block()
	return &Template{body}, err
}

type parser struct {
	rest  string
	depth int
}

// tag is what stands between {% and %}.
type tag struct{ name, arguments string }

var (
	opener   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{[{%#]-?`) })
	endOfRaw = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{%\s*end(raw|verbatim)\s*%\}`) })
)

// block reads up to one of the tags that may end it or, without any, to the end.
func (p *parser) block(ends ...string) (body block, end tag, err error) {
	if p.depth++; p.depth > maxDepth {
		return nil, end, fmt.Errorf("the tags are nested more than %d deep", maxDepth)
	}
	defer func() { p.depth-- }()
	for p.rest != "" {
		text, kind, inside, err := p.next()
		if err != nil {
			return nil, end, err
		}
		body = append(body, write(text))
		var do statement
		switch kind {
		case '{':
			do, err = output(inside)
		case '%':
			name, arguments := cutWord(inside)
			if slices.Contains(ends, name) {
				return body, tag{name, arguments}, nil
			}
			do, err = p.statement(tag{name, arguments})
		default:
			continue
		}
		if err != nil {
			return nil, end, err
		}
		body = append(body, do)
	}
	if len(ends) > 0 {
		return nil, end, fmt.Errorf("{%% %s %%} is missing", ends[len(ends)-1])
	}
	return body, end, nil
}

// next takes the text up to a tag, and the tag, whose kind is the character after its brace.
func (p *parser) next() (text string, kind byte, inside string, err error) {
	at := opener().FindStringIndex(p.rest)
	if at == nil {
		text, p.rest = p.rest, ""
		return text, 0, "", nil
	}
	text, kind = p.rest[:at[0]], p.rest[at[0]+1]
	if p.rest[at[1]-1] == '-' {
		text = strings.TrimRightFunc(text, unicode.IsSpace)
	}
	closer := strings.Replace(string(kind), "{", "}", 1) + "}"
	rest := p.rest[at[1]:]
	end := strings.Index(rest, closer)
	if kind != '#' {
		end = indexOutsideQuotes(rest, closer)
	}
	if end < 0 {
		return "", 0, "", fmt.Errorf("{%c is not closed by %s", kind, closer)
	}
	inside, trims := strings.CutSuffix(rest[:end], "-")
	if p.rest = rest[end+len(closer):]; trims {
		p.rest = strings.TrimLeftFunc(p.rest, unicode.IsSpace)
	}
	return text, kind, inside, nil
}

func indexOutsideQuotes(text, wanted string) int {
	var quote byte
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quote != 0 && c == '\\':
			i++
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'':
			quote = c
		case strings.HasPrefix(text[i:], wanted):
			return i
		}
	}
	return -1
}

func cutWord(text string) (word, rest string) {
	text = strings.TrimSpace(text)
	rest = strings.TrimLeftFunc(text, isNameRune)
	return text[:len(text)-len(rest)], strings.TrimSpace(rest)
}

func write(text string) statement {
	return func(s *state) error {
		s.out.WriteString(text)
		return nil
	}
}

func output(source string) (statement, error) {
	value, err := parseExpression(source)
	return func(s *state) error {
		v, err := value(s)
		s.out.WriteString(Text(v))
		return err
	}, err
}

func (p *parser) statement(t tag) (statement, error) {
	switch t.name {
	case "if":
		return p.condition(t.arguments)
	case "for":
		return p.loop(t.arguments)
	case "set":
		return assignment(t.arguments)
	case "raw", "verbatim":
		at := endOfRaw().FindStringIndex(p.rest)
		if at == nil {
			return nil, fmt.Errorf("{%% end%s %%} is missing", t.name)
		}
		text := p.rest[:at[0]]
		p.rest = p.rest[at[1]:]
		return write(text), nil
	}
	return nil, fmt.Errorf("the tag {%% %s %%} is not supported here", t.name)
}

func (p *parser) condition(source string) (statement, error) {
	var tests []expression
	var bodies []block
	end := tag{"if", source}
	for end.name != "endif" {
		if end.name == "else" {
			end.arguments = "true"
		}
		test, err := parseExpression(end.arguments)
		if err != nil {
			return nil, err
		}
		var body block
		if body, end, err = p.block("elif", "elseif", "else", "endif"); err != nil {
			return nil, err
		}
		tests, bodies = append(tests, test), append(bodies, body)
	}
	return func(s *state) error {
		for i, test := range tests {
			if v, err := test(s); err != nil {
				return err
			} else if truthy(v) {
				return bodies[i].run(s)
			}
		}
		return nil
	}, nil
}

func (p *parser) loop(header string) (statement, error) {
	name, rest := cutWord(header)
	var second string
	if after, ok := strings.CutPrefix(rest, ","); ok {
		second, rest = cutWord(after)
	}
	word, source := cutWord(rest)
	if word != "in" {
		return nil, fmt.Errorf("{%% for %s %%} is not of the form for NAME in LIST", header)
	}
	over, err := parseExpression(source)
	if err != nil {
		return nil, err
	}
	var otherwise block
	body, end, err := p.block("else", "endfor")
	if end.name == "else" {
		otherwise, _, err = p.block("endfor")
	}
	return func(s *state) error {
		list, err := over(s)
		if err != nil {
			return err
		}
		turns := turnsOf(list, name, second)
		if len(turns) == 0 {
			return otherwise.run(s)
		}
		s.scopes = append(s.scopes, nil)
		defer func() { s.scopes = s.scopes[:len(s.scopes)-1] }()
		for i, names := range turns {
			s.steps += stepsInTurn
			inner := &s.scopes[len(s.scopes)-1]
			*inner = tree.Merge(*inner, tree.NewMap(append(names, loopFacts(i, len(turns)))...))
			if err := body.run(s); err != nil {
				return err
			}
		}
		return nil
	}, err
}

// turnsOf gives the names of each turn of a loop. Only a loop with two names goes through a map.
func turnsOf(list *tree.Node, name, second string) (turns [][]*tree.Node) {
	if list.Kind() == tree.Map && second != "" {
		for _, field := range list.Children() {
			turns = append(turns, []*tree.Node{tree.NewText(field.Key).As(name), field.As(second)})
		}
	}
	for _, item := range items(list) {
		if second == "" {
			turns = append(turns, []*tree.Node{item.As(name)})
		} else {
			turns = append(turns, []*tree.Node{member(item, "0").As(name), member(item, "1").As(second)})
		}
	}
	return turns
}

func loopFacts(i, length int) *tree.Node {
	return tree.NewMap(
		count(i+1).As("index"), count(i).As("index0"), count(length-i).As("revindex"), count(length-i-1).As("revindex0"),
		tree.NewBool(i == 0).As("first"), tree.NewBool(i == length-1).As("last"), count(length).As("length"),
	).As("loop")
}

func assignment(arguments string) (statement, error) {
	name, rest := cutWord(arguments)
	source, ok := strings.CutPrefix(rest, "=")
	if !ok {
		return nil, fmt.Errorf("{%% set %s %%} is not of the form set NAME = VALUE", arguments)
	}
	value, err := parseExpression(source)
	return func(s *state) error {
		v, err := value(s)
		// A name that an outer set made is changed there. The first scope is the caller's.
		scope := 1
		for scope < len(s.scopes)-1 && s.scopes[scope].Get(name) == nil {
			scope++
		}
		s.scopes[scope] = tree.Merge(s.scopes[scope], tree.NewMap(v.As(name)))
		return err
	}, err
}
