package expression

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/jostle/jostle/rules/internal/match"
	"github.com/jostle/jostle/rules/internal/order"
	"github.com/jostle/jostle/rules/internal/value"
	"github.com/jostle/jostle/sdk"
)

// Ban is something that a condition forbids in a variable's text: one match makes it false.
type Ban struct {
	Subject *Variable
	// Reads names the variables that say what is banned.
	Reads []string
	// Listed says that the condition is about a list of the matches, such as urls gives.
	Listed bool

	// finder gets the value of sought, which is nil for a ban that needs none.
	finder finderOf
	sought *Program
	// offends, if set, is run on each match, and says whether the ban is on that one.
	offends *Program
}

// finderOf returns what looks for a value. It is nil if nothing can match.
type finderOf func(sought any) (match.Finder, error)

func always(finder match.Finder) finderOf {
	return func(any) (match.Finder, error) { return finder, nil }
}

// Bans is what a condition forbids. Only says that it is true wherever none of them matches.
type Bans struct {
	List []Ban
	Only bool
}

// BanOn returns the bans of a rule that forbids all that a finder finds.
func BanOn(subject *Variable, finder match.Finder) Bans {
	return Bans{[]Ban{{Subject: subject, finder: always(finder)}}, true}
}

func (b Bans) and(other Bans) Bans {
	return Bans{slices.Concat(b.List, other.List), b.Only && other.Only}
}

// matching is the matches that make a condition true, and those that make it false.
type matching struct{ ifTrue, ifFalse Bans }

func (m matching) not() matching { return matching{m.ifFalse, m.ifTrue} }

// join is `or` if settles is true, else `and`.
func (m matching) join(other matching, settles bool) matching {
	if settles {
		return matching{ifTrue: m.ifTrue.and(other.ifTrue)}
	}
	return matching{ifFalse: m.ifFalse.and(other.ifFalse)}
}

// searching describes a search of the first operand, for the second if there is one.
func searching(finder finderOf, operands ...operand) matching {
	// After a mistake an operand has no source, and may be of any kind.
	if finder == nil || operands[0].variable == nil || operands[len(operands)-1].source == "" {
		return matching{}
	}
	ban := Ban{Subject: operands[0].variable, finder: finder}
	if len(operands) > 1 && !operands[1].constant {
		ban.sought, ban.Reads = &Program{eval: operands[1].eval}, operands[1].reads
	} else if len(operands) > 1 {
		fixed, err := finder(operands[1].value)
		ban.finder = func(any) (match.Finder, error) { return fixed, err }
	}
	return matching{ifTrue: Bans{[]Ban{ban}, true}}
}

// overItems describes a loop over the matches in a text, such as all(urls(output), ...).
func overItems(name string, list, body operand, firstLocal int) matching {
	judgesEach := name == "all" || name == "any" || name == "none"
	if !judgesEach || list.items == nil || strings.Contains(body.source, "#index") {
		return matching{}
	}
	ban := *list.items
	ban.Reads = body.reads
	ban.offends = &Program{eval: func(m *Machine) (any, error) {
		truth, err := rounds{m: m, list: []any{m.item}, body: body.eval, firstLocal: firstLocal}.at(0)
		return truth == (name != "all"), err
	}}
	some := matching{ifTrue: Bans{[]Ban{ban}, true}}
	if name == "any" {
		return some
	}
	return some.not()
}

// compared describes `has_pii(output) == false`, `len(urls(output)) == 0` and their like.
func compared(left, right operand, equality bool, satisfied func(order int) bool) matching {
	var m matching
	if truth, isTruth := right.value.(bool); isTruth && equality {
		if m = left.matching; truth != satisfied(0) {
			return m.not()
		}
		return m
	}
	if left.counted == nil {
		return m
	}
	m.ifTrue = Bans{[]Ban{*left.counted}, true}
	var ofNone, ofSome bool
	switch {
	case right.value == 0:
		ofNone, ofSome = satisfied(0), satisfied(1)
	case right.value == 1 && satisfied(0) == satisfied(1):
		ofNone, ofSome = satisfied(-1), satisfied(0)
	}
	switch {
	case ofNone == ofSome:
		return matching{}
	case ofNone:
		return m.not()
	}
	return m
}

