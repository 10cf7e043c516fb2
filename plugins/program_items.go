package plugins

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/jostle/jostle/plugins/internal/sandbox"
	"github.com/jostle/jostle/sdk"
	"github.com/jostle/jostle/sdk/abi"
)

// askProgram sends the requests that can be built, and passes each reply to read. It returns each one's error.
func (p *Plugin) askProgram(ctx context.Context, count int, build func(i int) (map[string]any, error), read func(i int, reply map[string]any) error) []error {
	errs := make([]error, count)
	var requests []map[string]any
	var sent []int
	for i := range count {
		request, err := build(i)
		if errs[i] = p.named(err); err == nil {
			request["config"] = p.config
			requests, sent = append(requests, request), append(sent, i)
		}
	}
	if len(requests) == 0 {
		return errs
	}
	responses, stopped := p.program.ask(ctx, requests)
	for n, i := range sent {
		err := stopped
		if err == nil {
			err = responses[n].err
		}
		if err == nil {
			err = read(i, responses[n].fields)
		}
		errs[i] = p.named(err)
	}
	return errs
}

func (p *Plugin) programPerturber(item *abi.Item, given sdk.Params) (sdk.Perturber, error) {
	checked, err := abi.Params(item.Params, given)
	if err != nil {
		return nil, p.named(err)
	}
	params, err := json.Marshal(withNulls(item.Params, checked))
	if err != nil {
		return nil, p.named(err)
	}
	return func(ctx context.Context, in []sdk.Input, out []sdk.Proposal) error {
		errs := p.askProgram(ctx, len(in), func(i int) (map[string]any, error) {
			return perturbRequest(item.Name, params, &in[i])
		}, func(i int, reply map[string]any) error {
			if err := readProposal(reply, &in[i], &out[i]); err != nil {
				return sandbox.Malformed(err.Error())
			}
			return nil
		})
		for i, err := range errs {
			if err != nil {
				out[i].Reset()
				out[i].Err = err
			}
		}
		return context.Cause(ctx)
	}, nil
}

func perturbRequest(name string, params json.RawMessage, in *sdk.Input) (map[string]any, error) {
	if !utf8.ValidString(in.Text) {
		return nil, errInputEncoding
	}
	entities := make([]any, len(in.Entities))
	for i, e := range in.Entities {
		entities[i] = map[string]any{"label": e.Label, "start": utf8.RuneCountInString(in.Text[:e.Start]), "end": utf8.RuneCountInString(in.Text[:e.End])}
	}
	// 53 bits are what every language's JSON reads exactly.
	return map[string]any{"perturb": name, "params": params, "input": in.Text, "entities": entities, "seed": in.Seed >> 11}, nil
}

func readProposal(reply map[string]any, in *sdk.Input, out *sdk.Proposal) error {
	text, isText := reply["output"].(string)
	sites, isList := reply["sites"].([]any)
	switch {
	case isText && reply["sites"] == nil:
		if text != in.Text {
			out.Rewrite(in, text)
		}
		return nil
	case !isList || reply["output"] != nil:
		return errors.New(`it needs one of "output", a text, and "sites", a list`)
	}
	f := fields{table: reply}
	if out.Population = field[int](&f, "population", sdk.Int); f.err != nil || out.Population < 0 {
		return errors.New(`"population" must be a whole number from 0`)
	}
	offsets := make([]int, 0, len(in.Text)+1)
	for at := range in.Text {
		offsets = append(offsets, at)
	}
	offsets = append(offsets, len(in.Text))
	for _, site := range sites {
		if err := readSite(site, offsets, out); err != nil {
			return err
		}
	}
	return nil
}

// readSite takes one edit or a list of them. Offsets has the byte at which each code point starts, and the end.
func readSite(site any, offsets []int, out *sdk.Proposal) error {
	edits, isList := site.([]any)
	if !isList {
		edits = []any{site}
	}
	if len(edits) == 0 {
		return errors.New("a site has no edits")
	}
	reached := 0
	for _, edit := range edits {
		f := fieldsOf(edit)
		start, end, text := field[int](f, "start", sdk.Int), field[int](f, "end", sdk.Int), field[string](f, "text", sdk.String)
		incomplete := f.table["start"] == nil || f.table["end"] == nil || f.table["text"] == nil
		switch {
		case f.err != nil || incomplete:
			return errors.New(`an edit needs "start" and "end", whole numbers, and "text"`)
		case start < 0 || start > end || end >= len(offsets):
			return fmt.Errorf("an edit from %d to %d is out of bounds for a text of %d code points", start, end, len(offsets)-1)
		case start < reached:
			return errors.New("the edits of a site overlap or are out of order")
		}
		out.Edits, reached = append(out.Edits, sdk.Edit{Start: offsets[start], End: offsets[end], Text: text}), end
	}
	out.Ends = append(out.Ends, len(out.Edits))
	return nil
}

func (p *Plugin) programCheck(name string, index int) sdk.Check {
	item := &p.Description.Checks[index]
	callAll := func(ctx context.Context, calls [][]any) ([]any, []error) {
		results := make([]any, len(calls))
		return results, p.askProgram(ctx, len(calls), func(i int) (map[string]any, error) {
			args, err := checkArgs(item, calls[i])
			if err != nil {
				return nil, err
			}
			encoded, err := json.Marshal(args)
			return map[string]any{"check": item.Name, "args": json.RawMessage(encoded)}, err
		}, func(i int, reply map[string]any) (err error) {
			output, given := reply["output"]
			if !given {
				return sandbox.Malformed(`it has neither "output" nor "error"`)
			}
			results[i], err = checkResult(item, output)
			return err
		})
	}
	return sdk.Check{
		Name: name, Doc: item.Doc, Example: item.Example, Args: item.Args, Result: item.Result, CallAll: callAll,
		Call: func(ctx context.Context, args []any) (any, error) {
			results, errs := callAll(ctx, [][]any{args})
			return results[0], errs[0]
		},
	}
}
