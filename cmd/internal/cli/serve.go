package cli

import (
	"errors"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"github.com/jostle/jostle/cmd/internal/job"
	"github.com/jostle/jostle/cmd/internal/serve"
	"github.com/jostle/jostle/rules/proxy"
	"github.com/spf13/cobra"
)

// serverGCPercent is low because open streams are most of a server's heap, and make little garbage.
const serverGCPercent = 50

func newServeCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve POLICY",
		Short: "Apply a policy over HTTP, or as a proxy in front of a model's API",
		Long: "Serve POST /v1/check, GET /healthz and GET /metrics. With --upstream, also be a proxy for OpenAI chat\n" +
			"completions, the Responses API and Anthropic messages, streamed or not.\n\n" +
			"Beyond loopback it needs a token, in " + serve.TokenVariable + ". It reloads a changed policy, and drains on SIGTERM.",
		Example: "  jostle serve policy.toml --listen 127.0.0.1:8080\n" +
			"  jostle serve policy.toml --upstream https://api.openai.com --pass /v1/models --log decisions.jsonl",
		Args: onePolicy,
	}
	options := serve.Options{Log: a.messages.log}
	flags := cmd.Flags()
	flags.StringVar(&options.Listen, "listen", "127.0.0.1:8080", "listen on `HOST:PORT`; port 0 takes a free one")
	flags.StringVar(&options.Proxy.Upstream, "upstream", "", "be a proxy for the API at this `URL`")
	flags.StringArrayVar(&options.Proxy.Pass, "pass", nil, "forward this `PATH` unchecked, or all below it if it ends in /; may be repeated")
	flags.StringVar(&options.DecisionLog, "log", "", "append each decision, masked, to this JSON Lines `FILE`")
	flags.IntVar(&options.Proxy.MaxBytes, "max-bytes", proxy.DefaultMaxBytes, "take no record, request or reply of over `N` bytes")
	flags.IntVar(&options.MaxConnections, "max-connections", 4096, "keep `N` connections open at most; further ones wait")
	flags.DurationVar(&options.Proxy.Timeout, "timeout", proxy.DefaultTimeout, "end a call to the upstream after this `TIME`")
	flags.DurationVar(&options.Drain, "drain", 25*time.Second, "after SIGTERM, give requests under way this `TIME` to end")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case options.Proxy.MaxBytes < 1 || options.MaxConnections < 1:
			return job.Invalid(errors.New("--max-bytes and --max-connections must be at least 1"))
		case options.Proxy.Timeout <= 0 || options.Drain < 0:
			return job.Invalid(errors.New("--timeout must be more than 0, and --drain at least 0"))
		case options.Proxy.Upstream == "" && (flags.Changed("upstream") || flags.Changed("pass")):
			return job.Invalid(errors.New("the proxy needs an address, as in --upstream https://api.openai.com"))
		}
		if os.Getenv("GOGC") == "" {
			debug.SetGCPercent(serverGCPercent)
		}
		hangUps := make(chan os.Signal, 1)
		signal.Notify(hangUps, syscall.SIGHUP)
		defer signal.Stop(hangUps)
		options.Policy, options.Token, options.Reload = args[0], strings.TrimSpace(os.Getenv(serve.TokenVariable)), hangUps
		return serve.Run(cmd.Context(), options)
	}
	return cmd
}
