// Package sandbox runs a guarded module on wazero: it compiles it once, keeps a pool of instances,
// and sends them batches under limits.
package sandbox

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/jostle/jostle/plugins/internal/guard"
	"github.com/jostle/jostle/plugins/internal/tune"
)

// Export is the name of a function that answers a batch.
type Export string

// The exports that answer a batch.
const (
	initExport Export = "jostle_init"
	openExport Export = "jostle_open"
	Perturb    Export = "jostle_perturb"
	Check      Export = "jostle_check"
	Predict    Export = "jostle_predict"
	Request    Export = "jostle_request"
	Answer     Export = "jostle_answer"
)

// Options are the limits and surroundings of a module.
type Options struct {
	// Timeout holds for each call, and Memory for each instance.
	Timeout time.Duration
	Memory  int64
	// CacheDir keeps compiled code. Empty keeps none.
	CacheDir string
	// Log, if set, gets what a call printed.
	Log func(text string)
}

// Module is a compiled plugin with its instances. It is safe for concurrent use.
type Module struct {
	Options
	SHA256   string
	Imports  []guard.Import
	data     tune.Data
	cache    wazero.CompilationCache
	runtime  wazero.Runtime
	compiled wazero.CompiledModule
	exports  map[string]api.FunctionDefinition
	config   []byte
	// slots bounds the instances, and so the memory.
	slots chan struct{}

	mu     sync.Mutex
	idle   []*instance
	closed bool

	opening sync.Mutex
	uses    map[string]*Use
}

// Exports says whether the module has a function.
func (m *Module) Exports(name Export) bool {
	return m.exports[string(name)] != nil
}

// Describe returns the module's manifest.
func (m *Module) Describe(ctx context.Context) (manifest string, err error) {
	err = m.with(ctx, false, func(in *instance) (err error) {
		manifest, err = in.describe(ctx)
		return err
	})
	return manifest, err
}

// Configure sets the row that each instance is initialised with, and tries it. It comes before any Open.
func (m *Module) Configure(ctx context.Context, row []byte) error {
	m.config = row
	return m.with(ctx, false, func(in *instance) error { return in.configure(ctx) })
}

// with lends an instance, which is thrown away after any error but one that the guest reported itself.
func (m *Module) with(ctx context.Context, fresh bool, run func(*instance) error) (err error) {
	select {
	case m.slots <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	defer func() { <-m.slots }()
	var in *instance
	m.mu.Lock()
	closed := m.closed
	if last := len(m.idle) - 1; last >= 0 {
		in, m.idle[last], m.idle = m.idle[last], nil, m.idle[:last]
	}
	m.mu.Unlock()
	if closed {
		return errClosed
	}
	if in != nil && fresh {
		in.close()
	}
	if in == nil || fresh {
		if in, err = m.instantiate(ctx); err != nil {
			return err
		}
	}
	if err = run(in); err != nil && !isReported(err) {
		in.close()
		return err
	}
	m.mu.Lock()
	m.idle = append(m.idle, in)
	m.mu.Unlock()
	return err
}

var errClosed = errors.New("the plugin is closed")

// Reset throws away the idle instances.
func (m *Module) Reset() {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, in := range m.idle {
		in.close()
	}
	m.idle = nil
}

// Close waits for the calls under way, and frees the module.
func (m *Module) Close() error {
	m.mu.Lock()
	closed := m.closed
	m.closed = true
	m.mu.Unlock()
	if closed {
		return nil
	}
	for range cap(m.slots) {
		m.slots <- struct{}{}
	}
	for range cap(m.slots) {
		<-m.slots
	}
	m.Reset()
	if m.runtime == nil {
		return nil
	}
	err := m.runtime.Close(context.Background())
	if m.cache != nil {
		err = errors.Join(err, m.cache.Close(context.Background()))
	}
	return err
}

func size(bytes int64) string {
	if bytes%(1<<20) == 0 {
		return fmt.Sprintf("%d MiB", bytes>>20)
	}
	return fmt.Sprintf("%d KiB", bytes>>10)
}
