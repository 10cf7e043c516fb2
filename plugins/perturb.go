package plugins

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"unicode/utf8"

	"github.com/jostle/jostle/plugins/internal/sandbox"
	"github.com/jostle/jostle/sdk"
	"github.com/jostle/jostle/sdk/abi"
)

const minSampleRate, maxSampleRate = 1000, 384_000

func (p *Plugin) perturbation(name string, index int) sdk.Perturbation {
	item := &p.Description.Perturbations[index]
	return sdk.Perturbation{
		Name: name, Doc: item.Doc, Example: item.Example, ExampleParams: item.ExampleParams, Params: item.Params,
		ChangesMeaning: item.ChangesMeaning, Audio: item.Audio, DefaultProb: item.DefaultProb,
		New: func(params sdk.Params) (sdk.Perturber, error) {
			if p.program != nil {
				return p.programPerturber(item, params)
			}
			use, err := p.open(item, index, params, map[string]any{"kind": "perturbation"})
			if err != nil {
				return nil, err
			}
			return func(ctx context.Context, in []sdk.Input, out []sdk.Proposal) error {
				return p.named(use.Run(ctx, sandbox.Perturb, &proposals{p, in, out}))
			}, nil
		},
	}
}

// open adds the checked parameters to an opening row, and sends it.
func (p *Plugin) open(item *abi.Item, index int, params sdk.Params, row map[string]any) (*sandbox.Use, error) {
	params, err := abi.Params(item.Params, params)
	if err != nil {
		return nil, p.named(err)
	}
	row["params"] = map[string]any(params)
	var w abi.Writer
	if err := w.Value(row); err != nil {
		return nil, p.named(err)
	}
	use, err := p.module.Open(context.Background(), index, w.Bytes)
	return use, p.named(err)
}

type proposals struct {
	plugin *Plugin
	in     []sdk.Input
	out    []sdk.Proposal
}

func (r *proposals) Len() int { return len(r.in) }

var errInputEncoding = errors.New("the input is not valid UTF-8")

func (r *proposals) Write(i int, w *abi.Writer) error {
	in := &r.in[i]
	if !utf8.ValidString(in.Text) {
		return errInputEncoding
	}
	w.U64(in.Seed)
	w.String(in.Text)
	w.U32(len(in.Entities))
	for _, entity := range in.Entities {
		w.String(entity.Label)
		w.U32(entity.Start)
		w.U32(entity.End)
	}
	if in.Audio == nil {
		w.U32(0)
		return nil
	}
	w.U32(in.Audio.Rate)
	w.U32(4 * len(in.Audio.Samples))
	w.Bytes = abi.AppendSamples(w.Bytes, in.Audio.Samples)
	return nil
}

func (r *proposals) Read(i int, payload string) (err error) {
	in, out, reader := &r.in[i], &r.out[i], abi.Reader{Rest: payload}
	switch form := reader.U8(); {
	case form == abi.FormSites:
		err = readSites(&reader, in, out)
	case form == abi.FormText && in.Audio == nil:
		if text := reader.Text(); text != in.Text {
			out.Rewrite(in, text)
		}
	case form == abi.FormAudio && in.Audio != nil:
		out.Audio, err = readAudio(reader.U32(), reader.String())
	default:
		err = fmt.Errorf("form %d does not fit the input", form)
	}
	if err = cmp.Or(reader.Err, err); err != nil {
		return sandbox.Malformed(err.Error())
	}
	return nil
}

func (r *proposals) Fail(i int, err error) {
	r.out[i].Reset()
	r.out[i].Err = r.plugin.named(err)
}

func readSites(r *abi.Reader, in *sdk.Input, out *sdk.Proposal) error {
	out.Population = r.U32()
	for sites := r.Count(); sites > 0 && r.Err == nil; sites-- {
		edits, reached := r.Count(), 0
		if edits == 0 {
			return errors.New("a site has no edits")
		}
		for ; edits > 0 && r.Err == nil; edits-- {
			edit := sdk.Edit{Start: r.U32(), End: r.U32(), Text: r.Text()}
			if err := checkSpan("an edit", in.Text, edit.Start, edit.End); err != nil {
				return err
			} else if edit.Start < reached {
				return errors.New("the edits of a site overlap or are out of order")
			}
			out.Edits, reached = append(out.Edits, edit), edit.End
		}
		out.Ends = append(out.Ends, len(out.Edits))
	}
	return nil
}

func checkSpan(what, text string, start, end int) error {
	if start < 0 || start > end || end > len(text) {
		return fmt.Errorf("%s from %d to %d is out of bounds for a text of %d bytes", what, start, end, len(text))
	}
	// The two ends cut nothing, so a rewrite of the whole needs no look at the text.
	if start > 0 && start < len(text) && !utf8.RuneStart(text[start]) || end < len(text) && !utf8.RuneStart(text[end]) {
		return fmt.Errorf("%s from %d to %d cuts a character; offsets count bytes of UTF-8", what, start, end)
	}
	return nil
}

// readAudio clips samples to the range that sdk.Audio promises.
func readAudio(rate int, samples string) (*sdk.Audio, error) {
	if rate < minSampleRate || rate > maxSampleRate {
		return nil, fmt.Errorf("a sample rate of %d is not from %d to %d", rate, minSampleRate, maxSampleRate)
	}
	if len(samples)%4 != 0 {
		return nil, errors.New("the samples are not whole 32-bit floats")
	}
	audio := &sdk.Audio{Rate: rate, Samples: abi.DecodeSamples(samples)}
	for i, sample := range audio.Samples {
		if math.IsNaN(float64(sample)) {
			return nil, fmt.Errorf("sample %d is not a number", i)
		}
		audio.Samples[i] = min(max(sample, -1), 1)
	}
	return audio, nil
}
