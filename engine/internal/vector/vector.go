// Package vector reads and compares embeddings.
package vector

import (
	"errors"
	"math"
)

var errNoEmbedding = errors.New("the output is not an embedding, which is a list of numbers")

// Read takes a list of numbers, or a list of one such, as a server for batches sends.
func Read(value any) ([]float64, error) {
	list, _ := value.([]any)
	if len(list) == 1 {
		if inner, isList := list[0].([]any); isList {
			list = inner
		}
	}
	if len(list) == 0 {
		return nil, errNoEmbedding
	}
	vector := make([]float64, len(list))
	for i, item := range list {
		switch number := item.(type) {
		case float64:
			vector[i] = number
		case int:
			vector[i] = float64(number)
		default:
			return nil, errNoEmbedding
		}
	}
	return vector, nil
}

// Cosine is from -1 to 1.
func Cosine(a, b []float64) (float64, error) {
	if len(a) != len(b) {
		return 0, errors.New("the model sent embeddings of different lengths")
	}
	var dot, squaresA, squaresB float64
	for i := range a {
		dot, squaresA, squaresB = dot+a[i]*b[i], squaresA+a[i]*a[i], squaresB+b[i]*b[i]
	}
	lengths := math.Sqrt(squaresA * squaresB)
	switch {
	case lengths == 0:
		return 0, errors.New("the model sent an embedding of zeros, which has no similarity to another")
	case math.IsInf(lengths, 0) || math.IsNaN(lengths):
		return 0, errors.New("the model sent an embedding whose length is no finite number")
	}
	return max(-1, min(1, dot/lengths)), nil
}
