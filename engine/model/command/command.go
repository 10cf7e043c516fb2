// Package command runs any program that speaks JSON Lines as a model, or as a plugin.
package command

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/jostle/jostle/engine/model/internal/child"
	"github.com/jostle/jostle/engine/model/internal/reply"
	"github.com/jostle/jostle/engine/model/internal/setting"
	"github.com/jostle/jostle/sdk"
)

const (
	defaultTimeout   = 2 * time.Minute
	defaultBatchSize = 32
	// maxHashedBytes is the largest file of the command that is told apart by content, not by date.
	maxHashedBytes = 1 << 20
)

// Adapter returns the model type command.
func Adapter() sdk.Adapter {
	return sdk.Adapter{
		Name:    "command",
		Doc:     "A long-lived program, started in the suite's folder, that answers each line of JSON with one.",
		Example: "type = \"command\"\ncommand = [\"python3\", \"model.py\"]",
		Params: []sdk.Param{
			{Name: "command", Kind: sdk.Strings, Required: true, Doc: "The program and its arguments. No shell reads them."},
			{Name: "columns", Kind: sdk.Strings, Doc: "Further columns of the data, which each request carries unchanged in row."},
			setting.SystemParam(),
			setting.SystemFileParam(),
			setting.ToolsParam(),
			setting.SampleRateParam(),
		},
		SendsLists: true,
		New:        newModel,
	}
}

func newModel(setup sdk.Setup) (*sdk.Model, error) {
	args := setup.Params.Strings("command")
	if len(args) == 0 || args[0] == "" {
		return nil, errors.New(`command is empty: give the program and its arguments, as in command = ["python3", "model.py"]`)
	}
	rate, err := setting.SampleRate(setup.Params)
	if err != nil {
		return nil, err
	}
	system, err := setting.System(setup.Params)
	if err != nil {
		return nil, err
	}
	tools, err := setting.Tools(setup.Params)
	if err != nil {
		return nil, err
	}
	dir, err := filepath.Abs(setup.Dir)
	if err != nil {
		return nil, err
	}
	program, err := findProgram(args[0], dir)
	if err != nil {
		return nil, fmt.Errorf("the model's %w", err)
	}
	name := reply.Clip(strings.Join(args, " "), 60)
	concurrency := cmp.Or(setup.Concurrency, 1)
	processes := &pool{task: setup.Task, idle: make(chan *child.Process, concurrency), options: child.Options{
		Name: "the model (" + name + ")", Args: append([]string{program}, args[1:]...), Dir: dir,
		Tools: tools, Tree: true, Timeout: cmp.Or(setup.Timeout, defaultTimeout),
	}}
	return &sdk.Model{
		Name:        name,
		Identity:    identity(dir, args),
		BatchSize:   cmp.Or(setup.BatchSize, defaultBatchSize),
		Concurrency: concurrency,
		SampleRate:  rate,
		Columns:     setup.Params.Strings("columns"),
		System:      system,
		Chats:       true,
		Start:       processes.start,
		Predict:     processes.predict,
		Close:       processes.close,
	}, nil
}

func findProgram(name, dir string) (string, error) {
	path := name
	if filepath.Base(name) != name && !filepath.IsAbs(name) {
		path = filepath.Join(dir, name)
	}
	found, err := exec.LookPath(path)
	if err == nil {
		return found, nil
	}
	cause, cure := "was not found", "install it, or give its path"
	if _, err := os.Stat(setting.Path(dir, name)); err == nil {
		cause = "cannot be started"
		cure = fmt.Sprintf(`put its interpreter first, as in ["python3", %q], or make it executable and write %q`, name, "./"+filepath.Base(name))
	} else if words := strings.Fields(name); len(words) > 1 {
		cure = `no shell reads the command, so give it as a list: command = ["` + strings.Join(words, `", "`) + `"]`
	}
	return "", fmt.Errorf("program %q %s: %s", name, cause, cure)
}

// identity covers the files that the command names, so that an edited script is asked
// again even under --resume. What those files load is out of sight, so the model is not pinned.
func identity(dir string, args []string) string {
	hash := sha256.New()
	for _, arg := range args {
		path := setting.Path(dir, arg)
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() {
			continue
		}
		if info.Size() <= maxHashedBytes {
			if content, err := os.ReadFile(path); err == nil {
				fmt.Fprintf(hash, "%x\n", sha256.Sum256(content))
				continue
			}
		}
		fmt.Fprintf(hash, "%d %d\n", info.Size(), info.ModTime().UnixNano())
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// pool has one process for each call that may be under way.
type pool struct {
	options child.Options
	idle    chan *child.Process
	all     []*child.Process
	task    string
}

func (p *pool) start(context.Context) error {
	for range cap(p.idle) {
		process, err := child.Start(p.options)
		if err != nil {
			return &sdk.Failure{Kind: sdk.Misconfigured, Err: fmt.Errorf("%s cannot be started: %w. If it is a script, put its interpreter first in command", p.options.Name, err)}
		}
		p.all = append(p.all, process)
		p.idle <- process
	}
	return nil
}

func (p *pool) predict(ctx context.Context, in []sdk.Request, out []sdk.Answer) error {
	select {
	case process := <-p.idle:
		defer func() { p.idle <- process }()
		err := process.Ask(ctx, in, out, "")
		requireAnswers(p.task, out)
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// requireAnswers makes an error of each reply that lacks what the task reads.
func requireAnswers(task string, answers []sdk.Answer) {
	for i, a := range answers {
		switch saysNothing := a.Output == nil && a.Entities == nil && a.Err == nil; {
		case saysNothing && task == "ner":
			answers[i].Err = errors.New(`the model's reply has neither entities nor an output; for none, send "entities": []`)
		case saysNothing && a.Scores != nil && a.Meta["tool_calls"] == nil && !reply.ScoresSuffice(task):
			answers[i].Err = errors.New("the model's reply has scores, but no output")
		}
	}
}

func (p *pool) close() error {
	var closing sync.WaitGroup
	for _, process := range p.all {
		closing.Go(process.Close)
	}
	closing.Wait()
	return nil
}
