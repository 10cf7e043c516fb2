package importer_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
)

func limit(measurement, operator, value, parameters string) string {
	return fmt.Sprintf(`{"measurement": %q, "operator": %q, "value": %s, "insightParameters": [%s]}`, measurement, operator, value, parameters)
}

func parameter(name, value string) string {
	return fmt.Sprintf(`{"name": %q, "value": %s}`, name, value)
}

func stringLimit(operator, value string) string {
	return limit("failingRowPercentage", "<=", "0.0", parameter("operator", `"`+operator+`"`)+","+parameter("value", value))
}

func testOf(subtype, limits string) string {
	return fmt.Sprintf(`{"name": "n", "subtype": %q, "thresholds": [%s]}`, subtype, limits)
}

func stringTest(operator, value string) string {
	return testOf("stringValidation", stringLimit(operator, value))
}

func compile(t *testing.T, tests string) *suite.Suite {
	t.Helper()
	text, _ := translate(t, "tests.json", "["+tests+"]")
	document, _ := suite.Parse("suite.toml", []byte(text))
	compiled, err := document.Compile(suite.Catalogue{Tasks: []suite.Task{
		{Name: "generation", Metrics: []string{"exact_match"}}, {Name: "classification", Metrics: []string{"f1"}},
	}})
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return compiled
}

// judge returns whether the first test picks a record, and whether the record passes it.
func judge(t *testing.T, s *suite.Suite, record map[string]any) (picked, passed bool) {
	c := &suite.Case{Side: suite.Side{Answer: &sdk.Answer{Output: record["output"]}}, Expected: record["expected"]}
	for _, column := range s.Columns {
		c.Row = append(c.Row, record[column.Name])
	}
	evaluator := s.NewEvaluator()
	picked, _ = evaluator.Where(t.Context(), s.Tests[0], c)
	return picked, picked && evaluator.Assert(t.Context(), s.Tests[0], c).Verdict == suite.Pass
}

func TestOpenlayerRowRules(t *testing.T) {
	none := func(measurement, parameters string) string { return limit(measurement, "is", "0", parameters) }
	for _, test := range []struct{ test, passes, fails string }{
		{stringTest("Equal", `"a,b"`), "a,b", "a"},
		{stringTest("Not equal", `""`), "a", ""},
		{stringTest("Contain", `"a, b"`), "a, b", "b a"},
		{stringTest("Contains", `["a"]`), "a", "A"},
		{stringTest("Does not contain", `"a"`), "b", "a"},
		{stringTest("Does not contain", `["a", "b"]`), "c", "b"},
		{stringTest("Equal", `["a", "b \"c\""]`), `b "c"`, "ab"},
		{stringTest("Equal", `["1", "2"]`), "2", "2.0"},
		{stringTest("Not equal", `["", "b"]`), "c", "b"},
		{stringTest("Contain", `["a", "b"]`), "cb", "c"},
		{stringTest("iContain", `["a", "straße"]`), "STRASSE", "c"},
		{stringTest("Does not icontain", `["a", "b"]`), "c", "B"},
		{stringTest("Regex", `["(a)\\1", "^(\\d)\\1"]`), "22", "a12"},
		{stringTest("Does not match regex", `["(?i)a", "b$"]`), "B", "cb"},
		{stringTest("iContain", `"straße"`), "STRASSE", "x"},
		{stringTest("iContains", `"a"`), "A", "b"},
		{stringTest("Does not icontain", `"a"`), "b", "A"},
		{stringTest("Regex", `"^\\d{1,2}'$"`), "12'", "123'"},
		{stringTest("Matches regex", `"a+"`), "ba", "b"},
		{stringTest("Does not match regex", `"a+"`), "b", "ba"},
		{stringTest("Contains any", `"a, b,"`), "b", " c"},
		{stringTest("Does not contain any", `["a", "b"]`), "c", "a"},
		{stringTest("Contains all", `"\"2,500\",paid"`), "2,500 paid", "2 of 500 paid"},
		{stringTest("Does not contain all", `"a,b"`), "a", "ab"},
		{testOf("characterLength", limit("maxCharacterLength", "<=", "2", "")), "éé", "abc"},
		{testOf("characterLength", limit("minCharacterLength", ">", `"1"`, "")), "ab", "é"},
		{testOf("sentenceLength", limit("maxSentenceLength", "<", "8", "")), "Go now. Or not.", "Go. This is long."},
		{testOf("sentenceLength", limit("maxSentenceLength", "<", "8", "")), "", "Much too long"},
		{testOf("isJson", limit("isJsonRowPercentage", ">=", "1", parameter("column_name", `"openlayer_output"`))), "{}", "{"},
		{testOf("containsValidUrl", limit("containsValidUrlRowPercentage", ">=", "1", "")), "https://example.com", "example"},
		{testOf("containsPii", none("containsPIIRowCount", parameter("pii_type", `"cc_num"`))), "a@example.com", "4111 1111 1111 1111"},
		{testOf("containsPii", none("containsPIIRowCount", parameter("pii_type", `["EMAIL_ADDRESS", "URL"]`))), "x", "see https://example.com"},
		{testOf("specialCharactersRatio", none("specialCharactersRatio", "")), "好!", "?!"},
		{testOf("illFormedRowCount", none("illFormedRowCount", "")), "né!!", "a12"},
	} {
		s := compile(t, test.test)
		for output, want := range map[string]bool{test.passes: true, test.fails: false} {
			if _, passed := judge(t, s, map[string]any{"output": output}); passed != want {
				t.Errorf("%s on %q: want pass = %t", test.test, output, want)
			}
		}
	}
}

