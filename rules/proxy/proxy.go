// Package proxy puts a policy between an application and a model's API: OpenAI chat completions,
// the Responses API and Anthropic messages, streamed or not. Each reply is read, judged by package
// rules and written anew. What cannot be read is not passed on.
package proxy

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/jostle/jostle/rules"
	"github.com/jostle/jostle/rules/internal/sidetext"
)

// The limits that hold where Options sets none.
const (
	DefaultMaxBytes = 16 << 20
	DefaultTimeout  = 10 * time.Minute
)

// Options sets up New.
type Options struct {
	// Upstream is the API's base address, such as https://api.openai.com. A request's path and
	// query are added to it, and a /v1 that both have counts once.
	Upstream string
	// Pass lists further paths, which are forwarded unchecked. One that ends in a slash stands for
	// all below it.
	Pass []string
	// MaxBytes limits a request, a whole reply and one event. A stream may be eight times as long.
	MaxBytes int
	// Timeout limits a call, to the end of its reply.
	Timeout time.Duration
	// Transport makes the calls. Nil is one that all handlers share.
	Transport http.RoundTripper
	// Observe, if set, is told of each outcome. Calls are concurrent, and the reply waits for them.
	Observe func(Outcome)
}

// Outcome is the decision on a request, or on one choice of its reply.
type Outcome struct {
	// API is chat, responses or messages. Stage is input, before the call, or reply.
	API, Stage string
	// Record is what the rules saw. It is not masked, and must not be changed. Of a stream that was
	// blocked before its end, the output is only the part that had passed, with its matches starred.
	Record map[string]any
	// Decision has an Error if the call failed or its reply could not be read.
	Decision rules.Decision
	// Elsewhere has each rule that was broken outside the output, as in reasoning or a tool's arguments.
	Elsewhere rules.Violations
	// Related has all the violations of the call so far: those of each message of the request, and of each
	// choice and side text of the reply. What they matched may recur in Record, so a log hides it too.
	Related rules.Violations
}

// ReplyColumns is the option to compile a proxy's policy with. It says which columns are known only
// once a reply is whole.
func ReplyColumns() rules.Option { return rules.WithReplyColumns(toolCallsColumn) }

type handler struct {
	Options
	upstream         *url.URL
	onInput, onReply *rules.Policy
	onSide           sideRules
	// holding says that a rule needs the whole reply, so that nothing may leave before its end.
	holding bool
}

// New returns the proxy for a policy that was compiled with ReplyColumns. It keeps no key: a
// client's own headers go to the upstream.
func New(policy *rules.Policy, options Options) (http.Handler, error) {
	upstream, err := parseUpstream(options.Upstream)
	if err != nil {
		return nil, err
	}
	for _, listed := range options.Pass {
		if !isPlain(strings.TrimSuffix(listed, "/")) && listed != "/" {
			return nil, fmt.Errorf("a path to pass is written as /v1/models or /v1/files/, and got %q", listed)
		}
	}
	if options.MaxBytes < 0 || options.Timeout < 0 {
		return nil, errors.New("the proxy's limits cannot be negative")
	}
	options.MaxBytes, options.Timeout = cmp.Or(options.MaxBytes, DefaultMaxBytes), cmp.Or(options.Timeout, DefaultTimeout)
	if options.Transport == nil {
		options.Transport = sharedTransport()
	}
	h := &handler{Options: options, upstream: upstream}
	side := policy.ForSideText()
	h.onInput, h.onReply, h.onSide = policy.ForInput(), policy.ForReply(), sidetext.Of(side).(sideRules)
	h.holding = len(h.onReply.Holding()) > 0
	return h, nil
}

// parseUpstream never quotes the address, which might hold a key.
func parseUpstream(address string) (*url.URL, error) {
	upstream, err := url.Parse(address)
	if err != nil || upstream.Host == "" || !slices.Contains([]string{"http", "https"}, upstream.Scheme) {
		return nil, errors.New("the upstream must be an address such as https://api.openai.com")
	}
	if upstream.User != nil || upstream.RawQuery != "" || upstream.Fragment != "" {
		return nil, errors.New("the upstream's address can have no password, query or fragment: the proxy keeps no key, and clients send their own")
	}
	upstream.Path, upstream.RawPath = strings.TrimRight(upstream.Path, "/"), ""
	for _, spoken := range apis {
		if strings.HasSuffix(upstream.Path, "/v1"+spoken.path) {
			return nil, fmt.Errorf("the upstream is the API's base address, to which a request's path is added; take %s off its end", spoken.path)
		}
	}
	return upstream, nil
}

// isPlain reports whether every server reads a path the same way.
func isPlain(p string) bool {
	return strings.HasPrefix(p, "/") && path.Clean(p) == p && !strings.ContainsAny(p, `\%;?# `)
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	out := newClient(w)
	defer out.startDeadline() // for what the server writes last
	spoken := apiAt(r.URL.Path)
	switch {
	case spoken != nil && r.Method == http.MethodPost:
		(&exchange{handler: h, api: spoken, client: out}).serve(r)
	case h.passes(r):
		h.pass(out, r)
	case spoken != nil:
		w.Header().Set("Allow", http.MethodPost)
		out.sendError(http.StatusMethodNotAllowed, "this path takes POST")
	default:
		out.sendError(http.StatusNotFound, "this path is not /v1/chat/completions, /v1/responses or /v1/messages, "+
			"and is not listed as one to pass unchecked (--pass)")
	}
}

// api is what is particular to one wire format.
type api struct {
	name, path string
	// history is the key of a request's messages.
	history string
	// judge returns what may leave of a whole reply.
	judge func(*exchange, *node) *node
	// filtered is a whole reply that has been blocked.
	filtered func(*exchange) *node
	stream   func(*exchange) stream
}

var apis = []*api{
	{"chat", "/chat/completions", "messages", judgeChat, filteredChat, newChatStream},
	{"responses", "/responses", "input", judgeResponse, filteredResponse, newResponseStream},
	{"messages", "/messages", "messages", judgeMessage, filteredMessage, newMessageStream},
}

func apiAt(p string) *api {
	for _, spoken := range apis {
		if strings.TrimPrefix(p, "/v1") == spoken.path {
			return spoken
		}
	}
	return nil
}

// passes is false for another spelling of a checked path, which the upstream might answer all the same.
func (h *handler) passes(r *http.Request) bool {
	p := r.URL.Path
	asksAModel := func(spoken *api) bool {
		return r.Method == http.MethodPost && strings.HasSuffix(strings.ToLower(p), spoken.path)
	}
	covers := func(listed string) bool {
		return p == listed || strings.HasSuffix(listed, "/") && strings.HasPrefix(p, listed)
	}
	return isPlain(p) && slices.ContainsFunc(h.Pass, covers) && !slices.ContainsFunc(apis, asksAModel)
}
