package promptfoo

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/jostle/jostle/rules/importer/internal/draft"
	"github.com/jostle/jostle/rules/importer/internal/tree"
)

type provider struct {
	id, label string
	at        *tree.Node
	config    *tree.Node
}

// providerOf reads an id, a table with an id, or a table under an id.
func providerOf(node *tree.Node) *provider {
	p := &provider{id: cmp.Or(node.Text(), node.Get("id").Text()), at: node}
	if fields := node.Children(); p.id == "" && len(fields) == 1 {
		p.id, p.at = fields[0].Key, fields[0]
		p.label = p.at.Get("id").Text()
	}
	p.label, p.config = cmp.Or(p.at.Get("label").Text(), p.label, p.id), p.at.Get("config")
	if address, err := url.Parse(p.label); err == nil && address.Host != "" {
		p.label = address.Host // the rest may hold a key
	}
	return p
}

func (t *translator) readProviders() {
	node := cmp.Or(t.root.Get("providers"), t.root.Get("targets"))
	var echoes []*provider
	t.entries(node, "provider", func(entry *tree.Node, _ string) {
		p := providerOf(entry)
		var err error
		switch {
		case p.id == "":
			err = errors.New("a provider needs an id, such as openai:gpt-4o-mini")
		case p.at.Get("transform") != nil:
			err = unsupported("its transform is custom code")
		case p.id == "echo":
			echoes = append(echoes, p)
			return
		case !p.takesOneText():
			_, _, err = p.service()
		}
		if err != nil {
			t.skipOrMistake(entry, "provider "+p.label, err)
			return
		}
		t.models = append(t.models, p)
	})
	if len(t.models) == 0 && len(echoes) > 0 {
		t.models, echoes = echoes[:1], echoes[1:]
	}
	for _, p := range echoes {
		t.skip("provider "+p.label, "echo is only carried over as the one provider")
	}
	if len(each(node)) == 0 {
		t.Mistake(node, "the config names no providers; add one, such as openai:gpt-4o-mini")
	}
}

func (t *translator) onlyEchoes() bool { return len(t.models) == 1 && t.models[0].id == "echo" }

// service is a server that speaks OpenAI's API.
type service struct {
	address, keyVariable string
	// addressVariables may move it, the first that is set winning.
	addressVariables []string
}

var services = sync.OnceValue(func() map[string]service {
	return map[string]service{
		"openai":     {"https://api.openai.com/v1", "OPENAI_API_KEY", []string{"OPENAI_API_BASE_URL", "OPENAI_BASE_URL"}},
		"azure":      {"", "AZURE_API_KEY", []string{"AZURE_API_BASE_URL", "AZURE_OPENAI_API_BASE_URL", "AZURE_OPENAI_BASE_URL"}},
		"anthropic":  {"https://api.anthropic.com", "ANTHROPIC_API_KEY", []string{"ANTHROPIC_BASE_URL"}},
		"google":     {"https://generativelanguage.googleapis.com/v1beta/openai", "GOOGLE_API_KEY", nil},
		"ollama":     {"http://localhost:11434", "", []string{"OLLAMA_BASE_URL"}},
		"litellm":    {"http://localhost:4000", "LITELLM_API_KEY", []string{"LITELLM_API_BASE"}},
		"localai":    {"http://localhost:8080/v1", "", []string{"LOCALAI_BASE_URL"}},
		"mistral":    {"https://api.mistral.ai/v1", "MISTRAL_API_KEY", []string{"MISTRAL_API_BASE_URL"}},
		"cerebras":   {"https://api.cerebras.ai/v1", "CEREBRAS_API_KEY", nil},
		"deepseek":   {"https://api.deepseek.com/v1", "DEEPSEEK_API_KEY", nil},
		"fireworks":  {"https://api.fireworks.ai/inference/v1", "FIREWORKS_API_KEY", nil},
		"groq":       {"https://api.groq.com/openai/v1", "GROQ_API_KEY", nil},
		"openrouter": {"https://openrouter.ai/api/v1", "OPENROUTER_API_KEY", nil},
		"perplexity": {"https://api.perplexity.ai", "PERPLEXITY_API_KEY", nil},
		"togetherai": {"https://api.together.xyz/v1", "TOGETHER_API_KEY", nil},
		"nscale":     {"https://inference.api.nscale.com/v1", "NSCALE_SERVICE_TOKEN", nil},
		"vertex":     {"", "VERTEX_ACCESS_TOKEN", nil},
		"xai":        {"https://api.x.ai/v1", "XAI_API_KEY", nil},
	}
})

