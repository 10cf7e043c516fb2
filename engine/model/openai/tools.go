package openai

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/jostle/jostle/engine/model/internal/setting"
	"github.com/jostle/jostle/sdk"
)

// function is a tool as the API takes it.
type function struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Parameters  json.RawMessage `json:"parameters,omitempty"`
	Strict      *bool           `json:"strict,omitempty"`
}

// readTools also takes a bare function, and a tool as Anthropic or MCP describes it.
func readTools(params sdk.Params) (tools []any, err error) {
	written, err := setting.Tools(params)
	if written != nil && params.Table("params")["tools"] != nil {
		return nil, errors.New("tools_file and params.tools both give the tools: keep one")
	}
	for i, raw := range written {
		var tool struct {
			function
			Type      string
			Anthropic json.RawMessage `json:"input_schema"`
			MCP       json.RawMessage `json:"inputSchema"`
		}
		if err := json.Unmarshal(raw, &tool); err != nil || tool.Name == "" && tool.Type == "" {
			return nil, fmt.Errorf(`tool %d of tools_file needs a name, as in {"name": "find", "description": "...", "parameters": {...}}`, i+1)
		}
		if isBare := tool.Name != "" && (tool.Type == "" || tool.Type == "function"); !isBare {
			tools = append(tools, raw)
			continue
		}
		for _, schema := range []json.RawMessage{tool.Anthropic, tool.MCP} {
			if tool.Parameters == nil {
				tool.Parameters = schema
			}
		}
		tools = append(tools, map[string]any{"type": "function", "function": tool.function})
	}
	return tools, err
}
