package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jostle/jostle/cmd/internal/job"
	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/rules/suite"
)

func newPerturbCommand(a *app) *cobra.Command {
	var (
		request         engine.PerturbRequest
		prob            float64
		params, plugins []string
		jobs            int
		ofSuite         job.Job
	)
	cmd := &cobra.Command{
		Use:   "perturb NAME[,NAME] [DATA]",
		Short: "Perturb lines of text, or a data file",
		Long: "Apply a perturbation, or a chain of them, to each line of standard input. With DATA, which may be -,\n" +
			"change the text of a data file and write it in the same format, with its other columns kept and its\n" +
			"entities and slots moved. Parquet comes out as JSON Lines, and xlsx as CSV.\n\n" +
			"The variants are those that jostle run makes with the same settings and seed. A row that nothing\n" +
			"changes is written as it is. `jostle list` shows the perturbations and their parameters.\n\n" +
			"With --suite and no NAME, each row gives its variants under all of the suite's tests: training data.",
		Example: "  echo 'Ship it to {name} today' | jostle perturb add_typo --protect '\\{\\w+\\}'\n" +
			"  jostle perturb lowercase,keyboard_noise reviews.csv --prob 0.1 --count 3 > noisy.csv\n" +
			"  jostle perturb swap_entities train.conll > swapped.conll\n" +
			"  jostle perturb --suite jostle.toml train.csv --changed > more.csv",
		Args: func(cmd *cobra.Command, args []string) error {
			hasSuite := cmd.Flags().Changed("suite")
			if hasSuite && len(args) > 1 {
				return errors.New("with --suite, perturb takes no names, and at most one file")
			}
			if !hasSuite && (len(args) < 1 || len(args) > 2) {
				return errors.New("perturb takes the name of a perturbation, or names joined by commas, and at most one file")
			}
			return nil
		},
	}
	flags := cmd.Flags()
	flags.Float64Var(&prob, "prob", 0, "change the share `P` of the places that could change (default: the perturbation's, mostly 1)")
	flags.IntVar(&request.Count, "count", 1, "make up to `N` distinct variants of each row")
	flags.Int64Var(&request.Seed, "seed", 0, "draw with the seed `N`")
	flags.StringVar(&request.Language, "language", "", "take the text to be in the language with this `TAG`, such as de or pt-BR (default en)")
	flags.IntVar(&request.MaxEdits, "max-edits", 0, "change at most `N` places in a text")
	flags.StringArrayVar(&request.Protect, "protect", nil, "leave the matches of `REGEX` untouched; may be repeated")
	flags.StringArrayVar(&params, "param", nil, `set a parameter with `+"`KEY=VALUE`"+`, such as ending_context='["Bye"]'; may be repeated`)
	flags.StringArrayVar(&plugins, "plugin", nil, "load the plugin in `FILE`, named after the file or by NAME=FILE; may be repeated")
	commands := flags.StringArray("command", nil, "start a plugin that is a program, unsandboxed, with `NAME=COMMAND`; may be repeated")
	flags.BoolVar(&request.Edits, "edits", false, "write JSON Lines of row, variant, original, text and edits")
	flags.IntVar(&jobs, "jobs", 0, "use `N` workers (default: one for each processor); this changes no result")
	flags.BoolVar(&request.Changed, "changed", false, "leave out the rows that nothing changed")
	flags.StringVar(&ofSuite.Suite, "suite", "", "perturb with the tests of the suite in `FILE`")
	flags.StringSliceVar(&ofSuite.Only, "only", nil, "with --suite, use only the tests with these `NAMES`")
	flags.StringArrayVar(&ofSuite.Set, "set", nil, "with --suite, change one of its keys with `KEY=VALUE`; may be repeated")
	readData := addDataFlags(cmd, &request.Data)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if flags.Changed("suite") {
			if ofSuite.Data = args; flags.Changed("seed") {
				ofSuite.Seed = &request.Seed
			}
			if flags.Changed("language") {
				ofSuite.Set = append(ofSuite.Set, "language="+strconv.Quote(request.Language))
			}
			return perturbWithSuite(a, cmd, ofSuite, request.Changed)
		}
		if flags.Changed("only") || flags.Changed("set") {
			return job.Invalid(errors.New("--only and --set go with --suite"))
		}
		if request.Count < 1 || flags.Changed("max-edits") && request.MaxEdits < 1 {
			return job.Invalid(errors.New("--count and --max-edits must be at least 1"))
		}
		if readData(); flags.Changed("prob") {
			request.Prob = &prob
		}
		for name := range strings.SplitSeq(args[0], ",") {
			request.Names = append(request.Names, strings.TrimSpace(name))
		}
		if request.Params, err = parseParams(params); err != nil {
			return job.Invalid(err)
		}
		if request.Plugins, err = namePlugins(plugins); err != nil {
			return job.Invalid(err)
		}
		if request.Commands, err = nameCommands(*commands); err != nil {
			return job.Invalid(err)
		}
		options := engine.Options{Formats: job.Formats(), Stores: job.Stores(), Plugins: job.PluginHost()}
		options.Data, options.Stdin, options.Jobs = args[1:], a.stdin, jobs
		options.Log = func(line string) { a.messages.log("note: " + dataKeysAsFlags(line)) }
		options.Plugins.Log = func(plugin, line string) { a.messages.log(plugin + ": " + line) }
		err = engine.Perturb(cmd.Context(), a.stdout, request, options)
		if errors.Is(err, engine.ErrInvalid) {
			return job.Invalid(errors.New(dataKeysAsFlags(err.Error())))
		}
		return err
	}
	return cmd
}

