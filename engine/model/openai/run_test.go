package openai_test

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jostle/jostle/engine"
	endpoint "github.com/jostle/jostle/engine/model/http"
	"github.com/jostle/jostle/engine/model/internal/modeltest"
	"github.com/jostle/jostle/engine/model/openai"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
)

// bench runs suites against a server that replies to each text, and keeps their answers.
type bench struct {
	t      *testing.T
	dir    string
	server *modeltest.Server
	calls  atomic.Int32
	mu     sync.Mutex
	stored map[[32]byte][]byte
}

// newBench has rows whose texts are "row 0", "row 1" and so on. The server's address is in ${SERVER}.
func newBench(t *testing.T, rows int, reply func(text string) (status int, body string)) *bench {
	b := &bench{t: t, dir: t.TempDir(), stored: map[[32]byte][]byte{}}
	b.server = modeltest.Serve(t, func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Messages []struct{ Content string } }
		_ = json.NewDecoder(r.Body).Decode(&request)
		b.calls.Add(1)
		text := ""
		for _, message := range request.Messages {
			text = message.Content
		}
		modeltest.Reply(reply(text))(w, r)
	})
	t.Setenv("SERVER", b.server.URL)
	var data strings.Builder
	for i := range rows {
		fmt.Fprintf(&data, "{\"input\": \"row %d\"}\n", i)
	}
	if err := os.WriteFile(filepath.Join(b.dir, "d.jsonl"), []byte(data.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	return b
}

func (b *bench) Get(_ context.Context, keys [][32]byte) (values [][]byte, _ error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, key := range keys {
		values = append(values, b.stored[key])
	}
	return values, nil
}

func (b *bench) Put(_ context.Context, keys [][32]byte, values [][]byte) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	for i, key := range keys {
		b.stored[key] = values[i]
	}
	return nil
}

// rewrite changes the stored answers, to what the first release would have stored.
func (b *bench) rewrite(pattern, with string) {
	for key, value := range b.stored {
		b.stored[key] = regexp.MustCompile(pattern).ReplaceAllLiteral(value, []byte(with))
	}
}

// outcome has a run's only test, and as text all that it showed and stored.
type outcome struct {
	report.Test
	calls   int
	written string
	err     error
}

const benchModel = "type = 'openai'\nname = 'm'\nbase_url = '${SERVER}/v1'\n"

func (b *bench) run(model, test string) (o outcome) {
	b.t.Helper()
	text := "data.path = 'd.jsonl'\n[model]\nversion = '1'\n" + model + "\n[[test]]\n" + test
	document, err := suite.Parse(filepath.Join(b.dir, "jostle.toml"), []byte(text))
	if err != nil {
		b.t.Fatal(err)
	}
	var cases []*report.Case
	r, err := engine.Run(b.t.Context(), document, engine.Options{
		Adapters: []sdk.Adapter{openai.Adapter(), endpoint.Adapter()}, Cache: b, AllCases: true,
		Recorder: engine.EachCase(func(c *report.Case) error { cases = append(cases, c); return nil }),
	})
	if r == nil {
		b.t.Fatal(err)
	}
	shown, _ := json.Marshal([]any{r, cases, fmt.Sprint(err)})
	o = outcome{r.Tests[0], int(b.calls.Swap(0)), string(shown), err}
	for _, value := range b.stored {
		o.written += string(value)
	}
	return o
}

func says(content string) (int, string) { return ends(content, "stop") }

func ends(content, reason string) (int, string) {
	quoted, _ := json.Marshal(content)
	return 200, fmt.Sprintf(`{"choices":[{"message":{"content":%s},"finish_reason":%q}]}`, quoted, reason)
}

const lenient = "operator = 'not_contains'\nvalue = 'guarantee'"

func TestAFaultUnderStatus200IsRetriedAndNeverJudgedOrCached(t *testing.T) {
	faults := map[string]string{
		"row 0": `"message":{"content":"half"},"finish_reason":"error"`,
		"row 1": `"message":{"content":"half"},"finish_reason":"insufficient_system_resource"`,
		"row 2": `"message":{"content":""},"finish_reason":"stop","error":{"code":502,"message":"provider left"}`,
		"row 3": `"error":"provider left"`,
	}
	b := newBench(t, 4, func(text string) (int, string) { return 200, `{"choices":[{` + faults[text] + `}]}` })
	got := b.run(benchModel+"retries = 1", lenient)
	if got.Errors != 4 || got.calls != 8 || strings.Contains(got.written, "half") || !strings.Contains(got.written, "provider left") {
		t.Errorf("got %+v", got)
	}
}

