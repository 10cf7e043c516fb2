package guard_test

import (
	"context"
	"encoding/json"
	"os"
	"slices"
	"testing"

	"github.com/jostle/jostle/plugins/build"
	"github.com/jostle/jostle/plugins/internal/wasmtest"
	"github.com/jostle/jostle/sdk/abi"
)

const examples = "../../../examples/"

func TestGuardedGoExamplesReplyAsPlainOnes(t *testing.T) {
	compareBuilt(t, "sentiment/leet", "plugins/clinical", "plugins/iban", "plugins/anthropic")
}

func TestTheGuardedFixtureRepliesAsThePlainOne(t *testing.T) {
	binary, err := os.ReadFile("../../testdata/abi1.wasm")
	if err != nil {
		t.Fatal(err)
	}
	compare(t, binary)
}

func compareBuilt(t *testing.T, dirs ...string) {
	for _, dir := range dirs {
		t.Run(dir, func(t *testing.T) {
			t.Parallel()
			binary, err := build.Module(t.Context(), examples+dir, "")
			if err != nil {
				t.Fatal(err)
			}
			compare(t, binary)
		})
	}
}

func compare(t *testing.T, binary []byte) {
	guarded, err := wasmtest.Prepare(binary)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := converse(t, guarded), converse(t, wasmtest.Program{Binary: binary}); !slices.Equal(got, want) || len(want) < 2 {
		t.Errorf("tuned and guarded: %q\nplain: %q", got, want)
	}
}

// converse sends one row to each call of each item, and returns the manifest and the replies.
func converse(t *testing.T, program wasmtest.Program) (replies []string) {
	const text = "The patient paid $1,200.50 from DE89 3704 0044 0532 0130 01, twice a day."
	module, err := wasmtest.NewMachine(t, 1<<30).Start(program)
	if err != nil {
		t.Fatal(err)
	}
	call := func(name string, args ...uint64) uint64 {
		results, err := module.ExportedFunction(name).Call(context.Background(), args...)
		if err != nil {
			t.Fatal(err)
		}
		return results[0]
	}
	keep := func(place uint64) {
		reply, _ := module.Memory().Read(uint32(place>>32), uint32(place))
		replies = append(replies, string(reply))
	}
	send := func(name string, item int, row any) {
		if module.ExportedFunction(name) == nil {
			return
		}
		var request abi.Writer
		request.U32(item)
		request.U32(0)
		request.U32(1)
		start := request.Begin()
		if raw, ok := row.(abi.Writer); ok {
			request.Bytes = append(request.Bytes, raw.Bytes...)
		} else if err := request.Value(row); err != nil {
			t.Fatal(err)
		}
		request.End(start)
		address := call("jostle_alloc", uint64(len(request.Bytes)))
		module.Memory().Write(uint32(address), request.Bytes)
		keep(call(name, address, uint64(len(request.Bytes))))
	}
	open := func(kind string, index int, item abi.Item) {
		required := map[string]any{}
		for _, param := range item.Params {
			if param.Required {
				required[param.Name] = "given"
			}
		}
		params, _ := abi.Params(item.Params, required)
		send("jostle_open", index, map[string]any{"kind": kind, "params": map[string]any(params)})
	}

	keep(call("jostle_describe"))
	var manifest abi.Manifest
	if err := json.Unmarshal([]byte(replies[0]), &manifest); err != nil {
		t.Fatal(err)
	}
	send("jostle_init", 0, map[string]any{"file": []byte("billing\tI paid twice\nclinic\tthe patient rests")})
	for i, item := range manifest.Perturbations {
		var row abi.Writer
		row.U64(7)
		row.String(text)
		row.U32(0)
		row.U32(0)
		open("perturbation", i, item)
		send("jostle_perturb", i, row)
	}
	for i, item := range manifest.Checks {
		send("jostle_check", i, slices.Repeat([]any{text}, len(item.Args)))
	}
	for i, item := range manifest.Models {
		open("model", i, item)
		row := map[string]any{"inputs": []string{text}, "reply": map[string]any{"status": 200, "json": map[string]any{"content": []any{}}}}
		for _, name := range map[bool][]string{false: {"jostle_predict"}, true: {"jostle_request", "jostle_answer"}}[item.HTTP] {
			send(name, i, row)
		}
	}
	return replies
}