// service splits an id such as openai:chat:gpt-4o into its vendor and its model.
func (p *provider) service() (vendor, model string, err error) {
	if strings.HasPrefix(p.id, fileScheme) || strings.HasPrefix(p.id, "exec:") || strings.HasPrefix(p.id, "python:") {
		return "", "", unsupported("it is custom code, which can be a model of the type command")
	}
	vendor, model, _ = strings.Cut(p.id, ":")
	if vendor == "azureopenai" {
		vendor = "azure"
	}
	if _, known := services()[vendor]; !known {
		return "", "", unsupportedf("jostle has no adapter for %s", vendor)
	}
	switch kind, rest, _ := strings.Cut(model, ":"); kind {
	case "chat", "messages", "responses", "completion", "embedding", "embeddings":
		model = rest
	case "assistant", "image", "video", "realtime", "moderation", "transcription", "agents", "chatkit", "live", "voice", "tts",
		"codex", "codex-sdk", "codex-app-server", "claude-agent-sdk", "claude-code", "foundry-agent":
		return "", "", unsupportedf("%s:%s is not a chat model", vendor, kind)
	}
	if model = cmp.Or(model, p.config.Get("model").Text()); model == "" || hasTags(model) {
		return "", "", unsupported("the model's name is not spelt out")
	}
	if vendor == "vertex" {
		if !strings.HasPrefix(model, "gemini") {
			return "", "", unsupported("of Vertex AI, only Gemini is carried over")
		}
		model = "google/" + model
	}
	return vendor, model, nil
}

// model returns the keys of a provider's table. chats is false for an embedder.
func (t *translator) model(p *provider, override *tree.Node, chats bool) (keys draft.Table, err error) {
	config := tree.Merge(p.config, override)
	if p.config.Kind() == tree.String {
		if config, err = t.inline(p.config); err != nil {
			return nil, err
		}
		config = tree.Merge(config, override)
	}
	switch p.vendor() {
	case "http", "https":
		return t.httpModel(p, config)
	case "bedrock":
		return t.bedrockModel(p, config)
	case "replicate":
		return t.replicateModel(p, config)
	}
	vendor, name, err := p.service()
	if err != nil {
		return nil, err
	}
	keys = draft.Table{pair("type", "openai"), pair("name", name)}
	if err := t.connect(&keys, p, vendor, name, config); err != nil || !chats {
		return keys, err
	}
	params, err := t.params(p, vendor, name, config)
	if len(params.Children()) > 0 {
		keys.Set("params", params)
	}
	if err == nil {
		err = t.addInstructions(&keys, config)
	}
	if price := priceOf(config); price != nil {
		keys.Set("price", price)
	}
	ownAPI := slices.Contains([]string{"anthropic", "google", "vertex", "ollama"}, vendor)
	if ownAPI || strings.Contains(p.id, ":responses:") || strings.Contains(p.id, ":completion:") {
		t.Note("%s is asked through its server's OpenAI-compatible chat API.", p.label)
	}
	return keys, err
}

// addInstructions carries over a system prompt that is in a provider's config.
func (t *translator) addInstructions(keys *draft.Table, config *tree.Node) error {
	given := cmp.Or(config.Get("instructions"), config.Get("systemInstruction"))
	if given == nil {
		return nil
	}
	given, err := t.inline(given)
	if err == nil {
		given, err = t.sameForAllRows(given)
	}
	if err == nil && (given.Text() == "" || columnName().MatchString(given.Text())) {
		err = unsupported("its instructions are not plain text; make them the system message of a chat prompt")
	}
	keys.Set("system", given.Text())
	return err
}

// priceOf turns the config's cost of a token into that of a million.
func priceOf(config *tree.Node) draft.Table {
	input, hasInput := cmp.Or(config.Get("inputCost"), config.Get("cost")).Number()
	output, hasOutput := cmp.Or(config.Get("outputCost"), config.Get("cost")).Number()
	if !hasInput || !hasOutput {
		return nil
	}
	// Rounding keeps 0.15 from being written as 0.15000000000000002.
	return draft.Table{pair("input", math.Round(input*1e15)/1e9), pair("output", math.Round(output*1e15)/1e9)}
}

// variable returns a setting of the environment as the suite is to have it, or "" if it is not set.
func (t *translator) variable(p *provider, name string) string {
	given := cmp.Or(p.at.Get("env").Get(name).Text(), t.root.Get("env").Get(name).Text())
	if given == "" && os.Getenv(name) != "" {
		return "${" + name + "}"
	}
	return given
}