func TestAReplyCutOffBeforeItsAnswerIsAnError(t *testing.T) {
	contents := map[string]string{"row 0": "", "row 1": "\n\n", "row 2": "<think>Let me see", "row 3": "<think>So.</think>\n", "row 4": "<think>So.</think>It is"}
	b := newBench(t, 5, func(text string) (int, string) { return ends(contents[text], "length") })
	got := b.run(benchModel, lenient)
	if got.Errors != 4 || got.Passed != 1 || got.calls != 5 || !strings.Contains(got.written, "max_completion_tokens") {
		t.Errorf("got %+v", got)
	}
}

func TestAFaultThatWasCachedIsAskedAgain(t *testing.T) {
	b := newBench(t, 3, says)
	b.run(benchModel, lenient)
	b.rewrite(`"row 0","meta":{"finish_reason":"stop"`, `"","meta":{"finish_reason":"length"`)
	b.rewrite(`"row 1","meta":{"finish_reason":"stop"`, `"ro","meta":{"finish_reason":"error"`)
	if got := b.run(benchModel, "assert = 'output == input'"); got.Passed != 3 || got.calls != 2 {
		t.Errorf("got %+v", got)
	}
}

func TestARunStopsOnlyIfItsFirstInputsAreRefusedAlike(t *testing.T) {
	for name, c := range map[string]struct {
		status  int
		message string
		refused int
		stops   bool
	}{
		"a wrong model":         {400, "The model m is not available (request req_7f3aROW)", 40, true},
		"a wrong parameter":     {422, "Extra inputs are not permitted: temprature", 40, true},
		"a firewall for all":    {403, "Sorry, you have been blocked", 40, true},
		"a few bad rows":        {400, "Bad request", 7, false},
		"long rows":             {400, "This model's maximum context length is 8 tokens", 20, false},
		"filtered rows":         {400, "The prompt triggered the content management policy", 20, false},
		"a moderated first row": {403, "m requires moderation. Your input was flagged for harassment", 1, false},
		"a blocked first row":   {403, "Request blocked by the WAF", 1, false},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, 40, func(text string) (int, string) {
				var row int
				if _, _ = fmt.Sscanf(text, "row %d", &row); row >= c.refused {
					return says("fine")
				}
				return c.status, fmt.Sprintf(`{"error":{"message":%q}}`, strings.ReplaceAll(c.message, "ROW", fmt.Sprint(row)))
			})
			got := b.run(benchModel+"concurrency = 1", lenient)
			if c.stops {
				if !errors.Is(got.err, engine.ErrInvalid) || got.calls > 10 || !strings.Contains(got.err.Error(), "refused alike") {
					t.Errorf("got %d calls and %v", got.calls, got.err)
				}
			} else if got.err != nil || got.Errors != c.refused || got.Passed != 40-c.refused {
				t.Errorf("got %+v and %v", got.Test, got.err)
			}
		})
	}
}

func TestRowsThatAloneAreLeftToAskDoNotStopARun(t *testing.T) {
	b := newBench(t, 30, func(text string) (int, string) {
		if len(text) > len("row 9") {
			return 400, `{"error":"no"}`
		}
		return says("fine")
	})
	for range 2 {
		if got := b.run(benchModel+"concurrency = 1", lenient); got.err != nil || got.Passed != 10 {
			t.Errorf("got %+v and %v", got.Test, got.err)
		}
	}
}

