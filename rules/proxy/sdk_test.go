//go:build integration

package proxy_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/jostle/jostle/rules/proxy"
	"github.com/tidwall/gjson"
)

// answer is what an SDK made of one reply.
type answer struct {
	API, Prompt, Text, Arguments, Error string
	Streamed, Filtered                  bool
}

func askSDKs(t *testing.T, policy, upstream, model, apis string, prompts ...string) (answers []answer) {
	t.Helper()
	server := httptest.NewServer(newProxy(t, compile(t, policy), proxy.Options{Upstream: upstream}))
	defer server.Close()
	cmd := exec.CommandContext(t.Context(), "python", append([]string{"testdata/clients.py", server.URL, model, apis}, prompts...)...)
	cmd.Stderr = os.Stderr
	output, err := cmd.Output()
	for line := range strings.Lines(string(output)) {
		answers = append(answers, answer{})
		if err := json.Unmarshal([]byte(line), &answers[len(answers)-1]); err != nil {
			t.Fatal(err)
		}
	}
	if want := 2 * len(prompts) * (1 + strings.Count(apis, ",")); err != nil || len(answers) != want {
		t.Fatalf("got %d answers of %d, and %v", len(answers), want, err)
	}
	return answers
}

func TestTheSDKsWorkThroughTheProxy(t *testing.T) {
	t.Parallel()
	scripts := map[string]script{
		"mask":  {letters("Hm, " + ticket), letters(`{"to":"\u0023123-éé"}`), [][]string{letters("See #12"), letters("3-éé now.")}},
		"block": saying("It is " + codeWord + "."),
		"tool":  {arguments: letters(`{"to":"` + codeWord + `"}`)},
		"die":   saying("See #123"),
	}
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		request := gjson.ParseBytes(body)
		prompt, f := request.Get("input").Str+request.Get("messages.0.content").Str, formats[strings.Replace(path.Base(r.URL.Path), "completions", "chat", 1)]
		if r.Header.Get("Authorization") != "Bearer key" && r.Header.Get("X-Api-Key") != "key" {
			t.Errorf("the client's key did not come: %v", r.Header)
		}
		reply := encode(f.whole(scripts[prompt]))
		if request.Get("stream").Bool() {
			w.Header().Set("Content-Type", "text/event-stream")
			reply = eventStream(f.events(scripts[prompt])...)
		}
		if prompt == "die" {
			reply = reply[:len(reply)/2]
		}
		fmt.Fprint(w, reply)
	}))
	defer model.Close()
	policy := flowing + "[[test]]\ncolumn = 'input'\noperator = 'not_equals'\nvalue = 'rude'\n"
	for _, got := range askSDKs(t, policy, model.URL, "m", "chat,responses,messages", "mask", "block", "tool", "rude", "die") {
		want := answer{API: got.API, Prompt: got.Prompt, Streamed: got.Streamed, Arguments: "[]", Filtered: true}
		switch {
		case got.Prompt == "mask":
			want.Text, want.Arguments, want.Filtered = "See "+stars+" now.", `[{"to": "`+stars+`"}]`, false
		case got.Prompt == "block" && got.Streamed:
			want.Text = "It is "
		case got.Prompt == "die" && strings.Contains(got.Error, "cannot be read"):
			want.Error, want.Arguments, want.Filtered = got.Error, "", false
		}
		if got != want {
			t.Errorf("got  %+v\nwant %+v", got, want)
		}
	}
}

func TestARealServerWorksThroughTheProxy(t *testing.T) {
	t.Parallel()
	const model = "HuggingFaceTB/SmolLM2-135M-Instruct"
	const policy = `test = [{operator = "not_contains", value = "aris", action = "mask"}, {operator = "not_contains", value = "Rome"}]`
	const france, italy = "What is the capital of France?", "What is the capital of Italy?"
	for _, got := range askSDKs(t, policy, startTransformers(t, model), model, "chat,responses", france, italy) {
		right := got.Filtered && !strings.Contains(got.Text, "Rom") && got.Streamed == (got.Text != "")
		if got.Prompt == france {
			right = !got.Filtered && strings.HasPrefix(got.Text, "The capital of France is P****")
		}
		if !right {
			t.Errorf("got %+v", got)
		}
	}
}

func startTransformers(t *testing.T, model string) (url string) {
	free := httptest.NewServer(nil)
	free.Close()
	port := fmt.Sprint(free.Listener.Addr().(*net.TCPAddr).Port)
	cmd := exec.CommandContext(t.Context(), "transformers", "serve", model, "--host=127.0.0.1", "--port="+port, "--dtype=float32", "--device=cpu")
	cmd.Env = append(os.Environ(), "OMP_NUM_THREADS=1")
	var log []byte
	exited := make(chan struct{})
	go func() { log, _ = cmd.CombinedOutput(); close(exited) }()
	t.Cleanup(func() { <-exited })
	for tick := time.Tick(200 * time.Millisecond); ; {
		select {
		case <-exited:
			t.Fatalf("transformers serve ended:\n%s", log)
		case <-tick:
			if response, err := http.Get(free.URL + "/health"); err == nil {
				response.Body.Close()
				return free.URL
			}
		}
	}
}
