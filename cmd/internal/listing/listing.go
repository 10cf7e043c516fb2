// Package listing gathers what a suite can use from the definitions themselves, for `jostle list` and
// for the reference page.
package listing

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jostle/jostle/cmd/internal/job"
	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
)

// Section is one kind of thing.
type Section struct {
	Name    string  `json:"name"`
	Entries []Entry `json:"entries"`
}

// Entry is one thing that a suite can name.
type Entry struct {
	Name    string  `json:"name"`
	Doc     string  `json:"doc"`
	Example string  `json:"example"`
	Params  []Param `json:"params,omitempty"`
}

// Param is a parameter of a perturbation or a key of a model.
type Param struct {
	Name string `json:"name"`
	// Type has the kind or the choices, and the default.
	Type string `json:"type"`
	Doc  string `json:"doc"`
}

// Names lists the sections in order.
func Names() []string {
	return []string{"perturbations", "operators", "functions", "metrics", "adapters"}
}

// All returns every section.
func All(ctx context.Context) ([]Section, error) {
	perturbations, err := perturbationEntries(ctx)
	var sections []Section
	for i, entries := range [][]Entry{perturbations, fromSuite(suite.Operators()), fromSuite(suite.Functions()), metricEntries(), adapterEntries()} {
		sections = append(sections, Section{Names()[i], entries})
	}
	return sections, err
}

func fromSuite(entries []suite.Entry) (out []Entry) {
	for _, e := range entries {
		out = append(out, Entry{Name: e.Name, Doc: e.Doc, Example: e.Example})
	}
	return out
}

func perturbationEntries(ctx context.Context) (out []Entry, err error) {
	for _, p := range engine.Perturbations() {
		entry := Entry{Name: p.Name, Doc: p.Doc, Example: fmt.Sprintf("perturb = %q", p.Name), Params: params(p.Params)}
		if p.ColumnParam != "" {
			entry.Example += fmt.Sprintf("\nparams = { %s = \"rewrite\" }", p.ColumnParam)
		} else if !p.Audio && p.List == "" {
			after, err := engine.Example(ctx, p)
			if err != nil {
				return nil, err
			}
			entry.Example = fmt.Sprintf("%q → %q", p.Example, after)
		}
		out = append(out, entry)
	}
	slices.SortFunc(out, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return out, nil
}

// metricEntries lists a metric once for all the tasks in which it means the same.
func metricEntries() (out []Entry) {
	var tasks [][]string
	for _, m := range engine.Metrics() {
		i := slices.IndexFunc(out, func(e Entry) bool { return e.Name == m.Name && e.Doc == m.Doc })
		if i < 0 {
			i, tasks = len(out), append(tasks, nil)
			out = append(out, Entry{Name: m.Name, Doc: m.Doc, Example: fmt.Sprintf(`threshold = "abs(%s - original.%[1]s) <= 0.05"`, m.Name)})
		}
		tasks[i] = append(tasks[i], m.Task)
	}
	for i := range out {
		out[i].Doc += " (" + strings.Join(tasks[i], ", ") + ")"
	}
	return out
}

func adapterEntries() (out []Entry) {
	for _, a := range job.Adapters() {
		out = append(out, Entry{a.Name, a.Doc, a.Example, params(a.Params)})
	}
	return append(out, Entry{
		Name: "plugin", Doc: "A model that a WebAssembly plugin offers; further keys are its parameters.",
		Example: "type = \"plugin\"\nname = \"classifier\"",
	})
}

func params(declared []sdk.Param) (out []Param) {
	for _, p := range declared {
		kind := string(p.Kind)
		if len(p.Choices) > 0 {
			kind = "one of " + strings.Join(p.Choices, ", ")
		}
		switch text := fmt.Sprint(p.Default); {
		case p.Required:
			kind += "; required"
		case p.Default != nil && text != "" && len(text) <= 40:
			kind += "; default " + text
		}
		out = append(out, Param{p.Name, kind, p.Doc})
	}
	return out
}
