package child

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/jostle/jostle/engine/model/internal/reply"
	"github.com/jostle/jostle/sdk"
)

// AskAtOnce is Process.Ask for a model that takes the requests as one JSON list, and replies with one in
// the same order. The answers share the time that the call says it took.
func AskAtOnce(
	ctx context.Context, call func(context.Context, []byte) ([]byte, time.Duration, error),
	tools []json.RawMessage, in []sdk.Request, out []sdk.Answer,
) error {
	var clips clipFolder
	defer clips.remove()
	lines, err := encode(in, tools, 1, &clips)
	if err != nil {
		return err
	}
	items := bytes.ReplaceAll(bytes.TrimSpace(lines), []byte("\n"), []byte(","))
	text, took, err := call(ctx, slices.Concat([]byte("["), items, []byte("]")))
	if err != nil {
		return &sdk.Failure{Kind: sdk.Fatal, Err: err}
	}
	value, _ := reply.Decode(text)
	replies, _ := value.([]any)
	if len(replies) != len(in) {
		return &sdk.Failure{Kind: sdk.Fatal, Err: fmt.Errorf("the model's reply is not a JSON list of %d answers: %s", len(in), reply.Excerpt(string(text)))}
	}
	for i := range in {
		fields, _ := replies[i].(map[string]any)
		out[i] = answer(fields, &in[i])
		out[i].Latency = took / time.Duration(len(in))
	}
	return nil
}
