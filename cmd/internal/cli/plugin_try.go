package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/jostle/jostle/cmd/internal/job"
	"github.com/jostle/jostle/cmd/internal/plugintest"
)

// maxPluginTestLines keeps the test quick, since each input gets an instance of its own.
const maxPluginTestLines = 200

func newPluginTestCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "test [FILE|DIR|oci://ADDRESS]",
		Short: "Try a plugin on awkward inputs, in any batch and order",
		Long: "Run each item of a plugin in the sandbox on awkward inputs. It fails if one crashes, breaks a limit,\n" +
			"reads a parameter that it does not declare, or answers differently in another batch, order or instance.\n" +
			"It makes no connection: of a model behind an API it compares the requests.",
	}
	specOf := addCommandFlag(cmd)
	flags := cmd.Flags()
	params := flags.StringArray("param", nil, "set a parameter with `KEY=VALUE`; may be repeated")
	config := flags.StringArray("config", nil, "set a key of the plugin's config with `KEY=VALUE`; may be repeated")
	configFile := flags.String("config-file", "", "give the plugin `FILE` as its config_file")
	hosts := flags.StringArray("allow-host", nil, "accept requests to `HOST` beside those that the plugin names; none is sent")
	data := flags.String("data", "", fmt.Sprintf("also try each of the first %d lines of `FILE` as a text", maxPluginTestLines))
	timeout := flags.Duration("timeout", 0, "allow each call this `TIME` (default 5s)")
	memory := flags.Uint16("memory", 0, "allow each instance `N` MiB (default 256)")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		var options plugintest.Options
		var paramsErr, configErr, dataErr error
		options.Params, paramsErr = keyValues("--param", *params)
		options.Config, configErr = keyValues("--config", *config)
		options.Texts, dataErr = firstLines(*data)
		spec, specErr := specOf(args)
		if err := errors.Join(specErr, paramsErr, configErr, dataErr); err != nil {
			return job.Invalid(err)
		}
		host := job.PluginHost()
		host.Log = func(plugin, line string) { a.messages.log(plugin + ": " + line) }
		spec.ConfigFile, spec.AllowHosts, spec.Timeout, spec.Memory = *configFile, *hosts, *timeout, int64(*memory)<<20
		results, err := plugintest.Run(cmd.Context(), host, spec, options)
		if err != nil {
			return job.Invalid(err)
		}
		return printPluginResults(a.stdout, results)
	}
	return cmd
}

func keyValues(flag string, given []string) (map[string]string, error) {
	values := map[string]string{}
	for _, pair := range given {
		key, value, ok := strings.Cut(pair, "=")
		if !ok {
			return nil, fmt.Errorf("%s takes KEY=VALUE, and got %q", flag, pair)
		}
		values[strings.TrimSpace(key)] = value
	}
	return values, nil
}

func firstLines(path string) (lines []string, err error) {
	if path == "" {
		return nil, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	scanner := bufio.NewScanner(file)
	scanner.Buffer(nil, 16<<20)
	for len(lines) < maxPluginTestLines && scanner.Scan() {
		if !utf8.Valid(scanner.Bytes()) {
			return nil, fmt.Errorf("%s:%d is not UTF-8; save the file as UTF-8", path, len(lines)+1)
		}
		lines = append(lines, strings.TrimPrefix(scanner.Text(), "\ufeff"))
	}
	return lines, scanner.Err()
}

func printPluginResults(w io.Writer, results []plugintest.Result) (outcome error) {
	var out strings.Builder
	detail := func(text string) { fmt.Fprintf(&out, "      %s\n", strings.ReplaceAll(text, "\n", "\n      ")) }
	for _, r := range results {
		if r.Failure != nil {
			fmt.Fprintf(&out, "FAIL  %s %s\n", r.Kind, r.Name)
			detail(r.Failure.Error())
			outcome = errFailed
			continue
		}
		fmt.Fprintf(&out, "pass  %s %s: the same answers to %d inputs in any batch, order and instance\n", r.Kind, r.Name, r.Inputs)
		if detail(r.Sample); len(r.Refusals) > 0 {
			detail(fmt.Sprintf("it gives an error for %d, such as %s", len(r.Refusals), r.Refusals[0]))
		}
		if r.Kind == "check" && !r.Varies {
			detail("it gives no other answer, so little was tested; pass --data with texts that it should tell apart")
		}
	}
	_, err := io.WriteString(w, printable(out.String()))
	return cmp.Or(err, outcome)
}
