package guest

import (
	"context"

	"github.com/jostle/jostle/sdk"
	"github.com/jostle/jostle/sdk/abi"
)

// openModel numbers the services after the adapters, as the manifest does.
func (s *server) openModel(u *use, item int, row sdk.Params) (facts any, err error) {
	u.setup = sdk.Setup{Task: row.String("task"), Inputs: stringList(row["inputs"]), Log: func(line string) { println(line) }}
	if item >= len(s.Adapters) {
		u.service = &s.Services[item-len(s.Adapters)]
		u.setup.Params, err = s.params(u.service.Params, row.Table("params"))
		return nil, err
	}
	adapter := &s.Adapters[item]
	if u.setup.Params, err = s.params(adapter.Params, row.Table("params")); err != nil {
		return nil, err
	}
	if u.model, err = adapter.New(u.setup); err != nil {
		return nil, err
	}
	if u.model.Start != nil {
		err = u.model.Start(context.Background())
	}
	return map[string]any{"sample_rate": u.model.SampleRate, "columns": u.model.Columns}, err
}

func (s *server) predict(b batch) {
	model := s.uses[b.use].model
	for left := b.count; left > 0; {
		in := make([]sdk.Request, min(left, max(model.BatchSize, 1)))
		left -= len(in)
		for i := range in {
			row := abi.Reader{Rest: b.rows.String()}
			in[i] = readRequest(table(row.Value()))
		}
		out := make([]sdk.Answer, len(in))
		err := model.Predict(context.Background(), in, out)
		for i := range out {
			if err != nil {
				out[i].Err = err
			}
			s.writeValue(answerValue(&out[i]), out[i].Err)
		}
	}
}

func (s *server) request(b batch) {
	u := s.uses[b.use]
	s.eachValue(b, func(row any) (any, error) {
		in := readRequest(table(row))
		r, err := u.service.Request(&u.setup, &in)
		return map[string]any{"method": r.Method, "url": r.URL, "headers": r.Headers, "body": r.Body, "json": r.JSON}, err
	})
}

func (s *server) answer(b batch) {
	u := s.uses[b.use]
	s.eachValue(b, func(row any) (any, error) {
		in, fields := readRequest(table(row)), table(table(row)["reply"])
		reply := sdk.HTTPResponse{Status: fields.Int("status"), Headers: map[string]string{}, Body: fields.File("body"), JSON: fields["json"]}
		for name, value := range fields.Table("headers") {
			reply.Headers[name], _ = value.(string)
		}
		answer, err := u.service.Answer(&u.setup, &in, &reply)
		if err == nil {
			err = answer.Err
		}
		return answerValue(&answer), err
	})
}

func readRequest(row sdk.Params) sdk.Request {
	request := sdk.Request{Inputs: stringList(row["inputs"]), Row: row.Table("row")}
	if audio := table(row["audio"]); audio != nil {
		request.Audio = &sdk.Audio{Rate: audio.Int("rate"), Samples: abi.DecodeSamples(string(audio.File("samples")))}
	}
	return request
}

func answerValue(answer *sdk.Answer) map[string]any {
	value := map[string]any{"output": answer.Output}
	if answer.Scores != nil {
		value["scores"] = answer.Scores
	}
	if answer.Slots != nil {
		value["slots"] = answer.Slots
	}
	if answer.Meta != nil {
		value["meta"] = answer.Meta
	}
	var entities, alternatives []any
	for _, entity := range answer.Entities {
		entities = append(entities, map[string]any{"label": entity.Label, "start": entity.Start, "end": entity.End})
	}
	for i := range answer.Alternatives {
		alternatives = append(alternatives, answerValue(&answer.Alternatives[i]))
	}
	if answer.Entities != nil {
		value["entities"] = entities
	}
	if alternatives != nil {
		value["alternatives"] = alternatives
	}
	return value
}
