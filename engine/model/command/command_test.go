package command_test

import (
	"context"
	"errors"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/jostle/jostle/engine/model/command"
	"github.com/jostle/jostle/engine/model/internal/modeltest"
	"github.com/jostle/jostle/sdk"
)

func self(t *testing.T) string {
	path, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func start(t *testing.T, setup sdk.Setup) *sdk.Model {
	setup.Params = sdk.Params{"command": []string{self(t), "model"}}
	return modeltest.Start(t, command.Adapter(), setup)
}

func TestTextArrivesUnchanged(t *testing.T) {
	// The long texts fill both pipes, so the batch only ends if it is read while it is written.
	long := strings.Repeat("é", 200_000)
	texts := []string{"", " a\nb\r\n", "<\u2028\u0085😀\x00>", long, long, long}
	for i, got := range modeltest.Ask(t, start(t, sdk.Setup{}), texts...) {
		if got.Output != texts[i] {
			t.Errorf("text %d came back changed", i)
		}
	}
}

func TestSeveralInputsAndRow(t *testing.T) {
	row := map[string]any{"locale": "de"}
	got := modeltest.Must(t, start(t, sdk.Setup{}), sdk.Request{Inputs: []string{"a", "b"}, Row: row})[0]
	if !reflect.DeepEqual(got.Output, []any{"a", "b"}) || !reflect.DeepEqual(got.Slots, row) {
		t.Errorf("got %+v", got)
	}
}

func TestAnswersMayComeInAnyOrder(t *testing.T) {
	got := modeltest.Ask(t, start(t, sdk.Setup{}), "hold on", "second")
	if got[0].Output != "hold on" || got[1].Output != "second" {
		t.Errorf("got %+v", got)
	}
}

func TestScoresAndEntities(t *testing.T) {
	text := `print {"é😀":0,"id":ID,"output":"x","scores":{"x":0.75},"entities":[{"label":"E","start":8,"end":10}]}`
	got := modeltest.Ask(t, start(t, sdk.Setup{}), text)[0]
	if entity := got.Entities[0]; text[entity.Start:entity.End] != "é😀" || entity.Label != "E" || got.Scores["x"] != 0.75 {
		t.Errorf("got %+v", got)
	}
}

func TestAudioIsATemporaryFile(t *testing.T) {
	request := sdk.Request{Audio: &sdk.Audio{Rate: 8000, Samples: make([]float32, 123)}}
	got := modeltest.Must(t, start(t, sdk.Setup{Task: "asr"}), request)[0].Output.([]any)
	if got[1] != 8000.0 || got[2] != 123.0 {
		t.Errorf("the model read %v", got)
	}
	if _, err := os.Stat(filepath.Dir(got[0].(string))); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the recording's folder is left behind: %v", err)
	}
}

func TestConcurrencyStartsSeveralProcesses(t *testing.T) {
	model := start(t, sdk.Setup{Concurrency: 2})
	if modeltest.Ask(t, model, "pid")[0].Output == modeltest.Ask(t, model, "pid")[0].Output {
		t.Error("one process answered both")
	}
}

func TestFaultsThatStopTheRun(t *testing.T) {
	for text, says := range map[string][]string{
		"die":                               {"exit status 7", "after 1 answers", "| \ufffd[31mout of memory"},
		"flood":                             {"more than 16 MiB"},
		"print Loading weights":             {"not a JSON object: Loading weights", "standard error"},
		"print null":                        {"not a JSON object"},
		`print {"id":ID,"output":NaN}`:      {"JSON has no NaN"},
		`print {"output":"a"}`:              {"without a number as its id"},
		`print {"id":"ID","output":"a"}`:    {"without a number as its id"},
		`print {"id":1,"output":"again"}`:   {"answered with id 1"},
		`print {"id":ID.5,"output":"a"}`:    {"answered with id 2.5"},
		`print {"id":99999,"output":"who"}`: {"answered with id 99999"},
	} {
		t.Run(text, func(t *testing.T) {
			model := start(t, sdk.Setup{})
			modeltest.Ask(t, model, "fine")
			modeltest.Fails(t, modeltest.Broken(t, model, text), sdk.Fatal, says...)
			modeltest.Fails(t, modeltest.Broken(t, model, "fine"), sdk.Fatal, says...)
		})
	}
}

func TestAnswersBeforeADeathStand(t *testing.T) {
	got, err := modeltest.Predict(t, start(t, sdk.Setup{}), modeltest.Texts("first", "die", "third")...)
	if err != nil || got[0].Output != "first" || got[0].Err != nil {
		t.Errorf("got %+v, %v", got[0], err)
	}
	modeltest.Fails(t, got[2].Err, sdk.Fatal, "exit status 7")
}

