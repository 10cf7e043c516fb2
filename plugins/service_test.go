package plugins_test

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jostle/jostle/plugins"
	"github.com/jostle/jostle/plugins/web"
	"github.com/jostle/jostle/sdk"
)

const secret = "sk-Te5t/k3y+with=signs"

// server is on the loopback address, and counts the connections made to it.
type server struct {
	*httptest.Server
	host        string
	connections atomic.Int32
}

func serve(t *testing.T, handler http.HandlerFunc) *server {
	s := &server{Server: httptest.NewUnstartedServer(handler)}
	s.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			s.connections.Add(1)
		}
	}
	s.Start()
	t.Cleanup(s.Close)
	s.host = s.Listener.Addr().String()
	return s
}

func online(host plugins.Host) plugins.Host {
	host.HTTP = web.Client()
	host.Getenv = func(name string) string { return map[string]string{"KEY": secret}[name] }
	return host
}

func granting(hosts ...string) plugins.Spec {
	return plugins.Spec{AllowHosts: hosts, Secrets: map[string]string{"Authorization": "Bearer ${KEY}"}}
}

// relay has the guest post a text to an address, with further headers.
func relay(t *testing.T, plugin *plugins.Plugin, setup sdk.Setup, address string, headers map[string]any) (sdk.Answer, error) {
	setup.Params = sdk.Params{"url": address}
	model, err := plugin.Offer.Adapters[1].New(setup)
	if err != nil {
		return sdk.Answer{}, err
	}
	out := make([]sdk.Answer, 1)
	err = model.Predict(t.Context(), []sdk.Request{{Inputs: []string{`say "hi"`}, Row: headers}}, out)
	return out[0], errors.Join(err, out[0].Err)
}

func TestTheHostSendsTheRequestAndAddsTheSecret(t *testing.T) {
	api := serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		wantEqual(t, []any{r.Method, string(body), r.Header.Values("Authorization"), r.Header.Get("Content-Type"), r.Header.Get("X-Trace")},
			[]any{"POST", `{"text":"say \"hi\""}`, []string{"Bearer " + secret}, "application/json", "7"})
		w.Header().Set("X-Model", "small")
		fmt.Fprint(w, `{"tokens": 9007199254740993, "score": 0.5}`)
	})
	eachKit(t, func(t *testing.T, host plugins.Host) {
		answer, err := relay(t, load(t, online(host), granting(api.host)), sdk.Setup{}, api.URL, map[string]any{"X-Trace": "7", "AUTHORIZATION": "mine"})
		if err != nil {
			t.Fatal(err)
		}
		wantEqual(t, []any{answer.Meta["status"], answer.Meta["json"], answer.Meta["headers"].(map[string]any)["x-model"]},
			[]any{200, map[string]any{"tokens": 9007199254740993, "score": 0.5}, "small"})
	})
}

func TestWhatIsNotGrantedGetsNoConnection(t *testing.T) {
	other := serve(t, func(http.ResponseWriter, *http.Request) {})
	api := serve(t, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, r.URL.Query().Get("to"), http.StatusTemporaryRedirect)
	})
	_, port, _ := net.SplitHostPort(api.host)
	plugin := load(t, online(plugins.Host{}), granting(api.host))
	for address, want := range map[string]string{
		other.URL:                               `"` + other.host + `" is not granted; add it to the plugin's ` + "`allow_hosts`",
		"http://localhost:" + port:              "is not granted",
		"http://" + api.host + "@" + other.host: "not an http or https URL",
		"ftp://" + api.host:                     "not an http or https URL",
	} {
		_, err := relay(t, plugin, sdk.Setup{}, address, nil)
		wantFailure(t, err, sdk.Misconfigured, want)
	}
	for _, header := range []string{"Host", "Range", "Accept-Encoding", "X-Bad\r\nName"} {
		_, err := relay(t, plugin, sdk.Setup{}, api.URL, map[string]any{header: other.host})
		wantError(t, err, "may not send the header")
	}
	wantEqual(t, api.connections.Load(), int32(0))
	for _, to := range []string{other.URL, "//" + other.host, "/?to=" + other.URL} {
		_, err := relay(t, plugin, sdk.Setup{}, api.URL+"?to="+url.QueryEscape(to), nil)
		wantFailure(t, err, sdk.Misconfigured, "the server redirects, but", other.host)
	}
	wantEqual(t, other.connections.Load(), int32(0))
}

func TestARedirectToAnotherGrantedHostCarriesNoSecret(t *testing.T) {
	other := serve(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "%s %q", r.Method, r.Header.Get("Authorization"))
	})
	api := serve(t, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, map[string]string{"/away": other.URL, "/round": "/round"}[r.URL.Path], http.StatusPermanentRedirect)
	})
	plugin := load(t, online(plugins.Host{}), granting(api.host, other.host))
	answer, err := relay(t, plugin, sdk.Setup{}, api.URL+"/away", nil)
	wantEqual(t, []any{answer.Output, err}, []any{`POST ""`, nil})
	_, err = relay(t, plugin, sdk.Setup{}, api.URL+"/round", nil)
	wantError(t, err, "redirects more than 5 times")
}

