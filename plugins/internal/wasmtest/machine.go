package wasmtest

import (
	"context"
	"errors"
	"strconv"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/jostle/jostle/plugins/internal/guard"
	"github.com/jostle/jostle/plugins/internal/tune"
)

var errStopped = errors.New("stopped by the guard")

// Machine runs modules, plain or guarded, and stops a guarded one after so many ticks.
type Machine struct {
	wazero.Runtime
	ticks int
}

// NewMachine returns a small interpreter that lasts as long as the test.
func NewMachine(t testing.TB, maxTicks int) *Machine {
	return NewMachineWith(t, wazero.NewRuntimeConfigInterpreter().WithMemoryLimitPages(512), maxTicks)
}

// NewMachineWith is NewMachine on another runtime.
func NewMachineWith(t testing.TB, config wazero.RuntimeConfig, maxTicks int) *Machine {
	ctx := context.Background()
	m := &Machine{Runtime: wazero.NewRuntimeWithConfig(ctx, config)}
	t.Cleanup(func() { _ = m.Close(ctx) })
	wasi_snapshot_preview1.MustInstantiate(ctx, m)
	tick := func(uint32) uint32 {
		if m.ticks++; m.ticks > maxTicks {
			panic(errStopped)
		}
		return guard.Fuel
	}
	_, err := m.NewHostModuleBuilder(guard.Namespace).NewFunctionBuilder().WithFunc(tick).Export(guard.Tick).Instantiate(ctx)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// Program is a module, with the data that tuning took out of it.
type Program struct {
	Binary []byte
	Data   tune.Data
}

// Prepare tunes and guards a module.
func Prepare(binary []byte) (Program, error) {
	tuned, data, err := tune.Module(binary)
	if err != nil {
		return Program{}, err
	}
	guarded, err := guard.Rewrite(tuned)
	if err != nil {
		return Program{}, err
	}
	return Program{guarded.Binary, data}, nil
}

// Start instantiates and initialises a program. Its data arrives after any start function has run.
func (m *Machine) Start(p Program) (api.Module, error) {
	m.ticks = 0
	module, err := m.InstantiateWithConfig(context.Background(), p.Binary, wazero.NewModuleConfig().WithName("").WithStartFunctions())
	if err != nil {
		return nil, err
	}
	if p.Data.Content != nil {
		module.Memory().Write(p.Data.Address, p.Data.Content)
	}
	if initialize := module.ExportedFunction("_initialize"); initialize != nil {
		_, err = initialize.Call(context.Background())
	}
	return module, err
}

// Outcome is all that can be seen of a call to the export "run".
type Outcome struct {
	Results, Memory string
	Trapped         bool
}

// Run calls "run" in a new instance, with zeros for the arguments that are not given.
func (m *Machine) Run(p Program, args ...uint64) (o Outcome, err error) {
	module, err := m.Start(p)
	if err != nil {
		return o, err
	}
	defer module.Close(context.Background())
	if run := module.ExportedFunction("run"); run != nil {
		results, err := run.Call(context.Background(), append(args, make([]uint64, len(run.Definition().ParamTypes())-len(args))...)...)
		if errors.Is(err, errStopped) {
			return o, err
		}
		if o.Trapped = err != nil; len(results) > 0 && run.Definition().ResultTypes()[0] == api.ValueTypeI32 {
			o.Results = strconv.Itoa(int(int32(results[0])))
		}
	}
	if memory := module.ExportedMemory("memory"); memory != nil {
		content, _ := memory.Read(0, min(memory.Size(), 1<<16))
		o.Memory = string(content)
	}
	return o, nil
}
