package promptfoo

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jostle/jostle/rules/importer/internal/tree"
	"github.com/jostle/jostle/rules/internal/source"
	"github.com/jostle/jostle/rules/suite"
)

const fileScheme = "file://"

// Limits on the files that one config brings in.
const (
	maxTotalBytes = 64 << 20
	// maxUsedBytes counts a file each time that it is named, and at least referenceBytes.
	maxUsedBytes   = 256 << 20
	referenceBytes = 1 << 10
	maxFileDepth   = 16
)

// files reads what a config names.
type files struct {
	dir         string
	texts       map[string]string
	loaded      map[string]*tree.Node
	bytes, used int
	depth       int
}

func newFiles(dir string) files {
	return files{dir: dir, texts: map[string]string{}, loaded: map[string]*tree.Node{}}
}

// unsupported is an error for what promptfoo runs and jostle cannot. It makes a skip, and any other error a mistake.
type unsupported string

func (u unsupported) Error() string { return string(u) }

func unsupportedf(format string, args ...any) error { return unsupported(fmt.Sprintf(format, args...)) }

// skipOrMistake records an error as one of the two.
func (t *translator) skipOrMistake(at *tree.Node, name string, err error) {
	if _, ok := errors.AsType[unsupported](err); ok {
		t.skip(name, "%v", err)
	} else {
		t.Mistake(at, "%v", err)
	}
}

func isFile(node *tree.Node) bool { return strings.HasPrefix(node.Text(), fileScheme) }

// extension leaves out the name of a function, as in prompts.py:greet.
func extension(path string) string {
	base := filepath.Base(path)
	if before, _, found := strings.Cut(base, ":"); found && filepath.Ext(before) != "" {
		base = before
	}
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(base), "."))
}

func hasExtension(path, extensions string) bool {
	return slices.Contains(strings.Fields(extensions), extension(path))
}

// refuseForeign gives the reason why a reference is not to a file of text on this machine.
func refuseForeign(reference string) error {
	path := strings.TrimPrefix(reference, fileScheme)
	switch {
	case hasExtension(path, "js cjs mjs ts cts mts py rb go sh bash pl exe bat cmd ps1"), strings.HasPrefix(path, "exec:"), strings.HasPrefix(path, "package:"):
		return unsupportedf("%s is custom code", path)
	case hasExtension(path, "pdf xlsx xls png jpg jpeg gif webp bmp svg tiff mp3 wav m4a ogg flac mp4 webm mov"):
		return unsupportedf("%s is not a text file", path)
	case strings.Contains(path, "://"):
		return unsupportedf("%s is on a server; save it as a file", path)
	case strings.Contains(path, "{{"), strings.Contains(path, "**"):
		return unsupportedf("the path %s has a template or **; spell it out", path)
	}
	return nil
}

func (f *files) place(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(f.dir, path)
}

// glob returns the files that a reference stands for.
func (f *files) glob(reference string) ([]string, error) {
	if err := refuseForeign(reference); err != nil {
		return nil, err
	}
	pattern := strings.TrimPrefix(reference, fileScheme)
	if _, err := os.Stat(f.place(pattern)); err == nil || !strings.ContainsAny(pattern, "*?[") {
		return []string{pattern}, nil
	}
	// The config's own folder may have a bracket in its name, so it is no part of the pattern.
	cleaned := filepath.ToSlash(filepath.Clean(pattern))
	fixed := cleaned[:strings.LastIndexByte(cleaned[:max(strings.IndexAny(cleaned, "*?["), 0)], '/')+1]
	paths, _ := fs.Glob(os.DirFS(f.place(fixed)), cleaned[len(fixed):])
	if len(paths) == 0 {
		return nil, fmt.Errorf("no file matches %s", pattern)
	}
	for i := range paths {
		paths[i] = fixed + paths[i]
	}
	return paths, nil
}

func (f *files) text(reference string) (string, error) {
	if err := refuseForeign(reference); err != nil {
		return "", err
	}
	path := f.place(strings.TrimPrefix(reference, fileScheme))
	if text, known := f.texts[path]; known {
		return text, nil
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a file", path)
	}
	content, err := suite.ReadFile(path, suite.MaxBytes, "split it among several configs")
	if err != nil {
		return "", err
	}
	if content = source.PlainText(content); !utf8.Valid(content) || bytes.IndexByte(content, 0) >= 0 {
		return "", fmt.Errorf("%s is not UTF-8; save the file in that encoding", path)
	}
	if f.bytes += len(content); f.bytes > maxTotalBytes {
		return "", fmt.Errorf("the files that the config names hold more than %d MiB", maxTotalBytes>>20)
	}
	f.texts[path] = string(content)
	return f.texts[path], nil
}

