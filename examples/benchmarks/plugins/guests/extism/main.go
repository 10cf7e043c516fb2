//go:build wasip1

// This is the benchmark's transforms as an Extism plugin. Like jostle's, it takes a batch of seeded
// texts and returns their edits.
package main

import (
	"context"

	"github.com/extism/go-pdk"

	"github.com/jostle/jostle/examples/benchmarks/plugins/transforms"
	"github.com/jostle/jostle/sdk"
	"github.com/jostle/jostle/sdk/abi"
)

var (
	reply    abi.Writer
	proposal = make([]sdk.Proposal, 1)
)

//go:wasmexport perturb
func perturb() int32 {
	request := abi.Reader{Rest: pdk.InputString()}
	propose, _ := transforms.All[request.U32()].New(nil)
	reply.Bytes = reply.Bytes[:0]
	for input := make([]sdk.Input, 1); request.Rest != ""; proposal[0].Reset() {
		input[0] = sdk.Input{Seed: request.U64(), Text: request.String()}
		_ = propose(context.Background(), input, proposal)
		reply.U32(len(proposal[0].Edits))
		for _, edit := range proposal[0].Edits {
			reply.U32(edit.Start)
			reply.U32(edit.End)
			reply.String(edit.Text)
		}
	}
	pdk.Output(reply.Bytes)
	return 0
}

func main() {}
