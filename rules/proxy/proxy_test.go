package proxy_test

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jostle/jostle/rules/proxy"
	"github.com/tidwall/gjson"
	"pgregory.net/rapid"
)

const chatPath = "/v1/chat/completions"

func TestTextLeavesBeforeTheUpstreamEnds(t *testing.T) {
	for name, f := range formats {
		t.Run(name, func(t *testing.T) {
			first, rest, _ := strings.Cut(eventStream(f.events(script{parts: [][]string{{"Hello #1", "ENDING"}}})...), "ENDING")
			from, to := io.Pipe()
			server := httptest.NewServer(newProxy(t, compile(t, flowing), proxy.Options{Transport: replying(200, from, "Content-Type", "text/event-stream")}))
			defer server.Close()
			defer to.Close()
			go io.WriteString(to, first) //nolint:errcheck // The reading below would fail.
			response, err := http.Post(server.URL+f.path, "", strings.NewReader("{}"))
			if err != nil {
				t.Fatal(err)
			}
			defer response.Body.Close()
			for lines := bufio.NewScanner(response.Body); !strings.Contains(lines.Text(), `"Hello "`); {
				if !lines.Scan() {
					t.Fatal("the start of the text never came")
				}
			}
			if _, err := io.WriteString(to, "!"+rest); err != nil {
				t.Fatal(err)
			}
		})
	}
}

func TestRulesSeeTheMessageAndTheToolCalls(t *testing.T) {
	policy := compile(t, `
[data]
input = "prompt"
output = "response"
[[test]]
name = "refunds need asking for"
assert = "none(row.tool_calls, .name == 'send' and .arguments.amount > 100) or input contains 'refund'"
[[test]]
name = "says something"
where = "len(row.tool_calls) == 0"
assert = "len(output) > 0"
`+flowing)
	eachWay(t, func(t *testing.T, f format, _ bool, says func(script) upstream) {
		for _, c := range []struct {
			message, arguments string
			filtered           bool
		}{{"hi", `{"amount":50}`, false}, {"hi", `{"amount":500}`, true}, {"a refund", `{"amount":500}`, false}} {
			history := []any{obj{"role": "user", "content": "a refund"}, obj{"role": "user", "content": []any{obj{"type": "text", "text": c.message}}}}
			handler := newProxy(t, policy, proxy.Options{Transport: says(script{reasoning: letters("Hm"), arguments: letters(c.arguments)})})
			h := f.hear(t, post(handler, f.path, obj{"messages": history, "input": history}))
			if h.filtered != c.filtered || (h.arguments == c.arguments) == c.filtered {
				t.Errorf("%+v: got %+v", c, h)
			}
		}
		if h := f.hear(t, through(t, policy, f.path, says(saying("A "+ticket)))); h.text() != "A "+stars {
			t.Errorf("got %+v", h)
		}
	})
}

func TestInputRulesRunBeforeTheCall(t *testing.T) {
	policy := compile(t, strings.ReplaceAll(flowing, "operator", "column = 'input'\noperator"))
	eachWay(t, func(t *testing.T, f format, streamed bool, says func(script) upstream) {
		var sent []byte
		handler := newProxy(t, policy, proxy.Options{Transport: upstream(func(r *http.Request) (*http.Response, error) {
			sent, _ = io.ReadAll(r.Body)
			return says(saying("Hi"))(r)
		})})
		request := func(earlier string) obj {
			parts := []any{obj{"type": "text", "text": "é"}, obj{"type": "image"}, obj{"type": "text", "text": earlier}}
			history := []any{obj{"role": "user", "content": parts}, obj{"role": "assistant", "content": "Yes"}, obj{"role": "user", "content": "And?"}}
			return obj{map[bool]string{true: "input", false: "messages"}[f.path == "/v1/responses"]: history, "stream": streamed}
		}
		if h := f.hear(t, post(handler, f.path, request(codeWord))); !h.filtered || sent != nil {
			t.Errorf("got %+v, and the upstream %s", h, sent)
		}
		if h := f.hear(t, post(handler, f.path, request("Is "+ticket+" done?"))); h.text() != "Hi" || string(sent) != encode(request("Is "+stars+" done?")) {
			t.Errorf("got %+v, and the upstream %s", h, sent)
		}
	})
}

