package openai

import (
	"cmp"
	"context"
	"errors"
	"math"

	"github.com/jostle/jostle/engine/model/internal/web"
	"github.com/jostle/jostle/sdk"
)

const (
	defaultPairsInCall = 16
	// maxCrashes is how many pairs in a row may get status 500 before they are not to blame for it.
	maxCrashes = 3
)

func (s *server) similarities(ctx context.Context, in []sdk.Request, out []sdk.Answer) error {
	vectors, err := s.embed(ctx, in)
	if len(in) > 1 && (refused(err) || crashed(err)) {
		return s.oneByOne(ctx, in, out)
	}
	if err != nil {
		return err
	}
	for i, request := range in {
		out[i] = cosine(vectors[request.Inputs[0]], vectors[request.Inputs[1]])
	}
	return nil
}

// oneByOne finds the pair that had a whole call fail, with a text that is empty or too long.
func (s *server) oneByOne(ctx context.Context, in []sdk.Request, out []sdk.Answer) error {
	crashes := 0
	for i := range in {
		err := s.similarities(ctx, in[i:i+1], out[i:i+1])
		if crashes++; !crashed(err) || refused(err) {
			crashes = 0
		}
		pairIsToBlame := refused(err) || crashed(err) && crashes < maxCrashes
		if out[i].Err = cmp.Or(err, out[i].Err); err == nil || pairIsToBlame {
			continue
		}
		// The server itself is at fault, so the rest are spared the call.
		for rest := i; rest < len(in); rest++ {
			out[rest].Err = err
		}
		break
	}
	return nil
}

func crashed(err error) bool {
	_, ok := errors.AsType[web.InternalError](err)
	return ok
}

func refused(err error) bool {
	failure, ok := errors.AsType[*sdk.Failure](err)
	return ok && failure.Kind == sdk.Refused
}

// embed asks once for each distinct text.
func (s *server) embed(ctx context.Context, in []sdk.Request) (map[string][]float64, error) {
	var texts []string
	vectors := map[string][]float64{}
	for _, request := range in {
		for _, text := range request.Inputs {
			if _, seen := vectors[text]; !seen {
				texts, vectors[text] = append(texts, text), nil
			}
		}
	}
	object, err := s.post(ctx, "embeddings", map[string]any{"input": texts}, asJSON)
	if err != nil {
		return nil, err
	}
	items, _ := object["data"].([]any)
	wrong := func() error { return s.unexpected("one list of numbers in data for each input", object) }
	if len(items) != len(texts) {
		return nil, wrong()
	}
	for position, item := range items {
		entry, _ := item.(map[string]any)
		if index, ok := entry["index"].(float64); ok {
			position = int(index)
		}
		vector := numbers(entry["embedding"])
		if len(vector) == 0 || position < 0 || position >= len(texts) || vectors[texts[position]] != nil {
			return nil, wrong()
		}
		vectors[texts[position]] = vector
	}
	return vectors, nil
}

func numbers(value any) []float64 {
	list, _ := value.([]any)
	vector := make([]float64, len(list))
	for i, item := range list {
		var ok bool
		if vector[i], ok = item.(float64); !ok {
			return nil
		}
	}
	return vector
}

func cosine(a, b []float64) sdk.Answer {
	if len(a) != len(b) {
		return sdk.Answer{Err: errors.New("the server sent embeddings of different lengths")}
	}
	var dot, squaresA, squaresB float64
	for i := range a {
		dot, squaresA, squaresB = dot+a[i]*b[i], squaresA+a[i]*a[i], squaresB+b[i]*b[i]
	}
	similarity := dot / math.Sqrt(squaresA*squaresB)
	if math.IsNaN(similarity) {
		return sdk.Answer{Err: errors.New("the server sent an embedding of zeros, which has no similarity to another")}
	}
	return sdk.Answer{Output: max(-1, min(1, similarity)), Meta: map[string]any{"similarity": "cosine"}}
}
