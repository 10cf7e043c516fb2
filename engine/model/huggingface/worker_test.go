//go:build integration

package huggingface

import (
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine/internal/wav"
	"github.com/jostle/jostle/engine/model/internal/modeltest"
	"github.com/jostle/jostle/sdk"
)

func TestMain(m *testing.M) {
	// Compiling torch anew would more than double the start of each worker.
	_ = os.Unsetenv("PYTHONDONTWRITEBYTECODE")
	_ = os.Setenv("OMP_NUM_THREADS", "1") // workers run side by side
	os.Exit(m.Run())
}

func startError(t *testing.T, setup sdk.Setup) error {
	model, err := modeltest.New(t, Adapter(), setup)
	if err != nil {
		t.Fatal(err)
	}
	return model.Start(t.Context())
}

// TestKinds compares a padded batch with what transformers answers to each text alone.
func TestKinds(t *testing.T) {
	dir, texts := t.TempDir(), []string{"a cat sat", "the dog ran to the old red barn", "no", "birds sing at dawn"}
	list, _ := json.Marshal(texts)
	cmd := exec.Command("python3", filepath.Join("testdata", "tiny.py"), dir, string(list))
	var stderr strings.Builder
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	var references map[string][]sdk.Answer
	if err != nil || json.Unmarshal(output, &references) != nil {
		t.Fatalf("%v\n%s%s", err, output, &stderr)
	}
	tokens := map[string]any{"agree": "yes", "differ": "no"}
	for name, setup := range map[string]sdk.Setup{
		"pair": {Task: "classification", Inputs: []string{"a", "b"}, Params: sdk.Params{"path": "nli"}},
		"zero-shot": {Task: "classification", Params: sdk.Params{
			"path": "nli", "candidate_labels": []string{"yes", "no"}, "model_inputs": map[string]any{"hypothesis_template": "about {}"},
		}},
		"several":           {Task: "multi-label", Params: sdk.Params{"path": "nli"}},
		"several zero-shot": {Task: "multi-label", Params: sdk.Params{"path": "nli", "candidate_labels": []string{"yes", "no"}}},
		"tokens":            {Task: "classification", Params: sdk.Params{"path": "gpt", "label_tokens": tokens}},
		"text":              {Params: sdk.Params{"path": "gpt", "model_inputs": map[string]any{"max_new_tokens": 5}}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			setup.Dir = dir
			requests := modeltest.Texts(texts...)
			for i := range requests {
				requests[i].Inputs = append(requests[i].Inputs, texts[0])[:max(len(setup.Inputs), 1)]
			}
			for i, got := range modeltest.Must(t, modeltest.Start(t, Adapter(), setup), requests...) {
				expectAnswer(t, got, references[name][i])
				if leftToCutoff := got.Output == nil; leftToCutoff != (setup.Task == "multi-label") {
					t.Errorf("got the output %v", got.Output)
				}
			}
		})
	}
	t.Run("shared", func(t *testing.T) {
		t.Parallel()
		var notes string
		model := modeltest.Start(t, Adapter(), sdk.Setup{
			Dir: dir, Task: "classification", Params: sdk.Params{"path": "base", "kind": "shared", "label_tokens": tokens},
			Log: func(line string) { notes += line },
		})
		expectAnswer(t, modeltest.Ask(t, model, texts...)[0], modeltest.Ask(t, model, texts[0])[0])
		if !strings.Contains(notes, "not trained together") || !model.Pinned {
			t.Errorf("got the notes %q from %+v", notes, model)
		}
	})
	t.Run("one bad input", func(t *testing.T) {
		t.Parallel()
		model := modeltest.Start(t, Adapter(), sdk.Setup{Dir: dir, Task: "classification", Params: sdk.Params{
			"path": "nli", "tokenizer_args": map[string]any{"truncation": false}, "label_ids": map[string]any{"x": 2, "y": 0, "z": 1},
		}})
		got, err := modeltest.Predict(t, model, modeltest.Texts("", strings.Repeat("cat ", 600))...)
		if err != nil || len(got[0].Scores) != 3 || got[0].Scores["x"] == 0 {
			t.Errorf("got %+v, %v", got, err)
		}
		modeltest.Fails(t, got[1].Err, sdk.Refused, "512")
	})
	t.Run("untrained", func(t *testing.T) {
		t.Parallel()
		err := startError(t, sdk.Setup{Dir: dir, Task: "classification", Params: sdk.Params{"path": "base"}})
		modeltest.Fails(t, err, sdk.Misconfigured, "no trained weights for classifier.bias", "allow_untrained")
	})
}

func expectAnswer(t *testing.T, got, want sdk.Answer) {
	t.Helper()
	same := len(got.Scores) == len(want.Scores) && (want.Output == nil || got.Output == want.Output)
	for label, score := range want.Scores {
		leader, hasLeader := got.Output.(string)
		same = same && math.Abs(got.Scores[label]-score) < 1e-4 && (!hasLeader || score <= want.Scores[leader])
	}
	if !same {
		t.Errorf("got %v %v, want %v %v", got.Output, got.Scores, want.Output, want.Scores)
	}
}

func TestAModelsOwnCodeDoesNotRun(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	write(t, `{"model_type": "homemade", "auto_map": {"AutoConfig": "own.Config"}}`, dir, "m", "config.json")
	write(t, `open("ran", "w")`, dir, "m", "own.py")
	modeltest.Fails(t, startError(t, sdk.Setup{Dir: dir, Params: sdk.Params{"path": "m"}}), sdk.Misconfigured, "set trust_remote_code = true")
	if hasAny(dir, "ran") {
		t.Error("the model's code ran")
	}
}

