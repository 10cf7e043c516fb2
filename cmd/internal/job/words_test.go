package job

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/jostle/jostle/rules/importer"
)

func TestReliabilityChecklistsWords(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("task=a.toml", nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]Job{
		"":                                  {Suite: DefaultSuite},
		"task=a.toml day=1/d.csv":           {Suite: "task=a.toml", Data: []string{"day=1/d.csv"}},
		"task=mnli":                         {Suite: "roberta_large_mnli", Set: []string{"data.path=hf://datasets/nyu-mll/glue/mnli/validation_matched-*.parquet"}},
		"task=sentiment":                    {Suite: "roberta_base_sentiment"},
		"task=rte custom_model=task=a.toml": {Suite: "task=a.toml"},
		"d.tsv task=qqp seed=4":             {Suite: "bert_base_uncased_qqp", Data: []string{"d.tsv"}, Set: []string{"seed=4"}},
		"task=mnli custom_model=roberta_large_mnli custom_model.model_name=org/m custom_model.model_path=007 d.jsonl": {
			Suite: "roberta_large_mnli", Data: []string{"d.jsonl"}, Set: []string{`model.name="org/m"`, `model.path="007"`},
		},
		"custom_model=huggingface_object +custom_model.tokenizer.args.truncation=False custom_model.data_processing.columns.premise='P:' -": {
			Suite: "huggingface_object", Data: []string{"-"}, Set: []string{"model.tokenizer_args.truncation=false", `model.prompt.prefixes.premise="P: "`},
		},
	} {
		var got Job
		if err := got.TakeArguments(strings.Fields(line)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", line, got, err)
		}
	}
	for line, says := range map[string]string{
		"task=mlni":                      "choose from mnli,",
		"custom_model.model_name=m":      "name the model's template",
		"task=rte trainer=gpu":           "trainer cannot be given",
		"task=rte custom_model.modl=abc": "custom_model.modl cannot be given",
	} {
		if err := new(Job).TakeArguments(strings.Fields(line)); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: got %v", line, err)
		}
	}
	for task, template := range defaultTemplates {
		if _, _, err := importer.TemplateSuite(template); err != nil {
			t.Errorf("%s: %v", task, err)
		}
	}
}