// addDataFlags adds a flag for each key of [data] that says how to read. Call what it returns once they are parsed.
func addDataFlags(cmd *cobra.Command, data *suite.Data) func() {
	flags := cmd.Flags()
	flags.StringSliceVar(&data.Input, "input", nil, "change this `COLUMN`, or several (default: one with a usual name, such as text)")
	flags.StringVar(&data.Expected, "entities", "", "move the entity spans or tags in this `COLUMN` with the text (default: entities, spans or ner_tags)")
	flags.StringVar(&data.Format, "format", "", "read the input as `FORMAT`: text, csv, tsv, json, jsonl, conll, squad, parquet or xlsx")
	flags.StringSliceVar(&data.Columns, "columns", nil, "give the `NAMES` of the columns of a file with no header")
	flags.StringVar(&data.Encoding, "encoding", "", "read the input in this `ENCODING`; the output is UTF-8")
	flags.StringVar(&data.Delimiter, "delimiter", "", "split cells at this `TEXT`")
	flags.IntVar(&data.HeaderLine, "header-line", 0, "take line `N` for the header")
	flags.StringVar(&data.Sheet, "sheet", "", "read the sheet with this `NAME`")
	quoting := flags.Bool("quoting", false, "take quotes to enclose cells; with --quoting=false they are text")
	classNames := flags.Bool("class-names", false, "write class numbers as their names in a Parquet file's metadata (default: true for an address)")
	return func() {
		if flags.Changed("class-names") {
			data.ClassNames = classNames
		}
		if flags.Changed("quoting") {
			data.Quoting = quoting
		}
	}
}

// dataKeysAsFlags rewords a reader's advice, which names the keys of a suite.
func dataKeysAsFlags(message string) string {
	var pairs []string
	for _, key := range []string{"format", "columns", "encoding", "delimiter", "header_line", "sheet", "quoting", "class_names"} {
		flag := " --" + strings.ReplaceAll(key, "_", "-")
		pairs = append(pairs, " data."+key+" = ", flag+"=", " data."+key, flag)
	}
	return strings.NewReplacer(pairs...).Replace(message)
}

func parseParams(given []string) (map[string]any, error) {
	params := map[string]any{}
	for _, pair := range given {
		key, value, ok := strings.Cut(pair, "=")
		if key = strings.TrimSpace(key); !ok {
			return nil, fmt.Errorf("--param takes KEY=VALUE, and got %q", pair)
		}
		if _, twice := params[key]; twice {
			return nil, fmt.Errorf(`--param sets %s twice; write a list as %s='["a", "b"]'`, key, key)
		}
		params[key] = value
	}
	return params, nil
}

func namePlugins(given []string) (map[string]string, error) {
	plugins := map[string]string{}
	for _, value := range given {
		name, path, named := strings.Cut(value, "=")
		if !named || strings.ContainsAny(name, `/\.`) {
			name, _, _ = strings.Cut(filepath.Base(value), ".")
			name, path = strings.ReplaceAll(name, "-", "_"), value
		}
		if plugins[name] != "" {
			return nil, fmt.Errorf("two plugins would be named %s; name one with --plugin NAME=FILE", name)
		}
		plugins[name] = path
	}
	return plugins, nil
}
