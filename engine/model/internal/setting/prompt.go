package setting

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/jostle/jostle/sdk"
)

const byteOrderMark = "\ufeff"

// SystemParam declares the key system.
func SystemParam() sdk.Param {
	return sdk.Param{Name: "system", Kind: sdk.String, Doc: "The system prompt, with {column} for a column."}
}

// SystemFileParam declares the key system_file.
func SystemFileParam() sdk.Param {
	return sdk.Param{Name: "system_file", Kind: sdk.File, Doc: "A file that holds the system prompt."}
}

// System reads the system prompt from either key.
func System(params sdk.Params) (string, error) {
	system, file := params.String("system"), params.File("system_file")
	switch {
	case file == nil:
		return system, nil
	case system != "":
		return "", errors.New("system and system_file both give the system prompt: keep one")
	}
	return strings.TrimPrefix(string(file), byteOrderMark), nil
}

// ToolsParam declares the key tools_file.
func ToolsParam() sdk.Param {
	return sdk.Param{Name: "tools_file", Kind: sdk.File, Doc: "A JSON file with the list of tools that the model may call."}
}

// Tools returns each tool of tools_file as it is written, since a model follows the order of a schema's properties.
func Tools(params sdk.Params) ([]json.RawMessage, error) {
	if params["tools_file"] == nil {
		return nil, nil
	}
	file := bytes.TrimPrefix(params.File("tools_file"), []byte(byteOrderMark))
	var listed struct{ Tools []json.RawMessage }
	err := json.Unmarshal(file, &listed.Tools)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("tools_file is not JSON: line %d: %w", 1+bytes.Count(file[:syntax.Offset], []byte("\n")), err)
	}
	if err != nil {
		err = json.Unmarshal(file, &listed)
	}
	if err != nil || len(listed.Tools) == 0 {
		return nil, errors.New(`tools_file must hold a list of tools, or an object with that list under "tools"`)
	}
	for i, tool := range listed.Tools {
		if tool[0] != '{' {
			return nil, fmt.Errorf("tool %d of tools_file is not an object", i+1)
		}
	}
	return listed.Tools, nil
}