func TestOpenlayerGates(t *testing.T) {
	rubric := parameter("criteria_list", `[{"criteria": "Uses the context.", "scoring": "Yes or No"}, {"criteria": "Polite.", "scoring": "0-1"}]`)
	for test, want := range map[string]string{
		testOf("duplicateRowCount", limit("duplicateRowPercentage", "<=", "0.1", "")):                   "duplicate_rows / rows <= 0.1",
		testOf("nullRowCount", limit("nullRowCount", "is", "0", "")):                                    "null_rows == 0",
		testOf("rowCount", limit("rowCount", ">", "5", "")+","+limit("rowCount", "<", "9", "")):         "rows > 5 and rows < 9",
		testOf("characterLength", limit("maxCharacterLength", ">", "5", "")):                            "max(len(string(output))) > 5",
		testOf("columnAverage", limit("columnAverage", "<", "5", parameter("column_name", `"my age"`))): `mean(row["my age"]) < 5`,
		testOf("metricThreshold", limit("f1", ">", "0.8", "")):                                          "f1 > 0.8",
		testOf("metricThreshold", limit("meanQuasiExactMatch", ">", "0.8", "")):                         "exact_match > 0.8",
		testOf("metricThreshold", limit("meanEditDistance", "<", "3", "")):                              "mean(edit_distance(output, expected)) < 3",
		testOf("metricThreshold", limit("rmse", "<", "3", "")):                                          "mean((output - expected) ** 2) ** 0.5 < 3",
		testOf("metricThreshold", limit("totalCost", "<", "3", "")):                                     "sum(row.openlayer_cost ?? row.cost ?? nil) < 3",
	} {
		if got := compile(t, test).Tests[0]; got.Threshold != want || got.Skip != "" {
			t.Errorf("%s: got %q, skip %q", test, got.Threshold, got.Skip)
		}
	}
	for test, want := range map[string]string{
		testOf("llmRubricThresholdV2", limit("criteria0MeanScore", ">=", "1", rubric)):                 "[judge]",
		testOf("llmRubricThresholdV2", limit("criteria1MeanScore", ">=", "1", rubric)):                 "[judge]",
		testOf("metricThreshold", limit("meanSemanticSimilarity", ">", "0.8", "")):                     "embedding",
		testOf("containsPii", limit("containsPIIRowCount", "is", "0", parameter("pii_type", `"NRP"`))): "NRP",
		testOf("driftedFeatureCount", "{}"):                                                            "driftedFeatureCount",
	} {
		wantParts(t, compile(t, test).Tests[0].Skip, want)
	}
	if tests := compile(t, testOf("stringValidation", stringLimit("Contain", `"a"`)+","+stringLimit("Contain", `"b"`))).Tests; len(tests) != 2 {
		t.Errorf("two rules give %d tests", len(tests))
	}
}

func TestOpenlayerFilters(t *testing.T) {
	for _, test := range []struct {
		operator, value string
		in, out         any
	}{
		{"is", `"en"`, "en", "de"}, {"!=", "5", "4", "5"}, {">=", "5", "10", "4"}, {"is", "true", true, false},
		{"one_of", `["a", "b"]`, "b", "ab"}, {"none_of", `"a"`, "b", "a"},
		{"contains_any", `["a", "b"]`, []any{"b"}, []any{"ab"}}, {"contains_all", `["a", "b"]`, "ba", "a"}, {"contains_none", `["a"]`, []any{}, []any{"a"}},
	} {
		filter := fmt.Sprintf(`{"subpopulationFilters": [{"measurement": "in", "operator": %q, "value": %s}],`, test.operator, test.value)
		s := compile(t, filter+stringTest("Contain", `"a"`)[1:])
		in, _ := judge(t, s, map[string]any{"in": test.in})
		if out, _ := judge(t, s, map[string]any{"in": test.out}); !in || out {
			t.Errorf("%s %s: picks %v: %t, and %v: %t", test.operator, test.value, test.in, in, test.out, out)
		}
	}
	s := compile(t, testOf("metricThreshold", limit("maxLatency", "<", "5000", "")))
	if picked, passed := judge(t, s, map[string]any{"openlayer_latency": "5000"}); !picked || passed {
		t.Error("a slow row is not failed")
	}
	if picked, _ := judge(t, s, nil); picked {
		t.Error("a row without a latency is picked")
	}
	for _, column := range s.Columns {
		if !column.Optional {
			t.Errorf("the data must have the column %s", column.Name)
		}
	}
}

