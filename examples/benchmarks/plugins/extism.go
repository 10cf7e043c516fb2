package main

import (
	"context"
	"errors"
	"time"

	extism "github.com/extism/go-sdk"

	"github.com/jostle/jostle/examples/benchmarks/internal/measure"
	"github.com/jostle/jostle/sdk"
	"github.com/jostle/jostle/sdk/abi"
)

// viaExtism runs the transform with that number in guests/extism. A timeout of zero is off.
func viaExtism(module []byte, transform int, timeout time.Duration) sdk.Perturber {
	manifest := extism.Manifest{Wasm: []extism.Wasm{extism.WasmData{Data: module}}, Timeout: uint64(timeout.Milliseconds())}
	plugin := measure.Must(extism.NewPlugin(ctx, manifest, extism.PluginConfig{EnableWasi: true}, nil))
	var request abi.Writer
	return func(_ context.Context, in []sdk.Input, out []sdk.Proposal) error {
		request.Bytes = request.Bytes[:0]
		request.U32(transform)
		for i := range in {
			request.U64(in[i].Seed)
			request.String(in[i].Text)
		}
		_, output, err := plugin.Call("perturb", request.Bytes)
		reply := abi.Reader{Rest: string(output)}
		for i := range out {
			for range reply.Count() {
				out[i].Replace(reply.U32(), reply.U32(), reply.String())
			}
		}
		return errors.Join(err, reply.Err)
	}
}
