package cli

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"reflect"
	"strings"
	"testing"
)

const module = "github.com/jostle/jostle/"

// publicPackages returns what a program outside the module can import from the tree in dir.
func publicPackages(dir string) (packages []*types.Package) {
	list := exec.Command("go", "list", "-C", dir, "-export", "-f", "{{.ImportPath}} {{.Export}}", module+"sdk/...", module+"rules/...", module+"plugins/...", module+"engine/...")
	list.Stderr = os.Stderr
	exports := map[string]string{}
	for line := range strings.Lines(string(must(list.Output()))) {
		if path, file, _ := strings.Cut(strings.TrimSpace(line), " "); file != "" && !strings.Contains(path, "/internal/") {
			exports[path] = file
		}
	}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	for path := range exports {
		packages = append(packages, must(compiled.Import(path)))
	}
	return packages
}

// goNames has a line for each thing that a program outside the module can name, with its type.
func goNames(t *testing.T) []string {
	var names []string
	for _, p := range publicPackages(".") {
		scope := p.Scope()
		for _, name := range scope.Names() {
			if object := scope.Lookup(name); object.Exported() {
				for _, rest := range describe(object) {
					names = append(names, "go "+strings.TrimPrefix(p.Path(), module)+"."+name+rest)
				}
			}
		}
	}
	for _, name := range names {
		if strings.Contains(name, "/internal/") {
			t.Errorf("an exported name shows an internal type: %s", name)
		}
	}
	return names
}

func describe(object types.Object) (lines []string) {
	switch object := object.(type) {
	case *types.Const:
		// A format's version rises, and that is no break.
		if object.Name() != "Version" {
			return []string{fmt.Sprintf(" const %s = %s", typeText(object.Type()), object.Val())}
		}
	case *types.TypeName:
		if fields, ok := object.Type().Underlying().(*types.Struct); ok {
			lines = append([]string{" struct"}, fieldLines(fields)...)
		} else {
			// An interface is one line, since a new method breaks those who implement it.
			lines = []string{" type " + typeText(object.Type().Underlying())}
		}
		for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
			if method.Obj().Exported() {
				lines = append(lines, "."+method.Obj().Name()+" "+typeText(method.Type()))
			}
		}
		return lines
	}
	return []string{" " + typeText(object.Type())}
}

func fieldLines(fields *types.Struct) (lines []string) {
	for i := range fields.NumFields() {
		if field := fields.Field(i); field.Exported() {
			line := "." + field.Name() + " " + typeText(field.Type())
			if stored, _, _ := strings.Cut(reflect.StructTag(fields.Tag(i)).Get("json"), ","); stored != "" {
				line += " json:" + stored
			}
			lines = append(lines, line)
		}
	}
	return lines
}

// typeText leaves out the names of parameters, which may change.
func typeText(t types.Type) string {
	switch t := t.(type) {
	case *types.Signature:
		tuple := func(values *types.Tuple) string {
			var texts []string
			for value := range values.Variables() {
				texts = append(texts, typeText(value.Type()))
			}
			return strings.Join(texts, ", ")
		}
		params := tuple(t.Params())
		if t.Variadic() {
			params += "..."
		}
		return strings.TrimSuffix(fmt.Sprintf("func(%s) (%s)", params, tuple(t.Results())), " ()")
	case *types.Interface:
		var methods []string
		for method := range t.Methods() {
			methods = append(methods, method.Name()+" "+typeText(method.Type()))
		}
		return "interface{" + strings.Join(methods, "; ") + "}"
	}
	return types.TypeString(t, func(p *types.Package) string { return strings.TrimPrefix(p.Path(), module) })
}
