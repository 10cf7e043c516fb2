package suite

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/jostle/jostle/rules/internal/expression"
	"github.com/jostle/jostle/rules/internal/function"
	"github.com/jostle/jostle/rules/internal/source"
	"github.com/jostle/jostle/sdk"
)

const defaultTask = "generation"

type compiler struct {
	collector
	catalogue Catalogue
	suite     *Suite
	root      fields
	defaults  fields
	plugins   []Plugin
	// metrics are those of the task, and knownTask says that the catalogue has it.
	metrics   []string
	knownTask bool
	functions map[string]*expression.Function
	included  *included
	// expressionAt is where the expression that is being compiled was written.
	expressionAt *source.Node
	// files has the hash of each file that was read, in order.
	files [][sha256.Size]byte
}

// Compile checks the whole document against the catalogue. An error is of type Mistakes.
func (d *Document) Compile(catalogue Catalogue) (*Suite, error) {
	d, err := d.Include(catalogue)
	if err != nil {
		return nil, err
	}
	c := &compiler{catalogue: catalogue, included: d.included}
	c.root = c.read(d.root, "", rootKeys())
	c.suite = &Suite{Name: c.root.text("name"), Dir: d.Dir, Task: defaultTask, Seed: int64(c.root.whole("seed"))}
	c.notePacks()
	c.refuseMatrix()
	c.task()
	c.data()
	c.plugins = c.collector.plugins(c.root.table("plugins"))
	c.models()
	c.offerFunctions()
	c.defaults = c.read(c.root.table("defaults"), " in [defaults]", defaultKeys())
	c.tests()
	c.language()
	if err := c.err(); err != nil {
		return nil, err
	}
	c.suite.Fingerprint, c.suite.metrics = c.fingerprint(d.root), c.metrics
	c.suite.asked, c.suite.sets = c.suite.needs(), c.suite.labelSets()
	for _, t := range c.suite.Tests {
		if t.measuresOutput() {
			c.suite.measuring = append(c.suite.measuring, t)
		}
	}
	return c.suite, nil
}

// refuseMatrix keeps a matrix from being run as the one suite that it starts from.
func (c *compiler) refuseMatrix() {
	if c.root.has("matrix") {
		c.mistake(c.root.nodes["matrix"], "[matrix] makes several runs, and this takes one suite: remove it, or use jostle run or, in Go, Document.Cells")
	}
}

func (c *compiler) task() {
	name, given := c.root.values["task"].(string)
	if given {
		c.suite.Task = name
	}
	var names []string
	for _, task := range c.catalogue.Tasks {
		if names = append(names, task.Name); task.Name == c.suite.Task {
			c.metrics, c.knownTask = task.Metrics, true
		}
	}
	if given && !c.knownTask && !c.catalogue.Partial {
		c.unknown(c.root.nodes["task"], "task", name, "", names)
	}
	if !given && !c.root.has("task") && !c.catalogue.Partial {
		c.knownTask = true
	}
}

func (c *compiler) readFile(path string) ([]byte, error) {
	if c.catalogue.ReadFile == nil {
		return nil, fmt.Errorf("cannot read %s: this program lets a suite read no files", path)
	}
	content, err := c.catalogue.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no file %s; paths are relative to the suite", path)
	}
	if err != nil {
		return nil, err
	}
	c.files = append(c.files, sha256.Sum256(content))
	return content, nil
}

func (c *compiler) offerFunctions() {
	c.functions = map[string]*expression.Function{}
	for _, f := range function.All(function.Host{
		ReadFile: c.readForExpression,
		Mask:     c.suite.masks.Add,
	}) {
		c.functions[f.Name] = f
	}
	for _, check := range c.catalogue.Checks {
		// A check takes its name from a built-in function, so that one added later breaks no suite.
		switch at, other := (&source.Node{Origin: c.root.at.Origin}), c.functions[check.Name]; {
		case other != nil && other.Foreign:
			c.mistake(at, "there are two functions named %q; rename the plugin or the host's function", check.Name)
		case check.Call == nil:
			c.mistake(at, "the host's function %q has no Call", check.Name)
		}
		c.functions[check.Name] = &expression.Function{Check: check, Foreign: true}
	}
	if c.catalogue.Judge != nil && c.root.has("judge") {
		judge := *c.catalogue.Judge
		judge.Name = "judge"
		c.functions[judge.Name] = &expression.Function{Check: judge, Foreign: true}
	}
	c.offerUnlessTaken("grounded", c.catalogue.Grounded, c.root.has("judge"))
	c.offerUnlessTaken("similar", c.catalogue.Similar, c.suite.Helpers[embedder] != nil)
}

func (c *compiler) offerUnlessTaken(name string, check *sdk.Check, hasModel bool) {
	if check != nil && hasModel && c.functions[name] == nil {
		c.functions[name] = &expression.Function{Check: *check, Foreign: true}
		c.functions[name].Name = name
	}
}

func (c *compiler) warn(at *source.Node, format string, args ...any) {
	if warning := at.Place() + ": " + fmt.Sprintf(format, args...); !slices.Contains(c.suite.Warnings, warning) {
		c.suite.Warnings = append(c.suite.Warnings, warning)
	}
}

func (c *compiler) fingerprint(root *source.Node) string {
	content := root.Plain().(map[string]any)
	delete(content, "$schema")
	delete(content, "version")
	content["task"], content["seed"] = c.suite.Task, int(c.suite.Seed)
	if content["language"] = c.suite.Language; c.suite.Language == "" || c.suite.Language == defaultLanguage {
		delete(content, "language")
	}
	data := map[string]any{}
	if given, ok := content["data"].(map[string]any); ok {
		maps.Copy(data, given)
	}
	delete(data, "path")
	delete(data, "audio_dir")
	content["data"] = data
	tables := []any{content["model"], content["asr"], content["nlu"], content["judge"]}
	if model, ok := content["model"].(map[string]any); ok {
		tables = append(tables, model["asr"], model["nlu"])
	}
	if helpers, ok := content["models"].(map[string]any); ok {
		tables = slices.AppendSeq(tables, maps.Values(helpers))
	}
	for _, table := range tables {
		model, _ := table.(map[string]any)
		for _, pace := range []string{"concurrency", "rate_limit", "timeout", "retries", "batch_size"} {
			delete(model, pace)
		}
	}
	hash := sha256.New()
	// Go syntax sorts the keys of a map, and writes 1 and 1.0 alike.
	fmt.Fprintf(hash, "%s %x", appendGoSyntax(nil, content), c.files)
	return hex.EncodeToString(hash.Sum(nil))
}
