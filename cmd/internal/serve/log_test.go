package serve

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// logOf returns the log of one request, to which the upstream gives the reply: events, if it starts as one.
func logOf(t *testing.T, policy, path, request, reply string) string {
	log := filepath.Join(t.TempDir(), "log.jsonl")
	r := start(t, Options{Policy: policyFile(t, policy), DecisionLog: log, Proxy: upstream(t, func(w http.ResponseWriter, _ *http.Request) {
		if strings.HasPrefix(reply, "data:") {
			w.Header().Set("Content-Type", "text/event-stream")
		}
		fmt.Fprint(w, reply)
	})})
	r.expect(path, request, "200")
	return string(must(os.ReadFile(log)))
}

func expectInLog(t *testing.T, log, kept string, hidden ...string) {
	t.Helper()
	if !strings.Contains(log, kept) {
		t.Errorf("%s is missing from:\n%s", kept, log)
	}
	for _, text := range hidden {
		if strings.Contains(log, text) {
			t.Errorf("%s is in:\n%s", text, log)
		}
	}
}

func calling(arguments string) string {
	return fmt.Sprintf(`{"choices":[{"message":{"tool_calls":[{"function":{"name":"set","arguments":%q}}]}}]}`, arguments)
}

func TestTheLogReadsAValueWithItsLabel(t *testing.T) {
	const policy = `test = [{assert = "not has_pii(toJSON(tool_calls)) and not has_secret(toJSON(tool_calls))"}]`
	for columns, kept := range map[string]string{
		`"password":"Tr0ub4dor3x","note":"Set to Tr0ub4dor3x"`: `"note":"Set to ***********"`,
		`"user.ssn":"536221234","order":"123456789"`:           `"order":"123456789"`,
		`"user":{"ssn":536221234,"age":53}`:                    `{"age":53,"ssn":"*********"}`,
		`"phone":["4155550132",4155550133]`:                    `["**********","**********"]`,
		`"user":{"phone":{"number":"4155550132"}}`:             `{"number":"**********"}`,
		`"user":{"kind":"ssn","number":"536221234"}`:           `"kind":"ssn"`,
	} {
		hidden := []string{"Tr0ub", "536221", "415555"}
		expectInLog(t, logOf(t, policy, "/v1/check", `{"output":"",`+columns+`}`, ""), kept, hidden...)
		expectInLog(t, logOf(t, policy, "/v1/chat/completions", "{}", calling("{"+columns+"}")), kept, hidden...)
	}
}

func TestAStarredLabelStillGivesItsValueAway(t *testing.T) {
	policy := forbidding("password") + "[[test]]\nassert = 'not has_secret(input)'"
	log := logOf(t, policy, "/v1/check", `{"input":"Hi","output":"password: Tr0ub4dor3x"}`, "")
	expectInLog(t, log, `"output":"********: ***********"`)
}
