package sandbox

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tetratelabs/wazero"

	"github.com/jostle/jostle/plugins/internal/guard"
	w "github.com/jostle/jostle/plugins/internal/wasmtest"
)

func unpinned() (string, error) { return "", nil }

// This is the benchmark "load" at a fortieth of its size. It counts all that is allocated, which is
// the same on every machine and a few times what is held at once.
func TestTheWorstShapesAllocateInStepWithTheirEstimates(t *testing.T) {
	const small, garbage = 16 << 20, 4
	for _, shape := range w.Shapes {
		n := shape.Largest(20_000, func(binary []byte) bool {
			guarded, err := guard.Rewrite(binary)
			return err == nil && guarded.Cost.Largest[0] < small && guarded.Cost.Slowest < 100*time.Millisecond && guarded.Cost.Interpreting < small/2
		})
		if strings.HasPrefix(shape.Name, "many ") {
			n = 1
		}
		guarded, err := guard.Rewrite(shape.Plugin(n))
		if err != nil || n == 0 {
			t.Fatalf("%s of size %d: %v", shape.Name, n, err)
		}
		for compilers, estimate := range []int64{guarded.Cost.Interpreting, guarded.Cost.CompilerBytes(2)} {
			if compilers > 0 && guarded.Cost.Largest[0] > small {
				continue
			}
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			m, err := compilePrepared(t.Context(), prepared{Module: guarded, compilers: compilers}, newBudget(), Options{Memory: 1 << 20})
			if err != nil {
				t.Fatalf("%s: %v", shape.Name, err)
			}
			runtime.ReadMemStats(&after)
			if used := int64(after.TotalAlloc - before.TotalAlloc); used > garbage*estimate+4<<20 {
				t.Errorf("%s of size %d, with %d compilers: %d MiB for an estimate of %d", shape.Name, n, compilers, used>>20, estimate>>20)
			}
			_ = m.Close()
		}
	}
}

// costly would take the compiler minutes.
var costly = w.Func{Locals: 9000, Body: bytes.Repeat(w.Code{0x02, 0x40, 0x0b}, 9000)}

func TestAnInterpretedModuleAnswersAndKeepsItsLimits(t *testing.T) {
	const self = w.FirstExtra
	tall := w.Seq(bytes.Repeat(w.Const(0), 100_000), w.Call(self), bytes.Repeat(w.Drop, 100_000))
	for _, c := range []struct {
		body    w.Code
		timeout time.Duration
		want    string
	}{
		{nil, time.Hour, "<nil>"},
		{w.Forever(), 50 * time.Millisecond, "ran past its time limit"},
		{w.Seq(w.While(w.Const(0), w.Const(16), w.MemoryGrow, w.LessThan), w.Unreachable), time.Hour, "ran out of its 16 MiB"},
		{w.Call(self), time.Hour, "stack overflow"},
		{tall, time.Hour, "stack overflow"},
	} {
		binary := w.Plugin{Extra: []w.Func{{Name: "_initialize", Body: c.body}, costly}}.Bytes()
		options := Options{CacheDir: filepath.Join(t.TempDir(), "cache"), Timeout: c.timeout, Memory: 16 << 20}
		for _, from := range []string{"afresh", "from the cache"} {
			m, err := Compile(t.Context(), binary, unpinned, options)
			if err != nil {
				t.Fatal(err)
			}
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			manifest, err := m.Describe(t.Context())
			runtime.ReadMemStats(&after)
			if !strings.Contains(fmt.Sprint(err), c.want) || err == nil && !strings.Contains(manifest, "only") {
				t.Errorf("%s: %q, %v; want %q", from, manifest, err, c.want)
			}
			if used := (after.TotalAlloc - before.TotalAlloc) >> 20; used > 128 {
				t.Errorf("%s, %s: the host allocated %d MiB", from, c.want, used)
			}
			_ = m.Close()
		}
		if kept, err := readPrepared(preparedPath(options.CacheDir, binary)); err != nil || kept.compilers != 0 {
			t.Errorf("it is kept with %d compilers, %v", kept.compilers, err)
		}
	}
}

