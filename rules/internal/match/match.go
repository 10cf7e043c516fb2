// Package match says how phrases, regexes and detectors are looked for, in a whole text and in one
// that is still arriving.
package match

// Finder looks for one sort of thing. It is safe for concurrent use.
type Finder interface {
	// All returns the byte spans of the matches, in order of their starts. They may overlap.
	All(text string) ([][2]int, error)
	// NewScanner returns nil if only the whole text can tell what matches.
	NewScanner() Scanner
}

// Scanner is given all of a text so far, up to a whole character, each time that it has grown. It
// returns the offset before which no further match can start whatever follows, and the matches that
// start before that offset and were not returned yet. Those are as All finds them in the whole text.
type Scanner func(text string) (spans [][2]int, open int, err error)

// Resumable is a Finder whose only state is an offset. It looks at the text from an open offset that
// it returned earlier, or from 0. If final is set, nothing follows the text.
type Resumable func(text string, from int, final bool) (spans [][2]int, open int)

// All implements Finder.
func (r Resumable) All(text string) ([][2]int, error) {
	spans, _ := r(text, 0, true)
	return spans, nil
}

// NewScanner implements Finder. It reads a long open stretch again only once that has grown by a
// quarter, which keeps the cost linear.
func (r Resumable) NewScanner() Scanner {
	const short = 256
	open, due := 0, 0
	return func(text string) (spans [][2]int, _ int, _ error) {
		if len(text) < due {
			return nil, open, nil
		}
		spans, open = r(text, open, false)
		if held := len(text) - open; held > short {
			due = len(text) + held/4
		}
		return spans, open, nil
	}
}

// Nothing is the Finder of no match.
var Nothing Finder = Resumable(func(text string, _ int, _ bool) ([][2]int, int) { return nil, len(text) })
