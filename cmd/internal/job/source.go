package job

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/jostle/jostle/rules/importer"
	"github.com/jostle/jostle/rules/suite"
)

const dataAfterSuite = "data goes after the suite: jostle run SUITE DATA"

func namedLikeData(path string) bool {
	return slices.Contains([]string{".csv", ".tsv", ".jsonl", ".ndjson", ".parquet", ".xlsx", ".conll", ".gz"}, filepath.Ext(path))
}

// Source is the text of a suite, with the name to parse it under.
type Source struct {
	Name string
	Text []byte
	// Imported says that it was made from another tool's file or a model template, and Notes how it differs.
	Imported bool
	Notes    []string
}

// Source returns the job's suite.
func (j Job) Source() (Source, error) {
	if j.Text != "" {
		return Source{Name: j.Suite, Text: []byte(j.Text)}, nil
	}
	return ReadSource(j.Suite)
}

// ReadSource reads what a command line may give as a suite: a file, a folder that has one, another
// tool's file, or the name of a model template.
func ReadSource(path string) (Source, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, DefaultSuite)
	}
	text, err := suite.ReadFile(path, maxSuiteFileBytes, dataAfterSuite)
	if errors.Is(err, fs.ErrNotExist) {
		return templateSource(path)
	}
	if err != nil {
		return Source{}, err
	}
	translated, notes, err := importer.Translate(path, text)
	if translated == nil {
		return Source{Name: path, Text: text}, err
	}
	return Source{importer.Name(path), translated, true, notes}, err
}

func templateSource(name string) (Source, error) {
	file, text, err := importer.TemplateSuite(name)
	if !errors.Is(err, importer.ErrNoTemplate) {
		return Source{Name: file, Text: text, Imported: true}, err
	}
	if nearest := suite.Nearest(name, importer.Templates()); nearest != "" && filepath.Ext(name) == "" {
		return Source{}, fmt.Errorf("there is no suite at %s; did you mean the model template %s?", name, nearest)
	}
	return Source{}, fmt.Errorf("there is no suite at %s; name one, or write a first one with `jostle init`", name)
}

func useModel(document *suite.Document, template string) error {
	file, text, err := importer.ModelTemplate(template)
	if err != nil {
		return fmt.Errorf("--model: %w", err)
	}
	from, err := suite.Parse(file, text)
	if err == nil {
		document.UseModel(from)
	}
	return err
}
