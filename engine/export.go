package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/internal/filter"
	"github.com/jostle/jostle/engine/internal/invalid"
	"github.com/jostle/jostle/engine/internal/table"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
)

// Export writes the failures of the run in a folder as a data set, in the format of the run's data: each
// row as it failed, minimal where that is known, with its labels and other columns. It reads that data
// again, from the one file in options.Data if there is one. Of the options it also uses Only, Stdin,
// Formats, Stores, Perturbations, and Log for its notes.
func Export(ctx context.Context, out io.Writer, dir string, options Options) error {
	r, err := report.Read(dir)
	if err != nil {
		return invalid.Mark(err)
	}
	if r.Partial != "" {
		options.note("the run did not finish, so these are the failures up to there")
	}
	files := table.Files(r.Data.Files)
	path, earlier, err := fileToExport(files, options.Data)
	if err != nil {
		return invalid.Mark(err)
	}
	if err := options.fetch(ctx, slices.Concat(earlier, []string{path})...); err != nil {
		return err
	}
	// A case's row counts over all the files.
	skipped := 0
	for _, file := range earlier {
		rows, err := countRows(ctx, r, file, options)
		if err != nil {
			return invalid.Mark(err)
		}
		skipped += rows
	}
	d, err := openData(r, path, options)
	if err != nil {
		return invalid.Mark(err)
	}
	defer d.Close()
	cases, err := failuresByRow(dir, r, options, func(c *report.Case) bool {
		c.Row -= skipped
		return len(files) == 1 || c.File == path
	})
	if err != nil {
		return invalid.Mark(err)
	}
	return d.Failures(ctx, out, cases)
}

func (o Options) note(line string) {
	if o.Log != nil {
		o.Log(line)
	}
}

func (o Options) dataset(path string) filter.Config {
	return filter.Config{Path: path, Note: o.note, Table: table.Options{Formats: o.Formats, Stdin: o.Stdin, Copies: o.copies}}
}

// fileToExport returns one file of a run's data, and those that were read before it.
func fileToExport(files, given []string) (path string, earlier []string, err error) {
	named := slices.IndexFunc(files, func(file string) bool { return len(given) == 1 && filepath.Clean(file) == filepath.Clean(given[0]) })
	switch {
	case len(given) > 1:
		return "", nil, errors.New("only one file at a time can be exported")
	case len(files) == 0:
		return "", nil, errors.New("the run's rows came from templates, so there is no file to take their columns from; its failures are in cases.jsonl")
	case len(files) == 1 && len(given) == 1:
		return given[0], nil, nil
	case len(files) == 1 && files[0] == "-":
		return "", nil, errors.New("the run read standard input, or rows from Python; name a file of the same rows after the run's folder")
	case len(files) == 1:
		return files[0], nil, nil
	case named < 0:
		return "", nil, fmt.Errorf("the run read several files; name one of them after the run's folder: %s", strings.Join(files, ", "))
	default:
		return files[named], files[:named], nil
	}
}

func countRows(ctx context.Context, r *report.Report, path string, options Options) (int, error) {
	d, err := openData(r, path, options)
	if err != nil {
		return 0, err
	}
	defer d.Close()
	return d.Rows(ctx)
}

// openData reads a file as the run did.
func openData(r *report.Report, path string, options Options) (*filter.Dataset, error) {
	s := &suite.Suite{Task: r.Task, Data: dataOf(r.Data.Reading)}
	// Python pipes its rows as JSON Lines, but saves them in any format.
	if path != "-" && slices.Equal(r.Data.Files, []string{"-"}) && s.Data.Format == table.JSONLines {
		s.Data.Format = ""
	}
	if isChat := s.Data.Messages != ""; !isChat {
		s.Data.Input = r.Data.Inputs
	}
	if len(r.Data.Inputs) > 0 {
		// With a model, no column is taken for a recorded answer.
		s.Model = &suite.Model{}
	}
	return filter.OpenDataset(s, options.dataset(path))
}