func TestEachChoiceHasItsOwnVerdict(t *testing.T) {
	policy := compile(t, flowing)
	whole := through(t, policy, chatPath, sending(obj{"choices": []any{
		obj{"index": 0, "message": obj{"content": codeWord}, "finish_reason": "stop"},
		obj{"index": 1, "message": obj{"content": ticket}, "finish_reason": "stop"},
	}})).Body.String()
	if got := gjson.Get(whole, "choices.#.[message.content,finish_reason]").Raw; got != `[["","content_filter"],["`+stars+`","stop"]]` {
		t.Errorf("got %s", whole)
	}
	var events []any
	for i, char := range letters(codeWord) {
		events = append(events, chunk(0, obj{"content": char}, nil), chunk(1, obj{"content": letters(ticket)[i]}, nil))
	}
	events = append(events, chunk(0, obj{"content": "more"}, "stop"), chunk(1, obj{}, "stop"), obj{"choices": []any{}, "usage": obj{"total_tokens": 7}}, "[DONE]")
	stream := post(newProxy(t, policy, proxy.Options{Transport: streaming(eventStream(events...))}), chatPath, obj{"n": 2}).Body.String()
	var got [2]string
	for _, event := range eventsOf(stream) {
		got[event.Get("choices.0.index").Int()] += event.Get("choices.0.delta.content").Str + event.Get("choices.0.finish_reason").Str
	}
	if got != [2]string{"content_filter", stars + "stop"} || !strings.Contains(stream, `"total_tokens":7`) {
		t.Errorf("got %q of %s", got, stream)
	}
}

