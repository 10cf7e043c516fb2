package suite

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/jostle/jostle/rules/internal/near"
	"github.com/jostle/jostle/rules/internal/source"
)

// maxMistakes is the most mistakes that are listed.
const maxMistakes = 100

// Mistake is something wrong in a suite. Line is 0 where it has none.
type Mistake struct {
	File    string
	Line    int
	Message string
}

func (m Mistake) String() string {
	if m.Line == 0 {
		return m.File + ": " + m.Message
	}
	return fmt.Sprintf("%s:%d: %s", m.File, m.Line, m.Message)
}

// Mistakes is all that is wrong in a suite, in the order of its lines.
type Mistakes []Mistake

// Error gives one mistake a line.
func (m Mistakes) Error() string {
	lines := make([]string, len(m))
	for i, mistake := range m {
		lines[i] = mistake.String()
	}
	return strings.Join(lines, "\n")
}

// Nearest returns the valid name that name is probably a misspelling of, or "" if none is near.
func Nearest(name string, valid []string) string { return near.Name(name, valid) }

// collector gathers mistakes, so that one does not hide the next.
type collector struct {
	mistakes Mistakes
	// count includes repeats and those past maxMistakes.
	count int
}

func (c *collector) mistake(at *source.Node, format string, args ...any) {
	if c.count++; len(c.mistakes) > maxMistakes {
		return
	}
	for line := range strings.Lines(fmt.Sprintf(format, args...)) {
		if m := (Mistake{at.File, at.Line, strings.TrimSuffix(line, "\n")}); !slices.Contains(c.mistakes, m) {
			c.mistakes = append(c.mistakes, m)
		}
	}
}

// unknown reports a name that is not among the valid ones.
func (c *collector) unknown(at *source.Node, what, name, where string, valid []string) {
	if len(c.mistakes) <= maxMistakes {
		c.mistake(at, "unknown %s %q%s%s", what, name, where, near.Hint(name, valid))
	}
}

func (c *collector) err() error {
	if len(c.mistakes) == 0 {
		return nil
	}
	sort.SliceStable(c.mistakes, func(i, j int) bool {
		a, b := c.mistakes[i], c.mistakes[j]
		return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line) < 0
	})
	if len(c.mistakes) > maxMistakes {
		return append(c.mistakes[:maxMistakes], Mistake{c.mistakes[0].File, 0, "there are more mistakes than these"})
	}
	return c.mistakes
}
