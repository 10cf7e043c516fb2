package job

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// defaultTemplates has the tasks of reliability-checklist, each with a bundled model trained for it.
var defaultTemplates = map[string]string{
	"mnli": "roberta_large_mnli", "sentiment": "roberta_base_sentiment", "sst2": "distilbert-base-uncased-finetuned-sst-2-english",
	"mrpc": "bert_base_uncased_mrpc", "qnli": "bert_base_uncased_qnli", "qqp": "bert_base_uncased_qqp",
	"rte": "bert-base-cased-finetuned-rte", "wnli": "bert_base_uncased_wnli",
}

// glueFiles has the rows on which reliability-checklist tests each task that is one of GLUE's.
var glueFiles = map[string]string{
	"mnli": "mnli/validation_matched", "sst2": "sst2/validation", "mrpc": "mrpc/validation", "qnli": "qnli/validation",
	"qqp": "qqp/validation", "rte": "rte/validation", "wnli": "wnli/validation",
}

// templateKeys has the suite's key for each of a template's. One that ends in a dot starts further keys.
var templateKeys = map[string]string{
	"model_name": "name", "model_path": "path", "decoder_model_name": "decoder_name", "tokenizer.model_name": "tokenizer",
	"tokenizer.args.": "tokenizer_args.", "additional_model_inputs.": "model_inputs.",
	"data_processing.header": "prompt.header", "data_processing.footer": "prompt.footer",
	"data_processing.separator": "prompt.separator", "data_processing.columns.": "prompt.prefixes.",
}

// TakeArguments reads SUITE DATA..., or the words of reliability-checklist with the data among them.
func (j *Job) TakeArguments(args []string) error {
	if !slices.ContainsFunc(args, isRecheckWord) {
		if j.Suite = DefaultSuite; len(args) > 0 {
			j.Suite, j.Data = args[0], args[1:]
		}
		return nil
	}
	var task, template string
	var settings []string
	for _, arg := range args {
		switch key, value, isWord := cutWord(arg); {
		case !isWord:
			j.Data = append(j.Data, arg)
		case key == "task" && defaultTemplates[value] == "":
			return fmt.Errorf("task=%s is not a task of reliability-checklist; choose from %s, or set a suite's own with --set task=%[1]s",
				value, strings.Join(slices.Sorted(maps.Keys(defaultTemplates)), ", "))
		case key == "task":
			task = value
		case key == "custom_model":
			template = value
		case key == "seed":
			settings = append(settings, "seed="+value)
		default:
			setting, err := modelSetting(key, value)
			if err != nil {
				return err
			}
			settings = append(settings, setting)
		}
	}
	if file := glueFiles[task]; file != "" && !j.mayNameData(template) {
		settings = append(settings, "data.path=hf://datasets/nyu-mll/glue/"+file+"-*.parquet")
	}
	if j.Suite, j.Set = template, append(settings, j.Set...); template == "" {
		j.Suite = defaultTemplates[task]
	}
	if j.Suite == "" {
		return errors.New("name the model's template, as in custom_model=roberta_large_mnli")
	}
	return nil
}

// mayNameData reports whether the command line has data, or a file that could be a suite with its own.
func (j *Job) mayNameData(template string) bool {
	setsData := func(setting string) bool {
		key, _, _ := strings.Cut(setting, "=")
		return key == "data" || key == "data.path" || within(key, "data.templates")
	}
	_, err := os.Stat(template)
	isTemplate := err != nil || slices.Contains([]string{".yaml", ".yml"}, filepath.Ext(template))
	return len(j.Data) > 0 || slices.ContainsFunc(j.Set, setsData) || !isTemplate
}

// cutWord reads KEY=VALUE as Hydra does, unless a file has that name.
func cutWord(arg string) (key, value string, isWord bool) {
	key, value, isWord = strings.Cut(strings.TrimLeft(arg, "+"), "=")
	_, err := os.Stat(arg)
	return key, value, isWord && err != nil && !strings.ContainsAny(key, `/\`)
}

func isRecheckWord(arg string) bool {
	key, _, isWord := cutWord(arg)
	return isWord && (key == "task" || key == "custom_model" || strings.HasPrefix(key, "custom_model."))
}

func modelSetting(key, value string) (string, error) {
	name, ofModel := strings.CutPrefix(key, "custom_model.")
	last := strings.LastIndexByte(name, '.') + 1
	own := templateKeys[name]
	if table := templateKeys[name[:last]]; table != "" {
		own = table + name[last:]
	}
	if !ofModel || own == "" {
		return "", fmt.Errorf("%s cannot be given in reliability-checklist's words; "+
			"change it in a template under configs/custom_model, or use --set with a key of the suite that `jostle import NAME` prints", key)
	}
	if strings.HasPrefix(own, "tokenizer_args.") || strings.HasPrefix(own, "model_inputs.") {
		if value == "True" || value == "False" {
			value = strings.ToLower(value)
		}
		return "model." + own + "=" + value, nil
	}
	switch quoted := len(value) >= 2 && strings.ContainsAny(value[:1], `'"`) && value[0] == value[len(value)-1]; {
	case quoted:
		value = value[1 : len(value)-1]
	case value == "null":
		value = ""
	}
	if strings.HasPrefix(own, "prompt.prefixes.") && value != "" {
		value += " " // the tool adds this space, and jostle adds none
	}
	return "model." + own + "=" + strconv.Quote(value), nil
}