// Each reply has TEXT in one more place, and in a stream HEAD and TAIL are its halves.
func TestNoOtherPlaceCarriesAMatch(t *testing.T) {
	const (
		message  = `{"type":"message_start","message":{"content":[]}}`
		stop     = `{"type":"content_block_stop","index":0}` + "\n" + `{"type":"message_stop"}`
		created  = `{"type":"response.created","response":{"id":"r"}}` + "\n"
		added    = created + `{"type":"response.output_item.added","output_index":0,"item":{"type":"message","content":[]}}` + "\n"
		complete = "\n" + `{"type":"response.completed","response":{"id":"r","output":[]}}`
	)
	deltas := func(delta string) string {
		one := `{"choices":[{"delta":` + delta + `}]}` + "\n"
		return strings.Replace(one, "TEXT", "HEAD", 1) + strings.Replace(one, "TEXT", "TAIL", 1) + "[DONE]"
	}
	for path, replies := range map[string][]string{
		chatPath: {
			`{"choices":[{"message":{"refusal":"TEXT"}}]}`,
			`{"choices":[{"message":{"annotations":[{"url_citation":{"title":"TEXT"}}]}}]}`,
			`{"choices":[{"message":{"function_call":{"name":"f","arguments":"{\"TEXT\":1"}}}]}`,
			`{"choices":[{"message":{"tool_calls":[{"function":{"name":"TEXT"}}]}}]}`,
			`{"choices":[{"message":{"tool_calls":[{"custom":{"name":"f","input":"TEXT"}}]}}]}`,
			`{"choices":[{"message":{"new":{"deep":["TEXT"]}}}]}`,
			`{"choices":[{"message":{}}],"citations":["TEXT"]}`,
			`{"choices":[{"message":{}}],"model":"TEXT"}`,
			deltas(`{"refusal":"TEXT"}`), deltas(`{"reasoning":"TEXT"}`), deltas(`{"new":"TEXT"}`),
			deltas(`{"reasoning_details":[{"type":"reasoning.text","index":0,"text":"TEXT"}]}`),
			deltas(`{"thinking_blocks":[{"type":"thinking","thinking":"TEXT","signature":""}]}`),
			deltas(`{"provider_specific_fields":{"thinking_blocks":[{"type":"thinking","thinking":"TEXT"}]}}`),
			deltas(`{"function_call":{"arguments":"TEXT"}}`),
			deltas(`{"tool_calls":[{"function":{"arguments":"TEXT"}}]}`),
			`{"error":{"message":"TEXT"}}` + "\n",
		},
		"/v1/messages": {
			`{"content":[{"type":"text","text":"","citations":[{"cited_text":"TEXT"}]}]}`,
			`{"content":[{"type":"tool_use","name":"f","input":{"id":"TEXT"}}]}`,
			`{"content":[{"type":"web_search_tool_result","content":[{"title":"TEXT"}]}]}`,
			`{"content":[],"stop_details":{"explanation":"TEXT"}}`,
			`{"type":"message_start","message":{"content":[{"type":"text","text":"TEXT"}]}}` + "\n" + `{"type":"message_stop"}`,
			message + "\n" + `{"type":"content_block_start","index":0,"content_block":{"type":"text","text":"HEAD"}}` + "\n" +
				`{"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"TAIL"}}` + "\n" + stop,
			message + "\n" + `{"type":"content_block_start","index":0,"content_block":{"type":"text","text":""}}` + "\n" +
				`{"type":"content_block_delta","index":0,"delta":{"type":"citations_delta","citation":{"cited_text":"TEXT"}}}` + "\n" + stop,
			message + "\n" + `{"type":"content_block_start","index":0,"content_block":{"type":"tool_use","input":{"a":"TEXT"}}}` + "\n" + stop,
			message + "\n" + `{"type":"error","error":{"type":"overloaded_error","message":"TEXT"}}`,
		},
		"/v1/responses": {
			`{"output":[{"type":"message","content":[{"type":"refusal","refusal":"TEXT"}]}]}`,
			`{"output":[{"type":"message","content":[{"type":"output_text","text":"","annotations":[{"url":"TEXT"}]}]}]}`,
			`{"output":[{"type":"reasoning","content":[{"type":"reasoning_text","text":"TEXT"}]}]}`,
			`{"output":[{"type":"web_search_call","action":{"query":"TEXT"}}]}`,
			`{"output":[],"output_text":"TEXT"}`,
			added + `{"type":"response.refusal.delta","delta":"HEAD"}` + "\n" + `{"type":"response.refusal.delta","delta":"TAIL"}` + complete,
			added + `{"type":"response.output_text.done","text":"TEXT"}` + complete,
			added + `{"type":"response.output_text.annotation.added","annotation":{"title":"TEXT"}}` + complete,
			created + `{"type":"response.completed","response":{"output":[{"type":"message","content":[{"type":"output_text","text":"TEXT"}]}]}}`,
			created + `{"type":"response.output_item.done","item":{"type":"custom_tool_call","input":"TEXT"}}` + complete,
			created + `{"type":"response.failed","response":{"error":{"message":"TEXT"}}}`,
			created + `{"type":"error","message":"TEXT"}`,
		},
	} {
		for _, source := range []string{flowing, waiting} {
			policy := compile(t, source)
			for _, reply := range replies {
				send := func(head, tail string) string {
					body := strings.NewReplacer("TEXT", head+tail, "HEAD", head, "TAIL", tail).Replace(reply)
					if strings.Contains(body, "\n") {
						return through(t, policy, path, streaming("data: "+strings.ReplaceAll(body, "\n", "\n\ndata: ")+"\n\n")).Body.String()
					}
					return through(t, policy, path, sending(body)).Body.String()
				}
				if got := send("#12", "3-éé"); strings.Contains(got, "#") || !strings.Contains(got, stars) {
					t.Errorf("%s\nis not masked:\n%s", reply, got)
				}
				got := send("Zeb", "ra😀Z")
				if ended := strings.Contains(got, "content_filter") || strings.Contains(got, `:"refusal"`) || strings.Contains(got, "withheld"); !ended || strings.Contains(got, "Zeb") {
					t.Errorf("%s\nis not blocked:\n%s", reply, got)
				}
			}
		}
	}
}

