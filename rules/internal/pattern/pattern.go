// Package pattern runs every regex of a suite, so that none can hang.
//
// Natively that is regexp2 under a time limit. On WebAssembly the clock behind that limit never
// gets to run, so there the same parse is matched in linear time.
package pattern

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"

	"github.com/dlclark/regexp2/v2/syntax"

	"github.com/jostle/jostle/rules/internal/seek"
	"github.com/jostle/jostle/rules/regex"
)

// MaxBytes is the length of the longest pattern.
const MaxBytes = 64 << 10

// canBacktrack is a constant, so that a WebAssembly module does not link the backtracker.
const canBacktrack = runtime.GOARCH != "wasm"

type matcher interface {
	match(text string) (bool, error)
	find(text string, n int) ([][2]int, error)
	// findBetween searches from one offset, for the matches that start before another.
	findBetween(text string, from, before int) ([][2]int, error)
}

// Pattern is a compiled regex. It is safe for concurrent use.
type Pattern struct {
	matcher matcher
	// required is a text that every match holds, which rules out most texts at little cost.
	required seek.Needle
	outline  func() (*linear, error)
}

// Compile reads a regex in which \d, \w, \s and \b know Unicode, and $ is the very end of the text.
func Compile(source string) (*Pattern, error) { return compile(source, !canBacktrack) }

func compile(source string, linearTime bool) (*Pattern, error) {
	if len(source) > MaxBytes {
		return nil, fmt.Errorf("the regex is longer than the limit of %d KiB", MaxBytes>>10)
	}
	if strings.Contains(source, "\b") {
		return nil, errors.New(`the regex holds a backspace, which is what \b means in double quotes; ` +
			"write \\\\b, or use 'single quotes' in TOML and `backticks` in an expression")
	}
	if err := delimited(source); err != nil {
		return nil, err
	}
	translated, atomic := regex.Translate(source, false)
	tree, err := syntax.Parse(translated, syntax.ParseOptions{MaintainCaptureOrder: true})
	if err != nil {
		return nil, fmt.Errorf("%w%s", invalid(err), spelling(source))
	}
	p := &Pattern{required: seek.NewNeedle(required(tree.Root))}
	p.outline = sync.OnceValues(func() (*linear, error) { return newOutline(tree.Root) })
	switch {
	case canBacktrack && !linearTime:
		p.matcher, err = newBacktracker(translated)
	case atomic:
		err = needsBacktracking("an atomic group or a possessive quantifier")
	default:
		p.matcher, err = newLinear(tree.Root)
	}
	if err != nil {
		return nil, err
	}
	return p, nil
}

func invalid(err error) error {
	reason, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "error parsing regexp: "), " in `")
	return fmt.Errorf("the regex is not valid: %s", reason)
}

// required returns the longest literal that a node cannot match without.
func required(node *syntax.RegexNode) string {
	literal := ""
	switch node.T {
	case syntax.NtOne:
		literal = string(node.Ch)
	case syntax.NtMulti:
		literal = string(node.Str)
	case syntax.NtLoop, syntax.NtLazyloop:
		if node.M > 0 {
			return required(node.Children[0])
		}
	case syntax.NtConcatenate, syntax.NtCapture, syntax.NtGroup, syntax.NtAtomic:
		for _, child := range node.Children {
			if inner := required(child); len(inner) > len(literal) {
				literal = inner
			}
		}
		return literal
	}
	// U+FFFD also matches any byte that is not UTF-8.
	if node.Options&syntax.IgnoreCase != 0 || strings.Contains(literal, "\ufffd") {
		return ""
	}
	return literal
}

// Match reports whether the pattern matches anywhere in the text. An error is a *value.Broken.
func (p *Pattern) Match(text string) (bool, error) {
	if !p.required.In(text) {
		return false, nil
	}
	return p.matcher.match(text)
}

// Find returns the byte spans of at most n matches, or of all if n is negative.
func (p *Pattern) Find(text string, n int) ([][2]int, error) {
	if !p.required.In(text) {
		return nil, nil
	}
	return p.matcher.find(text, n)
}
