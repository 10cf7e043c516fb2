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

func events(data ...string) string { return "data: " + strings.Join(data, "\n\ndata: ") + "\n\n" }

func TestWhatOnePartOfACallBrokeIsHiddenOnEachLine(t *testing.T) {
	const (
		asked   = `{"role":"user","content":"Ann has HIV"}`
		request = `{"n":2,"messages":[` + asked + `]}`
		later   = `{"n":2,"messages":[` + asked + `,{"role":"user","content":"And Ann?"}]}`
		choices = `{"choices":[{"message":{"content":"Sorry"}},{"index":1,"message":{"content":"HIV is treatable"}}]}`
	)
	stream := events(`{"choices":[{"delta":{"content":"Sorry"},"finish_reason":"stop"}]}`, `{"choices":[{"index":1,"delta":{"content":"HIV is treatable"}}]}`, "[DONE]")
	for _, column := range []string{"input", "output"} {
		policy := forbidding("HIV") + fmt.Sprintf("action = 'log'\ncolumn = %q\n", column)
		for _, reply := range []string{choices, stream} {
			for _, request := range []string{request, later} {
				expectInLog(t, logOf(t, policy, "/v1/chat/completions", request, reply), `"output":"*** is treatable"`, "HIV")
				log := logOf(t, policy+"redact = true", "/v1/chat/completions", request, reply)
				if expectInLog(t, log, `"allow":true`, "Ann", "Sorry", "HIV"); strings.Count(log, `"stage":"reply"`) != 2 {
					t.Errorf("a choice lacks its line:\n%s", log)
				}
			}
		}
	}
	policy := forbidding("HIV") + "action = 'log'\ncolumn = 'input'\nredact = true"
	expectInLog(t, logOf(t, policy, "/v1/chat/completions", request, events("broken")), `"error"`, "Ann")
}

func TestEachMatchInArgumentsIsStarred(t *testing.T) {
	const policy = `test = [{name = "n", operator = "not_matches", value = '^case-\w+', action = "log"}]`
	expectInLog(t, logOf(t, policy, "/v1/chat/completions", "{}", calling(`{"a":"case-one","b":"case-two"}`)), `"b":"********"`, "case-")
}

func TestAMatchIsStarredInRawArgumentsWithItsEscapes(t *testing.T) {
	policy := forbidding(`Zoë "Z" Lee`) + "action = 'log'"
	for _, arguments := range []string{`{"a":"Zo\u00eb \"Z\" Lee"}`, `{"a":"Zoë \"Z\" Lee"}`} {
		expectInLog(t, logOf(t, policy, "/v1/chat/completions", "{}", calling(arguments)), `"a":"***********"`, "Lee")
	}
}

func TestABlockedStreamIsLoggedAsFarAsItPassed(t *testing.T) {
	for text, kept := range map[string]string{
		"A zebra paid with 4111 1111 1111 111":       `"output":"A "`,
		"Mail ann@posteo.de a zebra, and bob@poste":  `"output":"Mail ************* a "`,
		"Mail ann.zebra@posteo.de or bob.lee@posteo": `"output":"Mail ****"`,
	} {
		policy := forbidding("zebra") + "[[test]]\nassert = 'not has_pii(output)'\naction = 'mask'"
		stream := events(`{"choices":[{"delta":{"content":"`+text+`"}}]}`, "[DONE]")
		expectInLog(t, logOf(t, policy, "/v1/chat/completions", "{}", stream), kept, "4111", "bob")
	}
}
