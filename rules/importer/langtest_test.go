package importer_test

import "testing"

const langTestConfig = `
model_parameters: {temperature: 0.2, user_prompt: "Q: {question}\nA:", openai_api_key: sk-not-for-print}
tests:
  defaults: &gate {min_pass_rate: 0.75}
  robustness:
    uppercase:
    add_typo: {<<: *gate, prob: 0.5, parameters: {count: 2}}
    add_context:
      min_pass_rate: 0
      parameters: {starting_context: [Hi, no, 010], ending_context: Bye}
    randomize_options:
    multiple_perturbations:
      min_pass_rate: 0.6
      perturbations1:
        lowercase
        add_ocr_typo
      perturbations2:
        - uppercase
        - add_context: {parameters: {starting_context: [Hi]}}
      perturbations3: [lowercase, add_ocr_typo]
  bias:
    replace_to_female_pronouns: {min_pass_rate: 0.6}
  accuracy:
    min_exact_match_score: {min_score: 0.5}
    min_bleu_score: {min_score: 0.5}
`

func TestLangTest(t *testing.T) {
	text, notes := translate(t, "config.yml", langTestConfig)
	wantParts(t, text,
		`task = "question-answering"`, `template = "Q: {question}\nA:"`, "[defaults]\nmin_pass_rate = 0.75", "!sk-not",
		"perturb = \"uppercase\"\n\n",
		"perturb = \"add_typo\"\nprob = 0.5\ncount = 2\nmin_pass_rate = 0.75",
		`params = { starting_context = ["Hi", "no", "010"], ending_context = ["Bye"] }`+"\nmin_pass_rate = 0\n",
		"name = \"lowercase-add_ocr_typo\"\nperturb = [\"lowercase\", \"add_ocr_typo\"]\nmin_pass_rate = 0.6",
		`perturb = ["uppercase", { name = "add_context", params = { starting_context = ["Hi"] } }]`,
		`name = "lowercase-add_ocr_typo (2)"`,
		"name = \"replace_to_female_pronouns\"\nperturb = \"swap_gender\"\nparams = { groups = [\"female\"] }\nmin_pass_rate = 0.6",
		"name = \"randomize_options\"\nskip", "name = \"min_bleu_score\"\nskip", `threshold = "exact_match >= 0.5"`)
	wantParts(t, notes, "max_edits = 1", "only pronouns", "model.params.temperature=0.2", "api_key_env=OPENAI_API_KEY", "!sk-not")
}

func TestLangTestWrappersAreOptional(t *testing.T) {
	want, _ := translate(t, "c.yml", "tests: {robustness: {swap_entities: {parameters: {count: 2, labels: [[O]], terminology: {PER: [Bo]}}}}}")
	wantParts(t, want, `task = "ner"`, "min_pass_rate = 0.65", `params = { terminology = { PER = ["Bo"] } }`)
	const test = "swap_entities: {count: 2, terminology: {PER: Bo}}"
	for _, src := range []string{test, "robustness: {" + test + "}", "tests: {" + test + "}"} {
		if got, _ := translate(t, "c.yml", src); got != want {
			t.Errorf("%s gives\n%s", src, got)
		}
	}
}

func TestLangTestMistakesComeTogether(t *testing.T) {
	wantMistakes(t, "c.yml", `tests:
  robustnes: {uppercase: {}}
  robustness:
    add_tpyo: {}
    uppercase: {min_pass_rate: 70}
    lowercase: {min_pas_rate: 0.7}
    add_context: {parameters: {starting_contxt: [Hi], count: 1.5}}
    multiple_perturbations: {perturbations1: [lowercas]}
    titlecase: 0.7`,
		`c.yml:2: unknown category "robustnes"; did you mean "robustness"?`,
		`c.yml:4: unknown robustness test "add_tpyo"; did you mean "add_typo"?`,
		"c.yml:5: min_pass_rate is a fraction from 0 to 1, not 70; did you mean 0.7?",
		`c.yml:6: unknown key "min_pas_rate"`, `did you mean "starting_context"?`, "c.yml:7: count must be a whole number",
		`c.yml:8: unknown perturbation "lowercas"`, "c.yml:9: titlecase must hold keys")
	wantMistakes(t, "c.yml", "add_tpyo:\n  min_pass_rate: 0.7", `did you mean "add_typo"?`)
	wantMistakes(t, "c.yml", "tests: {robustness: }", "no tests")
}

func TestLangTestMicroF1(t *testing.T) {
	for task, want := range map[string]string{
		"text-classification": `threshold = "accuracy >= 0.7"`, "ner": `threshold = "f1 >= 0.7"`, "summarization": "skip = ",
	} {
		text, _ := translate(t, "c.yml", "task: "+task+"\ntests: {accuracy: {min_micro_f1_score: {min_score: 0.70}}}")
		wantParts(t, text, want)
	}
}

func TestLangTestBiasAndFairness(t *testing.T) {
	text, notes := translate(t, "c.yml", `tests:
  bias: {replace_to_asian_lastnames: , replace_to_black_firstnames: , replace_to_low_income_country: , replace_to_sikh_names: }
  fairness:
    min_gender_f1_score: {min_score: 0.6}
    max_gender_f1_score: {max_score: {male: 0.9}}
    min_gender_llm_eval: {min_score: 0.6}`)
	wantParts(t, text, `params = { groups = ["indian", "japanese"], part = "last" }`, "names by race", "countries by income", "names by religion",
		`name = "min_gender_f1_score unknown"`, `threshold = "macro_f1 >= 0.6"`, `threshold = "macro_f1 <= 0.9"`, "!max_gender_f1_score female",
		"name = \"min_gender_llm_eval\"\nskip")
	wantParts(t, notes, "replace_to_black_firstnames is skipped")
	wantMistakes(t, "c.yml", "fairness: {min_gender_f1_score: {min_score: {femal: 0.5}}}", `did you mean "female"?`)
}
