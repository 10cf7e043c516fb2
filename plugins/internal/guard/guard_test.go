package guard_test

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/jostle/jostle/plugins/internal/guard"
	w "github.com/jostle/jostle/plugins/internal/wasmtest"
)

func running(code ...w.Code) []byte {
	return w.Module{Funcs: []w.Func{{Name: "run", Locals: 1, Body: w.Seq(code...)}}}.Bytes()
}

func sections(sections ...[]byte) []byte { return w.Seq([]byte(w.Header), w.Seq(sections...)) }

func TestWhatCannotBeGuardedIsRefusedByName(t *testing.T) {
	for _, c := range []struct {
		binary []byte
		want   string
	}{
		{running(w.Code{0x12, 0}), "tail calls"},
		{running(w.Code{0x1f, 0x40, 0, 0x0b}), "exception handling"},
		{sections(w.Section(13, w.Code{0, 0})), "exception handling"},
		{running(w.Code{0xfe, 0x03, 0}), "threads"},
		{sections(w.Section(5, w.Code{3, 1, 1})), "threads"},
		{sections(w.Section(5, w.Code{4, 1})), "64-bit memory"},
		{sections(w.Section(5, w.Code{0, 1}, w.Code{0, 1})), "multiple memories"},
		{running(w.Const(0), w.Code{0x28, 0x42, 1, 0}), "multiple memories"},
		{running(w.Code{0xfb, 0, 0}), "garbage collection"},
		{running(w.Code{0x14, 0}), "typed function references"},
		{running(w.Op(0xfd, 0x100)), "relaxed SIMD"},
		{sections(w.Section(6, w.Seq(w.Code{w.I32, 0}, w.Const(1), w.Const(1), w.Add, w.Code{0x0b}))), "extended constant expressions"},
		{[]byte("\x00asm\x0d\x00\x01\x00"), "the component model"},
		{sections(w.Section(2, []byte("\x03env\x06memory\x02\x00\x01"))), "must define its own memory"},

		{w.Module{Funcs: []w.Func{{Locals: 2_000_000}}}.Bytes(), "function 0 (a build that is not stripped has its name) has 2000000 locals, and the limit is 50000; split it"},
		{w.Seq(w.Module{Funcs: []w.Func{{}, {Locals: 60_000}}}.Bytes(), []byte("\x00\x10\x04name\x01\x09\x02\x00\x01a\x01\x03big")), `function "big" has 60000 locals`},
		{w.Module{Funcs: slices.Repeat([]w.Func{{Locals: 50_000}}, 3000)}.Bytes(), "locals, and the limit is 134217728"},
		{running(bytes.Repeat(w.Code{0x02, 0x40}, 300_000)), "250001 blocks or more"},
		{running(make([]byte, 17<<20)), "bytes, and the limit is 16777216"},
		{sections(w.Section(4, w.Seq(w.Code{0x70, 0}, w.Uint(50_000_000)))), "50000000 entries in a table"},
		{sections(w.Code{11, 5}, w.Uint(1<<31-1)), "truncated"},
		{make([]byte, guard.MaxModuleBytes+1), "larger than the limit of 64 MiB"},

		// Each of these would be valid after the rewrite, and would reach what it added.
		{running(w.Const(1<<30), w.Op(0x24, 1)), "names a global that it does not have"},
		{running(w.Const(0), w.Set(1)), "names a local that it does not have"},
		{running(w.Call(1)), "names a function that it does not have"},
		{running(w.Const(0), w.Code{0x11, 1, 0}), "names a type that it does not have"},
		{sections(w.Section(7, []byte("\x01g\x03\x00"))), "names a global that it does not have"},
	} {
		if _, err := guard.Rewrite(c.binary); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("error %v, want %q", err, c.want)
		}
	}
}

// A runtime that reads one byte of a SIMD opcode would see code in the operand of a padded one.
func TestPaddedOpcodesAreWrittenInTheirShortestForm(t *testing.T) {
	operand := bytes.Repeat([]byte{1}, 16)
	guarded, err := guard.Rewrite(running(w.Code{0xfd, 0x8c, 0x00}, operand, w.Drop))
	if err != nil || !bytes.Contains(guarded.Binary, w.Seq(w.Code{0xfd, 0x0c}, operand)) {
		t.Fatal(err)
	}
}

const functions = 4

