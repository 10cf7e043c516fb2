package pattern

import (
	"errors"
	"time"

	"github.com/dlclark/regexp2/v2"

	"github.com/jostle/jostle/rules/internal/value"
)

const (
	// TimeLimit is the longest that one search may take.
	TimeLimit = time.Second
	// maxBacktrack bounds the memory of one search, in words.
	maxBacktrack = 4 << 20
)

type backtracker struct{ re *regexp2.Regexp }

func newBacktracker(source string) (matcher, error) {
	re, err := regexp2.Compile(source, regexp2.OptionMaintainCaptureOrder(), regexp2.OptionMaxBacktrackingStackSize(maxBacktrack))
	if err != nil {
		return nil, invalid(err)
	}
	re.MatchTimeout = TimeLimit
	return backtracker{re}, nil
}

func (b backtracker) match(text string) (bool, error) {
	found, err := b.re.MatchString(text)
	return found, gaveUp(err)
}

func (b backtracker) find(text string, n int) ([][2]int, error) {
	found, err := b.re.FindAllStringIndex(text, n)
	var spans [][2]int
	for _, span := range found {
		spans = append(spans, [2]int(span))
	}
	return spans, gaveUp(err)
}

func (b backtracker) findBetween(text string, from, before int) ([][2]int, error) {
	var spans [][2]int
	found, err := b.re.FindStringMatchStartingAt(text, from)
	for ; found != nil; found, err = b.re.FindNextMatch(found) {
		start, length := found.ByteRange()
		if start >= before {
			break
		}
		spans = append(spans, [2]int{start, start + length})
	}
	return spans, gaveUp(err)
}

func gaveUp(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, regexp2.ErrBacktrackingStackLimit):
		return value.Brokenf("a regex ran out of memory for backtracking; repeat a class rather than a group, as in (?s).* for (.|\\n)*")
	}
	return value.Brokenf("a regex ran past its time limit of %v; avoid a repeat inside a repeat, as in (a+)+", TimeLimit)
}