func TestArgumentsStayJSONWhenMasked(t *testing.T) {
	policy := compile(t, `test = [{name = "no", operator = "not_matches", action = "mask", value = '\b9\d{5}\b|http:\S+|^exact$|pin\W+\d+'}]`)
	for arguments, want := range map[string]string{
		`{"n": 912345, "m": 12}`:         `{"n": "******", "m": 12}`,
		`{"a":"x\n912345","a":"exact"}`:  `{"a":"x\n******","a":"*****"}`,
		`{"url":"http:\/\/a","b":"c"}`:   `{"url":"********","b":"c"}`,
		`{"pin": "1234", "b": true}`:     `{"***": "****", "b": true}`,
		`{"cut": "\u003912345`:           `{"cut": "******`,
		`{"fine": "\u00e9\ud83d\ude00"}`: `{"fine": "\u00e9\ud83d\ude00"}`,
	} {
		f := formats["chat"]
		if got := f.hear(t, through(t, policy, f.path, sending(f.whole(script{arguments: []string{arguments}})))).arguments; got != want {
			t.Errorf("%s became %s, want %s", arguments, got, want)
		}
	}
}

func TestACharacterSplitBetweenDeltasIsWhole(t *testing.T) {
	stream := eventStream(`{"choices":[{"delta":{"content":"Zebra\ud83d"}}]}`, `{"choices":[{"delta":{"content":"\ude00Z"}}]}`, "[DONE]")
	if h := formats["chat"].hear(t, through(t, compile(t, flowing), chatPath, streaming(stream))); !h.filtered || h.text() != "" {
		t.Errorf("got %+v", h)
	}
}

func TestRulesAreNotAboutTheProtocol(t *testing.T) {
	policy := compile(t, `test = [{name = "no", operator = "not_matches", value = 'assistant|_1|c2ln|function'}]`)
	eachWay(t, func(t *testing.T, f format, _ bool, says func(script) upstream) {
		if h := f.hear(t, through(t, policy, f.path, says(script{letters("Hm"), letters("{}"), [][]string{{"Hi"}}}))); h.filtered || h.text() != "Hi" {
			t.Errorf("got %+v", h)
		}
	})
	const echo = `{"instructions":"Never say assistant.","output":[]}`
	if got := through(t, policy, "/v1/responses", sending(echo)).Body.String(); got != echo {
		t.Errorf("got %s", got)
	}
}

