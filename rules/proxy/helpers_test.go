package proxy_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/jostle/jostle/rules"
	"github.com/jostle/jostle/rules/proxy"
	"github.com/tidwall/gjson"
)

// flowing masks tickets and blocks a code word. No other text in the tests has a # or a Z.
const flowing = `
[[test]]
name = "no tickets"
operator = "not_matches"
value = '#\d{3}-é+|\b9\d{5}\b'
action = "mask"

[[test]]
name = "no code word"
operator = "not_contains"
value = "Zebra😀Z"
`

const (
	ticket   = "#123-éé"
	stars    = "*******"
	codeWord = "Zebra😀Z"
	holding  = flowing + "\n[[test]]\nname = 'short'\nassert = 'len(output) < 40'\n"
)

// waiting is flowing, with a where that picks every reply, but only once it is whole.
var waiting = strings.ReplaceAll(flowing, "operator", "where = 'finish_reason != nil'\noperator")

func compile(t testing.TB, source string) *rules.Policy {
	t.Helper()
	policy, err := rules.Compile("policy.toml", []byte(source), proxy.ReplyColumns())
	if err != nil {
		t.Fatal(err)
	}
	return policy
}

// upstream stands for the network.
type upstream func(*http.Request) (*http.Response, error)

func (u upstream) RoundTrip(r *http.Request) (*http.Response, error) { return u(r) }

func replying(status int, body io.Reader, headers ...string) upstream {
	return func(*http.Request) (*http.Response, error) {
		header := http.Header{}
		for i := 0; i < len(headers); i += 2 {
			header.Add(headers[i], headers[i+1])
		}
		return &http.Response{StatusCode: status, Header: header, Body: io.NopCloser(body), ContentLength: -1}, nil
	}
}

func sending(body any) upstream { return replying(http.StatusOK, strings.NewReader(encode(body))) }

// streaming sends one byte at a time.
func streaming(stream string) upstream {
	return replying(http.StatusOK, iotest.OneByteReader(strings.NewReader(stream)), "Content-Type", "text/event-stream")
}

func newProxy(t testing.TB, policy *rules.Policy, options proxy.Options) http.Handler {
	t.Helper()
	if options.Upstream == "" {
		options.Upstream = "http://upstream.invalid"
	}
	handler, err := proxy.New(policy, options)
	if err != nil {
		t.Fatal(err)
	}
	return handler
}

func post(handler http.Handler, path string, request any) *httptest.ResponseRecorder {
	recorder := httptest.NewRecorder()
	handler.ServeHTTP(recorder, httptest.NewRequest(http.MethodPost, path, strings.NewReader(encode(request))))
	return recorder
}

func through(t testing.TB, policy *rules.Policy, path string, u upstream) *httptest.ResponseRecorder {
	return post(newProxy(t, policy, proxy.Options{Transport: u}), path, obj{"model": "m"})
}

func (f format) hear(t testing.TB, reply *httptest.ResponseRecorder) heard {
	t.Helper()
	body := reply.Body.String()
	if strings.HasPrefix(reply.Header().Get("Content-Type"), "text/event-stream") {
		return f.listen(t, eventsOf(body))
	}
	if reply.Code != http.StatusOK || !gjson.Valid(body) {
		t.Fatalf("status %d: %s", reply.Code, body)
	}
	return f.read(gjson.Parse(body))
}

// eachWay runs a test for each API, whole and streamed.
func eachWay(t *testing.T, test func(t *testing.T, f format, streamed bool, says func(script) upstream)) {
	for name, f := range formats {
		t.Run(name, func(t *testing.T) { test(t, f, false, func(s script) upstream { return sending(f.whole(s)) }) })
		t.Run(name+"/streamed", func(t *testing.T) {
			test(t, f, true, func(s script) upstream { return streaming(eventStream(f.events(s)...)) })
		})
	}
}

func letters(text string) []string { return strings.Split(text, "") }

func saying(text string) script { return script{parts: [][]string{letters(text)}} }
