package table

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/jostle/jostle/rules/suite"
)

// template makes a row for each choice of one word for each of its slots.
type template struct {
	// columns holds, for each column of the file, a constant or the parts of a text.
	columns []any
	slots   []slot
}

// slot is one choice from a list. {name} and {name2} are two slots that never hold the same word.
type slot struct {
	name, list string
	size       int
}

// part is literal text, or else the word that a slot has chosen.
type part struct {
	text    string
	words   []string
	slot    int
	article string
}

// templateRows counts through the choices of each template, the last slot fastest. A line is the number
// of a template.
type templateRows struct {
	templates []template
	current   int
	choice    []int
}

func openTemplates(options *Options) (*file, error) {
	f := &file{name: "data.templates", format: "templates", options: options}
	all := map[string]bool{}
	for _, t := range options.Data.Templates {
		for name := range t {
			all[name] = true
		}
	}
	names, rows, total := slices.Sorted(maps.Keys(all)), &templateRows{}, 0
	for i, source := range options.Data.Templates {
		t, err := compileTemplate(source, names, options.Data.Words)
		if err != nil {
			return nil, f.fault(i+1, "%v", err)
		}
		count := 1
		for _, s := range t.slots {
			count = min(count*s.size, MaxTemplateRows+1)
		}
		if total += count; total > MaxTemplateRows {
			return nil, f.fault(i+1, "the templates make more than %d rows, which is the limit; shorten the lists in data.words", MaxTemplateRows)
		}
		rows.templates = append(rows.templates, t)
	}
	f.cut, f.layout = rows.cut, &namedLayout{file: f, names: names}
	return f, nil
}

func compileTemplate(source suite.Template, names []string, words map[string][]string) (t template, err error) {
	t.columns = make([]any, len(names))
	for i, name := range names {
		if t.columns[i], err = t.compileValue(source[name], words); err != nil {
			return t, err
		}
	}
	return t, nil
}

func (t *template) compileValue(value any, words map[string][]string) (_ any, err error) {
	switch value := value.(type) {
	case string:
		return t.compileText(value, words)
	case int64:
		return float64(value), nil
	case []any:
		items := make([]any, len(value))
		for i := 0; i < len(value) && err == nil; i++ {
			items[i], err = t.compileValue(value[i], words)
		}
		return items, err
	}
	return value, nil
}

func (t *template) compileText(text string, words map[string][]string) (parts []part, err error) {
	for text != "" {
		i := strings.IndexAny(text, "{}")
		switch {
		case i < 0:
			return append(parts, part{text: text}), nil
		case i+1 < len(text) && text[i+1] == text[i]:
			parts, text = append(parts, part{text: text[:i+1]}), text[i+2:]
			continue
		}
		name, rest, closed := strings.Cut(text[i+1:], "}")
		if text[i] == '}' || !closed {
			return nil, fmt.Errorf("a %q has no partner; write {{ or }} for a brace that is part of the text", text[i])
		}
		word, err := t.compileWord(strings.TrimSpace(name), words)
		if err != nil {
			return nil, err
		}
		parts, text = append(parts, part{text: text[:i]}, word), rest
	}
	return parts, nil
}

// compileWord reads list, list2, list.field and any of those after "a:". The lists list.field run in
// step, and list alone stands for list.word or list.text.
func (t *template) compileWord(placeholder string, words map[string][]string) (p part, err error) {
	name := placeholder
	if article, rest, ok := strings.Cut(name, ":"); ok && strings.EqualFold(article, "a") {
		p.article, name = article, rest
	}
	name, field, _ := strings.Cut(name, ".")
	suffixes := []string{"", ".word", ".text"}
	if field != "" {
		suffixes = []string{"." + field}
	}
	for _, list := range []string{name, strings.TrimRight(name, "0123456789")} {
		for _, suffix := range suffixes {
			var ok bool
			if p.words, ok = words[list+suffix]; ok {
				p.slot, err = t.addSlot(slot{name: name, list: list, size: len(p.words)})
				return p, err
			}
		}
	}
	if near := suite.Nearest(placeholder, slices.Sorted(maps.Keys(words))); near != "" {
		return p, fmt.Errorf("data.words has no list for {%s}; did you mean {%s}?", placeholder, near)
	}
	return p, fmt.Errorf("data.words has no list for {%s}; add one, or write {{ and }} for braces that are part of the text", placeholder)
}

func (t *template) addSlot(s slot) (int, error) {
	uses := 1
	for i, other := range t.slots {
		switch {
		case other.list != s.list:
		case other.size != s.size:
			return 0, fmt.Errorf("the fields of %s in data.words differ in length; give every word the same fields", s.list)
		case other.name == s.name:
			return i, nil
		default:
			uses++
		}
	}
	if s.size < uses {
		return 0, fmt.Errorf("the list %s in data.words has %d words, and this template needs %d", s.list, s.size, uses)
	}
	t.slots = append(t.slots, s)
	return len(t.slots) - 1, nil
}

func (r *templateRows) cut(bool) (rawRow, error) {
	for r.current < len(r.templates) {
		t := &r.templates[r.current]
		if !r.step(t) {
			r.current, r.choice = r.current+1, nil
		} else if t.distinct(r.choice) {
			return rawRow{line: r.current + 1, values: fill(t.columns, r.choice).([]any)}, nil
		}
	}
	return rawRow{}, io.EOF
}

func (r *templateRows) step(t *template) bool {
	if r.choice == nil {
		r.choice = make([]int, len(t.slots))
		return true
	}
	for i, s := range slices.Backward(t.slots) {
		if r.choice[i] = (r.choice[i] + 1) % s.size; r.choice[i] > 0 {
			return true
		}
	}
	return false
}

func (t *template) distinct(choice []int) bool {
	for i, s := range t.slots {
		for j, other := range t.slots[:i] {
			if s.list == other.list && choice[i] == choice[j] {
				return false
			}
		}
	}
	return true
}

func fill(value any, choice []int) any {
	switch value := value.(type) {
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = fill(item, choice)
		}
		return items
	case []part:
		var text strings.Builder
		for _, p := range value {
			if p.words != nil {
				p.text = p.words[choice[p.slot]]
			}
			if p.article != "" {
				text.WriteString(p.article)
				if startsWithVowelSound(p.text) {
					text.WriteByte('n')
				}
				text.WriteByte(' ')
			}
			text.WriteString(p.text)
		}
		return text.String()
	}
	return value
}

func startsWithVowelSound(word string) bool {
	word = strings.ToLower(strings.TrimFunc(word, unicode.IsPunct)) + " "
	starts := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(word, prefix) })
	}
	if starts("hour", "honest", "hono", "heir", "unin", "unim", "unid", "8", "11 ", "18 ") {
		return true
	}
	return starts("a", "e", "i", "o", "u") && !starts("uni", "use", "usu", "usa", "uti", "uto", "ubi", "ukr", "ura", "unan", "eu", "ewe", "one ", "one-", "once")
}
