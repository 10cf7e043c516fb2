package serve

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jostle/jostle/cmd/internal/job"
	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/rules/proxy"
)

func forbidding(word string) string {
	return fmt.Sprintf("[[test]]\nname = 'no word'\noperator = 'not_contains'\nvalue = %q\n", word)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func policyFile(t *testing.T, text string) string {
	return write(t, filepath.Join(t.TempDir(), "policy.toml"), text)
}

type running struct {
	*testing.T
	address  string
	messages chan string
	// signal starts the drain, and wait returns once that has ended.
	signal, wait func()
}

func start(t *testing.T, options Options, firstMessages ...string) *running {
	ctx, cancel := context.WithCancel(t.Context())
	var server sync.WaitGroup
	r := &running{T: t, messages: make(chan string, 100), signal: cancel, wait: server.Wait}
	options.Listen, options.MaxConnections, options.Proxy.MaxBytes = "127.0.0.1:0", 10, 1000
	options.Log = func(line string) { r.messages <- line }
	server.Go(func() {
		if err := Run(ctx, options); err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(server.Wait)
	for _, message := range firstMessages {
		r.await(message)
	}
	r.address = strings.TrimPrefix(r.await("listening on "), "listening on ")
	return r
}

func (r *running) await(part string) string {
	r.Helper()
	for {
		select {
		case message := <-r.messages:
			if strings.Contains(message, part) {
				return message
			}
		case <-time.After(time.Minute):
			r.Fatalf("the server never said %q", part)
		}
	}
}

// expect sends a request, as a POST if it has a body. The status and the answer must have want.
func (r *running) expect(path, body, want string, headers ...string) {
	r.Helper()
	request := must(http.NewRequest(map[bool]string{true: "GET", false: "POST"}[body == ""], r.address+path, strings.NewReader(body)))
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response := must(http.DefaultClient.Do(request))
	defer response.Body.Close()
	if got := fmt.Sprintf("%d %s", response.StatusCode, must(io.ReadAll(response.Body))); !strings.Contains(got, want) {
		r.Errorf("%s %s: got %s, want %s", path, body, got, want)
	}
}

func upstream(t *testing.T, handler http.HandlerFunc) proxy.Options {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return proxy.Options{Upstream: server.URL}
}

func TestCheckAndItsMetrics(t *testing.T) {
	r := start(t, Options{Policy: policyFile(t, forbidding("zebra"))})
	r.expect("/v1/check", `{"output": "horse"}`, `200 {"allow":true,"output":"horse","violations":[]}`)
	r.expect("/v1/check", `{"output": "zebra"}`, `200 {"allow":false,"violations":[{"test":"no word"`)
	r.expect("/v1/check", `{"output"`, `400 {"allow":false`)
	r.expect("/v1/check", strings.Repeat(" ", 1001), `413 {"allow":false`)
	r.expect("/v1/check", "", `405 {"allow":false`)
	r.expect("/v1/chat/completions", "{}", `404 {"allow":false`)
	for _, line := range []string{`outcome="allow"} 1`, `outcome="block"} 1`, `outcome="error"} 2`, `jostle_violations_total{action="block",test="no word"} 1`} {
		r.expect("/metrics", "", line)
	}
}

func TestTheTokenGuardsAllButHealthAndStaysHere(t *testing.T) {
	r := start(t, Options{Policy: policyFile(t, forbidding("zebra")), Token: "letmein", Proxy: upstream(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"choices":[{"message":{"content":"[%s%s]"}}]}`, r.Header.Get("Authorization"), r.Header.Get(tokenHeader))
	})})
	r.expect("/healthz", "", "200 ok")
	for _, path := range []string{"/v1/check", "/metrics", "/v1/chat/completions"} {
		r.expect(path, "{}", "401 ")
		r.expect(path, "{}", "401 ", "Authorization", "Bearer letmei", tokenHeader, "letmeinn")
	}
	r.expect("/v1/check", `{"output": ""}`, "200 ", "Authorization", "Bearer letmein")
	r.expect("/v1/chat/completions", "{}", `"[Bearer key]"`, "Authorization", "Bearer key", tokenHeader, "letmein")
	r.expect("/v1/chat/completions", "{}", `"[]"`, "Authorization", "Bearer letmein")
}

func TestReloadKeepsTheLastGoodPolicy(t *testing.T) {
	t.Parallel()
	path, hangUps := policyFile(t, forbidding("zebra")), make(chan os.Signal)
	r := start(t, Options{Policy: path, Reload: hangUps})
	write(t, path, forbidding("ox"))
	r.await("reloaded")
	for _, wrong := range []string{"[[test", "", forbidding("cat") + "examples = { fail = ['dog'] }"} {
		write(t, path, wrong)
		r.await("the old policy stays")
		r.expect("/v1/check", `{"output": "ox"}`, `"allow":false`)
	}
	r.expect("/metrics", "", "jostle_policy_stale 1")

	write(t, path, `test = [{assert = "matches_schema(output, 'schema.json')"}]`)
	r.await("the old policy stays")
	write(t, filepath.Join(filepath.Dir(path), "schema.json"), `{"type": "array"}`)
	r.await("reloaded")
	r.expect("/v1/check", `{"output": "[\"ox\"]"}`, `"allow":true`)
	hangUps <- os.Interrupt
	r.await("reloaded")
	r.expect("/metrics", "", "jostle_policy_stale 0")
}

func TestDrainingLetsAStreamEndOrTellsItsClient(t *testing.T) {
	for drain, want := range map[time.Duration]string{time.Minute: `"content":"Hi"`, 0: `"error"`} {
		goOn := make(chan struct{})
		r := start(t, Options{Policy: policyFile(t, `test = [{name = "short", assert = "len(output) < 9"}]`), Drain: drain, Proxy: upstream(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/event-stream")
			w.(http.Flusher).Flush()
			<-goOn
			fmt.Fprint(w, `data: {"choices":[{"delta":{"content":"Hi"},"finish_reason":"stop"}]}`)
		})}, `the test "short" needs the whole reply`)
		response := must(http.Post(r.address+"/v1/chat/completions", "", strings.NewReader("{}")))
		r.signal()
		if r.await("draining"); drain == 0 {
			r.wait()
		}
		close(goOn)
		if got := string(must(io.ReadAll(response.Body))); !strings.Contains(got, want) {
			t.Errorf("with %s to drain, got %s", drain, got)
		}
		response.Body.Close()
	}
}

func TestTheLogIsMaskedAndARunReadsIt(t *testing.T) {
	const card = "4111 1111 1111 1111"
	path := policyFile(t, forbidding("zebra")+`
[[test]]
name = "no pet"
operator = "not_contains"
value = "rabbit"
[[test]]
assert = "not has_pii(output)"
[[test]]
assert = "not (output endsWith 'private')"
redact = true
`)
	log := filepath.Join(t.TempDir(), "log.jsonl")
	r := start(t, Options{Policy: path, DecisionLog: log, Proxy: upstream(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"choices":[{"message":{"content":"A zebra"}}]}`)
	})})
	r.expect("/v1/check", `{"output": "A zebrabbit", "more": {"notes": ["zebra", "`+card+`", 4111111111111111]}, "id": 12345678901234567}`, "200")
	r.expect("/v1/check", `{"output": "This is private"}`, "200")
	r.expect("/v1/check", `{"output": "`+card, "400")
	r.expect("/v1/chat/completions", `{"messages": [{"role": "user", "content": "Mine is `+card+`"}]}`, "content_filter")
	text := string(must(os.ReadFile(log)))
	for part, want := range map[string]bool{
		"zeb": false, "bit": false, "4111": false, "This is": false,
		`"output":"A *********"`: true, `"id":12345678901234567`: true, `"input":"Mine is *`: true, `"door":"chat","stage":"reply","allow":false`: true,
	} {
		if strings.Contains(text, part) != want {
			t.Errorf("has %s is not %t:\n%s", part, want, text)
		}
	}
	review := policyFile(t, `test = [{assert = "row.jostle.allow"}]`)
	report, err := job.Job{Suite: review, Data: []string{log}, NoCache: true}.Run(t.Context(), engine.Options{})
	if err != nil || report.Rows != 4 || report.Tests[0].Failed != 4 {
		t.Errorf("got %+v and %v", report, err)
	}
}

