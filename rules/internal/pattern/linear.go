package pattern

import (
	"errors"
	"fmt"
	"math"
	gosyntax "regexp/syntax"
	"slices"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2/syntax"
)

// maxLinearSize bounds the parts of a regex with its counted repeats written out.
const maxLinearSize = 100_000

// linear runs a program of Go's regexp compiler. It steps through that itself because package
// regexp knows only an ASCII \b. Each rune of the program is an index into classes.
type linear struct {
	program *gosyntax.Prog
	classes []func(rune) bool
	// isOutline lets the program stand in for lookaround, and lookbehind is how many characters that
	// can read before a match.
	isOutline  bool
	lookbehind int
}

func needsBacktracking(feature string) error {
	return fmt.Errorf("the regex uses %s, which needs backtracking; built for WebAssembly, jostle has only linear-time regexes", feature)
}

func newLinear(root *syntax.RegexNode) (*linear, error) { return new(linear).build(root) }

// newOutline returns a program that matches wherever the regex does, and reads at least as far.
func newOutline(root *syntax.RegexNode) (*linear, error) {
	return (&linear{isOutline: true}).build(root)
}

func (l *linear) build(root *syntax.RegexNode) (*linear, error) {
	re, size, err := l.convert(root)
	if err != nil {
		return nil, err
	}
	if size > maxLinearSize {
		return nil, errors.New("the regex repeats too much to run in linear time; lower its counts, or test the length with len")
	}
	l.program, err = gosyntax.Compile(re.Simplify())
	return l, err
}

func (l *linear) class(node *syntax.RegexNode) *gosyntax.Regexp {
	in := func(r rune) bool { return r == node.Ch }
	if node.IsSetFamily() {
		in = node.Set.Contains
	} else if node.IsNotoneFamily() {
		in = func(r rune) bool { return r != node.Ch }
	}
	l.classes = append(l.classes, in)
	return &gosyntax.Regexp{Op: gosyntax.OpLiteral, Rune: []rune{rune(len(l.classes) - 1)}}
}

func repeat(node *syntax.RegexNode, inner *gosyntax.Regexp, size float64, lazy bool) (*gosyntax.Regexp, float64, error) {
	re := &gosyntax.Regexp{Op: gosyntax.OpRepeat, Min: node.M, Max: node.N, Sub: []*gosyntax.Regexp{inner}}
	if node.N == math.MaxInt32 {
		re.Max = -1
	}
	if lazy {
		re.Flags = gosyntax.NonGreedy
	}
	return re, size * float64(max(re.Min, re.Max, 1)), nil
}

// convert treats atomic nodes as plain ones: the parser makes them only where that changes no match.
func (l *linear) convert(node *syntax.RegexNode) (re *gosyntax.Regexp, size float64, err error) {
	re, size = &gosyntax.Regexp{Op: gosyntax.OpConcat}, 1
	for _, child := range node.Children {
		sub, subSize, err := l.convert(child)
		if err != nil {
			return nil, 0, err
		}
		re.Sub, size = append(re.Sub, sub), size+subSize
	}
	switch node.T {
	case syntax.NtConcatenate, syntax.NtCapture, syntax.NtGroup, syntax.NtAtomic, syntax.NtEmpty, syntax.NtUpdateBumpalong:
	case syntax.NtOne, syntax.NtNotone, syntax.NtSet:
		re = l.class(node)
	case syntax.NtMulti:
		for _, r := range node.Str {
			re.Sub, size = append(re.Sub, l.class(&syntax.RegexNode{T: syntax.NtOne, Ch: r})), size+1
		}
	case syntax.NtOneloop, syntax.NtNotoneloop, syntax.NtSetloop, syntax.NtOneloopatomic, syntax.NtNotoneloopatomic, syntax.NtSetloopatomic:
		return repeat(node, l.class(node), 1, false)
	case syntax.NtOnelazy, syntax.NtNotonelazy, syntax.NtSetlazy:
		return repeat(node, l.class(node), 1, true)
	case syntax.NtLoop, syntax.NtLazyloop:
		return repeat(node, re, size, node.T == syntax.NtLazyloop)
	case syntax.NtPosLook, syntax.NtNegLook:
		if l.isOutline {
			return l.outlineLookaround(node, re, size)
		}
		err = needsBacktracking("lookaround")
	case syntax.NtRef, syntax.NtBackRefCond:
		err = needsBacktracking("a backreference")
	default:
		var known bool
		re.Op, known = map[syntax.NodeType]gosyntax.Op{
			syntax.NtAlternate: gosyntax.OpAlternate, syntax.NtNothing: gosyntax.OpNoMatch,
			syntax.NtBol: gosyntax.OpBeginLine, syntax.NtEol: gosyntax.OpEndLine,
			syntax.NtBeginning: gosyntax.OpBeginText, syntax.NtEnd: gosyntax.OpEndText,
			syntax.NtBoundary: gosyntax.OpWordBoundary, syntax.NtNonboundary: gosyntax.OpNoWordBoundary,
		}[node.T]
		if !known {
			err = needsBacktracking(`a conditional, \G, \K, \X, or $ both inside and outside (?m)`)
		}
	}
	return re, size, err
}

