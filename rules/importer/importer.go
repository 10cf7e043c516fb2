// Package importer translates the files of other tools into suites: promptfoo and LangTest configs,
// Openlayer's tests.json, reliability-checklist's model templates and Mix test configs.
package importer

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jostle/jostle/rules/importer/internal/draft"
	"github.com/jostle/jostle/rules/importer/internal/langtest"
	"github.com/jostle/jostle/rules/importer/internal/mix"
	"github.com/jostle/jostle/rules/importer/internal/openlayer"
	"github.com/jostle/jostle/rules/importer/internal/promptfoo"
	"github.com/jostle/jostle/rules/importer/internal/recheck"
	"github.com/jostle/jostle/rules/importer/internal/tree"
	"github.com/jostle/jostle/rules/internal/source"
	"github.com/jostle/jostle/rules/suite"
)

// maxBytes is the size of the largest file that is translated.
const maxBytes = suite.MaxBytes

// Translate returns the suite for another tool's file as TOML, with notes on how the two differ. For
// any other file, such as a suite, it returns no TOML and no error. Mistakes in the file come together,
// as a suite.Mistakes with the file's own lines.
func Translate(name string, src []byte) (toml []byte, notes []string, err error) {
	root, err := read(name, src)
	if err != nil {
		return nil, nil, err
	}
	var d draft.Draft
	switch {
	case openlayer.Detect(root):
		openlayer.Translate(&d, root)
	case promptfoo.Detect(name, root):
		promptfoo.Translate(&d, name, root)
	case mix.Detect(root):
		mix.Translate(&d, name, root)
	case recheck.Detect(root):
		recheck.Suite(&d, func() { recheck.Model(&d, name, root) })
	case langtest.Detect(root), isYAML(name) && langtest.NearMiss(root):
		langtest.Translate(&d, root)
	case isYAML(name):
		d.Mistake(root, "this is neither a LangTest config, which has tests: robustness:, nor a reliability-checklist "+
			"template, which has model_name:, nor a promptfoo config, which has providers:; a jostle suite is written in TOML or JSON")
	}
	if len(d.Mistakes) > 0 {
		return nil, nil, mistakes(name, d.Mistakes...)
	}
	return d.Bytes(), d.Notes, nil
}

// Name returns the name under which to parse the translation of a file. It keeps the folder, and tells
// the reader of a message that its line is one of the translation.
func Name(file string) string { return file + " (imported)" }

func isYAML(name string) bool {
	extension := strings.ToLower(filepath.Ext(name))
	return extension == ".yaml" || extension == ".yml"
}

// read returns nil for a file that is neither YAML nor JSON, and leaves the faults of what may be a
// suite in JSON to the suite's own parser.
func read(name string, src []byte) (root *tree.Node, err error) {
	src = source.PlainText(src)
	start := firstContent(src)
	isObject := bytes.HasPrefix(start, []byte("{"))
	rest, isList := bytes.CutPrefix(start, []byte("["))
	isList = isList && bytes.IndexAny(firstContent(rest), "{]") == 0
	key, _, hasColon := bytes.Cut(start, []byte(":"))
	looksYAML := bytes.HasPrefix(start, []byte("---")) || hasColon && !bytes.ContainsAny(key, "=[{\n")

	switch {
	case !isYAML(name) && !isObject && !isList && (!looksYAML || strings.EqualFold(filepath.Ext(name), ".toml")):
		return nil, nil
	case len(src) > maxBytes:
		return nil, fmt.Errorf("%s is larger than %d MiB, which is too large for a suite; check that it is not the data", name, maxBytes>>20)
	case !utf8.Valid(src):
		err = &tree.Error{Line: source.InvalidLine(src), Message: "this is not UTF-8; save the file in that encoding"}
	case isYAML(name) || !isObject && !isList:
		root, err = tree.ReadYAML(src)
	default:
		root, err = tree.ReadJSON(src)
	}
	if mistake, ok := errors.AsType[*tree.Error](err); ok && (isYAML(name) || !isObject) {
		return nil, mistakes(name, *mistake)
	} else if ok {
		return nil, nil
	}
	return root, err
}

// firstContent skips spaces, and comments as YAML, TOML or JSON has them.
func firstContent(src []byte) []byte {
	for {
		switch src = bytes.TrimSpace(src); {
		case bytes.HasPrefix(src, []byte("#")), bytes.HasPrefix(src, []byte("//")):
			_, src, _ = bytes.Cut(src, []byte("\n"))
		case bytes.HasPrefix(src, []byte("/*")):
			_, src, _ = bytes.Cut(src, []byte("*/"))
		default:
			return src
		}
	}
}

func mistakes(file string, found ...tree.Error) error {
	if len(found) == 0 {
		return nil
	}
	all := make(suite.Mistakes, len(found))
	for i, mistake := range found {
		all[i] = suite.Mistake{File: file, Line: mistake.Line, Message: mistake.Message}
	}
	slices.SortStableFunc(all, func(a, b suite.Mistake) int { return cmp.Compare(a.Line, b.Line) })
	return slices.Compact(all)
}
