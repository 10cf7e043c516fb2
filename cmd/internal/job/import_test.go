package job

import (
	"context"
	"testing"

	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/rules/importer"
	"github.com/jostle/jostle/rules/suite"
)

// compileJob checks a job against all that the binary links, without starting its model.
func compileJob(t *testing.T, j Job) *suite.Suite {
	t.Helper()
	loaded, err := j.load(context.Background())
	if err != nil {
		t.Fatal(err)
	}
	compiled, err := loaded.document.Compile(suite.Catalogue{
		Tasks: []suite.Task{{Name: "classification"}}, Perturbations: engine.Perturbations(), Adapters: Adapters(),
	})
	if err != nil {
		t.Fatal(err)
	}
	return compiled
}

func TestBundledTemplatesCompile(t *testing.T) {
	for _, name := range importer.Templates() {
		if s := compileJob(t, Job{Suite: name}); s.Model.Params.String("name") == "" || len(s.Tests) != 3 {
			t.Errorf("%s: model %v, %d tests", name, s.Model.Params, len(s.Tests))
		}
	}
}

func TestSetOverridesATemplateAndTheTokenizerFollows(t *testing.T) {
	s := compileJob(t, Job{Suite: "bert_base_uncased", Model: "roberta_large_mnli", Set: []string{"model.name=other", "model.path=weights"}})
	if params := s.Model.Params; params.String("name") != "other" || params.String("tokenizer") != "" || s.Model.Prompt.Separator != " [SEP] " {
		t.Errorf("got %v with the prompt %v", params, s.Model.Prompt)
	}
}
