package web_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/jostle/jostle/engine/model/internal/modeltest"
	"github.com/jostle/jostle/engine/model/internal/reply"
	"github.com/jostle/jostle/engine/model/internal/web"
	"github.com/jostle/jostle/sdk"
)

const secret = "s3cr3t/key+value"

func client(t *testing.T, address string, setup sdk.Setup) *web.Client {
	t.Setenv("TEST_KEY", secret+"\n")
	c, err := web.New(setup, "url", address+"/ask?key=${TEST_KEY}", map[string]any{"X-Key": "${TEST_KEY}"})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func call(t *testing.T, c *web.Client) error {
	_, err := c.Do(t.Context(), web.Call{})
	if err != nil && strings.Contains(err.Error(), "s3cr3t") {
		t.Errorf("the secret is in the message: %v", err)
	}
	return err
}

func TestStatuses(t *testing.T) {
	const year = 365 * 24 * time.Hour
	for _, c := range []struct {
		status  int
		body    string
		headers []string
		kind    sdk.FailureKind
		after   time.Duration
		says    string
	}{
		{status: 400, body: `{"error":{"message":"Too long.","code":"context_length_exceeded"}}`, kind: sdk.Refused, says: "400 Bad Request: Too long"},
		{status: 400, body: `{"error":{"message":"No such thing","code":"unknown_parameter"}}`, kind: sdk.Misconfigured},
		{status: 401, body: `{"error":{"message":"Bad key: s3cr3t********alue. Get one."}}`, kind: sdk.Misconfigured, says: "Bad key: Get one. Check the key"},
		{status: 400, body: `[{"error":{"message":"API key not valid.","details":[{"reason":"API_KEY_INVALID"}]}}]`, kind: sdk.Misconfigured, says: "Request: API key not valid. Check the key"},
		{status: 403, body: `{"error":{"message":"No","metadata":{"flagged_input":"x"}}}`, kind: sdk.Refused},
		{status: 429, body: `[{"error":{"details":[{"retryDelay": "37s"}]}}]`, kind: sdk.Transient, after: 37 * time.Second},
		{status: 503, body: `{"error":{"details":[{"retryDelay":"1.5s"}]}}`, headers: []string{"Retry-After", "1"}, kind: sdk.Transient, after: 1500 * time.Millisecond},
		{status: 402, kind: sdk.Fatal, says: "credit"},
		{status: 403, kind: sdk.Misconfigured},
		{status: 404, body: `{"detail":"Not here"}`, kind: sdk.Misconfigured, says: "Not here. Check url"},
		{status: 404, body: `{"error":{"message":"Unknown","code":"model_not_found"}}`, kind: sdk.Misconfigured, says: "Check the model's name"},
		{status: 408, kind: sdk.Transient},
		{status: 409, kind: sdk.Transient},
		{status: 422, body: `{"detail":[{"loc":"text"}]}`, kind: sdk.Refused, says: `"loc":"text"`},
		{status: 429, headers: []string{"Retry-After", "7"}, kind: sdk.Transient, after: 7 * time.Second},
		{status: 429, headers: []string{"Retry-After", "1", "retry-after-ms", "250"}, kind: sdk.Transient, after: 250 * time.Millisecond},
		{status: 429, headers: []string{"Retry-After", "NaN"}, kind: sdk.Transient},
		{status: 429, headers: []string{"Retry-After", "Sun, 06 Nov 1994 08:49:37 GMT"}, kind: sdk.Transient},
		{status: 429, headers: []string{"Retry-After", "Fri, 31 Dec 2100 00:00:00 GMT"}, kind: sdk.Transient, after: year},
		{status: 429, headers: []string{"Retry-After", "1e99"}, kind: sdk.Transient, after: year},
		{status: 429, body: `{"error":{"type":"insufficient_quota"}}`, kind: sdk.Fatal, says: "credit"},
		{status: 500, body: `{"error":"echo s3cr3t\/key+value"}`, kind: sdk.Transient, says: "echo ${TEST_KEY}"},
		{status: 500, headers: []string{"x-should-retry", "false"}, kind: sdk.Refused},
		{status: 500, body: base64.StdEncoding.EncodeToString([]byte("me:" + secret + "..")), kind: sdk.Transient, says: "${TEST_KEY}"},
		{status: 501, kind: sdk.Misconfigured, says: "Check url"},
		{status: 502, body: "<h1>\x1b[2J" + url.QueryEscape(secret), kind: sdk.Transient, says: "<h1>\ufffd[2J${TEST_KEY}"},
		{status: 503, body: strings.Repeat("x", 195) + secret, kind: sdk.Transient, says: "x${TES…"},
	} {
		t.Run(fmt.Sprint(c.status), func(t *testing.T) {
			server := modeltest.Serve(t, modeltest.Reply(c.status, c.body, c.headers...))
			if got := modeltest.Fails(t, call(t, client(t, server.URL, sdk.Setup{})), c.kind, c.says); got != c.after {
				t.Errorf("waits %v, want %v", got, c.after)
			}
		})
	}
}

func TestAServerThatHasWorkedGetsTheBenefitOfTheDoubt(t *testing.T) {
	statuses := make(chan int, 2)
	statuses <- http.StatusOK
	statuses <- http.StatusForbidden
	server := modeltest.Serve(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(<-statuses) })
	c := client(t, server.URL, sdk.Setup{})
	if err := call(t, c); err != nil {
		t.Fatal(err)
	}
	modeltest.Fails(t, call(t, c), sdk.Refused, "403")
	server.Close()
	modeltest.Fails(t, call(t, c), sdk.Transient, "broke off")
	modeltest.Fails(t, call(t, client(t, server.URL, sdk.Setup{})), sdk.Fatal, "cannot reach", "server is running")
}

