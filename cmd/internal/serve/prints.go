package serve

import (
	"sync"
	"sync/atomic"

	"github.com/jostle/jostle/rules"
)

// prints logs what plugins print, as far as the policy lets a record be shown.
type prints struct {
	log func(string)
	// policy is nil while the plugins load, when they have seen no record.
	policy atomic.Pointer[rules.Policy]
	warned sync.Map
}

func (p *prints) line(plugin, line string) {
	switch policy := p.policy.Load(); {
	case policy == nil:
		p.log(plugin + ": " + line)
	case !policy.Redacts():
		p.log(plugin + ": " + policy.Mask(line))
	default:
		if _, warned := p.warned.LoadOrStore(plugin, true); !warned {
			p.log(plugin + ": (its output may quote a record, so redact keeps it back)")
		}
	}
}
