package serve

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/jostle/jostle/cmd/internal/job"
	"github.com/jostle/jostle/rules/proxy"
	"golang.org/x/net/netutil"
	"golang.org/x/time/rate"
)

const (
	requestTimeout = 30 * time.Second
	idleTimeout    = 2 * time.Minute
	noteInterval   = 10 * time.Second
	maxHeaderBytes = 64 << 10
	// farewell is the time for streams that outlast the drain to tell their clients.
	farewell = time.Second
)

// Options says what to serve, and where.
type Options struct {
	// Policy is its path.
	Policy, Listen string
	// Token may be empty only on loopback.
	Token string
	// DecisionLog is a file to append to, or "".
	DecisionLog string
	// Proxy has no Upstream where there is to be none. Its MaxBytes limits /v1/check too.
	Proxy          proxy.Options
	MaxConnections int
	// Drain is how long requests under way may go on once the context has ended.
	Drain time.Duration
	// Reload asks for one, whether or not a file has changed.
	Reload <-chan os.Signal
	// Log gets the messages for the operator. Calls are concurrent.
	Log func(string)
}

type server struct {
	Options
	metrics *metrics
	// decisions is nil without a log.
	decisions *decisionLog
	// These keep a failure that comes with every request from flooding the messages.
	upstreamNotes, logNotes rate.Sometimes

	mu      sync.RWMutex
	current *generation
	// files are those of the last try at a load.
	files stamps
}

// Run serves until the context ends, and then drains.
func Run(ctx context.Context, options Options) error {
	address, err := net.ResolveTCPAddr("tcp", options.Listen)
	if err != nil || options.Listen == "" {
		return job.Invalid(fmt.Errorf("--listen takes HOST:PORT, such as 127.0.0.1:8080, and got %q", options.Listen))
	}
	if !address.IP.IsLoopback() && options.Token == "" {
		return job.Invalid(fmt.Errorf("%s can be reached from other machines, so it needs a token; set %s", options.Listen, TokenVariable))
	}
	s := &server{Options: options, metrics: newMetrics()}
	s.upstreamNotes.Interval, s.logNotes.Interval = noteInterval, noteInterval
	if err := s.reload(ctx); err != nil {
		return err
	}
	defer func() { _ = s.current.policy.Close() }()
	if options.DecisionLog != "" {
		if s.decisions, err = openDecisionLog(options.DecisionLog, s.logFailed); err != nil {
			return job.Invalid(fmt.Errorf("--log: %w", err))
		}
		defer s.decisions.file.Close()
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return err
	}
	s.Log("listening on http://" + listener.Addr().String())
	return s.serve(ctx, netutil.LimitListener(listener, options.MaxConnections))
}

func (s *server) serve(ctx context.Context, listener net.Listener) error {
	requests, endRequests := context.WithCancel(context.WithoutCancel(ctx))
	defer endRequests()
	web := &http.Server{
		Handler: s, BaseContext: func(net.Listener) context.Context { return requests },
		ReadTimeout: requestTimeout, IdleTimeout: idleTimeout, MaxHeaderBytes: maxHeaderBytes,
		// The proxy sets its own deadline before each write.
		WriteTimeout: requestTimeout,
		ErrorLog:     log.New(logWriter(s.Log), "", 0),
	}
	defer web.Close()
	ctx, stop := context.WithCancel(ctx)
	var tasks sync.WaitGroup
	defer tasks.Wait()
	defer stop()
	failed := make(chan error, 1)
	tasks.Go(func() { s.watch(ctx) })
	tasks.Go(func() { failed <- web.Serve(listener) })
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	s.Log("draining")
	if !shutDown(web, s.Drain) {
		s.Log(fmt.Sprintf("ending the requests that are still under way after %s", s.Drain))
		endRequests()
		shutDown(web, farewell)
	}
	return nil
}

func shutDown(web *http.Server, within time.Duration) (done bool) {
	ctx, cancel := context.WithTimeout(context.Background(), within)
	defer cancel()
	return !errors.Is(web.Shutdown(ctx), context.DeadlineExceeded)
}

type logWriter func(string)

func (w logWriter) Write(line []byte) (int, error) {
	w(strings.TrimSpace(string(line)))
	return len(line), nil
}
