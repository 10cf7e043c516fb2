package predict

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jostle/jostle/engine/internal/vector"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

const embedderRole = helperPrefix + Embedder

// SimilarCheck gives the cosine of the embeddings of two texts' final answers.
func SimilarCheck() *sdk.Check {
	return &sdk.Check{Name: "similar", Args: []sdk.Kind{sdk.String, sdk.String}, Result: sdk.Number, Call: similar}
}

func similar(ctx context.Context, args []any) (any, error) {
	var queries [2]query
	for i := range queries {
		text, reached := record.FinalAnswer(record.Written(args[i]))
		if !reached {
			return nil, errors.New("a text ends inside its reasoning")
		}
		// Servers refuse an empty text, and some models make it like everything.
		if strings.TrimSpace(text) == "" {
			return 0.0, nil
		}
		queries[i] = query{model: embedderRole, text: text}
	}
	embeddings, err := batchOf(ctx).outputs(ctx, queries[:]...)
	if err != nil {
		return nil, fmt.Errorf("the embedder: %w", err)
	}
	return vector.Cosine(embeddings[0].([]float64), embeddings[1].([]float64))
}