// adopt readies the parts of a program's bans to be run by themselves.
func (p *Program) adopt(bans Bans) {
	p.Bans = bans
	for _, ban := range bans.List {
		for _, part := range []*Program{ban.sought, ban.offends} {
			if part != nil {
				part.Source, part.locals = p.Source, p.locals
			}
		}
	}
}

// Streams reports whether the ban's matches can be told before the text has ended. Where the row gives
// the value, only Scanner can say.
func (b *Ban) Streams() bool {
	if b.sought != nil {
		return true
	}
	finder, _ := b.finder(nil)
	return finder == nil || finder.NewScanner() != nil
}

func (m *Machine) finder(ctx context.Context, b *Ban, env any) (match.Finder, error) {
	var sought any
	if b.sought != nil {
		var err error
		if sought, err = m.Run(ctx, b.sought, env); err != nil {
			return nil, err
		}
	}
	finder, err := b.finder(sought)
	if finder == nil {
		finder = match.Nothing
	}
	return finder, err
}

// offending keeps the matches that the ban is on.
func (m *Machine) offending(ctx context.Context, b *Ban, env any, text string, spans [][2]int) ([][2]int, error) {
	if b.offends == nil {
		return spans, nil
	}
	kept := spans[:0]
	for _, span := range spans {
		m.item = text[span[0]:span[1]]
		offends, err := m.Run(ctx, b.offends, env)
		if _, broken := errors.AsType[*value.Broken](err); broken {
			return nil, err
		}
		// A match of which the condition cannot be told fails the case, and so offends.
		if err != nil || offends == true {
			kept = append(kept, span)
		}
	}
	m.item = ""
	return kept, nil
}

// Matches returns the text of a ban's subject, and the byte spans in it that are forbidden.
func (m *Machine) Matches(ctx context.Context, b *Ban, env any) (text string, spans [][2]int, err error) {
	subject, _ := b.Subject.Get(env)
	text, isText := value.Text(subject)
	if !isText {
		return "", nil, &value.Mismatch{Source: b.Subject.Name, Value: subject, Want: describe(sdk.String)}
	}
	finder, err := m.finder(ctx, b, env)
	if err == nil {
		spans, err = finder.All(text)
	}
	if err == nil {
		spans, err = m.offending(ctx, b, env, text, spans)
	}
	return text, spans, err
}

// Found is the byte spans that are forbidden in one text, in order of their starts.
type Found struct {
	Column, Text string
	Spans        [][2]int
}

// Banned finds all that is forbidden. It is not complete if any text could not be searched.
func (m *Machine) Banned(ctx context.Context, bans Bans, env any) (found []Found, complete bool) {
	complete = true
	for i := range bans.List {
		ban := &bans.List[i]
		text, spans, err := m.Matches(ctx, ban, env)
		if complete = complete && err == nil; len(spans) == 0 {
			continue
		}
		column := strings.TrimPrefix(ban.Subject.Name, "row.")
		same := slices.IndexFunc(found, func(f Found) bool { return f.Column == column && f.Text == text })
		if same < 0 {
			found = append(found, Found{column, text, spans})
			continue
		}
		spans = append(spans, found[same].Spans...)
		order.Spans(spans)
		found[same].Spans = slices.Compact(spans)
	}
	return found, complete
}

// Scanner finds what a ban forbids in a text that is still arriving. It is nil if that cannot be done.
func (m *Machine) Scanner(ctx context.Context, b *Ban, env any) (match.Scanner, error) {
	finder, err := m.finder(ctx, b, env)
	if err != nil {
		return nil, err
	}
	scan := finder.NewScanner()
	if scan == nil || b.offends == nil {
		return scan, nil
	}
	return func(text string) (spans [][2]int, open int, err error) {
		if spans, open, err = scan(text); err == nil {
			spans, err = m.offending(ctx, b, env, text, spans)
		}
		return spans, open, err
	}, nil
}
