package tune_test

import (
	"bytes"
	"testing"

	"pgregory.net/rapid"

	"github.com/jostle/jostle/plugins/internal/guard"
	"github.com/jostle/jostle/plugins/internal/tune"
	w "github.com/jostle/jostle/plugins/internal/wasmtest"
)

func byGo(binary []byte) []byte {
	const producers = "\x09producers\x01\x0cprocessed-by\x01\x0eGo cmd/compile\x02go"
	return w.Seq(binary, w.Op(0, len(producers)), []byte(producers))
}

// note adds a piece's number to the trail in memory, and leaves the function once that is long.
func note(piece, exit int) w.Code {
	const length, longest = 512, 100
	return w.Seq(w.Const(length), w.Const(length), w.Load, w.Const(4), w.Add, w.Store,
		w.Const(length), w.Load, w.Const(int32(piece)), w.Store,
		w.Const(longest), w.Const(length), w.Load, w.LessThan, w.Op(0x0d, exit))
}

// jumpy draws a function in the shape that Go emits, with any graph of jumps, and returns the values
// of pc at which it can resume. Pieces that read local 2 can only be jumped to. Each is made
// longer by one of the paddings.
func jumpy(t *rapid.T, padding ...int) (code w.Code, resumes []uint64) {
	pieces, usesLocal := rapid.IntRange(2, 9).Draw(t, "pieces"), rapid.Bool().Draw(t, "uses a local")
	var table w.Code
	for piece := range pieces - 1 {
		table = append(table, bytes.Repeat([]byte{byte(piece)}, rapid.IntRange(1, 2).Draw(t, "values of pc"))...)
	}
	table = append(table, byte(pieces-1))
	code = w.Seq(block, loop, bytes.Repeat(block, pieces), w.Get(0), w.Op(0x0e, len(table)-1), table)
	for piece := range pieces {
		again := pieces - 1 - piece
		jump := func(depth int) w.Code {
			return w.Seq(w.Const(rapid.Int32Range(0, int32(len(table)-1)).Draw(t, "to")), w.Set(0), br(again+depth))
		}
		code = w.Seq(code, end)
		if len(padding) > 0 {
			code = w.Seq(code, nops(rapid.SampledFrom(padding).Draw(t, "padding")))
		}
		resumable := !usesLocal || piece == 0 || rapid.IntRange(0, 3).Draw(t, "resumable") == 0
		if resumable {
			resumes = append(resumes, uint64(bytes.LastIndexByte(table, byte(piece))))
			code = w.Seq(code, w.Const(int32(piece)), w.Set(2))
		}
		code = w.Seq(code, w.Get(2), w.Get(2), w.Add, w.Const(1), w.Add, w.Set(2), w.Const(600), w.Get(2), w.Store, note(piece, again+1))
		for range rapid.IntRange(0, 2).Draw(t, "conditions") {
			code = w.Seq(code, w.Const(512), w.Load, w.Const(4*rapid.Int32Range(1, 7).Draw(t, "mask")), w.Code{0x71}, w.If(jump(1)))
		}
		if piece == pieces-1 || rapid.Bool().Draw(t, "jumps") {
			code = w.Seq(code, jump(0))
		}
	}
	return w.Seq(code, end, w.Unreachable, end, w.Const(1)), resumes
}

func TestGoFunctionsTakeTheSamePathFromEveryResumePoint(t *testing.T) {
	m := w.NewMachine(t, 1<<30)
	rapid.Check(t, func(t *rapid.T) {
		code, resumes := jumpy(t)
		for _, pc := range append(resumes, 0) {
			if wantSame(t, m, byGo(function(code)), pc).Trapped {
				t.Fatal("it trapped")
			}
		}
	})
}

func nops(n int) w.Code { return bytes.Repeat(w.Code{0x01}, n) }

func TestSplitFunctionsTakeTheSamePathFromEveryResumePoint(t *testing.T) {
	m := w.NewMachine(t, 1<<30)
	rapid.Check(t, func(t *rapid.T) {
		code, resumes := jumpy(t, 0, 900, 2000)
		// The last piece takes the function past the size at which it is split.
		last := len(code) - len(w.Seq(end, w.Unreachable, end, w.Const(1)))
		binary := byGo(function(w.Op(0x23, 0), w.Set(1), code[:last], bytes.Repeat(w.Seq(w.Const64(1<<62), w.Drop), 9000), code[last:]))
		if tuned, _, _ := tune.Module(binary); !bytes.Contains(tuned, w.Call(2)) {
			t.Fatal("no chunk is called")
		}
		if wantSame(t, m, binary, rapid.SampledFrom(resumes).Draw(t, "pc")).Trapped {
			t.Fatal("it trapped")
		}
	})
}

