package table

import (
	"slices"
	"sync"
)

// guesses are what the files of a source were taken to be. They are safe for concurrent use.
type guesses struct {
	mu       sync.Mutex
	notes    []string
	encoding string
}

func (g *guesses) note(text string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !slices.Contains(g.notes, text) {
		g.notes = append(g.notes, text)
	}
}

func (g *guesses) assumeEncoding(name string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.encoding = name
}

// Notes returns the guesses made so far that the user should know of. Reading may add to them.
func (s *Source) Notes() []string {
	s.guesses.mu.Lock()
	defer s.guesses.mu.Unlock()
	return slices.Clone(s.guesses.notes)
}

// AssumedEncoding names an encoding other than UTF-8 that neither data.encoding nor a byte-order mark
// stated, or is "". Reading may change it.
func (s *Source) AssumedEncoding() string {
	s.guesses.mu.Lock()
	defer s.guesses.mu.Unlock()
	return s.guesses.encoding
}
