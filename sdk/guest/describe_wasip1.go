package guest

import (
	"strconv"

	"github.com/jostle/jostle/sdk"
	"github.com/jostle/jostle/sdk/abi"
)

type object = map[string]any

func (s *server) describe() []byte {
	var perturbations, checks, models []any
	for _, p := range s.Perturbations {
		perturbations = append(perturbations, object{
			"name": p.Name, "doc": p.Doc, "example": p.Example, "example_params": object(p.ExampleParams), "params": declare(p.Params),
			"changes_meaning": p.ChangesMeaning, "audio": p.Audio, "default_prob": p.DefaultProb,
		})
	}
	for _, c := range s.Checks {
		var args []any
		for _, kind := range c.Args {
			args = append(args, string(kind))
		}
		checks = append(checks, object{"name": c.Name, "doc": c.Doc, "example": c.Example, "args": args, "result": string(c.Result)})
	}
	for _, a := range s.Adapters {
		models = append(models, object{"name": a.Name, "doc": a.Doc, "example": a.Example, "params": declare(a.Params)})
	}
	for _, a := range s.Services {
		models = append(models, object{
			"name": a.Name, "doc": a.Doc, "example": a.Example, "params": declare(a.Params),
			"example_params": object(a.ExampleParams), "http": true, "hosts": a.Hosts, "secrets": a.Secrets,
		})
	}
	// A round trip leaves only the few types that appendJSON knows.
	var w abi.Writer
	if err := w.Value(object{"version": s.Version, "perturbations": perturbations, "checks": checks, "models": models, "config": declare(s.Config)}); err != nil {
		panic("a default or an example parameter is wrong: " + err.Error())
	}
	r := abi.Reader{Rest: string(w.Bytes)}
	s.out.Bytes = appendJSON(nil, r.Value())
	return s.out.Bytes
}

func declare(params []sdk.Param) (list []any) {
	for _, p := range params {
		list = append(list, object{"name": p.Name, "kind": string(p.Kind), "doc": p.Doc, "default": p.Default, "required": p.Required, "choices": p.Choices})
	}
	return list
}

// appendJSON stands in for encoding/json, which would double a plugin's size and compile time.
func appendJSON(out []byte, value any) []byte {
	switch v := value.(type) {
	case bool:
		return strconv.AppendBool(out, v)
	case int:
		return strconv.AppendInt(out, int64(v), 10)
	case float64:
		return strconv.AppendFloat(out, v, 'g', -1, 64)
	case []byte:
		return appendJSON(out, string(v))
	case string:
		const hex = "0123456789abcdef"
		out = append(out, '"')
		for _, b := range []byte(v) {
			if b < ' ' || b == '"' || b == '\\' {
				out = append(out, '\\', 'u', '0', '0', hex[b>>4], hex[b&15])
			} else {
				out = append(out, b)
			}
		}
		return append(out, '"')
	case []any:
		out = append(out, '[')
		for _, entry := range v {
			out = append(appendJSON(out, entry), ',')
		}
		return closeJSON(out, ']')
	case object:
		out = append(out, '{')
		for key, entry := range v {
			out = append(appendJSON(append(appendJSON(out, key), ':'), entry), ',')
		}
		return closeJSON(out, '}')
	}
	return append(out, "null"...)
}

func closeJSON(out []byte, bracket byte) []byte {
	if out[len(out)-1] == ',' {
		out = out[:len(out)-1]
	}
	return append(out, bracket)
}