func failuresByRow(dir string, r *report.Report, options Options, inFile func(*report.Case) bool) (map[int][]report.Case, error) {
	tests, err := testsToExport(r, options)
	if err != nil {
		return nil, err
	}
	perturbs := map[string]bool{}
	for _, t := range r.Tests {
		perturbs[t.Name] = len(t.Perturb) > 0
	}
	cases, redacted, unvaried := map[int][]report.Case{}, 0, 0
	for c, err := range report.Cases(dir) {
		switch {
		case err != nil:
			return nil, err
		case c.Verdict != report.Fail || !tests[c.Test] || !inFile(&c):
		case c.Redacted:
			redacted++
		case perturbs[c.Test] && c.Original == nil:
			unvaried++
		default:
			cases[c.Row] = append(cases[c.Row], c)
		}
	}
	if unvaried > 0 {
		options.note(fmt.Sprintf("failures left out, since the row failed before it was perturbed: %d", unvaried))
	}
	if redacted > 0 {
		options.note(fmt.Sprintf("failures left out, since their text is redacted: %d", redacted))
	} else if len(cases)+unvaried == 0 {
		options.note("there is no failure to export")
	}
	return cases, nil
}

// testsToExport leaves out, unless they are asked for, the tests after which a row's label may be wrong.
func testsToExport(r *report.Report, options Options) (map[string]bool, error) {
	offered := slices.Concat(options.Perturbations, Perturbations())
	changesMeaning := func(name string) bool {
		i := slices.IndexFunc(offered, func(p sdk.Perturbation) bool { return p.Name == name })
		return i >= 0 && offered[i].ChangesMeaning
	}
	chosen, known := map[string]bool{}, map[string]bool{}
	for _, t := range r.Tests {
		sweep := t.Name
		if t.Sweep != nil {
			sweep = t.Sweep.Name
		}
		switch known[t.Name], known[sweep] = true, true; {
		case len(options.Only) > 0:
			chosen[t.Name] = slices.Contains(options.Only, t.Name) || slices.Contains(options.Only, sweep)
		case t.Failed > 0 && slices.ContainsFunc(t.Perturb, changesMeaning):
			options.note(t.Name + " is left out: " + labelsMayBeWrong)
		default:
			chosen[t.Name] = true
		}
	}
	for _, name := range options.Only {
		if !known[name] {
			return nil, fmt.Errorf("--only: no test is named %q; the tests are: %s", name, strings.Join(slices.Sorted(maps.Keys(known)), ", "))
		}
	}
	return chosen, nil
}

const labelsMayBeWrong = "it changes the meaning, so the labels may become wrong; --only takes it all the same"

// readingOf keeps what it takes to read the data again. A chat's column is named even where it was guessed.
func readingOf(d suite.Data, layout *suite.Layout) report.Reading {
	reading := report.Reading{
		Format: d.Format, Columns: d.Columns, Encoding: d.Encoding, Delimiter: d.Delimiter, Quoting: d.Quoting, HeaderLine: d.HeaderLine, Sheet: d.Sheet,
		Expected: d.Expected, ExpectedAs: d.ExpectedAs, Passages: d.Passages, Options: d.Options,
		ClassNames: d.ClassNames != nil && *d.ClassNames,
	}
	for _, list := range layout.Lists {
		switch name := layout.Columns[list.Columns[0]].Name; list.List {
		case "messages":
			reading.Messages = name
		case "passages":
			reading.Passages = name
		}
	}
	return reading
}

func dataOf(r report.Reading) suite.Data {
	return suite.Data{
		Format: r.Format, Columns: r.Columns, Encoding: r.Encoding, Delimiter: r.Delimiter, Quoting: r.Quoting, HeaderLine: r.HeaderLine, Sheet: r.Sheet,
		Expected: r.Expected, ExpectedAs: r.ExpectedAs, Messages: r.Messages, Passages: r.Passages, Options: r.Options,
		ClassNames: &r.ClassNames,
	}
}