func TestAHangTimesOut(t *testing.T) {
	model := start(t, sdk.Setup{Timeout: 200 * time.Millisecond})
	modeltest.Fails(t, modeltest.Broken(t, model, "hang"), sdk.Fatal, "no answer within 200ms", "flush", "timeout")
}

func TestFaultsOfOneAnswer(t *testing.T) {
	model := start(t, sdk.Setup{})
	for fields, says := range map[string]string{
		`"error":"too long"`:                              "reported an error: too long",
		`"output":"a","error":{"code":5}`:                 `reported an error: {"code":5}`,
		`"label":"a"`:                                     "neither output nor error",
		`"output":"a","scores":[0.1,0.9]`:                 "a number for each label",
		`"output":"a","scores":{"a":"high"}`:              "a number for each label",
		`"entities":{}`:                                   "not a list",
		`"entities":[{"label":"E","start":0.5,"end":1}]`:  "whole numbers",
		`"entities":[{"label":"E","start":0,"end":1000}]`: "count characters",
	} {
		modeltest.Says(t, modeltest.Broken(t, model, `print {"id":ID,`+fields+`}`), says)
	}
	modeltest.Ask(t, model, "still fine")
}

func TestCancelEndsTheModelsOwnChildren(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	model := start(t, sdk.Setup{})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	done := make(chan error)
	go func() {
		answers := make([]sdk.Answer, 1)
		err := model.Predict(ctx, modeltest.Texts("spawn "+listener.Addr().String()), answers)
		done <- errors.Join(err, answers[0].Err)
	}()
	helper, err := listener.Accept()
	if err != nil {
		t.Fatal(err)
	}
	defer helper.Close()
	cancel()
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	_ = helper.SetReadDeadline(time.Now().Add(2 * time.Minute))
	if _, err := helper.Read(make([]byte, 1)); errors.Is(err, os.ErrDeadlineExceeded) {
		t.Error("the model's child is still running")
	}
}

func TestACommandThatCannotStart(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "model.py"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	for program, says := range map[string]string{
		"":                 "command is empty",
		"no-such-program":  "was not found",
		"python3 model.py": `["python3", "model.py"]`,
		"model.py":         "put its interpreter first",
	} {
		_, err := modeltest.New(t, command.Adapter(), sdk.Setup{Dir: dir, Params: sdk.Params{"command": []string{program}}})
		modeltest.Says(t, err, says)
	}
}

func TestAnEditedScriptIsAnotherModel(t *testing.T) {
	dir := t.TempDir()
	identity := func(script string) string {
		if err := os.WriteFile(filepath.Join(dir, "model.py"), []byte(script), 0o644); err != nil {
			t.Fatal(err)
		}
		model, err := modeltest.New(t, command.Adapter(), sdk.Setup{Dir: dir, Params: sdk.Params{"command": []string{self(t), "model.py"}}})
		if err != nil || model.Pinned {
			t.Fatalf("got %+v, %v", model, err)
		}
		return model.Identity
	}
	if before, edited, again := identity("a"), identity("b"), identity("a"); before == edited || before != again {
		t.Errorf("identities: %s, %s, %s", before, edited, again)
	}
}

func TestALongWholeNumberKeepsItsDigits(t *testing.T) {
	got := modeltest.Ask(t, start(t, sdk.Setup{}), `print {"id":ID,"output":{"sim":89441000300012345671,"n":2}}`)[0]
	if want := map[string]any{"sim": "89441000300012345671", "n": 2.0}; !reflect.DeepEqual(got.Output, want) {
		t.Errorf("got %v", got.Output)
	}
}

func TestNullIsNoListOfEntities(t *testing.T) {
	model := start(t, sdk.Setup{Task: "ner"})
	modeltest.Says(t, modeltest.Broken(t, model, `print {"id":ID,"output":null,"entities":null}`), "neither entities nor an output")
	if got := modeltest.Ask(t, model, `print {"id":ID,"entities":[]}`)[0]; len(got.Entities) != 0 {
		t.Errorf("got %+v", got)
	}
}

func TestScoresAloneAreAnAnswer(t *testing.T) {
	got := modeltest.Ask(t, start(t, sdk.Setup{Task: "multi-label"}), `print {"id":ID,"scores":{"x":0.75}}`)[0]
	if got.Output != nil || got.Scores["x"] != 0.75 {
		t.Errorf("got %+v", got)
	}
}

func TestScoresAloneAreNoText(t *testing.T) {
	model := start(t, sdk.Setup{Task: "generation"})
	modeltest.Says(t, modeltest.Broken(t, model, `print {"id":ID,"scores":{"x":0.75}}`), "scores, but no output")
}
