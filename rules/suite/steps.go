package suite

import (
	"maps"
	"slices"

	"github.com/jostle/jostle/rules/internal/source"
	"github.com/jostle/jostle/sdk"
	"github.com/jostle/jostle/sdk/abi"
)

// sweep is a key with a list of levels, of which each makes a test.
type sweep struct {
	at     *source.Node
	key    string
	levels []any
	// step is the index of the perturbation whose parameter it is, or -1 for prob.
	step int
}

func paramNames(params []sdk.Param) []string {
	names := make([]string, len(params))
	for i, p := range params {
		names[i] = p.Name
	}
	return names
}

func shapeOf(kind sdk.Kind) shape {
	switch kind {
	case sdk.Bool:
		return boolean
	case sdk.Int:
		return whole
	case sdk.Number:
		return number
	case sdk.String:
		return label
	case sdk.File:
		return text
	case sdk.Strings:
		return labels
	case sdk.Table:
		return table
	case sdk.Names:
		return wordLists
	}
	return anything
}

// params checks the given values of declared parameters, and leaves unknown names to the caller.
func (c *compiler) params(at *source.Node, owner string, declared []sdk.Param, given map[string]*source.Node, maySweep bool) (sdk.Params, []sweep) {
	params := sdk.Params{}
	var sweeps []sweep
	for _, p := range declared {
		k, node := key{name: p.Name, shape: shapeOf(p.Kind), choices: p.Choices}, given[p.Name]
		switch {
		case node == nil || node.IsNull():
			if value, ok := abi.Conform(p.Kind, p.Default); p.Default != nil && ok {
				params[p.Name] = value
			} else if p.Default != nil {
				c.mistake(at, "%s declares %s as %s, with a default of the Go type %T", owner, p.Name, p.Kind, p.Default)
			} else if p.Required && p.Kind != sdk.Names && !misspelt(p.Name, declared, given) {
				c.mistake(at, "%s needs %s: %s", owner, p.Name, p.Doc)
			}
		case maySweep && node.Kind == source.List && (p.Kind == sdk.Number || p.Kind == sdk.Int):
			s := sweep{at: node, key: p.Name}
			for _, item := range node.Items {
				s.levels = append(s.levels, c.check(item, k))
			}
			sweeps = append(sweeps, s)
		default:
			if v := c.param(node, p.Kind, k); v != nil {
				params[p.Name] = v
			}
		}
	}
	return params, sweeps
}

// misspelt reports whether an unknown key, which is a mistake already, was meant to be this one.
func misspelt(name string, declared []sdk.Param, given map[string]*source.Node) bool {
	known := slices.Concat(paramNames(declared), keyNames(modelKeys()))
	for typed := range given {
		if !slices.Contains(known, typed) && Nearest(typed, known) == name {
			return true
		}
	}
	return false
}

func (c *compiler) param(node *source.Node, kind sdk.Kind, k key) any {
	v := c.check(node, k)
	switch {
	case v == nil:
	case kind == sdk.Table:
		return node.Plain()
	case kind == sdk.File:
		content, err := c.readNamed(node, v.(string))
		if err != nil {
			c.mistake(node, "%s: %v", k.name, err)
		}
		return content
	}
	return v
}

// withoutStrayParams reports the parameters that stand among a test's own keys, and returns the test without them.
func (c *compiler) withoutStrayParams(test *source.Node) *source.Node {
	perturb, own := test.Fields["perturb"], keyNames(testKeys())
	if perturb == nil {
		return test
	}
	clean := *test
	clean.Keys = slices.DeleteFunc(slices.Clone(test.Keys), func(name string) bool {
		stray := !slices.Contains(own, name) && slices.ContainsFunc(c.catalogue.Perturbations, func(p sdk.Perturbation) bool {
			return slices.Contains(paramNames(p.Params), name) &&
				slices.ContainsFunc(perturb.AsList(), func(step *source.Node) bool { return step.Value == p.Name })
		})
		if stray {
			c.mistake(test.Fields[name], "unknown key %q in [[test]]; it belongs in params, as in params = { %[1]s = ... }", name)
		}
		return stray
	})
	return &clean
}

// steps reads a test's chain. The test's own params go to each perturbation that declares them.
func (c *compiler) steps(f fields) (steps []Step, sweeps []sweep) {
	nodes := get[[]*source.Node](f, "perturb")
	if f.values["perturb"] != nil && (len(nodes) == 0 || len(nodes) > maxChain) {
		c.mistake(f.nodes["perturb"], "perturb must name from 1 to %d perturbations", maxChain)
		return nil, nil
	}
	var shared map[string]*source.Node
	if params := f.table("params"); params != nil {
		shared = params.Fields
	}
	var declared []string
	allKnown := len(nodes) > 0
	for i, node := range nodes {
		name, own := c.stepName(node)
		p, known := c.perturbation(node, name)
		allKnown = allKnown && known
		given := map[string]*source.Node{}
		maps.Copy(given, shared)
		if own != nil && known {
			c.read(own, " for "+name, nil, paramNames(p.Params)...)
			maps.Copy(given, own.Fields)
		}
		params, swept := c.params(node, name, p.Params, given, true)
		for _, s := range swept {
			s.step = i
			sweeps = append(sweeps, s)
		}
		steps, declared = append(steps, Step{Perturbation: p, Params: params}), append(declared, paramNames(p.Params)...)
	}
	if allKnown {
		c.read(f.table("params"), " in params", nil, declared...)
	}
	return steps, sweeps
}

func (c *compiler) stepName(node *source.Node) (name string, params *source.Node) {
	if name, ok := readText(node).(string); ok {
		return name, nil
	}
	f := c.read(node, " in perturb", stepKeys())
	return f.text("name"), f.table("params")
}

func (c *compiler) perturbation(at *source.Node, name string) (sdk.Perturbation, bool) {
	hearsAudio := c.suite.Task == "asr" || c.suite.Task == "asr-nlu"
	var names []string
	for _, p := range c.catalogue.Perturbations {
		if p.Audio == hearsAudio {
			names = append(names, p.Name)
		}
		switch {
		case p.Name != name:
			continue
		case p.Audio && !hearsAudio && c.knownTask:
			c.mistake(at, "%s changes recordings, so it needs the task asr or asr-nlu, not %s", name, c.suite.Task)
		case !p.Audio && hearsAudio:
			c.mistake(at, "%s changes text, but the inputs of %s are recordings; `jostle list` shows the audio perturbations", name, c.suite.Task)
		}
		return p, true
	}
	switch {
	case name == "":
		c.mistake(at, "a perturbation needs a name")
	case !c.catalogue.Partial:
		c.unknown(at, "perturbation", name, "", names)
	}
	return sdk.Perturbation{Name: name}, false
}
