package pluginset

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/jostle/jostle/rules/suite"
)

// prints passes on the lines that plugins print, as far as the suite lets a row's text be shown.
type prints struct {
	log func(plugin, line string)
	// suite is nil while the plugins load, when they have seen no row.
	suite  atomic.Pointer[suite.Suite]
	warned sync.Map
}

// Guard makes what the plugins print as private as the suite's reports. Call it before the first row.
func (s *Set) Guard(by *suite.Suite) { s.prints.suite.Store(by) }

func (p *prints) line(plugin, line string) {
	switch s := p.suite.Load(); {
	case s == nil:
		p.log(plugin, line)
	case !slices.ContainsFunc(s.Tests, func(t *suite.Test) bool { return t.Redact }):
		p.log(plugin, s.Mask(line))
	default:
		if _, warned := p.warned.LoadOrStore(plugin, true); !warned {
			p.log(plugin, "(its output may quote a row, so redact keeps it back)")
		}
	}
}
