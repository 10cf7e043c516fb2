package promptfoo

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/jostle/jostle/rules/importer/internal/draft"
	"github.com/jostle/jostle/rules/importer/internal/tree"
)

func (p *provider) isHTTP() bool {
	return p.vendor() == "http" || p.vendor() == "https"
}

var responsePath = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^json((?:\??\.[A-Za-z_]\w*|\[\d+\])*);?$`) })

func (t *translator) httpModel(p *provider, config *tree.Node) (keys draft.Table, err error) {
	for _, field := range config.Children() {
		if !slices.Contains([]string{"url", "method", "headers", "body", "queryParams", "transformResponse", "responseParser", "maxRetries"}, field.Key) {
			return nil, unsupportedf("config.%s is not supported", field.Key)
		}
	}
	address, err := t.withVariables(p, cmp.Or(config.Get("url").Text(), p.id))
	if err != nil {
		return nil, err
	}
	if err := refuseKeyIn(address); err != nil {
		return nil, err
	}
	method, fields := strings.ToUpper(cmp.Or(config.Get("method").Text(), "GET")), config.Get("body")
	if method == "GET" {
		fields = config.Get("queryParams")
	}
	if fields, err = t.inline(fields); err != nil {
		return nil, err
	}
	if fields.Kind() == tree.String {
		fields = parseJSON(fields.Text())
	}
	if fields.Kind() != tree.Map || method != "GET" && config.Get("queryParams") != nil {
		return nil, unsupported("its request must be a body of JSON fields, or queryParams with GET")
	}
	request, err := t.request(fields)
	if err != nil {
		return nil, err
	}
	output := `type(response) == "string" ? response : toJSON(response)`
	if transform := cmp.Or(config.Get("transformResponse"), config.Get("responseParser")); transform != nil && transform.Text() != "text" {
		match := responsePath().FindStringSubmatch(strings.TrimSpace(transform.Text()))
		if match == nil {
			return nil, unsupported("its transformResponse is custom code, where a path such as json.answer would be carried over")
		}
		output = "response" + match[1]
	}
	keys = draft.Table{pair("type", "http"), pair("url", address), pair("method", method), pair("request", request), pair("output", output)}
	headers, err := t.headers(p, config.Get("headers"))
	if slices.ContainsFunc(headers, func(h draft.Pair) bool { return h.Value == "application/x-www-form-urlencoded" }) {
		keys.Set("encoding", "form")
	}
	if len(headers) > 0 {
		keys.Set("headers", headers)
	}
	return keys, err
}

func refuseKeyIn(address string) error {
	parsed, err := url.Parse(address)
	if err != nil {
		return nil //nolint:nilerr // It may start with a variable, and the adapter checks it.
	}
	spelt := parsed.User != nil
	for name, values := range parsed.Query() {
		spelt = spelt || isSecret(name) && !strings.Contains(values[0], "${")
	}
	if spelt {
		return unsupported("its address holds a key, which is not copied; write it as {{ env.NAME }}")
	}
	return nil
}

var plainTag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{\s*(\w+)\s*\}\}`) })

// request writes a body as an expression, in which {{prompt}} is the input and another variable is a column.
func (t *translator) request(body *tree.Node) (string, error) {
	return t.requestPart(body, tree.Merge(t.marked(), tree.NewMap(textField("prompt", mark+"prompt"+mark))))
}

func (t *translator) requestPart(node, marked *tree.Node) (string, error) {
	if node.Kind() == tree.String {
		return t.requestText(node, marked)
	}
	var parts []string
	for _, child := range node.Children() {
		part, err := t.requestPart(child, marked)
		if err != nil {
			return "", err
		}
		if node.Kind() == tree.Map {
			part = strconv.Quote(child.Key) + ": " + part
		}
		parts = append(parts, part)
	}
	switch node.Kind() {
	case tree.Map:
		return "{" + strings.Join(parts, ", ") + "}", nil
	case tree.List:
		return "[" + strings.Join(parts, ", ") + "]", nil
	case tree.Null:
		return "nil", nil
	}
	return node.JSON(), nil
}

func (t *translator) requestText(node, marked *tree.Node) (string, error) {
	text := plainTag().ReplaceAllStringFunc(node.Text(), func(tag string) string {
		if value := marked.Get(plainTag().FindStringSubmatch(tag)[1]).Text(); strings.HasPrefix(value, mark) {
			return value
		}
		return tag
	})
	switch {
	case hasTags(text) || strings.Contains(node.Text(), mark):
		return "", unsupportedf("in its request, %.40q is neither {{prompt}} nor a variable that every test has", node.Text())
	case isSecret(node.Key) && text == node.Text():
		return "", unsupportedf("its request holds %s, which is not copied; send it as a header", node.Key)
	}
	var parts []string
	for i, part := range formOf(text) {
		switch {
		case i%2 == 1 && part == "prompt":
			parts = append(parts, "input")
		case i%2 == 1:
			t.addVariables([]string{part})
			parts = append(parts, "row."+part)
		case part != "" || text == "":
			parts = append(parts, strconv.Quote(part))
		}
	}
	return strings.Join(parts, " + "), nil
}
