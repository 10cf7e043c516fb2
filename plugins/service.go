package plugins

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jostle/jostle/plugins/internal/egress"
	"github.com/jostle/jostle/plugins/internal/sandbox"
	"github.com/jostle/jostle/plugins/remote"
	"github.com/jostle/jostle/sdk"
)

const (
	defaultHTTPTimeout = time.Minute
	defaultConcurrency = 4
	maxResponseBytes   = 16 << 20
)

// service is a model whose guest builds requests and reads replies, and whose host does the rest.
type service struct {
	use     *sandbox.Use
	client  *egress.Client
	timeout time.Duration
	served  atomic.Bool
}

func (p *Plugin) connect(model *sdk.Model, use *sandbox.Use, setup *sdk.Setup) error {
	if p.host.HTTP == nil {
		return errors.New("its model needs HTTP, which this program does not lend to plugins; set HTTP in its plugins.Host to web.Client()")
	}
	if len(p.spec.AllowHosts) == 0 {
		return errors.New("its model needs HTTP, and no host is granted; add `allow_hosts` to the plugin's table (`jostle plugin inspect` prints the lines)")
	}
	s := &service{use: use, timeout: cmp.Or(setup.Timeout, defaultHTTPTimeout)}
	// A run that never asks the model needs no secrets.
	start := sync.OnceValue(func() (err error) {
		s.client, err = egress.NewClient(p.host.HTTP, p.grants, p.spec.Secrets, p.host.getenv)
		return p.named(err)
	})
	model.BatchSize, model.Concurrency = 1, cmp.Or(setup.Concurrency, defaultConcurrency)
	model.Start = func(context.Context) error { return start() }
	model.Predict = func(ctx context.Context, in []sdk.Request, out []sdk.Answer) error {
		if err := start(); err != nil {
			return err
		}
		for i := range in {
			reply, err := s.ask(ctx, &in[i])
			if err := cmp.Or(ctx.Err(), p.settle(&in[i], &out[i], reply, err)); err != nil {
				return err
			}
		}
		return nil
	}
	return nil
}

func (s *service) ask(ctx context.Context, in *sdk.Request) (any, error) {
	row := requestRow(in)
	value, err := ask(ctx, s.use, sandbox.Request, row)
	if err != nil {
		return nil, err
	}
	request, err := readRequest(value)
	if err != nil {
		return nil, sandbox.Malformed(err.Error())
	}
	limited, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	response, err := s.client.Do(limited, request, maxResponseBytes)
	if err != nil && limited.Err() != nil {
		return nil, &sdk.Failure{Kind: sdk.Transient, Err: fmt.Errorf("no reply within %s; raise the model's `timeout` if it needs more", s.timeout)}
	} else if err != nil {
		return nil, err
	}
	rejection := s.rejection(response)
	if rejection != nil && !guestReads(response.Status) {
		return nil, rejection
	}
	row["reply"] = map[string]any{"status": response.Status, "headers": response.Headers, "body": response.Body, "json": parseJSON(response.Body)}
	reply, err := ask(ctx, s.use, sandbox.Answer, row)
	// A refusal counts as the status does, whatever words the guest has for it.
	failure, sorted := errors.AsType[*sdk.Failure](err)
	refused := err != nil && (!sorted || failure.Kind == sdk.Refused)
	if refused && rejection != nil {
		err = &sdk.Failure{Kind: sdk.Refused, Err: err, Unexplained: rejection.Unexplained || rejection.Kind == sdk.Misconfigured}
	}
	return reply, err
}

func readRequest(value any) (*sdk.HTTPRequest, error) {
	f := fieldsOf(value)
	request := &sdk.HTTPRequest{
		Method: field[string](f, "method", sdk.String), URL: field[string](f, "url", sdk.String),
		Body: field[[]byte](f, "body", sdk.File), Headers: map[string]string{},
	}
	if content := f.table["json"]; content != nil {
		var err error
		if request.Body, err = json.Marshal(content); err != nil {
			return nil, err
		}
		request.Headers["content-type"] = "application/json"
	}
	headers := fieldsOf(f.table["headers"])
	for name := range headers.table {
		request.Headers[strings.ToLower(name)] = field[string](headers, name, sdk.String)
	}
	if request.Method == "" && len(request.Body) > 0 {
		request.Method = "POST"
	}
	request.Method = cmp.Or(strings.ToUpper(request.Method), "GET")
	return request, cmp.Or(f.err, headers.err)
}

// rejection sorts a reply, and is nil for one that is no failure.
func (s *service) rejection(response *sdk.HTTPResponse) *sdk.Failure {
	status := response.Status
	if status/100 == 2 {
		s.served.Store(true)
	}
	if status < 400 {
		return nil
	}
	said := fmt.Sprintf("the server answered %d: %s", status, sandbox.Printable(string(response.Body)))
	header := func(name string) string { return response.Headers[name] }
	return remote.Rejection(status, header, response.Body, s.served.Load(), said, "Check the plugin's `secrets`", "Check the keys of [model]")
}

// guestReads leaves to the host the statuses that mean the same at every API. The guest gets the
// others, and those that speak of the path and the method, which it chose.
func guestReads(status int) bool {
	noHeader := func(string) string { return "" }
	return status == 404 || status == 405 || remote.Failure(status, noHeader, false, "", "", "") == nil
}

// parseJSON returns nil for what is not JSON, and keeps whole numbers whole.
func parseJSON(body []byte) any {
	if !json.Valid(body) {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	var value any
	if decoder.Decode(&value) != nil {
		return nil
	}
	return withNumbers(value)
}

func withNumbers(value any) any {
	switch v := value.(type) {
	case json.Number:
		if whole, err := v.Int64(); err == nil {
			return whole
		}
		number, _ := v.Float64()
		return number
	case []any:
		for i := range v {
			v[i] = withNumbers(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = withNumbers(v[key])
		}
	}
	return value
}