// counting is a loop as Go lays it out: its step comes before its test, and is jumped over at first.
var counting = w.Seq(loop, bytes.Repeat(block, 4), w.Get(0), w.Code{0x0e, 3, 0, 1, 2, 3},
	end, w.Const(0), w.Set(2), w.Const(2), w.Set(0), br(3),
	end, w.Get(2), w.Const(1), w.Add, w.Set(2),
	end, w.Get(2), w.Const(50), w.LessThan, w.If(w.Const(1), w.Set(0), br(2)),
	end, w.Get(2), w.Code{0x0f}, end, w.Unreachable)

func TestALoopWithoutCallsNeedsNoTable(t *testing.T) {
	m, binary := w.NewMachine(t, 1<<30), byGo(function(counting))
	if got := wantSame(t, m, binary, 0); got.Results != "50" {
		t.Errorf("it counted to %s", got.Results)
	}
	tuned, _, _ := tune.Module(binary)
	if _, inLoop, found := bytes.Cut(tuned, loop); !found || bytes.Contains(inLoop, w.Set(0)) {
		t.Errorf("the loop still sets pc: % x", inLoop)
	}
}

func TestOnlyGoIsTrustedNotToEnterWhereALocalIsNeeded(t *testing.T) {
	m := w.NewMachine(t, 1<<30)
	wantSame(t, m, function(counting), 1)
	tuned, _ := w.Prepare(byGo(function(counting)))
	if got, err := m.Run(tuned, 1); err != nil || !got.Trapped {
		t.Errorf("it gave %s, %v, and did not trap", got.Results, err)
	}
}

func TestAccessesToTheFrameReachTheSameBytes(t *testing.T) {
	m := w.NewMachine(t, 1<<30)
	rapid.Check(t, func(t *rapid.T) {
		place := func(op byte) (address, access w.Code) {
			address = w.Get(1)
			if rapid.Bool().Draw(t, "as a sum") {
				address = w.Seq(address, extend, w.Const64(rapid.Int64Range(-8, 100).Draw(t, "addend")), w.Code{0x7c}, wrap)
			}
			return address, w.Seq(w.Code{op, 0}, w.Uint(rapid.IntRange(0, 100).Draw(t, "offset")))
		}
		code := w.Seq(w.Op(0x23, 0), w.Set(1), w.Const(64), w.Set(1))
		for range rapid.IntRange(1, 8).Draw(t, "moves") {
			from, load := place(0x29)
			to, store := place(0x37)
			value := rapid.SampledFrom([]w.Code{
				w.Seq(from, load), w.Seq(from, extend), w.Seq(w.Const64(5), from, load, w.Code{0x7e}),
				w.Seq(from, w.Call(1), load), w.Seq(from, w.Const(8), w.Add, w.Op(0x22, 1), load),
			}).Draw(t, "value")
			code = w.Seq(code, to, value, store)
		}
		if wantSame(t, m, byGo(function(code, w.Get(1)))).Trapped {
			t.Fatal("it trapped")
		}
	})
}

// FuzzGo holds that no code which passes the guard makes tuning panic, even if it claims to be Go's.
func FuzzGo(f *testing.F) {
	f.Add(counting)
	f.Add(rapid.Custom(func(t *rapid.T) w.Code { code, _ := jumpy(t); return code }).Example(1))
	f.Add(w.Seq(w.Op(0x23, 0), w.Set(1), block, block, w.Get(0), w.Code{0x0e, 1, 0, 1}, end, w.Get(1), w.Get(1), w.Load, w.Store, end, w.Unreachable))
	f.Fuzz(func(t *testing.T, code []byte) {
		binary := byGo(function(code))
		if _, err := guard.Rewrite(binary); err != nil {
			return
		}
		if _, _, err := tune.Module(binary); err != nil {
			t.Fatal(err)
		}
	})
}
