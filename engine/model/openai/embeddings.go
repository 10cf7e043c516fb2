package openai

import (
	"context"
	"math"
	"strings"

	"github.com/jostle/jostle/engine/internal/vector"
	"github.com/jostle/jostle/engine/model/internal/web"
	"github.com/jostle/jostle/sdk"
)

const defaultPairsInCall = 16

// embeddings answers one text with its embedding, and a pair with the cosine of theirs.
func (s *server) embeddings(ctx context.Context, in []sdk.Request, out []sdk.Answer) error {
	return web.InBatches(s.embedBatch)(ctx, in, out)
}

func (s *server) embedBatch(ctx context.Context, in []sdk.Request, out []sdk.Answer) error {
	vectors, tokens, err := s.embed(ctx, in)
	if err != nil {
		return err
	}
	for i, request := range in {
		if first := vectors[request.Inputs[0]]; len(request.Inputs) == 1 {
			out[i] = sdk.Answer{Output: first, Meta: map[string]any{}}
		} else {
			out[i] = cosine(first, vectors[request.Inputs[1]])
		}
	}
	if tokens, reported := tokens.(float64); reported {
		shareOut(tokens, in, out)
	}
	return nil
}

// shareOut gives each request a part of its call's tokens, by its length. The parts add up to the whole.
func shareOut(tokens float64, in []sdk.Request, out []sdk.Answer) {
	ends, length := make([]float64, len(in)), 0
	for i, request := range in {
		length += 1 + len(strings.Join(request.Inputs, ""))
		ends[i] = float64(length)
	}
	var given float64
	for i, end := range ends {
		soFar := math.Round(tokens * end / float64(length))
		out[i].Meta["usage"], given = map[string]any{"prompt_tokens": soFar - given}, soFar
	}
}

// embed asks once for each distinct text.
func (s *server) embed(ctx context.Context, in []sdk.Request) (vectors map[string]any, tokens any, err error) {
	var texts []string
	vectors = map[string]any{}
	for _, request := range in {
		for _, text := range request.Inputs {
			if _, seen := vectors[text]; !seen {
				texts, vectors[text] = append(texts, text), nil
			}
		}
	}
	object, err := s.post(ctx, "embeddings", map[string]any{"input": texts}, asJSON)
	if err != nil {
		return nil, nil, err
	}
	items, _ := object["data"].([]any)
	wrong := func() error { return s.unexpected("one list of numbers in data for each input", object) }
	if len(items) != len(texts) {
		return nil, nil, wrong()
	}
	for position, item := range items {
		entry, _ := item.(map[string]any)
		if index, ok := entry["index"].(float64); ok {
			position = int(index)
		}
		_, err := vector.Read(entry["embedding"])
		if err != nil || position < 0 || position >= len(texts) || vectors[texts[position]] != nil {
			return nil, nil, wrong()
		}
		vectors[texts[position]] = entry["embedding"]
	}
	usage, _ := object["usage"].(map[string]any)
	return vectors, usage["prompt_tokens"], nil
}

func cosine(first, second any) sdk.Answer {
	// Both have been read once already.
	a, _ := vector.Read(first)
	b, _ := vector.Read(second)
	similarity, err := vector.Cosine(a, b)
	return sdk.Answer{Output: similarity, Meta: map[string]any{"similarity": "cosine"}, Err: err}
}