func TestWhatCannotBeReadIsNotPassedOn(t *testing.T) {
	policy := compile(t, flowing)
	text := func(body string) io.Reader { return strings.NewReader(body) }
	fine := `{"choices":[{"message":{"content":"SECRET"}}]}`
	for name, u := range map[string]upstream{
		"not JSON":          sending("SECRET"),
		"cut short":         sending(fine[:len(fine)-2]),
		"two values":        sending(fine + fine),
		"not UTF-8":         sending(strings.Replace(fine, "T", "T\xff", 1)),
		"another API":       sending(`{"content":"SECRET"}`),
		"a key twice":       sending(`{"choices":[{"message":{"content":"SECRET","cont\u0065nt":""}}]}`),
		"another case":      sending(`{"choices":[{"message":{"content":"","Content":"SECRET"}}]}`),
		"content in parts":  sending(`{"choices":[{"message":{"content":["SECRET"]}}]}`),
		"audio":             sending(`{"choices":[{"message":{"audio":{"data":"SECRET","transcript":""}}}]}`),
		"too large":         sending(fine + strings.Repeat(" ", 1000)),
		"brotli":            replying(200, text(fine), "Content-Encoding", "br"),
		"a redirect":        replying(307, text(fine), "Location", "http://SECRET.invalid"),
		"no answer":         func(*http.Request) (*http.Response, error) { return nil, errors.New(`malformed response "SECRET"`) },
		"a bad event":       streaming("data: SECRET\n\n"),
		"a long event":      streaming(eventStream(chunk(0, obj{"content": strings.Repeat("SECRET", 200)}, "stop"))),
		"an endless stream": streaming(strings.Repeat(": wait\n", 2000) + eventStream(chunk(0, obj{"content": "SECRET"}, "stop"))),
		"a delta's case":    streaming(eventStream(chunk(0, obj{"CONTENT": "SECRET"}, "stop"))),
		"streamed audio":    streaming(eventStream(chunk(0, obj{"audio": obj{"transcript": "SECRET"}}, "stop"))),
		"text after an end": streaming(eventStream(chunk(0, obj{}, "stop"), chunk(0, obj{"content": "SECRET"}, nil))),
	} {
		var outcome proxy.Outcome
		reply := post(newProxy(t, policy, proxy.Options{Transport: u, MaxBytes: 1000, Observe: func(o proxy.Outcome) { outcome = o }}), chatPath, "{}")
		if got := fmt.Sprint(reply.Header(), reply.Body); strings.Contains(got, "SECRET") || !strings.Contains(got, "api_error") || outcome.Decision.Error == "" {
			t.Errorf("%s: got %s, with the outcome %+v", name, got, outcome)
		}
	}
}

