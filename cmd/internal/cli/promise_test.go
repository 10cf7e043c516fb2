package cli

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/jostle/jostle/cmd/internal/listing"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

var update = flag.Bool("update", false, "rewrite docs/reference.md, and add new names to docs/api.txt")

const docs = "../../../docs/"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestTheReferenceIsFresh(t *testing.T) {
	var want bytes.Buffer
	listing.WriteMarkdown(&want, must(listing.All(t.Context())))
	if *update {
		must(0, os.WriteFile(docs+"reference.md", want.Bytes(), 0o644))
	}
	if !bytes.Equal(must(os.ReadFile(docs+"reference.md")), want.Bytes()) {
		t.Error("docs/reference.md is stale; run task generate")
	}
}

// -update never drops a line, so a break cannot be generated away.
func TestEveryPromisedNameIsKept(t *testing.T) {
	var schema any
	must(0, json.Unmarshal(must(os.ReadFile(docs+"suite.schema.json")), &schema))
	offered := slices.Concat(goNames(t), commandNames(newRootCommand(&app{})), listedNames(t), keyNames("", schema))
	promised := strings.FieldsFunc(string(must(os.ReadFile(docs+"api.txt"))), func(r rune) bool { return r == '\n' || r == '\r' })
	if *update {
		promised = slices.Compact(slices.Sorted(slices.Values(append(promised, offered...))))
		must(0, os.WriteFile(docs+"api.txt", []byte(strings.Join(promised, "\n")+"\n"), 0o644))
	}
	for _, line := range promised {
		// That binary is a module of its own, which checks its lines.
		if !slices.Contains(offered, line) && !strings.HasPrefix(line, "command jostle-temporal ") {
			t.Errorf("promised, and now gone or changed: %s", line)
		}
	}
	for _, line := range offered {
		if !slices.Contains(promised, line) {
			t.Errorf("new; if it is to be kept for good, run task generate: %s", line)
		}
	}
}

// commandNames leaves out what is hidden: that is the Python package's protocol, and ships with it.
func commandNames(cmd *cobra.Command) []string {
	if cmd.Hidden {
		return nil
	}
	names := []string{"command " + cmd.CommandPath()}
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		if f.Hidden {
			return
		}
		names = append(names, names[0]+" --"+f.Name)
		if f.Shorthand != "" {
			names = append(names, names[0]+" -"+f.Shorthand)
		}
	})
	for _, child := range cmd.Commands() {
		names = append(names, commandNames(child)...)
	}
	return names
}

func listedNames(t *testing.T) (names []string) {
	for _, section := range must(listing.All(t.Context())) {
		for _, entry := range section.Entries {
			name, _, _ := strings.Cut(entry.Name, "(")
			name = strings.TrimSuffix(section.Name, "s") + " " + name
			names = append(names, name)
			for _, param := range entry.Params {
				names = append(names, name+" "+param.Name)
			}
		}
	}
	return names
}

func keyNames(path string, schema any) (names []string) {
	object, _ := schema.(map[string]any)
	properties, _ := object["properties"].(map[string]any)
	for key, inner := range properties {
		key = strings.TrimPrefix(path+"."+key, ".")
		names = append(append(names, "key "+key), keyNames(key, inner)...)
	}
	choices, _ := object["enum"].([]any)
	for _, choice := range choices {
		names = append(names, fmt.Sprintf("key %s = %v", path, choice))
	}
	alternatives, _ := object["anyOf"].([]any)
	for _, inner := range append(alternatives, object["items"], object["additionalProperties"]) {
		if inner != nil {
			names = append(names, keyNames(path, inner)...)
		}
	}
	return names
}