// expression draws code that pushes one i32, for function number self, which calls only later ones.
func expression(t *rapid.T, self, depth int) w.Code {
	inner := func() w.Code { return expression(t, self, depth-1) }
	small := func() w.Code { return w.Seq(inner(), w.Const(1023), w.Code{0x71}) }
	kind := rapid.IntRange(0, 14).Draw(t, "kind")
	if depth == 0 {
		kind %= 3
	}
	switch callee := self + 1 + kind%2; {
	case kind == 1:
		return w.Get(0)
	case kind == 2:
		return w.Op(0x23, 0)
	case kind == 3:
		return w.Seq(inner(), inner(), w.Sub)
	case kind == 4:
		return w.Seq(inner(), w.Op(0x24, 0), small(), w.Load)
	case kind == 5:
		return w.Seq(inner(), small(), inner(), small(), w.MemoryFill, small(), small(), small(), w.MemoryCopy)
	case kind == 6:
		return w.Seq(inner(), w.Code{0x04, w.I32}, inner(), w.Code{0x05}, inner(), w.Code{0x0b})
	case kind == 7:
		// A loop with the type of function 0, whose parameter stays on the stack across the added code.
		counter := depth
		return w.Seq(w.Const(3), w.Set(counter), inner(), w.Code{0x03, 0}, inner(), w.Add,
			w.Get(counter), w.Const(1), w.Sub, w.Op(0x22, counter), w.Code{0x0d, 0, 0x0b})
	case kind == 8:
		return w.Seq(w.Code{0x02, w.I32, 0x02, w.I32}, inner(), inner(), w.Code{0x0e, 1, 0, 1, 0x0b}, w.Eqz, w.Code{0x0b})
	case kind >= 13:
		// Branches that stay in a loop, and leave it with a value, pass the blocks that the guard adds.
		counter := depth
		return w.Seq(w.Const(40), w.Set(counter), w.Code{0x02, w.I32, 0x03, 0x40}, inner(), w.Get(counter), w.Const(1), w.Sub, w.Op(0x22, counter),
			w.Eqz, w.Code{0x0d, 1}, w.Op(0x24, 0), w.Code{0x02, 0x40}, w.Get(counter), w.Const(int32(kind)), w.Sub, w.Code{0x0e, 1, 0, 1, 0x0b, 0x0b}, inner(), w.Code{0x0b})
	case (kind == 9 || kind == 10) && callee < functions:
		return w.Seq(inner(), w.Call(callee))
	case kind >= 11 && callee < functions:
		return w.Seq(inner(), w.Const(int32(callee)), w.Code{0x11, 0, 0})
	}
	return w.Const(rapid.Int32().Draw(t, "constant"))
}

func TestGuardingChangesNoResult(t *testing.T) {
	m := w.NewMachine(t, 1<<30)
	rapid.Check(t, func(t *rapid.T) {
		var module w.Module
		for i := range functions {
			module.Funcs = append(module.Funcs, w.Func{Params: []byte{w.I32}, Results: []byte{w.I32}, Locals: 3, Body: expression(t, i, 3)})
		}
		module.Funcs[0].Name = "run"
		guarded, err := guard.Rewrite(module.Bytes())
		if err != nil {
			t.Fatal(err)
		}
		want, plainErr := m.Run(w.Program{Binary: module.Bytes()})
		got, err := m.Run(w.Program{Binary: guarded.Binary})
		if plainErr != nil || err != nil || got != want || got.Trapped {
			t.Fatalf("guarded gives %s, %v; plain gives %s, %v", got.Results, err, want.Results, plainErr)
		}
	})
}

func TestALoopGoesOnWhereItRanOutOfFuel(t *testing.T) {
	const rounds = 10 * guard.Fuel
	counting := w.Seq(w.While(w.Get(0), w.Const(1), w.Add, w.Op(0x22, 0), w.Const(rounds), w.LessThan), w.Get(0))
	guarded, err := guard.Rewrite(w.Module{Funcs: []w.Func{{Name: "run", Results: []byte{w.I32}, Locals: 1, Body: counting}}}.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	if got, err := w.NewMachine(t, 11).Run(w.Program{Binary: guarded.Binary}); err != nil || got.Results != strconv.Itoa(rounds) {
		t.Errorf("it counted to %s, %v", got.Results, err)
	}
	if _, err := w.NewMachine(t, 9).Run(w.Program{Binary: guarded.Binary}); err == nil {
		t.Error("it spent too little fuel")
	}
}

// FuzzRewrite holds that whatever is accepted comes to an end, and that what ends by itself does
// the same without the guard.
func FuzzRewrite(f *testing.F) {
	f.Add(running(w.Forever()))
	f.Add(running(w.Call(0)))
	f.Add(running(w.Forever(w.Code{0x02, 0x40, 0x02, 0x40}, w.Get(0), w.Code{0x0e, 2, 0, 1, 2, 0x0b}, w.Const(1), w.Set(0), w.Code{0x0c, 1, 0x0b, 0x0f})))
	f.Add(running(w.Const(0), w.Const(7), w.Const(99), w.MemoryFill, w.NullRef, w.Const(2), w.TableGrow, w.Drop))
	f.Add(running(w.While(w.Get(0), w.Const(1), w.Add, w.Op(0x22, 0), w.Const(9), w.LessThan), w.Const(4), w.Get(0), w.Store))
	f.Add(running(w.Const(0), w.Code{0xfd, 12}, slices.Repeat(w.Code{3}, 16), w.Code{0xfd, 11, 0, 0}))
	f.Add(w.Module{Start: true, Data: []byte("data"), Funcs: []w.Func{{Name: "run"}, {Body: w.Seq(w.Const(0), w.Code{0x11, 0, 0})}}}.Bytes())
	m := w.NewMachine(f, 2)
	f.Fuzz(func(t *testing.T, binary []byte) {
		guarded, err := guard.Rewrite(binary)
		if err != nil || len(guarded.Imports) > 0 {
			return
		}
		// What passes the guard is tuned next, which must not panic.
		_, _ = w.Prepare(binary)
		got, err := m.Run(w.Program{Binary: guarded.Binary})
		// Tables grow less far under the guard, and the runtime trusts the counts in a name section.
		if err != nil || bytes.Contains(guarded.Binary, w.TableGrow[:2]) || bytes.Contains(binary, []byte("name")) {
			return
		}
		if want, err := m.Run(w.Program{Binary: binary}); err == nil && got != want {
			t.Fatalf("guarded gives %s, trapped %t; plain gives %s, trapped %t", got.Results, got.Trapped, want.Results, want.Trapped)
		}
	})
}