// outlineLookaround takes a lookaround to hold. Beside that, a thread that never matches reads a lookahead.
func (l *linear) outlineLookaround(node *syntax.RegexNode, inner *gosyntax.Regexp, size float64) (*gosyntax.Regexp, float64, error) {
	empty := &gosyntax.Regexp{Op: gosyntax.OpEmptyMatch}
	if node.Options&syntax.RightToLeft != 0 {
		if !isBounded(node.Children[0]) {
			return nil, 0, errors.New("the lookbehind has no bound")
		}
		l.lookbehind += int(min(size, maxLinearSize))
		return empty, size, nil
	}
	l.classes = append(l.classes, func(rune) bool { return false })
	inner.Sub = append(inner.Sub, &gosyntax.Regexp{Op: gosyntax.OpLiteral, Rune: []rune{rune(len(l.classes) - 1)}})
	return &gosyntax.Regexp{Op: gosyntax.OpAlternate, Sub: []*gosyntax.Regexp{empty, inner}}, size, nil
}

// isBounded reports whether a node has neither an endless repeat nor a lookaround.
func isBounded(node *syntax.RegexNode) bool {
	if node.N == math.MaxInt32 || node.T == syntax.NtPosLook || node.T == syntax.NtNegLook {
		return false
	}
	return !slices.ContainsFunc(node.Children, func(child *syntax.RegexNode) bool { return !isBounded(child) })
}

func (l *linear) match(text string) (bool, error) {
	_, found := l.newSearch(text).from(0)
	return found, nil
}

func (l *linear) find(text string, n int) ([][2]int, error) {
	return l.findAll(text, 0, len(text)+1, n), nil
}

func (l *linear) findBetween(text string, from, before int) ([][2]int, error) {
	return l.findAll(text, from, before, -1), nil
}

func (l *linear) findAll(text string, from, before, n int) [][2]int {
	var spans [][2]int
	s, lastEnd := l.newSearch(text), -1
	for at := from; at < before && len(spans) != n; {
		span, found := s.from(at)
		if !found || span[0] >= before {
			break
		}
		if span[1] > span[0] || span[0] != lastEnd {
			spans = append(spans, span)
		}
		if at, lastEnd = span[1], span[1]; span[0] == span[1] {
			_, size := utf8.DecodeRuneInString(text[at:])
			at += max(size, 1)
		}
	}
	return spans
}

// thread is one way through the program. Threads are kept in order of preference.
type thread struct {
	pc    uint32
	start int
}

type search struct {
	*linear
	text string
	// visited has, for each instruction, the last round in which a thread reached it.
	visited []int
	round   int
}

func (l *linear) newSearch(text string) *search {
	return &search{linear: l, text: text, visited: make([]int, len(l.program.Inst))}
}

func (s *search) from(at int) (span [2]int, found bool) {
	var current, next []thread
	s.round++
	for context := s.context(at); ; current, next = next, current[:0] {
		if !found {
			current = s.add(current, thread{uint32(s.program.Start), at}, context)
		}
		r, size := utf8.DecodeRuneInString(s.text[at:])
		s.round++
		context = s.context(at + size)
		for _, t := range current {
			inst := &s.program.Inst[t.pc]
			if inst.Op == gosyntax.InstMatch {
				span, found = [2]int{t.start, at}, true
				break
			}
			if size > 0 && s.classes[inst.Rune[0]](r) {
				next = s.add(next, thread{inst.Out, t.start}, context)
			}
		}
		if at += size; size == 0 || found && len(next) == 0 {
			return span, found
		}
	}
}

// add follows a thread up to each instruction that reads a rune or matches.
func (s *search) add(threads []thread, t thread, context gosyntax.EmptyOp) []thread {
	for s.visited[t.pc] != s.round {
		s.visited[t.pc] = s.round
		switch inst := &s.program.Inst[t.pc]; inst.Op {
		case gosyntax.InstAlt, gosyntax.InstAltMatch:
			threads, t.pc = s.add(threads, thread{inst.Out, t.start}, context), inst.Arg
		case gosyntax.InstEmptyWidth:
			if gosyntax.EmptyOp(inst.Arg)&^context == 0 {
				t.pc = inst.Out
			}
		case gosyntax.InstNop, gosyntax.InstCapture:
			t.pc = inst.Out
		case gosyntax.InstFail:
		default:
			threads = append(threads, t)
		}
	}
	return threads
}

func (s *search) context(at int) gosyntax.EmptyOp {
	// Each neighbour is replaced by an ASCII one of its sort.
	sort := func(r rune, size int) rune {
		switch {
		case size == 0:
			return -1
		case r >= utf8.RuneSelf && syntax.IsWordChar(r):
			return 'a'
		}
		return r
	}
	return gosyntax.EmptyOpContext(sort(utf8.DecodeLastRuneInString(s.text[:at])), sort(utf8.DecodeRuneInString(s.text[at:])))
}
