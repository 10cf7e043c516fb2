package http

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/jostle/jostle/engine/model/internal/reply"
	"github.com/jostle/jostle/sdk"
)

const defaultBatchSize = 32

// askBatch sends the requests in one call. Each name, and each expression's result, has an entry for each.
func (e *endpoint) askBatch(ctx context.Context, in []sdk.Request, out []sdk.Answer) error {
	each := make([]requestNames, len(in))
	for i := range in {
		each[i] = e.names(&in[i])
	}
	names := asLists(each)
	response, err := e.send(ctx, names)
	if err != nil {
		return err
	}
	batch, err := e.split(names, response, len(in))
	if err != nil {
		// A message quotes the reply, so it is made again of a copy without secrets.
		if _, err := e.split(names, e.Hidden(response), len(in)); err != nil {
			return fmt.Errorf("%w. %s sent %s", err, e.Shown, reply.Show(e.Hidden(response)))
		}
		return e.unreadable(response)
	}
	var hidden *batchReply
	for i := range in {
		if out[i] = e.answerAt(batch, i, &in[i]); stands(out[i]) {
			continue
		}
		if hidden == nil {
			if hidden, err = e.split(names, e.Hidden(response), len(in)); err != nil {
				return e.unreadable(response)
			}
		}
		if out[i] = e.answerAt(hidden, i, &in[i]); out[i].Err == nil {
			out[i] = sdk.Answer{Err: e.unreadable(response)}
		}
	}
	return nil
}

// asLists leaves a name nil if it is nil for every request. The tools are the same for all.
func asLists(each []requestNames) requestNames {
	list := func(pick func(requestNames) any) any {
		values := make([]any, len(each))
		for i, names := range each {
			values[i] = pick(names)
		}
		if !slices.ContainsFunc(values, func(value any) bool { return value != nil }) {
			return nil
		}
		return values
	}
	row := map[string]any{}
	for i, names := range each {
		for column, value := range names.Row {
			if row[column] == nil {
				row[column] = make([]any, len(each))
			}
			row[column].([]any)[i] = value
		}
	}
	return requestNames{
		Input:       list(func(n requestNames) any { return n.Input }),
		Audio:       list(func(n requestNames) any { return n.Audio }),
		System:      list(func(n requestNames) any { return n.System }),
		Messages:    list(func(n requestNames) any { return n.Messages }),
		Passages:    list(func(n requestNames) any { return n.Passages }),
		Options:     list(func(n requestNames) any { return n.Options }),
		Labels:      list(func(n requestNames) any { return n.Labels }),
		OptionsText: list(func(n requestNames) any { return n.OptionsText }),
		Tools:       each[0].Tools,
		Row:         row,
	}
}

// batchReply is a reply in lists that have an entry for each request.
type batchReply struct {
	// results has what each expression gave.
	results map[string][]any
	// entries is the reply itself, where no expression says where the output is.
	entries []any
}

func (e *endpoint) split(names requestNames, response any, count int) (_ *batchReply, err error) {
	batch := &batchReply{results: map[string][]any{}}
	if e.readsWhole() {
		if _, isList := response.([]any); !isList {
			return nil, errors.New(`the reply to a batch is not a list: say where its outputs are, as in output = "response.labels"`)
		}
		if batch.entries, err = oneForEach("the reply", response, count); err != nil {
			return nil, err
		}
	}
	for _, key := range slices.Sorted(maps.Keys(e.readers)) {
		result, err := evaluate(e.readers[key], replyNames{Input: names.Input, Row: names.Row, Response: response})
		if err != nil {
			return nil, fmt.Errorf("the model's %s: %s", key, firstLine(err))
		}
		if batch.results[key], err = oneForEach("the model's "+key, result, count); err != nil {
			return nil, err
		}
	}
	return batch, nil
}

// oneForEach refuses a list of another length, since nothing tells which entry answers which request.
func oneForEach(what string, value any, count int) ([]any, error) {
	list, isList := value.([]any)
	switch {
	case !isList:
		return nil, fmt.Errorf("with batch = true, %s must give a list with an entry for each input, and it gives %s", what, reply.Show(value))
	case len(list) != count:
		return nil, fmt.Errorf("%s has the wrong number of answers: %d for a batch of %d", what, len(list), count)
	}
	return list, nil
}

func (e *endpoint) answerAt(batch *batchReply, i int, request *sdk.Request) sdk.Answer {
	var entry any
	if batch.entries != nil {
		entry = batch.entries[i]
		if _, isObject := entry.(map[string]any); !isObject {
			entry = map[string]any{"output": entry}
		}
	}
	fields, err := e.read(entry, func(key string) (any, error) { return batch.results[key][i], nil })
	if err != nil && entry != nil {
		err = fmt.Errorf("%w. Its entry in what %s sent is %s", err, e.Shown, reply.Show(batch.entries[i]))
	}
	if err != nil {
		return sdk.Answer{Err: err}
	}
	return fields.Answer(request)
}