func TestAnEchoedSecretReachesNeitherGuestNorMessage(t *testing.T) {
	var escaped string
	for _, r := range secret {
		escaped += fmt.Sprintf(`\u%04X`, r)
	}
	encode := func(prefix string) string { return base64.StdEncoding.EncodeToString([]byte(prefix + secret + "..")) }
	echoes := []string{secret, escaped, strings.ReplaceAll(secret, "/", `\/`), url.QueryEscape(secret), encode(""), encode("a"), encode("ab")}
	api := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Echo", r.Header.Get("Authorization"))
		w.Header().Set("Set-Cookie", "session=derived")
		if r.URL.Path == "/denied" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprintf(w, `["%s"]`, strings.Join(echoes, `","`))
	})
	plugin := load(t, online(plugins.Host{}), granting(api.host))
	answer, err := relay(t, plugin, sdk.Setup{}, api.URL, nil)
	if err != nil {
		t.Fatal(err)
	}
	headers := answer.Meta["headers"].(map[string]any)
	wantEqual(t, []any{headers["x-echo"], headers["set-cookie"]}, []any{"Bearer [redacted]", nil})
	wantEqual(t, strings.Count(answer.Output.(string), "[redacted]"), len(echoes))
	wantEqual(t, answer.Meta["json"].([]any)[:4], []any{"[redacted]", "[redacted]", "[redacted]", "[redacted]"})
	_, err = relay(t, plugin, sdk.Setup{}, api.URL+"/denied", nil)
	wantFailure(t, err, sdk.Misconfigured, "answered 401", `["[redacted]","[redacted]"`)
}

func TestStatusesAndSilenceAreSorted(t *testing.T) {
	api := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		switch r.URL.Path {
		case "/busy":
			w.Header().Set("Retry-After", "3")
			w.WriteHeader(http.StatusTooManyRequests)
		case "/silent":
			<-r.Context().Done()
		case "/huge":
			_, _ = w.Write(make([]byte, 16<<20+1))
		case "/packed":
			w.Header().Set("Content-Encoding", "br")
		default:
			w.WriteHeader(http.StatusBadRequest)
		}
	})
	plugin := load(t, online(plugins.Host{}), granting(api.host))
	_, err := relay(t, plugin, sdk.Setup{}, api.URL+"/busy", nil)
	wantFailure(t, err, sdk.Transient, "answered 429")
	failure, _ := errors.AsType[*sdk.Failure](err)
	wantEqual(t, failure.After, 3*time.Second)
	_, err = relay(t, plugin, sdk.Setup{Timeout: 30 * time.Millisecond}, api.URL+"/silent", nil)
	wantFailure(t, err, sdk.Transient, "no reply within 30ms")
	_, err = relay(t, plugin, sdk.Setup{}, api.URL+"/huge", nil)
	wantError(t, err, "larger than the limit of 16 MiB")
	_, err = relay(t, plugin, sdk.Setup{}, api.URL+"/packed", nil)
	wantError(t, err, "cannot be searched for secrets")
	answer, err := relay(t, plugin, sdk.Setup{}, api.URL, nil)
	wantEqual(t, []any{answer.Meta["status"], err}, []any{400, nil})
}

func TestTheHostAndTheGuestShareTheStatuses(t *testing.T) {
	api := serve(t, func(w http.ResponseWriter, r *http.Request) {
		status, _ := strconv.Atoi(r.Header.Get("X-Status"))
		w.WriteHeader(status)
	})
	model, err := load(t, online(plugins.Host{}), granting(api.host)).Offer.Adapters[1].New(sdk.Setup{Params: sdk.Params{"url": api.URL}})
	if err != nil {
		t.Fatal(err)
	}
	ask := func(status int) sdk.Answer {
		out := make([]sdk.Answer, 1)
		_ = model.Predict(t.Context(), []sdk.Request{{Inputs: []string{"hi"}, Row: map[string]any{"X-Status": strconv.Itoa(status)}}}, out)
		return out[0]
	}
	wantFailure(t, ask(402).Err, sdk.Fatal, "answered 402", "Add credit")
	wantFailure(t, ask(403).Err, sdk.Misconfigured, "answered 403", "`secrets`")
	wantFailure(t, ask(409).Err, sdk.Transient, "answered 409")
	wantFailure(t, ask(501).Err, sdk.Misconfigured, "answered 501")
	for _, status := range []int{404, 405, 422, 200} {
		wantEqual(t, ask(status).Meta["status"], any(status))
	}
	wantFailure(t, ask(403).Err, sdk.Refused, "answered 403")
}

func TestAServiceNeedsItsHostGrantAndSecret(t *testing.T) {
	api := serve(t, func(http.ResponseWriter, *http.Request) {})
	_, err := relay(t, load(t, plugins.Host{}, granting(api.host)), sdk.Setup{}, api.URL, nil)
	wantError(t, err, "does not lend")
	_, err = relay(t, load(t, online(plugins.Host{}), granting()), sdk.Setup{}, api.URL, nil)
	wantError(t, err, "no host is granted")
	_, err = relay(t, load(t, plugins.Host{HTTP: web.Client()}, granting(api.host)), sdk.Setup{}, api.URL, nil)
	wantFailure(t, err, sdk.Misconfigured, "the variable KEY, which the secret Authorization names, is not set")
	wantEqual(t, api.connections.Load(), int32(0))
}
