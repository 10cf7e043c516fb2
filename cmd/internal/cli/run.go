package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/jostle/jostle/cmd/internal/job"
	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/engine/report"
	"github.com/spf13/cobra"
)

func newRunCommand(a *app) *cobra.Command {
	var (
		out               output
		jobs, maxCalls    int
		shard             string
		dryRun, earlyStop bool
	)
	cmd := &cobra.Command{
		Use:   "run [SUITE [DATA...]]",
		Short: "Run a suite",
		Long: "Run a suite (default jostle.toml), or a LangTest, Openlayer, reliability-checklist or Mix file.\n" +
			"DATA replaces the suite's data.path, and - is standard input.\n" +
			"A suite with a [matrix] is run once for each cell, and exits as the worst one does.\n\n" +
			"Exit codes: 0 passed, 1 a test failed, 2 the command, suite, plugin or data is wrong,\n" +
			"3 a test broke or the run could not finish, 130 interrupted.",
		Example: "  jostle run\n" +
			"  jostle run suite.toml reviews.csv --shrink --out results\n" +
			"  jostle run task=mnli custom_model=roberta_large_mnli mnli.jsonl\n" +
			"  jostle run policy.toml - < outputs.jsonl",
	}
	describe := addJobFlags(cmd)
	out.addFlags(cmd)
	flags := cmd.Flags()
	flags.IntVar(&jobs, "jobs", 0, "use `N` workers (default: one for each processor); this changes no result")
	flags.IntVar(&maxCalls, "max-calls", 0, "stop before call `N` + 1, with a partial report that --resume continues")
	flags.BoolVar(&dryRun, "dry-run", false, "check the suite, its examples and the data, and count the calls of a run")
	flags.BoolVar(&earlyStop, "early-stop", false, "stop each min_pass_rate test once it is settled")
	flags.StringVar(&shard, "shard", "", "run part `I/N` of the rows, with I from 0, for jostle merge")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		j, err := describe(args)
		if err != nil {
			return err
		}
		part, err := parseShard(shard)
		if err != nil {
			return job.Invalid(err)
		}
		if flags.Changed("max-calls") && maxCalls < 1 {
			return job.Invalid(errors.New("--max-calls must be at least 1; use --dry-run to make no call"))
		}
		loaded, err := j.Load(cmd.Context())
		if err != nil {
			return err
		}
		out.someTests = len(j.Only) > 0
		withFlags := func(options engine.Options) engine.Options {
			options.Jobs, options.MaxCalls, options.Shard = jobs, maxCalls, part
			options.DryRun, options.EarlyStop = dryRun, earlyStop
			return options
		}
		if loaded.Cells != nil {
			return a.runMatrix(cmd.Context(), loaded, out, withFlags(a.options(out)))
		}
		return a.deliver(out, func(options engine.Options) (*report.Report, error) {
			return loaded.Run(cmd.Context(), withFlags(options))
		})
	}
	return cmd
}

// addJobFlags adds the flags that say what to run. The function that it returns joins them with the arguments.
func addJobFlags(cmd *cobra.Command) func(args []string) (job.Job, error) {
	var j job.Job
	var seed int64
	var models repeatable
	flags := cmd.Flags()
	flags.Var(&models, "model", "take the model from a file, or from a `TEMPLATE` that is bundled or in ./configs/custom_model")
	flags.StringArrayVar(&j.Set, "set", nil, "override a key of the suite with `KEY=VALUE`, such as model.type=vader; may be repeated")
	flags.StringArrayVar(&j.Only, "only", nil, "run only the test or sweep with this `NAME`; may be repeated")
	flags.Int64Var(&seed, "seed", 0, "replace the suite's seed with `N`")
	flags.StringVar(&j.Language, "language", "", "replace the suite's language with `TAG`, such as de or pt-BR")
	flags.IntVar(&j.Limit, "limit", 0, "read only the first `N` rows")
	flags.IntVar(&j.Shrink, "shrink", 0, "find the edits that matter in `N` of each test's first failing cases, spread over rows")
	flags.Lookup("shrink").NoOptDefVal = "20"
	flags.BoolVar(&j.AllCases, "all-cases", false, "write passed cases to cases.jsonl too")
	flags.BoolVar(&j.NoCache, "no-cache", false, "neither read nor keep the model's answers")
	flags.BoolVar(&j.Resume, "resume", false, "reuse the answers of the latest run, even of a model that is not pinned")
	return func(args []string) (job.Job, error) {
		if err := j.TakeArguments(args); err != nil {
			return j, job.Invalid(err)
		}
		if j.Model = models.String(); len(models) > 1 {
			cmd.PrintErrf("warning: --model is given %d times, and only the last, %q, is run; to compare models, write a [matrix], or run each with --out and use jostle compare\n", len(models), j.Model)
		}
		if flags.Changed("seed") {
			j.Seed = &seed
		}
		if flags.Changed("limit") && j.Limit < 1 {
			return j, job.Invalid(errors.New("--limit must be at least 1"))
		}
		for _, arg := range args {
			if _, err := strconv.Atoi(arg); err == nil && flags.Changed("shrink") {
				return j, job.Invalid(fmt.Errorf("a number after --shrink needs an equals sign: --shrink=%s", arg))
			}
		}
		return j, nil
	}
}

// repeatable is a flag of which the last value counts, and the others are known.
type repeatable []string

func (*repeatable) Type() string { return "string" }

func (r *repeatable) Set(value string) error {
	*r = append(*r, value)
	return nil
}

func (r *repeatable) String() string {
	if len(*r) == 0 {
		return ""
	}
	return (*r)[len(*r)-1]
}

func parseShard(text string) (engine.Shard, error) {
	if text == "" {
		return engine.Shard{}, nil
	}
	before, after, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(before)
	count, countErr := strconv.Atoi(after)
	if indexErr != nil || countErr != nil || count < 1 {
		return engine.Shard{}, fmt.Errorf("--shard takes I/N, such as 0/4, and got %q", text)
	}
	return engine.Shard{Index: index, Count: count}, nil
}