func TestOpenlayerMistakes(t *testing.T) {
	for test, want := range map[string]string{
		stringTest("Dose not contain", `"a"`):                                     `did you mean "Does not contain"?`,
		stringTest("Regex", `["a", "("]`):                                         "not valid",
		stringTest("Contains any", `"\"a,b"`):                                     "must end in a quote",
		stringTest("Contains any", `" , "`):                                       "needs the parameter value",
		stringTest("Regex", `"(a"`):                                               "regex",
		testOf("isJson", limit("isJsonRowPercentage", ">=", "95", "")):            "did you mean 0.95?",
		testOf("isJson", limit("isJsonRowPercentage", "=>", "1", "")):             `unknown threshold operator "=>"`,
		testOf("rowCount", limit("rowCount", ">", `"0 or true"`, "")):             "needs a number",
		testOf("isJson", ""):                                                      "at least one entry",
		`{"subpopulationFilters": {"lang": "en"},` + stringTest("Equal", "1")[1:]: "must be a list of filters",
	} {
		wantMistakes(t, "t.json", "[\n"+test+"]", "t.json:2: ", want)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		text := "x" + rapid.OneOf(rapid.String(), rapid.StringMatching(`["'\\\n\r\x00\x7f#{}\]\[ a\x{2028}\x{e0001}]{0,12}`)).Draw(r, "text") + "x"
		quoted, _ := json.Marshal(text)
		s := compile(t, fmt.Sprintf(`{"description": %s, "subpopulationFilters": [{"measurement": "c", "operator": "is", "value": %[1]s}],`, quoted)+
			stringTest("Equal", string(quoted))[1:])
		if _, passed := judge(t, s, map[string]any{"c": text, "output": text}); !passed || len(s.Tests) != 1 {
			r.Fatalf("%q does not survive", text)
		}
	})
}

func TestOpenlayersOwnColumns(t *testing.T) {
	named := func(name string) string { return parameter("column_name", `"`+name+`"`) }
	filtered := func(filter string) string {
		return `{"subpopulationFilters": [` + filter + `], ` + stringTest("Contain", `"a"`)[1:]
	}
	equals := func(name, value string) string {
		return testOf("stringValidation", limit("failingRowCount", "is", "0", named(name)+","+parameter("operator", `"Equal"`)+","+parameter("value", value)))
	}
	atMost := func(name string) string {
		return testOf("columnStatistic", limit("max", "<=", "100", named(name)+","+parameter("statistic", `"max"`)))
	}
	for _, c := range []struct {
		test, column  string
		passes, fails any
	}{
		{atMost("openlayer_latency"), "latency", 90.0, 110.0},
		{atMost("openlayer_latency"), "openlayer_latency", 90.0, 110.0},
		{atMost("openlayer_num_of_tokens"), "tokens", "90", "110"},
		{filtered(`{"measurement": "openlayer_num_of_tokens", "operator": ">", "value": 5}`), "num_of_tokens", 6.0, 5.0},
		{filtered(`{"measurement": "openlayer_latency", "operator": "<", "value": 5}`), "latency", 4.0, nil},
		{filtered(`{"measurement": "lang", "operator": "is", "value": ["en", "de"]}`), "lang", "de", "fr"},
		{equals("openlayer_num_of_tokens", `["1", "2"]`), "tokens", 2.0, 3.0},
		{equals("openlayer_ground_truth", `"yes"`), "expected", "yes", "no"},
		{equals("tone", `["calm", "kind"]`), "tone", "kind", "rude"},
	} {
		s := compile(t, c.test)
		for cell, want := range map[any]bool{c.passes: true, c.fails: false} {
			if _, passed := judge(t, s, map[string]any{"output": "a", c.column: cell}); passed != want {
				t.Errorf("%s with %s = %v: passed is %v", c.test, c.column, cell, passed)
			}
		}
	}
}

func TestOpenlayerListsFailANullOutput(t *testing.T) {
	for _, operator := range []string{"Equal", "Not equal", "Does not icontain", "Does not match regex"} {
		if _, passed := judge(t, compile(t, stringTest(operator, `["a", "b"]`)), map[string]any{"output": nil}); passed {
			t.Errorf("%s passes", operator)
		}
	}
}

func TestAStatisticOfOpenlayersOwnColumnNeedsRows(t *testing.T) {
	text, _ := translate(t, "tests.json", testOf("columnAverage", limit("columnAverage", "<", "9", parameter("column_name", `"openlayer_latency"`))))
	wantParts(t, text, `threshold = "rows > 0 and mean(`)
}
