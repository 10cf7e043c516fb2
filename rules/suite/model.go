package suite

import (
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/jostle/jostle/rules/internal/source"
	"github.com/jostle/jostle/sdk"
)

const (
	defaultRetries = 3
	// pluginType is the type of a model whose name is that of a plugin's adapter.
	pluginType = "plugin"
	// embedder is the helper that similar asks.
	embedder = "embedder"
)

// Model is a [model], [judge] or [models.NAME] table.
type Model struct {
	Adapter     sdk.Adapter
	Params      sdk.Params
	Labels      map[string]string
	Prompt      *Prompt
	Timeout     time.Duration
	Concurrency int
	BatchSize   int
	// RateLimit is in inputs a second; zero means none.
	RateLimit float64
	Retries   int
	Version   string
	// Price is nil where the suite gives none.
	Price *Price
	Place string
	// Dir is the folder that paths among the Params are relative to.
	Dir string
	// Keys returns the keys of the table at a path in Params, in the order that they were written.
	Keys func(path ...string) []string
}

// Price is what a million tokens cost.
type Price struct{ Input, Output float64 }

// Prompt joins the input columns into one text, after they have been perturbed.
type Prompt struct {
	Header, Footer, Separator string
	Prefixes                  map[string]string
	// Template has {column} for a column, {input} for all input columns, and {{ and }} for braces.
	Template string
}

func modelKeys() []key {
	return []key{
		{name: "type", shape: text, doc: "The adapter, which decides what further keys there are."},
		{name: "labels", shape: labelTable, doc: "The data's label for each of the model's."},
		{name: "prompt", shape: textOrTable, keys: promptKeys(), doc: "How the input columns are joined into one text; a text alone is a template."},
		{name: "prompt_file", shape: text, doc: "A file that holds the prompt's template."},
		{name: "price", shape: table, keys: priceKeys(), doc: "What a million tokens cost, for the cost in reports."},
		{name: "timeout", shape: duration, doc: `The longest wait for one answer, in seconds or as in "30s".`},
		{name: "concurrency", shape: whole, least: 1, most: maxConcurrency, doc: "The most calls at once."},
		{name: "rate_limit", shape: amount, doc: "The most inputs a second."},
		{name: "retries", shape: whole, most: maxRetries, doc: "How often a passing fault is tried again. Default 3."},
		{name: "batch_size", shape: whole, least: 1, most: maxBatchSize, doc: "The most inputs in one call."},
		{name: "version", shape: label, doc: "Pins the model, so that later runs may reuse its answers."},
	}
}

func priceKeys() []key {
	return []key{
		{name: "input", shape: amount, doc: "The price of a million tokens sent."},
		{name: "output", shape: amount, doc: "The price of a million tokens received."},
	}
}

func promptKeys() []key {
	return []key{
		{name: "header", shape: text, doc: "Text before the inputs."},
		{name: "footer", shape: text, doc: "Text after the inputs."},
		{name: "separator", shape: text, doc: "Text between the parts. Default a line break."},
		{name: "prefixes", shape: labelTable, doc: "Text before each input column."},
		{name: "template", shape: text, doc: "The whole prompt, with {column} for a column and {input} for all inputs."},
	}
}

func (c *compiler) models() {
	s := c.suite
	s.Judge = c.model(c.root.table("judge"), "judge")
	s.Helpers = c.helpers(c.root.table("models"))
	model := c.root.table("model")
	asr, nlu := c.root.table("asr"), c.root.table("nlu")
	if model != nil && model.Fields["type"] == nil && (model.Fields["asr"] != nil || model.Fields["nlu"] != nil) {
		pair := c.read(model, " in [model]", []key{{name: "asr", shape: table}, {name: "nlu", shape: table}})
		model, asr, nlu = nil, pair.table("asr"), pair.table("nlu")
	}
	s.Model, s.ASR, s.NLU = c.model(model, "model"), c.model(asr, "asr"), c.model(nlu, "nlu")
	either := asr
	if either == nil {
		either = nlu
	}
	switch {
	case either != nil && s.Task != "asr-nlu":
		c.mistake(either, `[asr] and [nlu] are for task = "asr-nlu"; any other task has one [model]`)
	case either != nil && (asr == nil || nlu == nil || model != nil):
		c.mistake(either, "an asr-nlu suite has both [asr] and [nlu], and no [model] beside them")
	case s.Task == "asr-nlu" && model != nil:
		// One service, such as Mix, may do both jobs.
		s.Model, s.ASR, s.NLU = nil, s.Model, c.model(model, "model")
	}
}