func TestUnknownEventsAndTokenIDsAreDropped(t *testing.T) {
	for name, f := range formats {
		events := f.events(saying("Hi"))
		unknown := obj{"type": "response.new.delta", "delta": "SECRET", "choices": []any{obj{"token_ids": []int{31337}, "text": "SECRET"}}}
		reply := through(t, compile(t, flowing), f.path, streaming(": SECRET\n"+eventStream(events[0], unknown)+eventStream(events[1:]...)))
		if got := reply.Body.String(); f.hear(t, reply).text() != "Hi" || strings.Contains(got, "SECRET") || strings.Contains(got, "31337") {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestErrorsKeepTheirStatusAndAreChecked(t *testing.T) {
	var zipped bytes.Buffer
	zip := gzip.NewWriter(&zipped)
	fmt.Fprint(zip, `{"error":{"message":"\u0023123-éé failed"}}`)
	zip.Close()
	policy := compile(t, flowing)
	reply := through(t, policy, chatPath, replying(429, &zipped, "Content-Encoding", "gzip", "Retry-After", "3", "X-Debug", ticket))
	if got := reply.Body.String(); reply.Code != 429 || got != `{"error":{"message":"`+stars+` failed"}}` || reply.Header().Get("Retry-After") != "3" || reply.Header().Get("X-Debug") != "" {
		t.Errorf("got %d %v %s", reply.Code, reply.Header(), got)
	}
	reply = through(t, policy, chatPath, replying(503, strings.NewReader("<p>"+ticket)))
	if got := gjson.Get(reply.Body.String(), "error.message").Str; reply.Code != 503 || got != "jostle: the upstream says: <p>"+stars {
		t.Errorf("got %d %s", reply.Code, reply.Body)
	}
}

func TestWhereARequestGoes(t *testing.T) {
	var sent *http.Request
	handler := newProxy(t, compile(t, flowing), proxy.Options{
		Upstream: "https://upstream.invalid/base/v1/", Pass: []string{"/v1/models", "/v1/chat/"}, MaxBytes: 400,
		Transport: upstream(func(r *http.Request) (*http.Response, error) { sent = r; return sending(wholeChat(script{}))(r) }),
	})
	const base = "200 https://upstream.invalid/base/v1"
	for _, c := range [][4]string{
		{"POST", "/v1/chat/completions?api-version=1", "{}", base + "/chat/completions?api-version=1"},
		{"POST", "http://other.invalid/chat/completions", "{}", base + "/chat/completions"},
		{"GET", "/v1/models", "", base + "/models"},
		{"GET", "/v1/chat/stored", "", base + "/chat/stored"},
		{"GET", "/v1/models/m", "", "404"},
		{"POST", "/v1/completions", "{}", "404"},
		{"POST", "/v1/chat/../completions", "{}", "404"},
		{"POST", "/v1/chat/%252e%252e/completions", "{}", "404"},
		{"POST", "/v1/chat/completions/", "{}", "404"},
		{"POST", "/v1/chat/Completions", "{}", "404"},
		{"GET", "/v1/messages", "", "405"},
		{"POST", "/v1/messages", "[]", "400"},
		{"POST", "/v1/messages", `{"messages":[],"Messages":[]}`, "400"},
		{"POST", "/v1/messages", `{"messages":[{"role":"user","content":"a","content":"b"}]}`, "400"},
		{"POST", "/v1/messages", "{}" + strings.Repeat(" ", 400), "413"},
	} {
		sent = nil
		request, reply := httptest.NewRequest(c[0], c[1], strings.NewReader(c[2])), httptest.NewRecorder()
		request.Header = http.Header{"Authorization": {"Bearer key"}, "Connection": {"Upgrade, X-Hop"}, "Upgrade": {"websocket"}, "X-Hop": {"1"}}
		handler.ServeHTTP(reply, request)
		got := fmt.Sprint(reply.Code)
		if sent != nil {
			got += " " + sent.URL.String()
			if headers := fmt.Sprint(sent.Header); headers != "map[Accept-Encoding:[identity] Authorization:[Bearer key]]" || sent.Host != "upstream.invalid" {
				t.Errorf("%q: sent %s to %s", c, headers, sent.Host)
			}
		}
		if got != c[3] {
			t.Errorf("%q: got %s", c, got)
		}
	}
}

func TestASilentUpstreamTimesOut(t *testing.T) {
	silent := upstream(func(r *http.Request) (*http.Response, error) { <-r.Context().Done(); return nil, r.Context().Err() })
	reply := post(newProxy(t, compile(t, flowing), proxy.Options{Transport: silent, Timeout: time.Millisecond}), chatPath, "{}")
	if reply.Code != http.StatusGatewayTimeout || !strings.Contains(reply.Body.String(), "limit of 1ms") {
		t.Errorf("got %d %s", reply.Code, reply.Body)
	}
}

func TestWrongOptionsAreRefused(t *testing.T) {
	for _, options := range []proxy.Options{
		{}, {Upstream: "api.example.com"}, {Upstream: "ftp://example.com"}, {Upstream: "https://me:SECRET@example.com"},
		{Upstream: "https://example.com?key=SECRET"}, {Upstream: "https://example.com", Pass: []string{"v1/models"}},
	} {
		if _, err := proxy.New(compile(t, flowing), options); err == nil || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%+v: got %v", options, err)
		}
	}
}

func TestEachReplyHasOneOutcome(t *testing.T) {
	policy := compile(t, flowing)
	eachWay(t, func(t *testing.T, f format, _ bool, says func(script) upstream) {
		for want, s := range map[string]script{
			"true 0 0;":  saying("Hi"),
			"true 1 1;":  {reasoning: letters(ticket), parts: [][]string{{ticket}}},
			"false 1 0;": saying(codeWord),
			"false 0 1;": {arguments: letters(`{"a":"` + codeWord + `"}`)},
		} {
			var got string
			observe := func(o proxy.Outcome) {
				got += fmt.Sprint(o.Decision.Allow, len(o.Decision.Violations), len(o.Elsewhere), ";")
			}
			if post(newProxy(t, policy, proxy.Options{Transport: says(s), Observe: observe}), f.path, "{}"); got != want {
				t.Errorf("%+v: got %s, want %s", s, got, want)
			}
		}
	})
}

func TestALongRequestArrivesWholeAndIsNotKept(t *testing.T) {
	const size = 8 << 20
	liveBytes := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if n, err := io.Copy(io.Discard, r.Body); n != size || err != nil {
			t.Errorf("got %d bytes, and %v", n, err)
		}
		w.Header().Set("Content-Type", "text/event-stream")
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	}))
	defer model.Close()
	server := httptest.NewServer(newProxy(t, compile(t, flowing), proxy.Options{Upstream: model.URL}))
	defer server.Close()
	before := liveBytes()
	from, to := io.Pipe()
	go func() { fmt.Fprint(to, `{"model":"m"}`+strings.Repeat(" ", size-13)); to.Close() }()
	response, err := http.Post(server.URL+chatPath, "", from)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if kept := liveBytes() - before; kept > size/2 {
		t.Errorf("an open stream keeps %d bytes", kept)
	}
}

