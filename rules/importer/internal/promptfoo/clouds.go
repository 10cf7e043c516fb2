package promptfoo

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"github.com/jostle/jostle/rules/importer/internal/draft"
	"github.com/jostle/jostle/rules/importer/internal/tree"
)

// Bedrock and Replicate do not speak OpenAI's API for all their models, so they are asked through the adapter http.

func (p *provider) vendor() string {
	vendor, _, _ := strings.Cut(p.id, ":")
	return vendor
}

// takesOneText reports whether the provider becomes an http model, which is sent no earlier messages.
func (p *provider) takesOneText() bool {
	return p.isHTTP() || p.vendor() == "bedrock" || p.vendor() == "replicate"
}

func posted(address, keyVariable, request, output string, headers ...draft.Pair) draft.Table {
	headers = append(headers, pair("Authorization", "Bearer ${"+keyVariable+"}"))
	return draft.Table{pair("type", "http"), pair("url", address), pair("headers", draft.Table(headers)), pair("request", request), pair("output", output)}
}

func (t *translator) bedrockModel(p *provider, config *tree.Node) (draft.Table, error) {
	name := strings.TrimPrefix(p.id, "bedrock:")
	for _, kind := range []string{"converse:", "completion:"} {
		name = strings.TrimPrefix(name, kind)
	}
	if kind, _, _ := strings.Cut(name, ":"); kind != "arn" && !strings.Contains(kind, ".") {
		return nil, unsupportedf("bedrock:%s is not a chat model", kind)
	}
	settings := map[string]string{
		"max_tokens": "maxTokens", "maxTokens": "maxTokens", "max_new_tokens": "maxTokens", "max_gen_len": "maxTokens", "temperature": "temperature",
		"top_p": "topP", "topP": "topP", "stop": "stopSequences", "stopSequences": "stopSequences",
	}
	var inference, further []*tree.Node
	for _, field := range tree.Merge(config, config.Get("inferenceConfig")).Children() {
		switch key := field.Key; {
		case settings[key] != "":
			inference = append(inference, field.As(settings[key]))
		case key == "thinking":
			further = append(further, field)
		case key != "region" && key != "stream" && key != "showThinking" && key != "inferenceConfig":
			return nil, unsupportedf("config.%s is not supported for Bedrock", key)
		}
	}
	text := tree.NewList(tree.NewMap(textField("text", "{{prompt}}")))
	body := []*tree.Node{tree.NewList(tree.NewMap(textField("role", "user"), text.As("content"))).As("messages"), tree.NewMap(inference...).As("inferenceConfig")}
	if further != nil {
		body = append(body, tree.NewMap(further...).As("additionalModelRequestFields"))
	}
	request, err := t.request(tree.NewMap(body...))
	region := cmp.Or(config.Get("region").Text(), t.variable(p, "AWS_BEDROCK_REGION"), "us-east-1")
	address := fmt.Sprintf("https://bedrock-runtime.%s.amazonaws.com/model/%s/converse", region, url.PathEscape(name))
	if err == nil {
		address, err = t.withVariables(p, address)
	}
	t.Note("Bedrock is asked through its Converse API, with the key in AWS_BEARER_TOKEN_BEDROCK.")
	return posted(address, "AWS_BEARER_TOKEN_BEDROCK", request,
		`join(map(filter(response.output.message.content, .text != nil), .text), "")`), err
}

func (t *translator) replicateModel(p *provider, config *tree.Node) (draft.Table, error) {
	name := strings.TrimPrefix(p.id, "replicate:")
	if strings.Contains(name, ":") || config.Get("prompt") != nil || config.Get("apiKey") != nil {
		return nil, unsupported("of Replicate, only a text model named OWNER/NAME is carried over, without config.prompt or apiKey")
	}
	input := tree.Merge(config, tree.NewMap(textField("prompt", "{{prompt}}")))
	request, err := t.request(tree.NewMap(input.As("input")))
	// A prediction that is still running after the wait has only part of its output.
	output := `response.status != "succeeded" ? nil : type(response.output) == "array" ? join(response.output, "") : response.output`
	return posted("https://api.replicate.com/v1/models/"+name+"/predictions", "REPLICATE_API_TOKEN", request, output, pair("Prefer", "wait=60")), err
}

// vertexAddress is that of Vertex AI's OpenAI-compatible API.
func (t *translator) vertexAddress(p *provider, config *tree.Node) string {
	region := cmp.Or(config.Get("region").Text(), t.variable(p, "VERTEX_REGION"), "us-central1")
	project := cmp.Or(config.Get("projectId").Text(), t.variable(p, "VERTEX_PROJECT_ID"), t.variable(p, "GOOGLE_CLOUD_PROJECT"), "${VERTEX_PROJECT_ID}")
	host := strings.TrimPrefix(region+"-aiplatform.googleapis.com", "global-")
	t.Note("Vertex AI needs an access token in VERTEX_ACCESS_TOKEN, as gcloud auth print-access-token gives.")
	return fmt.Sprintf("https://%s/v1/projects/%s/locations/%s/endpoints/openapi", host, project, region)
}