var environmentTag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{\s*env\.(\w+)\s*\}\}`) })

// withVariables writes {{ env.NAME }} as ${NAME}, or as the config's own value if that is no secret.
func (t *translator) withVariables(p *provider, text string) (string, error) {
	text = environmentTag().ReplaceAllStringFunc(text, func(tag string) string {
		name := environmentTag().FindStringSubmatch(tag)[1]
		if given := t.variable(p, name); given != "" && !hasTags(given) && !isSecret(name) {
			return given
		}
		return "${" + name + "}"
	})
	if hasTags(text) {
		return "", unsupported("an address or a header may have {{ env.NAME }} in it, and no other template")
	}
	return text, nil
}

func isSecret(name string) bool {
	name = strings.ToLower(name)
	return draft.Secret(name) || strings.HasSuffix(name, "key") || strings.HasSuffix(name, "token") || name == "cookie"
}

func (t *translator) address(p *provider, vendor, name string, config *tree.Node) (address string, err error) {
	s := services()[vendor]
	host := config.Get("apiHost").Text()
	if address = config.Get("apiBaseUrl").Text(); address == "" {
		host = cmp.Or(host, t.variable(p, strings.ToUpper(vendor)+"_API_HOST"))
	}
	if host != "" {
		address = "https://" + strings.TrimPrefix(host, "https://") + map[string]string{"openai": "/v1", "mistral": "/v1", "google": "/v1beta/openai"}[vendor]
	}
	for _, variable := range s.addressVariables {
		address = cmp.Or(address, t.variable(p, variable))
	}
	address = strings.TrimRight(cmp.Or(address, s.address), "/")
	switch vendor {
	case "anthropic", "ollama":
		address += "/v1"
	case "vertex":
		address = t.vertexAddress(p, config)
	case "azure":
		address = fmt.Sprintf("%s/openai/deployments/%s?api-version=%s", cmp.Or(address, "https://${AZURE_API_HOST}"),
			url.PathEscape(name), url.QueryEscape(cmp.Or(config.Get("apiVersion").Text(), "2024-12-01-preview")))
	}
	return t.withVariables(p, address)
}

// connect sets the address, the key and the headers. A key that the config spells out is never copied.
func (t *translator) connect(keys *draft.Table, p *provider, vendor, name string, config *tree.Node) error {
	address, err := t.address(p, vendor, name, config)
	if err != nil {
		return err
	}
	if err := refuseKeyIn(address); err != nil {
		return err
	}
	keys.Set("base_url", address)
	usual := services()[vendor].keyVariable
	variable := cmp.Or(config.Get("apiKeyEnvar").Text(), usual)
	switch key := config.Get("apiKey").Text(); {
	case environmentTag().MatchString(key):
		variable = environmentTag().FindStringSubmatch(key)[1]
	case key != "":
		// The usual variable holds the vendor's own key, which another server must not be sent.
		if !strings.HasPrefix(address, services()[vendor].address) || usual == "" {
			variable = variableFor(p.label, "API_KEY")
		}
		t.Note("The apiKey of %s is not copied: set %s.", p.label, variable)
	case config.Get("apiKeyRequired").Text() == "false" && os.Getenv(variable) == "":
		variable = ""
	case t.root.Get("env").Get(variable) != nil:
		t.Note("env.%s is not copied: set it in the environment.", variable)
	}
	headers, err := t.headers(p, config.Get("headers"))
	switch ownKey := slices.ContainsFunc(headers, func(h draft.Pair) bool { return strings.EqualFold(h.Key, "Authorization") }); {
	case variable == "" || ownKey:
	case vendor == "azure":
		headers.Set("api-key", "${"+variable+"}")
	default:
		keys.Set("api_key_env", variable)
	}
	if organization := config.Get("organization").Text(); organization != "" {
		headers.Set("OpenAI-Organization", organization)
	}
	if len(headers) > 0 {
		keys.Set("headers", headers)
	}
	return err
}

// variableFor makes the name of an environment variable.
func variableFor(label, what string) string {
	words := strings.FieldsFunc(strings.ToUpper(label+" "+what), func(r rune) bool { return (r < 'A' || r > 'Z') && (r < '0' || r > '9') })
	return "JOSTLE_" + strings.Join(words, "_")
}

func (t *translator) headers(p *provider, given *tree.Node) (headers draft.Table, err error) {
	for _, header := range t.Fields(given) {
		value, err := t.withVariables(p, header.Text())
		if err != nil {
			return nil, err
		}
		if isSecret(header.Key) && !strings.Contains(value, "${") {
			variable := variableFor(p.label, header.Key)
			t.Note("The header %s of %s is not copied: set %s.", header.Key, p.label, variable)
			value = "${" + variable + "}"
		}
		headers.Set(header.Key, value)
	}
	return headers, nil
}
