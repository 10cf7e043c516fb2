package serve

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/jostle/jostle/cmd/internal/job"
	"github.com/jostle/jostle/rules/proxy"
)

const pollInterval = 250 * time.Millisecond

// generation is one load of the policy. A request keeps the one that it began with.
type generation struct {
	policy *Policy
	// proxy is nil without an upstream.
	proxy http.Handler
	users sync.WaitGroup
}

// acquire returns the current generation. The caller tells its users when it is done.
func (s *server) acquire() *generation {
	s.mu.RLock()
	defer s.mu.RUnlock()
	s.current.users.Add(1)
	return s.current
}

// reload leaves the current generation in place if it fails.
func (s *server) reload(ctx context.Context) error {
	s.files = stamps{}
	policy, err := load(ctx, s.Policy, s.files, s.Log)
	if err != nil {
		return err
	}
	next := &generation{policy: policy}
	if options := s.Proxy; options.Upstream != "" {
		options.Observe = func(o proxy.Outcome) { s.observe(policy, o) }
		if next.proxy, err = proxy.New(policy.Policy, options); err != nil {
			_ = policy.Close()
			return job.Invalid(err)
		}
		for _, test := range policy.ForReply().Holding() {
			s.Log(fmt.Sprintf("note: the test %q needs the whole reply, so streams wait for their end", test))
		}
	}
	s.mu.Lock()
	old := s.current
	s.current = next
	s.mu.Unlock()
	if old != nil {
		go func() {
			old.users.Wait()
			_ = old.policy.Close()
		}()
	}
	return nil
}

// watch reloads when asked, and when a file has changed and then stood still: half of a file that is
// being written may be a valid policy with fewer rules.
func (s *server) watch(ctx context.Context) {
	tick := time.NewTicker(pollInterval)
	defer tick.Stop()
	for before := s.files; ; {
		select {
		case <-ctx.Done():
			return
		case <-s.Reload:
		case <-tick.C:
			now := s.files.again()
			settled := now.equal(before)
			if before = now; !settled || now.equal(s.files) {
				continue
			}
		}
		err := s.reload(ctx)
		if s.metrics.reloaded(err); err != nil {
			s.Log("the old policy stays, since the new one is wrong:\n  " + strings.ReplaceAll(strings.TrimSpace(err.Error()), "\n", "\n  "))
		} else {
			s.Log("reloaded " + s.Policy)
		}
	}
}

func (s stamps) again() stamps {
	now := stamps{}
	for path := range s {
		now.note(path)
	}
	return now
}

func (s stamps) equal(other stamps) bool {
	return maps.EqualFunc(s, other, func(a, b fs.FileInfo) bool {
		if a == nil || b == nil {
			return a == b
		}
		return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
	})
}
