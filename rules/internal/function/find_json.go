package function

import (
	"encoding/json"
	"strings"

	"github.com/jostle/jostle/rules/internal/expression"
	"github.com/jostle/jostle/rules/internal/value"
	"github.com/jostle/jostle/sdk"
)

// maxRereadBytes bounds what find_json reads in vain, as each brace that is never closed is read to the end.
const maxRereadBytes = 64 << 20

func findJSONFunction() *expression.Function {
	return define("find_json", "The JSON objects in a text, each as its own text, without those inside another.",
		`any(find_json(output), json_field(#, "status") == "ok")`, sdk.Any, kinds(sdk.String), findJSON)
}

func findJSON(args []any) (any, error) {
	objects, reread := []any{}, 0
	for rest := args[0].(string); strings.Contains(rest, "{"); {
		rest = rest[strings.IndexByte(rest, '{'):]
		reader := strings.NewReader(rest)
		var object json.RawMessage
		if json.NewDecoder(reader).Decode(&object) == nil {
			objects, rest = append(objects, rest[:len(object)]), rest[len(object):]
			continue
		}
		if reread += len(rest) - reader.Len(); reread > maxRereadBytes {
			return nil, value.Brokenf("find_json: the text has too many braces that open no object")
		}
		rest = rest[1:]
	}
	return objects, nil
}
