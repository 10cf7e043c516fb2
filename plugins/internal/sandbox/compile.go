package sandbox

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/jostle/jostle/plugins/internal/wasm"
	"github.com/jostle/jostle/sdk/abi"
)

const markerPrefix = "jostle_abi_"

// Compile guards and compiles a module, and checks its imports and exports. It runs none of it.
// verify gives the module's sha256, and works it out only once. Until it succeeds, the module is only
// checksummed, and never parsed.
func Compile(ctx context.Context, binary []byte, verify func() (string, error), options Options) (*Module, error) {
	limits := newBudget()
	if options.CacheDir = privateDir(options.CacheDir); options.CacheDir != "" {
		sweep(options.CacheDir, time.Now())
	}
	path := preparedPath(options.CacheDir, binary)
	if kept, err := readPrepared(path); err == nil {
		// What is kept is all but surely this module, so it loads while the hash is worked out.
		go func() { _, _ = verify() }()
		m, err := compilePrepared(ctx, kept, limits, options)
		if sum, mismatch := verify(); mismatch == nil && sum == kept.sum {
			return m, err
		} else if err == nil {
			_ = m.Close()
		}
	}
	sum, err := verify()
	if err != nil {
		return nil, err
	}
	// The caps bound this step, which is watched only for its garbage.
	_, stop := limits.watch(ctx)
	guarded, err := prepare(binary, sum)
	stop()
	if err != nil {
		return nil, err
	}
	if path != "" {
		// A cache that cannot be written only costs the next run some time.
		_ = guarded.write(path)
	}
	return compilePrepared(ctx, guarded, limits, options)
}

func compilePrepared(ctx context.Context, guarded prepared, limits budget, options Options) (*Module, error) {
	if need := int64(guarded.Pages) * wasm.PageBytes; need > options.Memory {
		return nil, fmt.Errorf("the module starts with %s of memory, and its limit is %s; raise `memory`", size(need), size(options.Memory))
	}
	if err := checkImports(guarded.Imports); err != nil {
		return nil, err
	}
	m := &Module{Options: options, SHA256: guarded.sum, Imports: guarded.Imports, data: guarded.data, slots: make(chan struct{}, runtime.GOMAXPROCS(0)), uses: map[string]*Use{}}
	if options.CacheDir != "" && guarded.compilers > 0 && guarded.Cost.Code <= cachedCodeBytes {
		// Without a cache, the module is only slower to load.
		m.cache, _ = wazero.NewCompilationCacheWithDir(ownFolder(options.CacheDir))
	}
	ctx, stop := limits.toCompile(guarded, m.cache != nil).watch(ctx)
	defer stop()
	err := m.compile(ctx, guarded)
	if err != nil && m.cache != nil && ctx.Err() == nil {
		// The fault may be that of a damaged or read-only cache, which is then emptied.
		_ = m.Close()
		m.cache, m.closed = nil, false
		if err = m.compile(ctx, guarded); err == nil {
			removeCached(ownFolder(options.CacheDir))
		}
	}
	if err == nil {
		err = m.checkExports()
	}
	if err == nil {
		err = m.provideImports(ctx)
	}
	if err != nil {
		_ = m.Close()
		return nil, err
	}
	return m, nil
}

func (m *Module) compile(ctx context.Context, guarded prepared) error {
	config := wazero.NewRuntimeConfig()
	if guarded.compilers == 0 {
		config = wazero.NewRuntimeConfigInterpreter()
	}
	config = config.WithDebugInfoEnabled(false)
	if m.cache != nil {
		config = config.WithCompilationCache(m.cache)
	}
	engine := wazero.NewRuntimeWithConfig(ctx, config)
	var compiled wazero.CompiledModule
	done := make(chan error, 1)
	go func() {
		var err error
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("%v", cause)
			}
			done <- err
		}()
		compiled, err = engine.CompileModule(experimental.WithCompilationWorkers(ctx, min(max(cap(m.slots), 2), guarded.compilers)), guarded.Binary)
	}()
	select {
	case err := <-done:
		if m.runtime, m.compiled = engine, compiled; err == nil || ctx.Err() != nil {
			return context.Cause(ctx)
		}
		return fmt.Errorf("the module is not valid WebAssembly: %s", Printable(err.Error()))
	case <-ctx.Done():
		// Two or more workers look at the context, but only between functions. They are left to
		// finish theirs, with a runtime and a cache that must then not be closed under them.
		m.runtime, m.cache = nil, nil
		return context.Cause(ctx)
	}
}

func (m *Module) checkExports() error {
	exports := m.compiled.ExportedFunctions()
	m.exports = exports
	marker := markerPrefix + strconv.Itoa(abi.Version)
	if exports[marker] == nil {
		for name := range exports {
			if version, ok := strings.CutPrefix(name, markerPrefix); ok {
				return fmt.Errorf("the module is built for ABI version %s, and this jostle speaks version %d; rebuild it, or upgrade jostle", Printable(version), abi.Version)
			}
		}
		return fmt.Errorf("the module is not a jostle plugin: it does not export %s; start one with `jostle plugin new`", marker)
	}
	if exports["_start"] != nil && exports["_initialize"] == nil {
		return errors.New("the module is built as a command; build it as a library, with `jostle plugin build`")
	}
	if m.compiled.ExportedMemories()["memory"] == nil {
		return errors.New(`the module does not export its memory as "memory"`)
	}
	const i32, i64 = api.ValueTypeI32, api.ValueTypeI64
	type signature struct {
		name            Export
		params, results []api.ValueType
		required        bool
	}
	signatures := []signature{{"jostle_alloc", []byte{i32}, []byte{i32}, true}, {"jostle_describe", nil, []byte{i64}, true}, {name: "_initialize"}}
	for _, name := range []Export{initExport, openExport, Perturb, Check, Predict, Request, Answer} {
		signatures = append(signatures, signature{name, []byte{i32, i32}, []byte{i64}, false})
	}
	for _, want := range signatures {
		have := exports[string(want.name)]
		if have == nil && want.required {
			return fmt.Errorf("the module does not export %s", want.name)
		} else if have != nil && (!slices.Equal(have.ParamTypes(), want.params) || !slices.Equal(have.ResultTypes(), want.results)) {
			return fmt.Errorf("the module exports %s with other parameters or results than the ABI gives", want.name)
		}
	}
	return nil
}