func TestAHangTimesOut(t *testing.T) {
	server := modeltest.Serve(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	modeltest.Fails(t, call(t, client(t, server.URL, sdk.Setup{Timeout: 200 * time.Millisecond})), sdk.Transient, "within 200ms", "timeout")
}

func TestRepliesThatCannotBeRead(t *testing.T) {
	for body, says := range map[string]string{
		strings.Repeat(" ", reply.MaxBytes+1): "more than 16 MiB",
		`{"cut": "of`:                         "broken JSON",
	} {
		modeltest.Says(t, call(t, client(t, modeltest.Serve(t, modeltest.Reply(200, body)).URL, sdk.Setup{})), says)
	}
}

func TestRedirectsStayOnTheServer(t *testing.T) {
	other := modeltest.Serve(t, modeltest.Reply(200, "{}"))
	server := modeltest.Serve(t, func(w http.ResponseWriter, r *http.Request) {
		target := map[string]string{"/ask": "/ask/", "/ask/": other.URL + "/moved?" + r.URL.RawQuery}[r.URL.Path]
		http.Redirect(w, r, target, http.StatusTemporaryRedirect)
	})
	modeltest.Fails(t, call(t, client(t, server.URL, sdk.Setup{})), sdk.Misconfigured, "to "+other.URL+"/moved,", "set url")
	if last, _ := server.Last(); last.URL.Path != "/ask/" || last.Header.Get("X-Key") != secret {
		t.Errorf("the redirect within the server was not followed: %v", last)
	}
	if last, _ := other.Last(); last != nil {
		t.Error("the other server was called")
	}
}

func TestASecretIsDeclaredAndStaysOutOfTheIdentity(t *testing.T) {
	server := modeltest.Serve(t, modeltest.Reply(200, `{"a":["you sent s3cr3t\u002fkey+value"]}`))
	c := client(t, server.URL, sdk.Setup{})
	got, err := c.Do(t.Context(), web.Call{})
	if err != nil || reply.Show(c.Hidden(got)) != `{"a":["you sent ${TEST_KEY}"]}` || c.Model("", nil).Secrets[secret] != "${TEST_KEY}" || c.Shown != server.URL+"/ask" {
		t.Errorf("got %v, %v from %s", got, err, c.Shown)
	}
	plain, _ := web.New(sdk.Setup{}, "url", server.URL+"/ask", nil)
	elsewhere, _ := web.New(sdk.Setup{}, "url", server.URL+"/other", nil)
	if identity := c.Model("", nil).Identity; identity != plain.Model("", nil).Identity || identity == elsewhere.Model("", nil).Identity {
		t.Error("the identity must follow the address and not the key")
	}
}

func TestWrongSettings(t *testing.T) {
	for address, says := range map[string]string{
		"localhost:8000":            "starts with http://",
		"ftp://me:s3cr3t@localhost": `"ftp://localhost"`,
		"http://${TEST_UNSET}/":     "TEST_UNSET is not set",
	} {
		_, err := web.New(sdk.Setup{}, "url", address, nil)
		modeltest.Says(t, err, says)
	}
	_, err := web.New(sdk.Setup{}, "url", "http://localhost", map[string]any{"X-Count": 1})
	modeltest.Says(t, err, "X-Count", "in quotes")
}
