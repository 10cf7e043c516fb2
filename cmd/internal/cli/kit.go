package cli

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"github.com/jostle/jostle/cmd/internal/caller"
	"github.com/jostle/jostle/cmd/internal/job"
	"github.com/jostle/jostle/cmd/internal/outdir"
	"github.com/jostle/jostle/engine"
	"github.com/spf13/cobra"
)

// The files in a kit's folder. The caller writes the rows, which stand for standard input, and
// for a page the record of an earlier run.
const (
	kitRows   = "rows.jsonl"
	kitOutput = "output"
	kitRecord = "record"
)

// kitRequest is the one thing that a caller wants done.
type kitRequest struct {
	// Action is run, names, perturb or page.
	Action string
	Job    job.Job
	// Model is set if the caller has one, and Functions if it has perturbations or checks.
	Model     *kitModel
	Functions bool
	Run       kitRun
	Perturb   engine.PerturbRequest
}

// kitOutcome is the last message.
type kitOutcome struct {
	Code  int    `json:"code"`
	Error string `json:"error,omitempty"`
	// Tests has the tests' names or, after a run, each one's own report as text.
	Tests []string `json:"tests"`
}

// kit serves one request of the Python package.
type kit struct {
	kitRequest
	dir  string
	app  *app
	link *caller.Link
}

func newKitCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "kit", Short: "Serve the Python package, whose private protocol may change", Hidden: true, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			// The folder is this process's to remove, since the caller may be killed.
			dir, err := os.MkdirTemp("", "jostle-kit-")
			if err != nil {
				return err
			}
			defer os.RemoveAll(dir)
			link, ctx := caller.Open(cmd.Context(), a.stdin, a.stdout)
			var outcome kitOutcome
			if outcome.Tests, err = serveKit(ctx, a.messages, link, dir); err != nil {
				outcome.Code = exitCode(err)
			}
			if isVerdict := errors.Is(err, errFailed) || errors.Is(err, errBroke); err != nil && !isVerdict {
				outcome.Error = printable(err.Error())
			}
			link.Tell("done", outcome)
			<-ctx.Done() // The caller is reading the folder.
			return nil
		},
	}
}

func serveKit(ctx context.Context, messages *messages, link *caller.Link, dir string) (tests []string, err error) {
	k := &kit{dir: dir, link: link}
	request, _, err := link.Ask(map[string]any{"of": "request", "folder": dir}, []byte("[]"))
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(request, &k.kitRequest); err != nil {
		return nil, job.Invalid(err)
	}
	rows, err := os.OpenFile(filepath.Join(dir, kitRows), os.O_RDONLY|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	output, err := os.Create(filepath.Join(dir, kitOutput))
	if err != nil {
		return nil, err
	}
	defer output.Close()
	k.app = &app{stdin: rows, stdout: output, messages: messages}
	switch k.Action {
	case "run":
		return k.run(ctx)
	case "names":
		return k.names(ctx)
	case "perturb":
		return nil, k.perturb(ctx)
	case "page":
		return nil, outdir.WritePage(output, filepath.Join(dir, kitRecord))
	}
	return nil, errors.New("this jostle is not of the package's version")
}

func (k *kit) note(line string) { k.link.Tell("note", printable(line)) }

func (k *kit) offerFunctions(ctx context.Context, options *engine.Options) error {
	if !k.Functions {
		return nil
	}
	return job.Invalid(k.link.OfferFunctions(ctx, options))
}

func (k *kit) perturb(ctx context.Context) error {
	options := engine.Options{Data: []string{"-"}, Stdin: k.app.stdin, Log: func(line string) { k.note("note: " + line) }}
	if err := k.offerFunctions(ctx, &options); err != nil {
		return err
	}
	return engine.Perturb(ctx, k.app.stdout, k.Perturb, options)
}
