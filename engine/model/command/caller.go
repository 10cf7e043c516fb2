package command

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jostle/jostle/engine/model/internal/child"
	"github.com/jostle/jostle/engine/model/internal/setting"
	"github.com/jostle/jostle/sdk"
)

// Attached returns a type of model that speaks a command's protocol but is already running, such as one in the
// program that started this one. Call gets a batch's requests as a JSON list, and returns the list of
// replies in that order, with the time that the model took. Nothing tells when such a model has
// changed, so its answers are never cached.
func Attached(name string, batchSize int, call func(ctx context.Context, setup sdk.Setup, requests []byte) ([]byte, time.Duration, error)) sdk.Adapter {
	adapter := Adapter()
	adapter.Name, adapter.Doc, adapter.Example = name, "A model in the program that started jostle.", ""
	adapter.Params = slices.DeleteFunc(adapter.Params, func(p sdk.Param) bool { return p.Name == "command" })
	adapter.Params = append(adapter.Params, sdk.Param{Name: "name", Kind: sdk.String, Doc: "What reports call the model."})
	adapter.New = func(setup sdk.Setup) (*sdk.Model, error) {
		if setup.Timeout != 0 || setup.Concurrency != 0 {
			return nil, errors.New("this model is called one batch at a time and cannot be interrupted, so leave out timeout and concurrency")
		}
		rate, rateErr := setting.SampleRate(setup.Params)
		system, systemErr := setting.System(setup.Params)
		tools, toolsErr := setting.Tools(setup.Params)
		if err := errors.Join(rateErr, systemErr, toolsErr); err != nil {
			return nil, err
		}
		ask := func(ctx context.Context, requests []byte) ([]byte, time.Duration, error) {
			return call(ctx, setup, requests)
		}
		return &sdk.Model{
			Name: setup.Params.String("name"), Uncached: true, BatchSize: cmp.Or(setup.BatchSize, batchSize),
			// One batch is encoded or decoded while the model has the other.
			Concurrency: 2,
			SampleRate:  rate, Columns: setup.Params.Strings("columns"), System: system, Chats: true,
			Predict: func(ctx context.Context, in []sdk.Request, out []sdk.Answer) error {
				err := child.AskAtOnce(ctx, ask, tools, in, out)
				requireAnswers(setup.Task, out)
				return err
			},
		}, nil
	}
	return adapter
}
