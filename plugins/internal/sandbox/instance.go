package sandbox

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/jostle/jostle/plugins/internal/guard"
	"github.com/jostle/jostle/plugins/internal/tune"
	"github.com/jostle/jostle/sdk"
	"github.com/jostle/jostle/sdk/abi"
)

// A reply, and each row of it, may have maxReplyBytes and replyFactor times the bytes it answers.
const (
	maxReplyBytes    = 4 << 20
	replyFactor      = 32
	maxManifestBytes = 1 << 20
)

func replyLimit(request int) int64 { return maxReplyBytes + replyFactor*int64(request) }

// instance is one copy of the module's memory, used by one goroutine at a time.
type instance struct {
	module *Module
	// self carries the instance to the functions that the guest imports.
	self      context.Context
	guest     api.Module
	depth     api.MutableGlobal
	functions map[Export]api.Function
	memory    memory
	stack     [2]uint64

	// The guest's buffer for requests, and the host's copy of one.
	address, capacity uint32
	request           abi.Writer

	configured bool
	opened     map[*Use]bool
	// worn says that the instance has answered rows, and may have kept memory from them.
	worn bool

	// The state of the call under way.
	caller   context.Context
	deadline time.Time
	printed  []byte
	stopped  error

	clock  uint64
	random sdk.Rand
}

type instanceKey struct{}

func (m *Module) instantiate(ctx context.Context) (*instance, error) {
	in := &instance{module: m, functions: map[Export]api.Function{}, opened: map[*Use]bool{}, memory: memory{limit: uint64(m.Memory), data: m.data}}
	in.self = context.WithValue(context.Background(), instanceKey{}, in)
	allocator := experimental.MemoryAllocatorFunc(func(_, _ uint64) experimental.LinearMemory { return &in.memory })
	in.begin(ctx)
	guest, err := m.runtime.InstantiateModule(experimental.WithMemoryAllocator(in.self, allocator), m.compiled,
		wazero.NewModuleConfig().WithName("").WithStartFunctions())
	if err = in.end(err); err != nil {
		return nil, fmt.Errorf("while starting, %w", err)
	}
	in.guest, in.depth = guest, guest.ExportedGlobal(guard.Depth).(api.MutableGlobal)
	if m.Exports("_initialize") {
		if _, err := in.call(ctx, "_initialize", 0, 0); err != nil {
			in.close()
			return nil, fmt.Errorf("while starting, %w", err)
		}
	}
	return in, nil
}

func (in *instance) close() { _ = in.guest.Close(in.self) }

func (in *instance) begin(ctx context.Context) {
	in.caller, in.deadline = ctx, time.Now().Add(in.module.Timeout)
	in.printed, in.stopped, in.memory.refused = in.printed[:0], nil, false
}

func (in *instance) end(err error) error {
	if in.module.Log != nil && len(in.printed) > 0 {
		in.module.Log(string(in.printed))
	}
	in.caller = nil
	if err == nil {
		return nil
	}
	if err = in.explain(err); errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return faultError{err}
}

// stop ends the call from inside an imported function.
func (in *instance) stop(cause error) {
	in.stopped = cause
	panic(cause)
}

// checkTime reads the clock itself, since on a single thread no timer fires while the guest runs.
func (in *instance) checkTime() {
	if err := in.caller.Err(); err != nil {
		in.stop(err)
	}
	now := time.Now()
	if deadline, ok := in.caller.Deadline(); ok && now.After(deadline) {
		in.stop(context.DeadlineExceeded)
	}
	if now.After(in.deadline) {
		in.stop(&timeoutError{"ran", in.module.Timeout})
	}
}

func (in *instance) call(ctx context.Context, name Export, first, second uint32) (uint64, error) {
	function := in.functions[name]
	if function == nil {
		function = in.guest.ExportedFunction(string(name))
		in.functions[name] = function
	}
	in.stack = [2]uint64{uint64(first), uint64(second)}
	in.depth.Set(0)
	in.begin(ctx)
	err := in.end(function.CallWithStack(in.self, in.stack[:]))
	return in.stack[0], err
}

// read copies out the buffer whose address and length a function returned.
func (in *instance) read(place uint64, limit int64) (string, error) {
	reply, ok := in.guest.Memory().Read(uint32(place>>32), uint32(place))
	if !ok {
		return "", Malformed("it lies outside the plugin's memory")
	}
	if int64(len(reply)) > limit {
		return "", tooLarge(len(reply), limit)
	}
	return string(reply), nil
}

func (in *instance) describe(ctx context.Context) (string, error) {
	place, err := in.call(ctx, "jostle_describe", 0, 0)
	if err != nil {
		return "", err
	}
	return in.read(place, maxManifestBytes)
}

// exchange sends in.request and returns the reply.
func (in *instance) exchange(ctx context.Context, name Export) (string, error) {
	request := in.request.Bytes
	if int64(len(request)) > min(in.module.Memory, math.MaxInt32) {
		return "", fmt.Errorf("the input is larger than the plugin's %s of memory; raise `memory`", size(in.module.Memory))
	}
	length := uint32(len(request))
	if length > in.capacity {
		capacity := length + min(length/2, maxBatchBytes)
		address, err := in.call(ctx, "jostle_alloc", capacity, 0)
		if err != nil {
			return "", err
		}
		in.address, in.capacity = uint32(address), capacity
	}
	if in.address == 0 && in.memory.refused {
		return "", faultError{&memoryError{in.module.Memory}}
	}
	if in.address == 0 || !in.guest.Memory().Write(in.address, request) {
		return "", Malformed("jostle_alloc gave a buffer outside the plugin's memory")
	}
	place, err := in.call(ctx, name, in.address, length)
	if err != nil {
		return "", err
	}
	return in.read(place, replyLimit(len(request)))
}

// memory is a guest's linear memory. Owning it tells the host when a trap came from the limit.
type memory struct {
	bytes   []byte
	limit   uint64
	refused bool
	// data is copied in when the memory is first given a size.
	data tune.Data
}

func (m *memory) Reallocate(size uint64) []byte {
	if size > m.limit {
		m.refused = true
		return nil
	}
	if m.bytes == nil || size > uint64(cap(m.bytes)) {
		m.bytes = append(make([]byte, 0, min(size+size/2, m.limit)), m.bytes...)
	}
	m.bytes = m.bytes[:size]
	copy(m.bytes[m.data.Address:], m.data.Content)
	m.data = tune.Data{}
	return m.bytes
}

func (m *memory) Free() { m.bytes = nil }
