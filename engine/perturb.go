package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/jostle/jostle/engine/internal/filter"
	"github.com/jostle/jostle/engine/internal/invalid"
	"github.com/jostle/jostle/engine/internal/locale"
	"github.com/jostle/jostle/engine/internal/table"
	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
)

// PerturbRequest is one test's way of changing text. Its fields mean what the keys of a suite mean.
type PerturbRequest struct {
	// Names is one perturbation, or a chain.
	Names []string
	// Params each go to every step that has a parameter of that name or, named STEP.NAME, to that step.
	// A string is read as TOML where the parameter is not a string itself.
	Params map[string]any
	// Prob is nil for the perturbation's default. Count and MaxEdits have theirs at zero.
	Prob            *float64
	Count, MaxEdits int
	Seed            int64
	Protect         []string
	// Language is a tag such as de. A perturbation with no data for it is an error.
	Language string
	// Plugins maps a plugin's name to its file.
	Plugins map[string]string
	// Commands maps the name of a plugin that is a program to its command.
	Commands map[string][]string
	// Data says how to read. Its Input names the columns to change, and Expected a column of entities,
	// which move with the text; both default to the usual names. Its paths are not used.
	Data suite.Data
	// Edits asks for JSON Lines of row, variant, original, text and edits, in place of the rows.
	Edits bool
	// Changed leaves out the rows that nothing changed.
	Changed bool
}

// Perturb changes the text of the one file in options.Data, or else the lines of options.Stdin, and
// writes it to out in the same format, with all else kept. Each row gives its distinct changed variants,
// which are those of a run with the same test and seed, or else itself. Of the options it also uses
// Perturbations, Formats, Plugins, Jobs, and Log for its notes.
func Perturb(ctx context.Context, out io.Writer, request PerturbRequest, options Options) error {
	if err := options.check(); err != nil {
		return invalid.Mark(err)
	}
	if len(options.Data) > 1 {
		return invalid.Mark(errors.New("only one file at a time can be perturbed"))
	}
	plugins := map[string]any{}
	for name, path := range request.Plugins {
		plugins[name] = map[string]any{"path": path}
	}
	for name, command := range request.Commands {
		if plugins[name] != nil {
			return invalid.Mark(fmt.Errorf("two plugins are named %s", name))
		}
		plugins[name] = map[string]any{"command": command}
	}
	catalogue, set, err := loadCatalogue(ctx, suite.NewDocument(requestName, map[string]any{"plugins": plugins}), options)
	if errors.Is(err, ErrInvalid) {
		return invalid.Mark(withoutPlaces(err))
	} else if err != nil {
		return err
	}
	defer set.Close()
	test, err := request.compile(catalogue)
	if err != nil {
		return invalid.Mark(err)
	}
	if err := options.fetch(ctx, options.Data...); err != nil {
		return err
	}
	nameClasses(&request.Data, options.Data)
	config := filter.Config{
		Test: test, Seed: request.Seed, Language: locale.Tag(request.Language), Path: "-", Edits: request.Edits, Changed: request.Changed,
		Jobs: options.Jobs, Note: options.note,
		Table: table.Options{Data: request.Data, Formats: options.Formats, Stdin: options.Stdin, Copies: options.copies},
	}
	config.KeepsNoText = len(options.Perturbations) == 0 && len(plugins) == 0
	if data := &config.Table.Data; len(options.Data) == 1 {
		config.Path = options.Data[0]
	} else if len(data.Input) == 0 && len(data.Columns) == 0 && data.Delimiter == "" && data.Expected == "" {
		data.Format = cmp.Or(data.Format, table.PlainText)
	}
	return filter.Run(ctx, out, config)
}

// requestName is the file of the suite that stands for a request, which no message should show.
const requestName = "request"

func withoutPlaces(err error) error {
	return errors.New(regexp.MustCompile(`(?m)^`+requestName+`: `).ReplaceAllString(err.Error(), ""))
}

// compile goes by way of a suite, so that a request is checked as a test is.
func (r *PerturbRequest) compile(catalogue suite.Catalogue) (*suite.Test, error) {
	steps, err := r.steps(catalogue.Perturbations)
	if err != nil {
		return nil, err
	}
	test := map[string]any{"perturb": steps, "protect": r.Protect}
	if r.Prob != nil {
		test["prob"] = *r.Prob
	}
	for key, n := range map[string]int{"count": r.Count, "max_edits": r.MaxEdits} {
		if n != 0 {
			test[key] = n
		}
	}
	// A test that perturbs needs a model, which is never started here.
	catalogue.Adapters = []sdk.Adapter{{Name: "none"}}
	root := map[string]any{"test": []any{test}, "model": map[string]any{"type": "none"}}
	if r.Language != "" {
		root["language"] = r.Language
	}
	compiled, err := suite.NewDocument(requestName, root).Compile(catalogue)
	if err != nil {
		return nil, withoutPlaces(err)
	}
	if len(compiled.Tests) != 1 {
		return nil, errors.New("a list of numbers makes a sweep, which only a run can do; give one number")
	}
	if reason := compiled.Tests[0].Skip; reason != "" {
		return nil, errors.New(reason)
	}
	r.Language = compiled.Language
	compiled.Tests[0].Place = "perturb"
	return compiled.Tests[0], nil
}

// steps shares the parameters out. It leaves an unknown perturbation for the compiler to report.
func (r *PerturbRequest) steps(offered []sdk.Perturbation) ([]any, error) {
	var steps []any
	var valid []string
	unused := maps.Clone(r.Params)
	for _, name := range r.Names {
		params := map[string]any{}
		steps = append(steps, map[string]any{"name": name, "params": params})
		i := slices.IndexFunc(offered, func(p sdk.Perturbation) bool { return p.Name == name })
		if i < 0 {
			clear(unused)
			continue
		}
		if offered[i].Audio {
			return nil, fmt.Errorf("%s changes recordings and not text; use it in a suite with task = \"asr\"", name)
		}
		for _, param := range offered[i].Params {
			valid = append(valid, param.Name)
			for _, key := range []string{param.Name, name + "." + param.Name} {
				if value, ok := r.Params[key]; ok {
					params[param.Name] = readParam(value, param.Kind)
					delete(unused, key)
				}
			}
		}
	}
	if len(unused) == 0 {
		return steps, nil
	}
	key, chain := slices.Min(slices.Collect(maps.Keys(unused))), strings.Join(r.Names, ",")
	if len(valid) == 0 {
		return nil, fmt.Errorf("%s has no parameter %q, nor any other", chain, key)
	}
	return nil, fmt.Errorf("%s has no parameter %q; it has %s", chain, key, strings.Join(valid, ", "))
}

func readParam(value any, kind sdk.Kind) any {
	text, isText := value.(string)
	if !isText || kind == sdk.String || kind == sdk.File {
		return value
	}
	var parsed struct{ Value any }
	if toml.Unmarshal([]byte("Value = "+text), &parsed) != nil {
		return text
	}
	if _, isList := parsed.Value.([]any); kind == sdk.Strings && !isList {
		return text
	}
	return parsed.Value
}
