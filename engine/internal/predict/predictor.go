// Package predict asks a model, and wastes no call: it adds to every adapter the prompt, the label map,
// a memory of answers, the cache, batches, retries and the rate limit.
package predict

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/jostle/jostle/engine/internal/chat"
	"github.com/jostle/jostle/engine/internal/wav"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
)

// Cache keeps answers between runs.
type Cache interface {
	Get(ctx context.Context, keys [][32]byte) ([][]byte, error)
	Put(ctx context.Context, keys [][32]byte, values [][]byte) error
}

// Config is what a predictor needs beside the suite's model.
type Config struct {
	// Name is the table of the suite that describes the model.
	Name, Task, Dir string
	// Inputs names the input columns.
	Inputs []string
	// Lists is as in a Role.
	Lists map[string]string
	// HasColumn tells the columns that a system prompt may name. Nil leaves it as it is written.
	HasColumn func(name string) bool
	// Cache may be nil. Resume reads the latest series' answers even for a model that is not pinned.
	Cache  Cache
	Resume bool
	// DryRun counts the calls and makes none.
	DryRun bool
	// RateShare is this process's share of the rate limit; zero means all of it.
	RateShare float64
	// Shared is what this run has in common with others, or nil.
	Shared *Shared
	Log    func(string)

	// helps says that the model is not under test.
	helps bool
	// run marks the answers that this run stores, and follows says that an earlier run had the same mark.
	run     uint64
	follows bool
}

// join enters the run among those that it shares with, once.
func (c *Config) join() {
	if c.Shared == nil {
		c.Shared = &Shared{}
	}
	if c.run == 0 {
		c.run, c.follows = c.Shared.runID()
	}
}

// ErrNotAsked is the error of each answer that a dry run would have had to ask for.
var ErrNotAsked = errors.New("not asked in a dry run")

// Predictor is safe for concurrent use.
type Predictor struct {
	spec   *suite.Model
	model  *sdk.Model
	config Config
	prompt prompt
	// inputs names the texts that the adapter gets.
	inputs []string
	sender *sender
	memory memory
	// identity starts every key.
	identity []byte
	// series is the number of the series that the run belongs to.
	series uint64
	cached atomic.Int64
}

// New sets up a model without starting it.
func New(spec *suite.Model, config Config) (*Predictor, error) {
	config.join()
	p := &Predictor{spec: spec, config: config, inputs: config.Inputs}
	if joinsInputs(spec, config.Lists) {
		p.inputs = []string{"input"}
	}
	model, err := spec.Adapter.New(sdk.Setup{
		Task: config.Task, Dir: config.Dir, Params: spec.Params, Inputs: p.inputs, Keys: spec.Keys, Prompted: spec.Prompt != nil,
		Timeout: spec.Timeout, Concurrency: spec.Concurrency, BatchSize: spec.BatchSize, Log: config.Log,
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %s: %w", spec.Place, spec.Adapter.Name, err)
	}
	p.model, p.sender = model, newSender(spec, model, &config)
	if p.prompt, err = newPrompt(spec, model, &config); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: prompt: %w", spec.Place, err), p.Close())
	}
	if model.Uncached {
		p.config.Cache = nil
	}
	p.identity = p.identify(p.inputs)
	return p, nil
}

// Columns names the further columns that requests must carry in Row.
func (p *Predictor) Columns() []string {
	return slices.Concat(p.prompt.user.columns(), p.prompt.system.columns(), p.model.Columns)
}

// Width is how many requests keep the model busy.
func (p *Predictor) Width() int { return p.sender.batchSize * cap(p.sender.slots) }

// Concurrency is how many calls may be under way at once.
func (p *Predictor) Concurrency() int { return cap(p.sender.slots) }

// Report says which model this is and how often it has been asked.
func (p *Predictor) Report() report.Model {
	entry := report.Model{Type: p.spec.Adapter.Name, Name: p.model.Name, Calls: int(p.sender.calls.Load()), Cached: int(p.cached.Load())}
	if !p.config.DryRun {
		p.sender.meter.fill(&entry, p.spec.Price)
	}
	return entry
}

// Place is where the suite describes the model.
func (p *Predictor) Place() string { return p.spec.Place }

// Close stops the model.
func (p *Predictor) Close() error {
	if p.model.Close == nil {
		return nil
	}
	return p.model.Close()
}

// Ask answers each request, and may change the slice of them. An error means that the run must stop.
func (p *Predictor) Ask(ctx context.Context, requests []sdk.Request) ([]sdk.Answer, error) {
	return p.ask(ctx, requests, p.recallOrSend)
}

