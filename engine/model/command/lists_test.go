package command_test

import (
	"fmt"
	"testing"

	"github.com/jostle/jostle/engine/model/command"
	"github.com/jostle/jostle/engine/model/internal/modeltest"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

func TestARequestCarriesItsListsAndTools(t *testing.T) {
	params := sdk.Params{"command": []string{self(t), "model"}, "tools_file": []byte("[\n{\"z\": 1,\n\"a\": 2}]")}
	got := modeltest.Must(t, modeltest.Start(t, command.Adapter(), sdk.Setup{Params: params}), sdk.Request{Inputs: []string{"line"}, System: "S", Lists: sdk.Lists{
		Messages: []map[string]any{{"role": "user"}}, Passages: []any{}, Options: []string{"x"}, Labels: []string{"A"}, OptionsText: "A. x",
	}})[0]
	const want = `{"id":1,"input":"line","system":"S","messages":[{"role":"user"}],"passages":[],` +
		`"options":["x"],"option_labels":["A"],"options_text":"A. x","tools":[{"z":1,"a":2}]}`
	if got.Output != want {
		t.Errorf("got %s", got.Output)
	}
}

func TestCallsARefusalOrAnEmbeddingNeedNoOutput(t *testing.T) {
	got, err := modeltest.Predict(t, start(t, sdk.Setup{}), modeltest.Texts(
		`print {"id":ID,"tool_calls":[{"name":"f"}],"usage":{"input_tokens":1}}`, `print {"id":ID,"refusal":"No."}`, `print {"id":ID,"embedding":[1,2]}`)...)
	if err != nil || fmt.Sprint(got[0].Meta) != "map[tool_calls:[map[name:f]] usage:map[input_tokens:1]]" || !record.Declined(got[1].Err) || fmt.Sprint(got[2].Output) != "[1 2]" {
		t.Errorf("got %+v, %v", got, err)
	}
}