func (c *compiler) helpers(all *source.Node) map[string]*Model {
	if all == nil {
		return nil
	}
	helpers := map[string]*Model{}
	for _, name := range all.Keys {
		switch at := all.Fields[name]; {
		case at.Kind != source.Table:
			c.mistake(at, `a helper model is a table under its name: write [models.NAME], then type = "..."; the model under test is [model]`)
		case name == "judge":
			c.mistake(at, "the judge has a table of its own: write [judge]")
		default:
			helpers[name] = c.model(at, "models."+name)
		}
	}
	return helpers
}

func (c *compiler) model(at *source.Node, name string) *Model {
	if at == nil {
		return nil
	}
	where := " in [" + name + "]"
	adapter, known := c.adapter(at, where)
	checked, others := *at, paramNames(adapter.Params)
	if !known {
		// Only the adapter could say which further keys there are.
		checked.Keys = slices.DeleteFunc(keyNames(modelKeys()), func(name string) bool { return at.Fields[name] == nil })
	} else if at.Fields["type"].Value == pluginType {
		others = append(others, "name")
	}
	checked.Keys = slices.DeleteFunc(slices.Clone(checked.Keys), func(key string) bool { return c.requestField(at.Fields[key], key, where, adapter) })
	f := c.read(&checked, where, modelKeys(), others...)
	m := &Model{
		Adapter: adapter, Labels: get[map[string]string](f, "labels"), Prompt: c.prompt(f.table("prompt")),
		Timeout: get[time.Duration](f, "timeout"), Concurrency: f.whole("concurrency"), BatchSize: f.whole("batch_size"),
		RateLimit: get[float64](f, "rate_limit"), Retries: defaultRetries, Version: f.text("version"),
		Place: at.Place(), Dir: at.Dir, Keys: at.KeysAt,
	}
	if f.has("prompt_file") {
		m.Prompt = c.promptFromFile(f, m.Prompt)
	}
	if at := f.table("price"); at != nil {
		price := c.read(at, " in price", priceKeys())
		if m.Price = (&Price{get[float64](price, "input"), get[float64](price, "output")}); at.Fields["input"] == nil {
			c.mistake(at, "price needs input, as in price = { input = 0.15, output = 0.6 } for a million tokens")
		}
	}
	if f.has("retries") {
		m.Retries = f.whole("retries")
	}
	m.Params, _ = c.params(at, "a model of type "+adapter.Name, adapter.Params, at.Fields, false)
	for name, node := range at.Fields {
		// An adapter resolves its paths against Dir, which is wrong for one from the command line.
		isPath := name == "path" || strings.HasSuffix(name, "_file") || strings.HasSuffix(name, "_dir")
		if path, ok := m.Params[name].(string); ok && isPath && node.Dir != at.Dir {
			if absolute, err := filepath.Abs(node.Path(path)); err == nil {
				m.Params[name] = absolute
			}
		}
	}
	return m
}

// requestField reports a key that is written where the API's request has it, and says where jostle does.
func (c *compiler) requestField(at *source.Node, key, where string, adapter sdk.Adapter) bool {
	takes := func(name string) bool { return slices.Contains(paramNames(adapter.Params), name) }
	sampling := []string{"temperature", "top_p", "max_tokens", "max_completion_tokens", "seed", "stop", "response_format", "tool_choice", "reasoning_effort"}
	switch {
	case takes(key):
		return false
	case key == "model" && takes("name"):
		c.mistake(at, `unknown key "model"%s; did you mean "name"?`, where)
	case slices.Contains(sampling, key) && takes("params"):
		c.mistake(at, "unknown key %q%s; it belongs in params, as in params = { %[1]s = ... }", key, where)
	default:
		return false
	}
	return true
}

