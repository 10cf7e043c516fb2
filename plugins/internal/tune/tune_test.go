package tune_test

import (
	"bytes"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/jostle/jostle/plugins/internal/tune"
	w "github.com/jostle/jostle/plugins/internal/wasmtest"
)

var (
	block, loop, end = w.Code{0x02, 0x40}, w.Code{0x03, 0x40}, w.Code{0x0b}
	wrap, extend     = w.Code{0xa7}, w.Code{0xad}
)

func br(label int) w.Code { return w.Op(0x0c, label) }

func function(body ...w.Code) []byte {
	run := w.Func{Name: "run", Params: []byte{w.I32}, Results: []byte{w.I32}, Locals: 3, Body: w.Seq(body...)}
	idle := w.Func{Params: []byte{w.I32}, Results: []byte{w.I32}, Body: w.Get(0)}
	return w.Module{Funcs: []w.Func{run, idle}, Data: bytes.Repeat([]byte("data"), 100)}.Bytes()
}

// wantSame runs a module plain, and tuned and guarded. Memory is of no account after a trap.
func wantSame(t rapid.TB, m *w.Machine, binary []byte, args ...uint64) w.Outcome {
	t.Helper()
	tuned, err := w.Prepare(binary)
	if err != nil {
		t.Fatal(err)
	}
	want, plainErr := m.Run(w.Program{Binary: binary}, args...)
	got, err := m.Run(tuned, args...)
	if plainErr != nil || err != nil || got != want && (!got.Trapped || !want.Trapped) {
		t.Fatalf("for %d, tuned gives %s, trapped %t, %v; plain gives %s, trapped %t, %v", args, got.Results, got.Trapped, err, want.Results, want.Trapped, plainErr)
	}
	return got
}

func TestComparisonsAndConversionsKeepTheirMeaning(t *testing.T) {
	m, numbers := w.NewMachine(t, 1<<30), []int64{0, 1, -1, math.MinInt32, 1 << 32}
	endings := []w.Code{w.Eqz, w.Seq(w.Eqz, w.Eqz), w.Seq(w.Eqz, w.Eqz, w.Eqz), w.Seq(extend, w.Code{0x50}), w.Seq(extend, w.Code{0x50}, w.Eqz), w.Seq(extend, wrap)}
	for op := byte(0x45); op <= 0x5a; op++ {
		var body w.Code
		address := int32(0)
		for _, ending := range endings {
			for _, a := range numbers {
				for _, b := range numbers {
					first, second := w.Const64(a), w.Const64(b)
					if op < 0x50 {
						first, second = w.Seq(first, wrap), w.Seq(second, wrap)
					}
					if address += 4; op == 0x45 || op == 0x50 {
						second = nil
					}
					body = append(body, w.Seq(w.Const(address), first, second, w.Code{op}, ending, w.Store)...)
				}
			}
		}
		wantSame(t, m, function(body, w.Const(0)))
	}
}

// A match sets local 1 in each arm. Some arms fall through.
func TestTablesKeepTheirMeaning(t *testing.T) {
	m := w.NewMachine(t, 1<<30)
	rapid.Check(t, func(t *rapid.T) {
		arms, entries := rapid.IntRange(1, 4).Draw(t, "arms"), rapid.SampledFrom([]int{0, 3, 6, 14}).Draw(t, "entries")
		code := w.Seq(w.Const(-1), w.Set(1), bytes.Repeat(block, arms+1), w.Get(0), w.Op(0x0e, entries))
		for range entries + 1 {
			code = append(code, byte(rapid.IntRange(0, arms).Draw(t, "target")))
		}
		for arm := range arms {
			code = w.Seq(code, end, w.Const(int32(arm)), w.Set(1))
			if rapid.Bool().Draw(t, "leaves") {
				code = w.Seq(code, br(arms-1-arm))
			}
		}
		binary := function(code, end, w.Get(1))
		for number := range entries + 2 {
			wantSame(t, m, binary, uint64(uint32(number-1)))
		}
	})
}

func TestFillsSetTheSameBytes(t *testing.T) {
	m := w.NewMachine(t, 1<<30)
	for _, address := range []int32{3, 1<<16 - 20, -4} {
		for value := range int32(2) {
			binary := function(w.Const(address), w.Const(value), w.Get(0), w.MemoryFill, w.Const(0))
			for _, length := range []uint64{0, 7, 8, 9, 15, 16, 17, 20, 21, 127, 128, 129, math.MaxUint32} {
				wantSame(t, m, binary, length)
			}
		}
	}
}

func TestDataFillsMemoryAlike(t *testing.T) {
	m, taken := w.NewMachine(t, 1), 0
	rapid.Check(t, func(t *rapid.T) {
		var segments []w.Code
		var offset int32
		for i := range rapid.IntRange(0, 6).Draw(t, "segments") {
			offset = max(0, offset+rapid.Int32Range(-30, 200).Draw(t, "step"))
			head := rapid.SampledFrom([]w.Code{{0}, {0}, {0}, {0}, {2, 0}}).Draw(t, "head")
			content := bytes.Repeat([]byte{byte(i + 1)}, rapid.IntRange(0, 40).Draw(t, "length"))
			segments = append(segments, w.Seq(head, w.Const(offset), end, w.Uint(len(content)), content))
		}
		binary := w.Seq([]byte(w.Header), w.Section(5, w.Code{0, 1}), w.Section(7, []byte("\x06memory\x02\x00")), w.Section(11, segments...))
		if _, data, _ := tune.Module(binary); data.Content != nil {
			taken++
		}
		wantSame(t, m, binary)
	})
	if taken == 0 {
		t.Error("no data was taken out")
	}
}

func TestDataOutsideTheMemoryStaysForTheRuntimeToRefuse(t *testing.T) {
	for _, address := range []int32{1<<16 - 1, -2} {
		binary := w.Seq([]byte(w.Header), w.Section(5, w.Code{0, 1}), w.Section(11, w.Seq(w.Code{0}, w.Const(address), end, []byte("\x02ab"))))
		if tuned, data, err := tune.Module(binary); err != nil || data.Content != nil || !bytes.Equal(tuned, binary) {
			t.Errorf("data at %d was taken out, %v", address, err)
		}
	}
}

func TestNoFunctionSwells(t *testing.T) {
	table := w.Seq(block, w.Get(0), w.Code{0x0e, 8}, make([]byte, 8), w.Code{1}, end)
	for _, code := range []w.Code{w.MemoryFill, table} {
		binary := function(bytes.Repeat(code, 5000))
		if tuned, _, err := tune.Module(binary); err != nil || len(tuned) > 2*len(binary) {
			t.Errorf("%d bytes became %d, %v", len(binary), len(tuned), err)
		}
	}
}