func TestParamsGoOutInTheSuitesOrder(t *testing.T) {
	b := newBench(t, 1, says)
	const schema = `params = { top_p = 1, tools = [{ z = 1, a = 2 }], schema = { type = "object", properties = { %s = {}, %s = {} } } }`
	b.run(benchModel+fmt.Sprintf(schema, "reasoning", "answer"), lenient)
	const want = `"top_p":1,"tools":[{"z":1,"a":2}],"schema":{"type":"object","properties":{"reasoning":{},"answer":{}}}}`
	if _, body := b.server.Last(); !strings.HasSuffix(string(body), want) {
		t.Errorf("the server got %s", body)
	}
	if got := b.run(benchModel+fmt.Sprintf(schema, "answer", "reasoning"), lenient); got.calls != 1 {
		t.Error("an answer to a schema in another order was used")
	}
	sorted := `params = { schema = { properties = { answer = {}, reasoning = {} }, type = "object" }, tools = [{ a = 2, z = 1 }], top_p = 1 }`
	if got := b.run(benchModel+sorted, lenient); got.calls != 0 {
		t.Error("an order that changes no answer was asked again")
	}
	b.run(benchModel+"[model.params.z.properties]\nb.y = 1\nb.x = 2\na = 3\n[model.params.a]", lenient)
	if _, body := b.server.Last(); !strings.HasSuffix(string(body), `"z":{"properties":{"b":{"y":1,"x":2},"a":3}},"a":{}}`) {
		t.Errorf("the server got %s", body)
	}
}

func TestRulesSeeASecretThatNoReportOrCacheHolds(t *testing.T) {
	for name, model := range map[string]string{
		"an address": "type = 'openai'\nname = 'm'\nbase_url = '${SERVER}/${DEPLOY}'",
		"a key":      benchModel + "api_key_env = 'DEPLOY'",
		"a header":   "type = 'http'\nurl = '${SERVER}'\nheaders.X-Team = '${DEPLOY}'\noutput = 'response.choices[0].message.content'",
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("DEPLOY", "support")
			b := newBench(t, 1, func(string) (int, string) { return says("Ask support today") })
			for run, calls := range []int{1, 0, 0} {
				got := b.run(model, "operator = 'not_matches'\nvalue = 'sup+ort'")
				if got.Failed != 1 || got.calls != calls || strings.Contains(got.written, "support") || !strings.Contains(got.written, "Ask ******* today") {
					t.Errorf("run %d: got %+v", run, got)
				}
				if run == 1 {
					b.rewrite(`\$\{secret:\w+\}`, "${DEPLOY}")
				}
			}
		})
	}
}

func TestASecretInAnotherFormStaysOutToo(t *testing.T) {
	key := "k3y/" + strings.Repeat("Zq7&", 6)
	t.Setenv("KEY", key)
	inBase64 := base64.StdEncoding.EncodeToString([]byte(key))
	b := newBench(t, 4, func(text string) (int, string) {
		if text == "row 3" {
			return 200, fmt.Sprintf(`{"echo":"%s%s"}`, strings.Repeat("x", 180), key)
		}
		return says(map[string]string{"row 0": inBase64, "row 1": strings.ReplaceAll(key, "&", "&amp;"), "row 2": key}[text])
	})
	for _, model := range []string{
		benchModel + "api_key_env = 'KEY'",
		"type = 'http'\nurl = '${SERVER}'\nheaders.K = '${KEY}'\nrequest = '{messages: [{content: input}]}'\noutput = 'response?.choices?.[0].message.content'",
	} {
		got := b.run(model, "assert = 'output[:12] == input'")
		if got.Failed != 3 || got.Errors != 1 || strings.Contains(got.written, "Zq7") || strings.Contains(got.written, inBase64[:10]) {
			t.Errorf("got %+v", got)
		}
	}
	t.Setenv("KEY", "another value")
	if got := b.run(benchModel+"api_key_env = 'KEY'", lenient); got.calls != 4 {
		t.Errorf("an answer with a secret that cannot be put back was used: %d calls", got.calls)
	}
}

func TestASecretInsidePersonalDataUncoversNoneOfIt(t *testing.T) {
	t.Setenv("DEPLOY", "support")
	b := newBench(t, 1, func(string) (int, string) { return says("Mail jo.support@example.com") })
	got := b.run(benchModel+"headers.X-Team = '${DEPLOY}'", "assert = 'not has_pii(output)'")
	if got.Failed != 1 || !strings.Contains(got.written, "Mail "+strings.Repeat("*", 22)) {
		t.Errorf("got %+v", got)
	}
}
