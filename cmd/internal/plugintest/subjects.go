package plugintest

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jostle/jostle/plugins"
	"github.com/jostle/jostle/sdk"
	"github.com/jostle/jostle/sdk/abi"
)

func quote(text string) string { return shorten(strconv.Quote(text)) }

func asJSON(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return fmt.Sprint(value)
	}
	return strings.TrimSpace(out.String())
}

func describeAudio(audio *sdk.Audio) string {
	sum := sha256.Sum256(abi.AppendSamples(nil, audio.Samples))
	return fmt.Sprintf("%d samples at %d Hz (%x)", len(audio.Samples), audio.Rate, sum[:4])
}

func perturbation(p sdk.Perturbation, params sdk.Params, texts []string) (subject, error) {
	perturb, err := p.New(params)
	s := subject{unchanged: "no change"}
	var inputs []sdk.Input
	if p.Audio {
		for _, audio := range awkwardAudio() {
			inputs, s.inputs = append(inputs, sdk.Input{Audio: audio}), append(s.inputs, describeAudio(audio))
		}
	} else {
		for _, text := range append([]string{p.Example, p.Example}, texts...) {
			inputs, s.inputs = append(inputs, sdk.Input{Text: text, Entities: entitiesIn(text)}), append(s.inputs, quote(text))
		}
	}
	seeds := sdk.NewRand(0)
	for i := range inputs {
		inputs[i].Seed = seeds.Uint64()
	}
	s.ask = func(ctx context.Context, numbers []int) []answer {
		in, out := pick(inputs, numbers), make([]sdk.Proposal, len(numbers))
		err := perturb(ctx, in, out)
		answers := make([]answer, len(in))
		for i := range out {
			answers[i] = answer{cmp.Or(describeProposal(in[i].Text, &out[i]), s.unchanged), cmp.Or(err, out[i].Err)}
		}
		return answers
	}
	return s, err
}

func describeProposal(text string, p *sdk.Proposal) string {
	if p.Audio != nil {
		return describeAudio(p.Audio)
	}
	var sites []string
	first := 0
	for _, end := range p.Ends {
		var edits []string
		for _, edit := range p.Edits[first:end] {
			edits = append(edits, fmt.Sprintf("%q at %d to %q", text[edit.Start:edit.End], edit.Start, edit.Text))
		}
		sites, first = append(sites, strings.Join(edits, " with ")), end
	}
	if p.Population != 0 && sites != nil {
		sites = append(sites, fmt.Sprintf("of %d", p.Population))
	}
	return strings.Join(sites, ", ")
}

func pick[T any](all []T, numbers []int) (picked []T) {
	for _, n := range numbers {
		picked = append(picked, all[n])
	}
	return picked
}

func check(c sdk.Check, texts []string) (s subject) {
	var calls [][]any
	for i := range texts {
		args := make([]any, len(c.Args))
		for j, kind := range c.Args {
			args[j] = argument(kind, texts[(i+j)%len(texts)], i+j)
		}
		shown := asJSON(args)
		calls, s.inputs = append(calls, args), append(s.inputs, shorten(shown[1:len(shown)-1]))
	}
	s.ask = func(ctx context.Context, numbers []int) (answers []answer) {
		if c.CallAll != nil {
			results, errs := c.CallAll(ctx, pick(calls, numbers))
			for i, result := range results {
				answers = append(answers, answer{asJSON(result), errs[i]})
			}
			return answers
		}
		for _, args := range pick(calls, numbers) {
			result, err := c.Call(ctx, args)
			answers = append(answers, answer{asJSON(result), err})
		}
		return answers
	}
	return s
}

// recorder stands in for the network, and keeps the requests that would have gone out.
type recorder struct{ requests []string }

func (r *recorder) record(_ context.Context, request *sdk.HTTPRequest, _ int) (*sdk.HTTPResponse, error) {
	r.requests = append(r.requests, fmt.Sprintf("%s %s %s %s", request.Method, request.URL, request.Body, asJSON(request.Headers)))
	return &sdk.HTTPResponse{Status: 200, Headers: map[string]string{}, Body: []byte("{}")}, nil
}

func model(a sdk.Adapter, params sdk.Params, texts []string, wire *recorder) (s subject, err error) {
	m, err := a.New(sdk.Setup{Task: "generation", Params: params, Inputs: []string{"input"}, Log: func(string) {}})
	if err != nil {
		return s, err
	}
	var requests []sdk.Request
	if m.SampleRate == 0 {
		for _, text := range texts {
			requests, s.inputs = append(requests, sdk.Request{Inputs: []string{text}}), append(s.inputs, quote(text))
		}
	} else {
		for _, audio := range awkwardAudio() {
			audio.Rate = m.SampleRate
			requests, s.inputs = append(requests, sdk.Request{Inputs: []string{""}, Audio: audio}), append(s.inputs, describeAudio(audio))
		}
	}
	s.ask = func(ctx context.Context, numbers []int) (answers []answer) {
		// A model behind an API takes one request at a time.
		for batch := range slices.Chunk(pick(requests, numbers), m.BatchSize) {
			out := make([]sdk.Answer, len(batch))
			wire.requests = nil
			err := m.Predict(ctx, batch, out)
			for _, got := range out {
				failure := cmp.Or(got.Err, err)
				if len(wire.requests) > 0 && !errors.Is(failure, plugins.ErrFault) {
					answers = append(answers, answer{text: wire.requests[0]})
				} else if len(wire.requests) > 0 {
					answers = append(answers, answer{err: fmt.Errorf("given the made-up reply {} with status 200, which it should refuse with an error: %w", failure)})
				} else {
					answers = append(answers, answer{describeAnswer(got), failure})
				}
			}
		}
		return answers
	}
	return s, nil
}

func describeAnswer(a sdk.Answer) string {
	parts := []string{asJSON(a.Output)}
	for _, part := range []any{a.Scores, a.Entities, a.Slots, a.Alternatives, a.Meta} {
		if text := asJSON(part); text != "null" {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, " ")
}
