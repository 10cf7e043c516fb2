package caller

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/engine/model/command"
	"github.com/jostle/jostle/plugins"
	"github.com/jostle/jostle/sdk"
)

// Language is the type of the caller's model in a suite, and the name of its plugin in messages.
const Language = "python"

// Adapter returns the type of the caller's model.
func (l *Link) Adapter(batchSize int) sdk.Adapter {
	return command.Attached(Language, batchSize, func(_ context.Context, setup sdk.Setup, requests []byte) ([]byte, time.Duration, error) {
		return l.Ask(map[string]any{"of": "model", "name": setup.Params.String("name"), "task": setup.Task, "inputs": setup.Inputs}, requests)
	})
}

// OfferFunctions adds the caller's perturbations and checks to the options, under their own names. They speak
// the protocol of a plugin that is a program.
func (l *Link) OfferFunctions(ctx context.Context, options *engine.Options) error {
	host := plugins.Host{Start: func(plugins.Program) (plugins.Process, error) { return functions{l}, nil }}
	plugin, err := host.Load(ctx, plugins.Spec{Name: Language, Command: []string{Language}})
	if err != nil {
		return err
	}
	var prefixed bool
	for _, p := range plugin.Offer.Perturbations {
		if p.Name, prefixed = strings.CutPrefix(p.Name, Language+"."); prefixed {
			options.Perturbations = append(options.Perturbations, p)
		}
	}
	for _, c := range plugin.Offer.Checks {
		if c.Name, prefixed = strings.CutPrefix(c.Name, Language+"."); prefixed {
			options.Checks = append(options.Checks, c)
		}
	}
	return nil
}

type functions struct{ link *Link }

func (functions) Close() {}

func (f functions) Exchange(_ context.Context, requests []map[string]any) (replies []map[string]any, _ error) {
	list, err := json.Marshal(requests)
	if err != nil {
		return nil, err
	}
	text, _, err := f.link.Ask(map[string]any{"of": "functions"}, list)
	if err != nil {
		return nil, err
	}
	if json.Unmarshal(text, &replies) != nil || len(replies) != len(requests) {
		return nil, fmt.Errorf("its reply is not a JSON list of %d answers", len(requests))
	}
	return replies, nil
}