func TestALineIsAnsweredBeforeTheNextComes(t *testing.T) {
	policy := must(Load(t.Context(), policyFile(t, forbidding("zebra")), nil))
	in, toIn := io.Pipe()
	fromOut, out := io.Pipe()
	defer toIn.Close()
	go policy.CheckLines(t.Context(), in, out, 100_000) //nolint:errcheck // Its answers are read below.
	answers := bufio.NewScanner(fromOut)
	for _, c := range [][2]string{
		{"\uFEFF{\"output\": \"a\"}\r\n{\"out", `"allow":true`},
		{"put\": \"" + strings.Repeat("a", 90_000) + "zebra\"}\n", `"no word"`},
		{strings.Repeat(" ", 200_000) + "\n", "over the limit"},
		{"{\"output\": \"b\"}\n", `"output":"b"`},
	} {
		if fmt.Fprint(toIn, c[0]); !answers.Scan() || !strings.Contains(answers.Text(), c[1]) {
			t.Errorf("got %s, want %s", answers.Text(), c[1])
		}
	}
}

func TestAPluginsCheckOutlastsAReload(t *testing.T) {
	t.Setenv("JOSTLE_CACHE_DIR", t.TempDir())
	greeting := func(word string) string {
		return fmt.Sprintf("test = [{assert = \"output == abi1.greet('Ada')\"}]\nplugins.abi1 = {path = %q, config = {greeting = %q}}",
			must(filepath.Abs("../../../plugins/testdata/abi1.wasm")), word)
	}
	path, called, reloaded := policyFile(t, greeting("Hello")), make(chan struct{}), make(chan struct{})
	r := start(t, Options{Policy: path, Proxy: upstream(t, func(w http.ResponseWriter, _ *http.Request) {
		close(called)
		<-reloaded
		fmt.Fprint(w, `{"choices":[{"message":{"content":"Hello Ada"}}]}`)
	})})
	r.expect("/v1/check", `{"output": "Hello Ada"}`, `"allow":true`)
	var request sync.WaitGroup
	request.Go(func() { r.expect("/v1/chat/completions", "{}", `"content":"Hello Ada"`) })
	<-called
	write(t, path, greeting("Hi"))
	r.await("reloaded")
	r.expect("/v1/check", `{"output": "Hello Ada"}`, `"allow":false`)
	close(reloaded)
	request.Wait()
}
