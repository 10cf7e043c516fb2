package predict

import (
	"math/rand/v2"
	"sync"
	"sync/atomic"

	"golang.org/x/time/rate"
)

// Shared makes several runs one, as the cells of a matrix are: they take each other's answers, and have
// one rate limit for a server and one budget of calls. The zero value is ready for use.
type Shared struct {
	// MaxCalls is the most inputs that all the models together may be sent, retries included. Zero means any number.
	MaxCalls int

	mu  sync.Mutex
	run uint64
	// series has the number of each series that has begun, by the model's identity.
	series map[string]uint64
	paces  map[paceKey]*pace
	budget budget
}

// pace holds back the calls to one server.
type pace struct {
	limiter *rate.Limiter
	// quietUntil, in Unix nanoseconds, holds back every call when the server has asked one to wait.
	quietUntil atomic.Int64
}

// paceKey has the role, since each table of a suite gives a limit of its own.
type paceKey struct {
	role, server string
	limit        float64
}

// runID marks the answers that these runs store. later says that one of the runs has asked for it before.
func (s *Shared) runID() (id uint64, later bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if later = s.run != 0; !later {
		s.run = rand.Uint64() | 1
	}
	return s.run, later
}

func (s *Shared) paceOf(key paceKey, burst int) *pace {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.paces == nil {
		s.paces = map[paceKey]*pace{}
	}
	p := s.paces[key]
	if p == nil {
		if p = (&pace{}); key.limit > 0 {
			p.limiter = rate.NewLimiter(rate.Limit(key.limit), burst)
		}
		s.paces[key] = p
	}
	if p.limiter != nil && p.limiter.Burst() < burst {
		p.limiter.SetBurst(burst)
	}
	return p
}

// begin returns the series of a model, which is the proposed one if none of the runs has begun one.
func (s *Shared) begin(identity []byte, proposed uint64) uint64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	if begun, ok := s.series[string(identity)]; ok {
		return begun
	}
	if s.series == nil {
		s.series = map[string]uint64{}
	}
	s.series[string(identity)] = proposed
	return proposed
}
