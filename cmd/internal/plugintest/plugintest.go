// Package plugintest tries a plugin on awkward inputs, and shows that its answers do not depend on
// batch size, order or the reuse of an instance.
package plugintest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/jostle/jostle/plugins"
	"github.com/jostle/jostle/sdk"
	"github.com/jostle/jostle/sdk/abi"
)

// Options says what to try a plugin with.
type Options struct {
	// Texts are tried beside the built-in ones.
	Texts []string
	// Params and Config are as the command line gives them. A parameter goes to each item that declares it.
	Params, Config map[string]string
}

// Result is how one item did.
type Result struct {
	Kind, Name string
	Inputs     int
	// Sample shows one input and its answer.
	Sample string
	// Varies is whether two inputs got different answers, errors aside.
	Varies bool
	// Refusals are the errors that the item chose to give, which are no failure.
	Refusals []string
	// Failure is nil for an item that passed.
	Failure error
}

// subject is an item that is ready to be asked about its inputs, by their numbers.
type subject struct {
	inputs []string
	ask    func(ctx context.Context, numbers []int) []answer
	// unchanged is the answer of a perturbation that proposes nothing.
	unchanged string
}

type answer struct {
	text string
	err  error
}

func (a answer) String() string {
	if a.err != nil {
		return "the error: " + a.err.Error()
	}
	return a.text
}

// Run tries every item. It makes no connection: a model behind an API gets an empty reply.
func Run(ctx context.Context, host plugins.Host, spec plugins.Spec, options Options) ([]Result, error) {
	host.Strict = true
	description, err := host.Inspect(ctx, spec)
	if err != nil {
		return nil, err
	}
	items := slices.Concat(description.Perturbations, description.Checks, description.Models)
	for _, key := range slices.Sorted(maps.Keys(options.Params)) {
		if !slices.ContainsFunc(items, func(item abi.Item) bool { return declaration(item.Params, key) != nil }) {
			return nil, fmt.Errorf("no item of the plugin has the parameter %q; `jostle plugin inspect` lists them", key)
		}
	}
	for _, model := range description.Models {
		spec.AllowHosts = append(spec.AllowHosts, model.Hosts...)
	}
	spec.Config = map[string]any{}
	for key, text := range options.Config {
		if spec.Config[key], err = readValue(declaration(description.Config, key), text); err != nil {
			return nil, err
		}
	}
	var wire recorder
	host.HTTP = wire.record
	plugin, err := host.Load(ctx, spec)
	if err != nil {
		return nil, err
	}
	defer plugin.Close()

	var results []Result
	try := func(kind string, item abi.Item, prepare func(sdk.Params, []string) (subject, error)) {
		result := Result{Kind: kind, Name: spec.Name + "." + item.Name}
		params, err := paramsFor(item, options.Params)
		var s subject
		if err == nil {
			s, err = prepare(params, slices.Concat(options.Texts, awkwardTexts()))
		}
		if result.Failure = err; err == nil {
			result.Failure = s.try(ctx, plugin, &result)
		}
		results = append(results, result)
	}
	// A lone item is offered under two names, of which one is enough.
	for i, p := range plugin.Offer.Perturbations[:len(description.Perturbations)] {
		try("perturbation", description.Perturbations[i], func(params sdk.Params, texts []string) (subject, error) {
			return perturbation(p, params, texts)
		})
	}
	for i, c := range plugin.Offer.Checks[:len(description.Checks)] {
		try("check", description.Checks[i], func(_ sdk.Params, texts []string) (subject, error) { return check(c, texts), nil })
	}
	for i, a := range plugin.Offer.Adapters[:len(description.Models)] {
		try("model", description.Models[i], func(params sdk.Params, texts []string) (subject, error) {
			return model(a, params, texts, &wire)
		})
	}
	return results, ctx.Err()
}

func (s subject) try(ctx context.Context, plugin *plugins.Plugin, result *Result) error {
	all := make([]int, len(s.inputs))
	want := make([]answer, len(all))
	distinct := map[string]bool{}
	result.Inputs = len(all)
	for i := range all {
		plugin.Reset()
		all[i], want[i] = i, s.ask(ctx, []int{i})[0]
		switch err := want[i].err; {
		case errors.Is(err, plugins.ErrFault) || ctx.Err() != nil:
			return fmt.Errorf("on %s: %w", s.inputs[i], err)
		case err != nil:
			result.Refusals = append(result.Refusals, fmt.Sprintf("%s: %v", s.inputs[i], err))
		case result.Sample == "" && want[i].text != s.unchanged:
			result.Sample = s.inputs[i] + " → " + shorten(want[i].text)
		}
		if want[i].err == nil {
			distinct[want[i].text] = true
		}
	}
	result.Varies = len(distinct) > 1
	if len(result.Refusals) == len(all) {
		result.Refusals = nil
		return fmt.Errorf("it answers no input; on %s: %w", s.inputs[0], want[0].err)
	} else if result.Sample == "" {
		return errors.New("it changes no input; give it an example that it changes, or pass --data")
	}
	backwards := slices.Clone(all)
	slices.Reverse(backwards)
	for _, round := range []struct {
		how   string
		order []int
		size  int
	}{
		{"after other rows", all, 1},
		{"in one batch", all, len(all)},
		{"in reverse order", backwards, len(all)},
		{"in batches of 3", slices.Concat(backwards, all), 3},
	} {
		for numbers := range slices.Chunk(round.order, round.size) {
			for i, got := range s.ask(ctx, numbers) {
				if n := numbers[i]; got.String() != want[n].String() {
					return fmt.Errorf("its answer depends on more than its input; keep no state, and draw only from the seed\n"+
						"input: %s\nalone: %s\n%s: %s", s.inputs[n], shorten(want[n].String()), round.how, shorten(got.String()))
				}
			}
		}
	}
	return nil
}

func shorten(text string) string {
	const maxRunes = 200
	if runes := []rune(text); len(runes) > maxRunes {
		return string(runes[:maxRunes]) + "…"
	}
	return text
}
