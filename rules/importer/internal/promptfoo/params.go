package promptfoo

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/jostle/jostle/rules/importer/internal/tree"
)

// sentKeys are those of a provider's config that are fields of a chat request.
const sentKeys = "temperature max_tokens max_completion_tokens top_p presence_penalty frequency_penalty stop seed response_format " +
	"tools tool_choice parallel_tool_calls functions function_call reasoning_effort verbosity user metadata store service_tier thinking"

// connectionKeys are read elsewhere, or change nothing that is sent.
const connectionKeys = "apiBaseUrl apiHost apiKey apiKeyEnvar apiKeyRequired apiVersion headers organization model omitDefaults passthrough " +
	"showThinking cost inputCost outputCost maxRetries stream generationConfig isReasoningModel instructions systemInstruction region projectId"

// otherSpellings has the fields that vendors' own APIs name differently.
var otherSpellings = map[string]string{
	"max_output_tokens": "max_completion_tokens", "maxOutputTokens": "max_tokens", "num_predict": "max_tokens",
	"topP": "top_p", "stop_sequences": "stop", "stopSequences": "stop", "random_seed": "seed",
}

// reasons matches OpenAI's models that take neither a temperature nor max_tokens.
var reasons = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|/|ft:)(o[134]|gpt-[5-9])`) })

// params returns the further fields of a chat request, with the defaults that promptfoo gives OpenAI's models.
func (t *translator) params(p *provider, vendor, name string, config *tree.Node) (*tree.Node, error) {
	isOpenAI := vendor == "openai" || vendor == "azure"
	isReasoning := isOpenAI && (reasons().MatchString(name) || config.Get("isReasoningModel").IsTrue())
	var fields []*tree.Node
	var schema *tree.Node
	if isOpenAI && !isReasoning && !config.Get("omitDefaults").IsTrue() {
		fields = append(fields, tree.NewNumber(1024).As("max_tokens"), tree.NewNumber(0).As("temperature"))
	}
	for _, field := range tree.Merge(config, config.Get("generationConfig")).Children() {
		switch key := field.Key; {
		case isReasoning && (key == "temperature" || key == "max_tokens"):
		case slices.Contains(strings.Fields(sentKeys), key):
			fields = append(fields, field)
		case otherSpellings[key] != "":
			fields = append(fields, field.As(otherSpellings[key]))
		case key == "reasoning" && field.Get("effort") != nil:
			fields = append(fields, field.Get("effort").As("reasoning_effort"))
		case key == "functionToolCallbacks", key == "mcp":
			return nil, unsupportedf("%s has promptfoo run the tools", key)
		case key == "responseSchema", key == "response_schema":
			schema = field
		case key == "responseMimeType" || key == "response_mime_type":
			if field.Text() == "application/json" {
				fields = append(fields, tree.NewMap(textField("type", "json_object")).As("response_format"))
			}
		case !slices.Contains(strings.Fields(connectionKeys), key):
			t.Note("config.%s of %s is not sent. A field under passthrough is.", key, p.label)
		}
	}
	if schema != nil {
		fields = append(fields, tree.NewMap(textField("name", "answer"), schema.As("schema")).As("response_format"))
	}
	params, err := t.inline(tree.Merge(tree.NewMap(fields...), config.Get("passthrough")))
	if err != nil {
		return nil, err
	}
	if params, err = t.sameForAllRows(params); err != nil {
		return nil, err
	}
	return chatParams(params)
}

// sameForAllRows renders the templates in a provider's settings, which a suite cannot vary by row.
func (t *translator) sameForAllRows(settings *tree.Node) (first *tree.Node, err error) {
	if !hasTags(settings.JSON()) {
		return settings, nil
	}
	for _, r := range t.rows {
		rendered, err := t.templates.renderAll(settings, r.vars)
		switch {
		case err != nil:
			return nil, err
		case first == nil:
			first = rendered
		case rendered.JSON() != first.JSON():
			return nil, unsupported("its config has a variable that differs between tests")
		}
	}
	return first, nil
}

// chatParams rewrites the tools and formats of other APIs as the chat API has them.
func chatParams(params *tree.Node) (*tree.Node, error) {
	var tools []*tree.Node
	for _, entry := range each(params.Get("tools")) {
		// An entry may have been a file of several, or be Gemini's list.
		for _, tool := range each(cmp.Or(entry.Get("functionDeclarations"), entry.Get("function_declarations"), entry)) {
			if tool.Get("function") == nil {
				schema := tree.Merge(tool.Get("parameters"), tool.Get("input_schema"))
				if tool.Get("name") == nil || len(schema.Children()) == 0 {
					return nil, unsupported("it has a tool that is not a function")
				}
				function := tree.NewMap(tool.Get("name"), tool.Get("description").As("description"), schema.As("parameters"), tool.Get("strict").As("strict"))
				tool = tree.NewMap(textField("type", "function"), function.As("function"))
			}
			tools = append(tools, tool)
		}
	}
	var rewritten []*tree.Node
	if tools != nil {
		rewritten = append(rewritten, tree.NewList(tools...).As("tools"))
	}
	if format := params.Get("response_format"); format.Get("schema") != nil {
		schema := tree.NewMap(format.Get("name").As("name"), format.Get("schema"), format.Get("strict").As("strict"))
		rewritten = append(rewritten, tree.NewMap(textField("type", "json_schema"), schema.As("json_schema")).As("response_format"))
	}
	return tree.Merge(params, tree.NewMap(rewritten...)), nil
}
