package function

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/jostle/jostle/rules/internal/expression"
	"github.com/jostle/jostle/rules/internal/pattern"
	"github.com/jostle/jostle/rules/internal/value"
	"github.com/jostle/jostle/sdk"
)

func jsonFunctions(host Host) []*expression.Function {
	return []*expression.Function{
		define("is_json", "Whether the text is one JSON value and nothing else. A value that is no text already is one.",
			`is_json(output)`, sdk.Bool, kinds(sdk.Any), func(args []any) (any, error) {
				text, isText := args[0].(string)
				return !isText || json.Valid([]byte(text)), nil
			}),
		define("json", "The value that a JSON text holds. Text that is not JSON fails the case.",
			`json(output).status == "ok"`, sdk.Any, kinds(sdk.Any), func(args []any) (any, error) { return decode(args[0]) }),
		define("json_field", "The value at a dotted path in a JSON text, or nil if there is none.",
			`json_field(output, "items.0.price") > 0`, sdk.Any, kinds(sdk.Any, sdk.String), jsonField),
		schemaFunction(host),
		findJSONFunction(),
	}
}

func decode(v any) (any, error) {
	text, isText := v.(string)
	if !isText {
		return v, nil
	}
	decoded, ok := value.FromJSON(text)
	if !ok {
		return nil, &value.Mismatch{Value: v, Want: "JSON"}
	}
	return decoded, nil
}

func jsonField(args []any) (any, error) {
	v, err := decode(args[0])
	for name := range strings.SplitSeq(args[1].(string), ".") {
		switch container := v.(type) {
		case map[string]any:
			v = container[name]
		case []any:
			v = nil
			if i, err := strconv.Atoi(name); err == nil && i >= 0 && i < len(container) {
				v = container[i]
			}
		default:
			v = nil
		}
	}
	return v, err
}

func schemaFunction(host Host) *expression.Function {
	f := define("matches_schema", "Whether a JSON text keeps a JSON Schema, given as a file or as JSON text. A $ref may point only inside the schema.",
		"matches_schema(output, `{\"type\": \"object\", \"required\": [\"id\"]}`)", sdk.Bool, kinds(sdk.Any, sdk.String), nil)
	f.Bind = func(constants []any) (*expression.Function, error) {
		written, ok := constants[1].(string)
		if !ok {
			return nil, errNotConstant
		}
		if !strings.HasPrefix(strings.TrimSpace(written), "{") {
			content, err := host.ReadFile(written)
			if err != nil {
				return nil, err
			}
			written = strings.TrimPrefix(string(content), "\ufeff")
		}
		schema, err := compileSchema(written)
		if err != nil {
			return nil, err
		}
		bound := calling(func(args []any) (any, error) {
			breach, err := validate(schema, args[0])
			return breach == "", err
		})
		bound.Reason = func(args []any) string {
			breach, _ := validate(schema, args[0])
			return breach
		}
		return bound, nil
	}
	return f
}

// noLoader stands in for the library's own loader, which reads any local file.
type noLoader struct{}

func (noLoader) Load(string) (any, error) {
	return nil, errors.New("a $ref may point only inside the schema; move what it names under $defs")
}

// schemaPattern runs a schema's regexes like all others. The library has no way to hear that one
// gave up, so it panics with the error, for validate to catch.
type schemaPattern struct {
	source  string
	pattern *pattern.Pattern
}

func (p schemaPattern) String() string { return p.source }

func (p schemaPattern) MatchString(text string) bool {
	found, err := p.pattern.Match(text)
	if err != nil {
		panic(err)
	}
	return found
}

func compileSchema(written string) (*jsonschema.Schema, error) {
	const address = "jostle:///schema.json"
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(written))
	if err != nil {
		return nil, fmt.Errorf("the schema is not JSON: %w", err)
	}
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(noLoader{})
	compiler.AssertFormat()
	compiler.UseRegexpEngine(func(source string) (jsonschema.Regexp, error) {
		p, err := pattern.Compile(source)
		return schemaPattern{source, p}, err
	})
	if err := compiler.AddResource(address, document); err != nil {
		return nil, err
	}
	schema, err := compiler.Compile(address)
	if err != nil {
		return nil, errors.New("the schema is not valid: " + strings.Join(strings.Fields(strings.ReplaceAll(err.Error(), "jostle:///", "")), " "))
	}
	return schema, nil
}

// validate returns where a value first breaks the schema, or "" if it keeps it. It names keys but no values.
func validate(schema *jsonschema.Schema, v any) (breach string, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = value.Brokenf("matches_schema: %v", cause)
		}
	}()
	if text, isText := v.(string); isText && json.Valid([]byte(text)) {
		// The library's own reader keeps a whole number of any length as a number.
		v, err = jsonschema.UnmarshalJSON(strings.NewReader(text))
	} else {
		v, err = decode(v)
	}
	if err != nil {
		return "", err
	}
	invalid, ok := errors.AsType[*jsonschema.ValidationError](schema.Validate(v))
	if !ok {
		return "", nil
	}
	return firstBreach(invalid), nil
}

// firstBreach picks the least of the breaches, since the library finds them in no fixed order.
func firstBreach(invalid *jsonschema.ValidationError) string {
	first := ""
	for _, cause := range invalid.Causes {
		if breach := firstBreach(cause); first == "" || breach < first {
			first = breach
		}
	}
	if first != "" {
		return first
	}
	keyword := strings.Join(invalid.ErrorKind.KeywordPath(), "/")
	if required, ok := invalid.ErrorKind.(*kind.Required); ok {
		return fmt.Sprintf("/%s lacks %s", strings.Join(invalid.InstanceLocation, "/"), strings.Join(required.Missing, ", "))
	}
	return fmt.Sprintf("/%s breaks %q", strings.Join(invalid.InstanceLocation, "/"), cmp.Or(keyword, "false"))
}
