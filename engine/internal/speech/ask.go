package speech

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/jostle/jostle/engine/internal/predict"
	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
)

// understanding names the model that follows the recogniser.
const understanding = "nlu"

// recognitionColumn is where an understanding model finds the recogniser's full result, which that
// leaves under the same name in its answer's Meta.
const recognitionColumn = "asr_result"

func (*scorer) Supplies(column string) bool { return column == recognitionColumn }

func (s *scorer) Roles(compiled *suite.Suite, inputs []string) []predict.Role {
	if !s.hears {
		return s.Plain.Roles(compiled, inputs)
	}
	return []predict.Role{
		{Name: task.Model, Task: "asr", Model: cmp.Or(compiled.ASR, compiled.Model)},
		{Name: understanding, Task: "nlu", Model: compiled.NLU, Inputs: []string{"input"}},
	}
}

// Answer replaces each transcript by the understanding of it, where the task has both stages. If
// recognition failed, so does understanding: the reference text never stands in.
func (s *scorer) Answer(ctx context.Context, ask task.Ask, items []*task.Item) error {
	if err := s.Plain.Answer(ctx, ask, items); err != nil || !s.hears || !s.understands {
		return err
	}
	var heard []*task.Item
	var requests []sdk.Request
	for _, item := range items {
		answer := &item.Answer
		transcript, isText := answer.Output.(string)
		if errors.Is(answer.Err, predict.ErrNotAsked) {
			// A dry run must reckon with a transcript like no other.
			transcript, answer.Err = fmt.Sprint(s.unasked.Add(1)), nil
		} else if answer.Err == nil && !isText {
			answer.Err = errors.New("the recogniser's output is not text")
		}
		if item.Heard = new(*answer); answer.Err != nil {
			continue
		}
		request := sdk.Request{Inputs: []string{transcript}, Row: item.Columns}
		if result, ok := answer.Meta[recognitionColumn]; ok {
			request.Row = map[string]any{recognitionColumn: result}
			maps.Copy(request.Row, item.Columns)
		}
		heard, requests = append(heard, item), append(requests, request)
	}
	understood, err := ask(ctx, understanding, requests)
	for i := range understood {
		heard[i].Answer = understood[i]
	}
	return err
}