// load reads a file of YAML, JSON, JSON Lines or CSV as values, and any other as trimmed text.
func (f *files) load(reference string, at *tree.Node) (node *tree.Node, err error) {
	text, err := f.text(reference)
	if err == nil {
		err = f.use(len(text))
	}
	if err != nil || f.loaded[reference] != nil {
		return f.loaded[reference], err
	}
	switch extension(reference) {
	case "yaml", "yml":
		node, err = tree.ReadYAML([]byte(text))
	case "json":
		node, err = tree.ReadJSON([]byte(text))
	case "jsonl":
		node, err = readLines(text)
	case "csv":
		node, err = readCSV(text)
	default:
		node = tree.NewText(strings.TrimSpace(text))
	}
	path := strings.TrimPrefix(reference, fileScheme)
	if fault, ok := errors.AsType[*tree.Error](err); ok {
		return nil, fmt.Errorf("%s:%d: %s", path, fault.Line, fault.Message)
	}
	node.BroughtIn(path, at.Line)
	f.loaded[reference] = node
	return node, err
}

func (f *files) use(size int) error {
	if f.used += max(size, referenceBytes); f.used > maxUsedBytes {
		return fmt.Errorf("with its references written out, the config is larger than %d MiB", maxUsedBytes>>20)
	}
	return nil
}

func readLines(text string) (*tree.Node, error) {
	var items []*tree.Node
	for i, line := range strings.Split(text, "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		item, err := tree.ReadJSON([]byte(line))
		if fault, ok := errors.AsType[*tree.Error](err); ok {
			return nil, &tree.Error{Line: i + 1, Message: fault.Message}
		}
		item.MoveTo(i + 1)
		items = append(items, item)
	}
	return tree.NewList(items...), nil
}

// inline puts the content of each file:// in its place, at any depth.
func (f *files) inline(node *tree.Node) (_ *tree.Node, err error) {
	if f.depth++; f.depth > maxFileDepth {
		err = errFileLoop
	}
	defer func() { f.depth-- }()
	return node.MapTexts(func(text *tree.Node) *tree.Node {
		if !isFile(text) || err != nil {
			return text
		}
		var content *tree.Node
		if content, err = f.load(text.Text(), text); err == nil {
			content, err = f.inline(content)
		}
		return content
	}), err
}

var errFileLoop = fmt.Errorf("references are nested more than %d deep; check whether one leads to itself", maxFileDepth)

// entries calls visit for each item of a list, in which a file, a pattern of files or a $ref stands for what it holds.
// What fails to be read is a mistake, or a skip whose name starts with kind.
func (t *translator) entries(node *tree.Node, kind string, visit func(entry *tree.Node, file string)) {
	t.entriesOf(node, kind, "", visit)
}

func (t *translator) entriesOf(node *tree.Node, kind, file string, visit func(*tree.Node, string)) {
	if t.depth++; t.depth > maxFileDepth {
		t.Mistake(node, "%v", errFileLoop)
	}
	defer func() { t.depth-- }()
	for _, item := range each(node) {
		// Tests may be named by a bare path, where that would be the name of a provider.
		isPath := item.Kind() == tree.String && (kind == "tests" || isFile(item))
		switch {
		case len(t.Mistakes) > 0 && t.depth > 1:
			return
		case item.Get("$ref") != nil:
			t.entriesOf(t.follow(item.Get("$ref")), kind, file, visit)
		case item.Kind() == tree.List:
			t.entriesOf(item, kind, file, visit)
		case isPath:
			t.fileEntries(item, kind, visit)
		default:
			visit(item, file)
		}
	}
}

func (t *translator) fileEntries(reference *tree.Node, kind string, visit func(*tree.Node, string)) {
	paths, err := t.glob(reference.Text())
	for i := 0; i < len(paths) && err == nil; i++ {
		var content *tree.Node
		if content, err = t.load(paths[i], reference); err != nil {
			break
		}
		if content.IsScalar() || len(content.Children()) == 0 {
			err = fmt.Errorf("%s holds no %s; it must be YAML, JSON, JSON Lines or CSV", paths[i], kind)
			break
		}
		t.entriesOf(content, kind, paths[i], visit)
	}
	if err != nil {
		t.skipOrMistake(reference, kind+" "+excerpt(strings.TrimPrefix(reference.Text(), fileScheme)), err)
	}
}

// follow returns what a $ref points to, in the config or in another file.
func (t *translator) follow(reference *tree.Node) *tree.Node {
	file, pointer, _ := strings.Cut(reference.Text(), "#")
	node, err := t.root, t.use(0)
	if file != "" {
		node, err = t.load(file, reference)
	}
	for _, key := range strings.Split(pointer, "/")[1:] {
		node = node.Get(key)
	}
	switch {
	case err != nil:
		t.Mistake(reference, "%v", err)
		return nil
	case node == nil:
		t.Mistake(reference, "$ref %q points to nothing", reference.Text())
	}
	return node
}