func TestAMissingPackageNamesTheCommand(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	write(t, "{}", dir, "m", "config.json")
	if output, err := exec.Command("python3", "-m", "venv", "--without-pip", filepath.Join(dir, "venv")).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	err := startError(t, sdk.Setup{Dir: dir, Params: sdk.Params{"path": "m", "python": "venv/bin/python"}})
	modeltest.Fails(t, err, sdk.Misconfigured, filepath.Join(dir, "venv", "bin", "python")+" -m pip install torch transformers")
}

func TestEntitiesPastTheModelsWindow(t *testing.T) {
	t.Parallel()
	const sentence = "😀 Later, she flew from Zürich to Paris. "
	text := strings.Repeat("It rained all day and nobody went out. ", 80) + sentence
	got := modeltest.Ask(t, modeltest.Start(t, Adapter(), sdk.Setup{Task: "ner", Params: sdk.Params{"name": "dslim/bert-base-NER"}}), text, "")
	var found []string
	for _, entity := range append(got[0].Entities, got[1].Entities...) {
		found = append(found, entity.Label+" "+text[entity.Start:entity.End])
	}
	if all := strings.Join(found, ", "); all != "LOC Zürich, LOC Paris" {
		t.Errorf("got %s", all)
	}
}

func TestAnAnswerPastTheModelsWindow(t *testing.T) {
	t.Parallel()
	model := modeltest.Start(t, Adapter(), sdk.Setup{
		Task: "question-answering", Inputs: []string{"context", "question"}, Params: sdk.Params{"name": "distilbert/distilbert-base-cased-distilled-squad"},
	})
	context := strings.Repeat("It rained all day and nobody went out. ", 80) + "The bridge was built by José Núñez in 1902."
	got := modeltest.Must(t, model, sdk.Request{Inputs: []string{context, "Who built the bridge?"}}, sdk.Request{Inputs: []string{"", "Who?"}})
	if got[0].Output != "José Núñez" || got[1].Output != "" {
		t.Errorf("got %+v", got)
	}
	var long []sdk.Request
	for _, tokens := range []int{255, 395, 5, 600} {
		long = append(long, sdk.Request{Inputs: []string{context[2000:], strings.Repeat("well ", tokens) + "who built the bridge?"}})
	}
	got, err := modeltest.Predict(t, model, long...)
	if err != nil || got[0].Output == nil || got[1].Output == nil || got[2].Output != "José Núñez" {
		t.Errorf("got %+v, %v", got, err)
	}
	modeltest.Fails(t, got[3].Err, sdk.Refused, "the question has 605 tokens")
}

func TestWhisperHearsShortAndLongRecordings(t *testing.T) {
	t.Parallel()
	short, err := wav.ReadFile("../../../../shared/data/speech/audio/librivox-0880.wav")
	if err != nil {
		t.Fatal(err)
	}
	long := &sdk.Audio{Rate: short.Rate, Samples: append(append(append([]float32{}, short.Samples...), make([]float32, 30*short.Rate)...), short.Samples...)}
	model := modeltest.Start(t, Adapter(), sdk.Setup{Task: "asr", Params: sdk.Params{"name": "openai/whisper-tiny", "model_inputs": map[string]any{"language": "en"}}})
	for i, got := range modeltest.Must(t, model, sdk.Request{Audio: short}, sdk.Request{Audio: long}) {
		if strings.Count(strings.ToLower(got.Output.(string)), "young man") != i+1 {
			t.Errorf("recording %d: got %q", i, got.Output)
		}
	}
}

func TestAModelsOwnPrompt(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	cmd := exec.Command("python3", filepath.Join("testdata", "prompted.py"), dir)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	var want struct {
		Cosines           map[string]float64
		Summary, Unprimed string
		Transcript        string
	}
	if err != nil || json.Unmarshal(output, &want) != nil || want.Summary == want.Unprimed {
		t.Fatalf("%v\n%s%s", err, output, &stderr)
	}
	for folder, cosine := range want.Cosines {
		model := modeltest.Start(t, Adapter(), sdk.Setup{Dir: dir, Task: "similarity", Inputs: []string{"a", "b"}, Params: sdk.Params{"path": folder}})
		if got := modeltest.Must(t, model, sdk.Request{Inputs: []string{"a cat sat", "dog"}})[0]; math.Abs(got.Output.(float64)-cosine) > 1e-4 {
			t.Errorf("%s: got %v, want %v", folder, got.Output, cosine)
		}
	}
	params := sdk.Params{"path": "t5", "model_inputs": map[string]any{"max_new_tokens": 6}}
	for _, got := range modeltest.Ask(t, modeltest.Start(t, Adapter(), sdk.Setup{Dir: dir, Task: "summarization", Params: params}), "a cat sat", "summarize a cat sat") {
		if got.Output != want.Summary {
			t.Errorf("got %q, want %q", got.Output, want.Summary)
		}
	}
	var notes string
	model := modeltest.Start(t, Adapter(), sdk.Setup{Dir: dir, Task: "asr", Params: sdk.Params{"path": "lm"}, Log: func(line string) { notes += line }})
	got := modeltest.Must(t, model, sdk.Request{Audio: &sdk.Audio{Rate: speechRate, Samples: make([]float32, 1600)}})[0]
	if got.Output != want.Transcript || !strings.Contains(notes, "language model is left out") {
		t.Errorf("got %q with the notes %q, want %q", got.Output, notes, want.Transcript)
	}
}