func TestALongMatchThroughOneLocalIsCompiled(t *testing.T) {
	arm := w.Seq(w.Code{0x02, 0x40}, w.Get(0), w.Load, w.Op(0x0d, 0), w.Code{0x0f, 0x0b})
	p, err := prepare(w.Module{Funcs: []w.Func{{Params: []byte{w.I32}, Body: bytes.Repeat(arm, 5000)}}}.Bytes(), "")
	if err != nil || p.compilers == 0 {
		t.Fatalf("%d compilers, %v", p.compilers, err)
	}
}

// Compiled, this takes little memory and far more time than its size suggests.
func TestManyExitsWithManyLocalsAreInterpreted(t *testing.T) {
	shape := w.Shapes[slices.IndexFunc(w.Shapes, func(s w.Shape) bool { return s.Name == "exits to a join" })]
	if p, err := prepare(shape.Plugin(15_000), ""); err != nil || p.compilers != 0 {
		t.Fatalf("%d compilers, %v", p.compilers, err)
	}
}

func TestARefusalNamesTheFunctionAndTheCure(t *testing.T) {
	funcs := []w.Func{{}, costly}
	for range 20_000 {
		funcs = append(funcs, w.Func{Locals: 1000})
	}
	_, err := prepare(w.Seq(w.Module{Funcs: funcs}.Bytes(), []byte("\x00\x0d\x04name\x01\x06\x01\x01\x03big")), "")
	if err == nil || !strings.Contains(err.Error(), `function "big" is too costly to compile`) || !strings.Contains(err.Error(), "split it") {
		t.Fatal(err)
	}
}

func TestALoadStopsWhenItsBudgetIsSpent(t *testing.T) {
	guarded, err := prepare(w.Plugin{}.Bytes(), "")
	if err != nil {
		t.Fatal(err)
	}
	noTime, noMemory := newBudget(), newBudget()
	noTime.time, noMemory.bytes, noMemory.held, noMemory.large = 0, 1<<10, 0, true
	for want, spent := range map[string]budget{"more than 0s to compile": noTime, "more than 1 GB of memory to compile": noMemory} {
		ctx, stop := spent.watch(t.Context())
		<-ctx.Done()
		_, err := compilePrepared(ctx, guarded, newBudget(), Options{Memory: 1 << 20})
		if stop(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
	}
}

// The collector runs all the time, and each case yields, so that the long functions are left and resumed.
const longGo = `package main

import ("runtime"; "runtime/debug"; "strconv")

func table() map[string][]string { return map[string][]string{%s} }

func lookUp(word string) (found int) {
	defer func() { if recover() != nil { found = -1 } }()
	switch word {%s}
	panic(word)
}

//go:wasmexport run
func run() (right int32) {
	debug.SetGCPercent(1)
	for word, values := range table() {
		if len(values) == 2 && values[0] == "a"+word && values[1] == strconv.Itoa(lookUp(word)) { right++ }
	}
	return right + int32(lookUp("none"))
}

func yielding(n int) int { runtime.Gosched(); return n }

func main() {}
`

func TestGoWithALongMapAndSwitchIsCompiledAndRight(t *testing.T) {
	var entries, cases strings.Builder
	for i := range 2500 {
		fmt.Fprintf(&entries, "\"w%d\": {\"aw%[1]d\", \"%[1]d\"},\n", i)
		fmt.Fprintf(&cases, "case \"w%d\": return yielding(%[1]d)\n", i)
	}
	dir := t.TempDir()
	err := os.WriteFile(filepath.Join(dir, "main.go"), fmt.Appendf(nil, longGo, &entries, &cases), 0o600)
	build := exec.Command("go", "build", "-buildmode=c-shared", "-trimpath", "-o", "long.wasm", "main.go")
	build.Dir, build.Env = dir, append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
	printed, buildErr := build.CombinedOutput()
	binary, readErr := os.ReadFile(filepath.Join(dir, "long.wasm"))
	if err = errors.Join(err, buildErr, readErr); err != nil {
		t.Fatalf("%v\n%s", err, printed)
	}
	p, err := prepare(binary, "")
	if err != nil || p.compilers == 0 {
		t.Fatalf("%d compilers, %v", p.compilers, err)
	}
	got, err := w.NewMachineWith(t, wazero.NewRuntimeConfig(), 1<<30).Run(w.Program{Binary: p.Binary, Data: p.data})
	if err != nil || got.Results != "2499" {
		t.Errorf("it gave %q, trapped %t, %v", got.Results, got.Trapped, err)
	}
}