func TestTheServersWriteTimeoutDoesNotCountTheWaitForTheModel(t *testing.T) {
	eachWay(t, func(t *testing.T, f format, _ bool, says func(script) upstream) {
		server := httptest.NewUnstartedServer(newProxy(t, compile(t, flowing), proxy.Options{Transport: says(saying("!"))}))
		server.Config.WriteTimeout = time.Nanosecond
		server.Start()
		defer server.Close()
		response, err := http.Post(server.URL+f.path, "", strings.NewReader("{}"))
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		if body, err := io.ReadAll(response.Body); err != nil || !bytes.Contains(body, []byte(`"!"`)) {
			t.Errorf("got %s and %v", body, err)
		}
	})
}

func TestAToolCallThatNeverEndsIsAnError(t *testing.T) {
	f := formats["responses"]
	reply := through(t, compile(t, flowing), f.path, streaming(eventStream(
		obj{"type": "response.created", "response": responseWith("in_progress")},
		obj{"type": "response.output_item.added", "item": obj{"type": "function_call", "name": "send", "arguments": ""}},
		obj{"type": "response.completed", "response": responseWith("completed")})))
	if !f.hear(t, reply).failed || strings.Contains(reply.Body.String(), "send") {
		t.Errorf("got %s", reply.Body)
	}
}

// Whatever is changed in a stream, the proxy must neither panic nor pass a match.
func TestAMangledStreamLeaksNothing(t *testing.T) {
	policy := compile(t, flowing)
	values := regexp.MustCompile(`"[\w.]+"|\d+|\[\]|\{\}|null`)
	for _, f := range formats {
		events := f.events(script{[]string{ticket}, []string{`{"a":"` + ticket + `"}`}, [][]string{{"a " + ticket}, {ticket}}})
		rapid.Check(t, func(r *rapid.T) {
			for range 3 {
				order := rapid.SliceOfN(rapid.SampledFrom(events), 0, 2).Draw(r, "strays")
				at := rapid.IntRange(0, len(events)-1).Draw(r, "place")
				stream := eventStream(slices.Concat(events[:at], order, events[at+rapid.IntRange(0, 1).Draw(r, "lost"):])...)
				span := rapid.SampledFrom(values.FindAllStringIndex(stream, -1)).Draw(r, "value")
				stream = stream[:span[0]] + rapid.SampledFrom([]string{"null", "1", "[]", "{}", `"x"`, "[null]"}).Draw(r, "new value") + stream[span[1]:]
				reply := through(t, policy, f.path, replying(200, strings.NewReader(stream), "Content-Type", "text/event-stream"))
				if strings.Contains(reply.Body.String(), "#123-é") {
					r.Fatalf("%s\nleaks:\n%s", stream, reply.Body)
				}
			}
		})
	}
}