func (c *compiler) adapter(at *source.Node, where string) (sdk.Adapter, bool) {
	var names []string
	node := at.Fields["type"]
	if node != nil && node.Value == pluginType && !c.catalogue.Partial {
		return c.pluginAdapter(at)
	}
	for _, adapter := range c.catalogue.Adapters {
		if names = append(names, adapter.Name); node != nil && node.Value == adapter.Name {
			return adapter, true
		}
	}
	switch {
	case c.catalogue.Partial:
	case node == nil || node.IsNull():
		c.mistake(at, "type is missing%s; choose from %s", where, strings.Join(names, ", "))
	case slices.Contains([]any{"ollama", "vllm", "azure", "openrouter", "litellm", "anthropic", "gemini"}, readText(node)):
		c.mistake(node, `unknown model type %q; use type = "openai", with base_url set to its OpenAI-compatible address`, readText(node))
	case readText(node) != nil:
		c.unknown(node, "model type", readText(node).(string), "", append(names, pluginType))
	}
	return sdk.Adapter{}, false
}

func (c *compiler) pluginAdapter(at *source.Node) (sdk.Adapter, bool) {
	var names []string
	node := at.Fields["name"]
	// A plugin's adapters come after the host's own, whose names they may share.
	for _, adapter := range slices.Backward(c.catalogue.Adapters) {
		if !c.fromPlugin(adapter.Name) {
			continue
		}
		if names = append(names, adapter.Name); node != nil && node.Value == adapter.Name {
			return adapter, true
		}
	}
	switch {
	case len(names) == 0:
		c.mistake(at.Fields["type"], "no plugin of this suite offers a model; add a [plugins.NAME] that does")
	case node == nil || readText(node) == nil:
		c.mistake(at, "a model of type plugin needs name; choose from %s", strings.Join(names, ", "))
	default:
		c.unknown(node, "plugin model", readText(node).(string), "", names)
	}
	return sdk.Adapter{}, false
}

// fromPlugin reports whether a name is NAME or NAME.ITEM for a plugin of the suite.
func (c *compiler) fromPlugin(name string) bool {
	owner, _, _ := strings.Cut(name, ".")
	return slices.ContainsFunc(c.plugins, func(p Plugin) bool { return p.Name == owner })
}

// promptFromFile gives the same prompt for a file however an editor has ended its lines.
func (c *compiler) promptFromFile(f fields, prompt *Prompt) *Prompt {
	at := f.nodes["prompt_file"]
	if prompt == nil {
		prompt = &Prompt{Separator: "\n"}
	} else if prompt.Template != "" {
		c.mistake(at, "prompt and prompt_file both give the template: keep one")
	}
	if c.catalogue.Partial {
		return prompt
	}
	content, err := c.readFile(f.path("prompt_file"))
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(content))
	prompt.Template = strings.TrimRight(strings.TrimPrefix(text, "\ufeff"), "\n")
	switch {
	case err != nil:
		c.mistake(at, "prompt_file: %v", err)
	case !utf8.Valid(content):
		c.mistake(at, "prompt_file is not UTF-8 text")
	case strings.TrimSpace(prompt.Template) == "":
		c.mistake(at, "prompt_file is empty")
	}
	return prompt
}

func (c *compiler) prompt(at *source.Node) *Prompt {
	if at == nil {
		return nil
	}
	if template, ok := readText(at).(string); ok {
		return &Prompt{Template: template, Separator: "\n"}
	}
	f := c.read(at, " in prompt", promptKeys())
	p := &Prompt{
		Header: f.text("header"), Footer: f.text("footer"), Separator: "\n",
		Prefixes: get[map[string]string](f, "prefixes"), Template: f.text("template"),
	}
	if f.has("separator") {
		p.Separator = f.text("separator")
	}
	return p
}
