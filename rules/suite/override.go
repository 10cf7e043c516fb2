package suite

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jostle/jostle/rules/internal/source"
)

// contents is the tests and plugins of a file, with those that it includes. Its nodes are shared
// among all who include the file, so a change is made to a copy.
type contents struct {
	tests   []*source.Node
	plugins *source.Node
}

func copyTable(n *source.Node) *source.Node {
	copied := *n
	copied.Keys, copied.Fields = slices.Clone(n.Keys), maps.Clone(n.Fields)
	return &copied
}

func hasAny(table *source.Node, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return table.Fields[name] != nil && !table.Fields[name].IsNull() })
}

func textAt(table *source.Node, name string) string {
	if table.Fields[name] == nil {
		return ""
	}
	written, _ := readText(table.Fields[name]).(string)
	return written
}

func textNode(at *source.Node, written string) *source.Node {
	return &source.Node{Origin: at.Origin, Line: at.Line, Value: written}
}

// nameToOverride is a test's name, or else that of its perturbations. It may be empty.
func nameToOverride(test *source.Node) string {
	if name := textAt(test, "name"); name != "" || !hasAny(test, "perturb") {
		return name
	}
	var steps []string
	for _, step := range test.Fields["perturb"].AsList() {
		name, _ := step.Value.(string)
		steps = append(steps, name+textAt(step, "name"))
	}
	return strings.Join(steps, "+")
}

// replaceIn returns a suite's root with these tests and plugins in place of its own and its include.
func (all *contents) replaceIn(root *source.Node) *source.Node {
	root = copyTable(root)
	root.Put("include", nil)
	root.Put("test", &source.Node{Origin: root.Origin, Kind: source.List, Items: all.tests})
	if len(all.plugins.Keys) > 0 {
		root.Put("plugins", all.plugins)
	}
	return root
}

func (all *contents) withPrefix(prefix string) *contents {
	if all == nil || prefix == "" {
		return all
	}
	renamed := &contents{tests: slices.Clone(all.tests), plugins: all.plugins}
	for i, test := range all.tests {
		if name := nameToOverride(test); name != "" {
			renamed.tests[i] = copyTable(test)
			renamed.tests[i].Put("name", textNode(test, prefix+name))
		}
	}
	return renamed
}

// giveDefaults does for an included file's test what applyDefaults does for the suite's.
func giveDefaults(test *source.Node, defaults fields) {
	takesAll := hasAny(test, "perturb") && !hasAny(test, "assert", "operator")
	hasGate := hasAny(test, "min_pass_rate", "threshold")
	for _, name := range slices.Sorted(maps.Keys(defaults.values)) {
		isSecondGate := hasGate && (name == "min_pass_rate" || name == "threshold")
		if (takesAll || name == "redact") && !isSecondGate && !hasAny(test, name) {
			test.Put(name, defaults.nodes[name])
		}
	}
}

// add takes once what two includes both bring.
func (in *includer) add(all, part *contents, entry *source.Node) {
	if len(all.tests)+len(part.tests) > maxTests {
		in.mistake(entry, "the suite has more than %d tests, which is the limit", maxTests)
		return
	}
	known, named := map[*source.Node]bool{}, map[string]*source.Node{}
	for _, test := range all.tests {
		known[test], named[textAt(test, "name")] = true, test
	}
	for _, test := range part.tests {
		switch name := textAt(test, "name"); {
		case known[test]:
		case name != "" && named[name] != nil:
			in.mistake(entry, "two included tests are named %q, at %s and %s; give one include a prefix", name, named[name].Place(), test.Place())
		default:
			all.tests = append(all.tests, test)
		}
	}
	for _, name := range part.plugins.Keys {
		plugin := part.plugins.Fields[name]
		if other := all.plugins.Fields[name]; other != nil && other != plugin {
			in.mistake(entry, "two included plugins are named %q, at %s and %s", name, other.Place(), plugin.Place())
		}
		all.plugins.Put(name, plugin)
	}
}

// layTests adds a file's own tests. One that has the name of an included test changes that test.
func (in *includer) layTests(all *contents, own []*source.Node) {
	places := map[string]int{}
	for i, test := range slices.Backward(all.tests) {
		name := nameToOverride(test)
		if earlier, taken := places[name]; !taken || !hasAny(all.tests[earlier], "name") {
			places[name] = i
		}
	}
	delete(places, "")
	names := slices.Sorted(maps.Keys(places))
	for _, test := range own {
		name := textAt(test, "name")
		if i, overrides := places[name]; overrides {
			all.tests[i] = in.override(all.tests[i], test)
			delete(places, name) // a second test of that name is the compiler's to report
			continue
		}
		// Without a clause, a test compares with the expected value, so a misspelt override would be valid.
		onlyAdjusts := name != "" && len(names) > 0 && !hasAny(test, "perturb", "assert", "operator", "compare", "repeat")
		if onlyAdjusts && !slices.Contains(names, name) && (hasAny(test, "skip", "value", "params") || Nearest(name, names) != "") {
			in.unknown(test.Fields["name"], "included test", name, "", names)
		}
		all.tests = append(all.tests, test)
	}
}

// displaced lists the keys of an included test that no longer fit once a key is overridden.
func displaced(name string) []string {
	switch name {
	case "threshold":
		return []string{"min_pass_rate"}
	case "min_pass_rate":
		return []string{"threshold"}
	case "assert", "compare":
		return []string{"assert", "compare", "operator", "value", "column", "examples", "message"}
	case "operator":
		return []string{"assert", "compare", "examples", "message"}
	case "value", "column", "where":
		return []string{"examples"}
	case "perturb":
		return []string{"params"}
	}
	return nil
}

func (in *includer) override(test, changes *source.Node) *source.Node {
	merged := copyTable(test)
	for _, name := range changes.Keys {
		for _, other := range displaced(name) {
			merged.Put(other, nil)
		}
	}
	// The names may have met by accident, in a new version of the pack, and a kept skip or where would then disarm the suite's test.
	kept := slices.DeleteFunc(slices.Clone(merged.Keys), func(name string) bool { return name == "description" || changes.Fields[name] != nil })
	if hasAny(changes, "assert", "operator", "compare", "perturb") && in.sealedAt(test) != in.sealedAt(changes) && len(kept) > 0 {
		in.warnings = append(in.warnings, fmt.Sprintf("%s: this test overrides the one at %s, and keeps its %s; rename it if it is a test of its own",
			changes.Place(), test.Place(), strings.Join(kept, ", ")))
	}
	for _, name := range changes.Keys {
		merged.Put(name, changes.Fields[name])
	}
	return merged
}

// layPlugins adds a file's own plugins. A table that names no module changes the included plugin of its name.
func (in *includer) layPlugins(all *contents, own *source.Node) {
	if own == nil {
		return
	}
	for _, name := range own.Keys {
		plugin, base := own.Fields[name], all.plugins.Fields[name]
		adjusts := base != nil && base.Kind == source.Table && plugin.Kind == source.Table && !hasAny(plugin, "path", "url", "source", "command")
		if adjusts {
			merged := copyTable(base)
			merged.Origin, merged.Line = plugin.Origin, plugin.Line
			for _, key := range plugin.Keys {
				merged.Put(key, plugin.Fields[key])
			}
			plugin = merged
		}
		all.plugins.Put(name, plugin)
	}
}
