package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/jostle/jostle/examples/benchmarks/internal/measure"
	"github.com/jostle/jostle/plugins/build"
)

// goTable is a Go plugin whose function lookUp is written around the two halves of its entries.
type goTable struct {
	name          string
	entries       int
	around, entry string
}

// Go itself compiles no more than about 10,900 entries in one such literal for WebAssembly.
const mapLiterals = `var first = map[string][]string{
%s}

var second = map[string][]string{
%s}

func lookUp(word string) string { return append(first[word], second[word]...)[0] }`

var goTables = []goTable{
	{"Go, two map literals", 20_000, mapLiterals, `"word%d": {"a%[1]d", "b%[1]d"},`},
	{"Go, a string switch", 20_000, "func lookUp(word string) string {\nswitch word {\n%s%s}\nreturn word }", `case "word%d": return "a%[1]d"`},
}

const goPlugin = `package main

import (
	"context"
	"strconv"

	"github.com/jostle/jostle/sdk"
	"github.com/jostle/jostle/sdk/guest"
)

func main() {}

func init() {
	guest.Serve(guest.Module{Checks: []sdk.Check{{Name: "right", Args: []sdk.Kind{sdk.String}, Result: sdk.Bool, Call: right}}})
}

func right(_ context.Context, args []any) (any, error) {
	for i := range %d {
		if lookUp(args[0].(string)+strconv.Itoa(i)) != "a"+strconv.Itoa(i) {
			return false, nil
		}
	}
	return true, nil
}

%s
`

const goModule = `module table

go 1.26.0

require github.com/jostle/jostle v0.0.0

replace github.com/jostle/jostle => %q
`

// build returns the path of the module.
func (t goTable) build(dir string) string {
	var halves [2]strings.Builder
	for i := range t.entries {
		fmt.Fprintf(&halves[2*i/t.entries], t.entry+"\n", i)
	}
	source, path := filepath.Join(dir, "table"), filepath.Join(dir, "table.wasm")
	measure.Check(os.MkdirAll(source, 0o700))
	measure.Check(os.WriteFile(filepath.Join(source, "go.mod"), fmt.Appendf(nil, goModule, measure.Root()), 0o600))
	measure.Check(os.WriteFile(filepath.Join(source, "main.go"), fmt.Appendf(nil, goPlugin, t.entries, fmt.Sprintf(t.around, &halves[0], &halves[1])), 0o600))
	measure.Check(os.WriteFile(path, measure.Must(build.Module(context.Background(), source, "")), 0o600))
	return path
}