// AskAgain is Ask past the memory and the cache, and leaves both as they are.
func (p *Predictor) AskAgain(ctx context.Context, requests []sdk.Request) ([]sdk.Answer, error) {
	return p.ask(ctx, requests, func(ctx context.Context, requests []sdk.Request, answers []sdk.Answer) error {
		return p.send(ctx, requests, answers, nil)
	})
}

func (p *Predictor) ask(ctx context.Context, requests []sdk.Request, fill func(context.Context, []sdk.Request, []sdk.Answer) error) ([]sdk.Answer, error) {
	var places []sdk.Entity
	if p.prompt.user != nil {
		places = make([]sdk.Entity, len(requests))
	}
	for i := range requests {
		if place := p.prompt.wrap(&requests[i], p.model, p.spec.Adapter.SendsLists); places != nil {
			places[i] = place
		}
	}
	for i, request := range requests {
		// A dry run's recordings only stand in, and have no rate.
		resamples := request.Audio != nil && p.model.SampleRate != 0 && !p.config.DryRun
		if rate := p.model.SampleRate; resamples && rate != request.Audio.Rate {
			requests[i].Audio = wav.Resample(request.Audio, rate)
		}
	}
	answers := make([]sdk.Answer, len(requests))
	if err := fill(ctx, requests, answers); err != nil {
		return nil, err
	}
	for i := range answers {
		if found := answers[i].Entities; places != nil && found != nil {
			answers[i].Entities = append([]sdk.Entity{}, unwrap(found, places[i])...)
		}
		// A set's labels can be renamed only once it has been read.
		if p.config.Task != record.MultiLabel {
			relabel(&answers[i], p.spec.Labels)
		}
		answers[i].Call = p.describeCall(&requests[i], &answers[i])
	}
	return answers, nil
}

// describeCall is nil where there is nothing to tell beyond the input.
func (p *Predictor) describeCall(request *sdk.Request, answer *sdk.Answer) *sdk.Call {
	var sent any
	switch {
	case p.config.helps || len(request.Inputs) == 0:
	case p.model.Sent != nil:
		sent = p.model.Sent(request)
	case request.System != "" || p.model.Chats && len(request.Messages) > 0:
		sent = chat.Turns(request, p.inputs, nil)
	case p.prompt.user != nil:
		sent = request.Inputs[0]
	}
	if usage, metered := usageOf(answer); metered {
		cost := costOf(usage, p.spec.Price)
		return &sdk.Call{Prompt: sent, Metered: true, InputTokens: usage.InputTokens, OutputTokens: usage.OutputTokens, Cost: cost}
	}
	if sent == nil {
		return nil
	}
	return &sdk.Call{Prompt: sent}
}

// recallOrSend settles the requests that it is the first to see, and only then waits for those that
// other goroutines are settling, so that no two can wait for each other.
func (p *Predictor) recallOrSend(ctx context.Context, requests []sdk.Request, answers []sdk.Answer) error {
	keys := p.keys(requests)
	mine := &flight{done: make(chan struct{})}
	entries, unseen := p.memory.claim(keys, mine)
	mine.err = p.settle(ctx, requests, keys, entries, unseen)
	close(mine.done)
	for i, e := range entries {
		select {
		case <-e.flight.done:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
		if e.flight.err != nil {
			return e.flight.err
		}
		answers[i] = e.answer
	}
	return nil
}

func (p *Predictor) settle(ctx context.Context, requests []sdk.Request, keys [][32]byte, entries []*entry, unseen []int) error {
	missing, err := p.load(ctx, keys, entries, unseen)
	if err != nil {
		return err
	}
	keys, answers := pickOut(keys, missing), make([]sdk.Answer, len(missing))
	err = p.send(ctx, pickOut(requests, missing), answers, func(from, to int) error {
		return p.store(ctx, keys[from:to], answers[from:to])
	})
	for i, index := range missing {
		entries[index].answer = answers[i]
	}
	p.memory.weigh(entries, unseen)
	return err
}

func (p *Predictor) send(ctx context.Context, requests []sdk.Request, answers []sdk.Answer, answered func(from, to int) error) error {
	if !p.config.DryRun {
		return p.sender.send(ctx, requests, answers, answered)
	}
	p.sender.calls.Add(int64(len(requests)))
	for i := range answers {
		answers[i].Err = ErrNotAsked
	}
	return nil
}

func pickOut[T any](values []T, indexes []int) []T {
	picked := make([]T, len(indexes))
	for i, index := range indexes {
		picked[i] = values[index]
	}
	return picked
}
