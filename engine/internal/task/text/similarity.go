package text

import (
	"errors"
	"fmt"
	"math"

	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/report"
)

// similarityTolerance is the share of the scale within which two similarities agree.
const similarityTolerance = 0.1

type scale struct{ low, high float64 }

func (s scale) share(value float64) float64 { return (value - s.low) / (s.high - s.low) }

func (s scale) String() string { return fmt.Sprintf("%g to %g", s.low, s.high) }

// usualScale is the smallest usual scale that holds a value. Where that is smaller than the true
// one, a case is judged more strictly, so nothing passes by the guess.
func usualScale(value float64) scale {
	for _, high := range [...]float64{1, 5, 10} {
		if math.Abs(value) <= high*1.01 {
			return scale{0, high}
		}
	}
	return scale{0, 100}
}

// similarityScorer finds the expected number in Item.Expected and the answered one in Item.Score.
type similarityScorer struct {
	task.Plain
	// data and output are nil where the suite does not give them.
	data, output *scale
}

func newSimilarity(config task.Config) (task.Scorer, error) {
	data, dataErr := readScale("scale", config.Data.Scale)
	output, outputErr := readScale("output_scale", config.Data.OutputScale)
	return &similarityScorer{data: data, output: output}, errors.Join(dataErr, outputErr)
}

func readScale(key string, ends []float64) (*scale, error) {
	if len(ends) == 0 {
		return nil, nil
	}
	if len(ends) != 2 || !(ends[0] < ends[1]) {
		return nil, fmt.Errorf("%s in [data] is %v; give the lowest and the highest value, as in %[1]s = [0, 5]", key, ends)
	}
	return &scale{ends[0], ends[1]}, nil
}

func (s *similarityScorer) Expect(item *task.Item) error {
	value, labelled := item.Expected.(float64)
	if labelled && s.data != nil && (value < s.data.low-tolerance || value > s.data.high+tolerance) {
		return fmt.Errorf("the expected similarity %g lies outside %v; correct scale in [data]", value, s.data)
	}
	return nil
}

// outputScale is the scale of an item's answer. If nothing tells, it is the usual one for the value like.
func (s *similarityScorer) outputScale(item *task.Item, like float64) scale {
	switch {
	case s.output != nil:
		return *s.output
	case item.Answer.Meta["similarity"] == "cosine":
		return scale{0, 1}
	case s.data != nil:
		return *s.data
	}
	return usualScale(like)
}

// scales returns the scales on which an output is compared with the expected value. One row cannot
// tell the data's scale, so without one in the suite the two numbers are compared as they are.
func (s *similarityScorer) scales(item *task.Item, expected float64) (output, data scale) {
	if s.data != nil {
		return s.outputScale(item, expected), *s.data
	}
	data = usualScale(expected)
	if s.output != nil {
		data = *s.output
	}
	return data, data
}

func (s *similarityScorer) Correct(item *task.Item) bool {
	expected, labelled := item.Expected.(float64)
	answered, ok := item.Score.(float64)
	output, data := s.scales(item, expected)
	return labelled && ok && math.Abs(output.share(answered)-data.share(expected)) <= similarityTolerance+tolerance
}

func (s *similarityScorer) Agrees(item *task.Item) bool {
	before, okBefore := item.Original.Score.(float64)
	after, okAfter := item.Score.(float64)
	output := s.outputScale(item, before)
	return okBefore && okAfter && math.Abs(output.share(after)-output.share(before)) <= similarityTolerance+tolerance
}

func (s *similarityScorer) Explain(item *task.Item) string {
	answered, _ := item.Score.(float64)
	if item.Original != nil {
		before, _ := item.Original.Score.(float64)
		return fmt.Sprintf("the similarity moved from %.4g to %.4g, more than a tenth of the scale %v", before, answered, s.outputScale(item, before))
	}
	expected, labelled := item.Expected.(float64)
	if !labelled {
		return "the row has no expected similarity"
	}
	output, data := s.scales(item, expected)
	message := fmt.Sprintf("expected %.4g on the scale %v, got %.4g on %v", expected, data, answered, output)
	if s.data == nil || s.output == nil && output == data {
		message += " (scale and output_scale in [data] set the scales)"
	}
	return message
}

func (*similarityScorer) Describe(item *task.Item, c *report.Case) { describeScores(item, c) }
