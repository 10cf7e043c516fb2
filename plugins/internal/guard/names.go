package guard

import (
	"fmt"

	"github.com/jostle/jostle/plugins/internal/wasm"
)

const splitCure = "split it into smaller functions, or keep its table as data, in an embedded file or `config_file`"

// TooCostly is the refusal of a module that can be neither compiled nor interpreted.
func TooCostly(binary []byte, function int) error {
	return fmt.Errorf("%s is too costly to compile, and the module too large to interpret; %s", nameOf(binary, function), splitCure)
}

// nameOf speaks of a function by its name, where the module has kept that.
func nameOf(binary []byte, function int) string {
	if name, err := findName(binary, function); err == nil && name != nil {
		return fmt.Sprintf("function %.200q", name)
	}
	return fmt.Sprintf("function %d (a build that is not stripped has its name)", function)
}

func findName(binary []byte, function int) (name []byte, err error) {
	const functionNames = 1
	defer wasm.Catch(&err)
	for sections := (wasm.Reader{Rest: binary[len(wasm.Header):]}); len(sections.Rest) > 0; {
		id, section := sections.Byte(), wasm.Reader{Rest: sections.Vector()}
		if id != wasm.SectionCustom || string(section.Vector()) != "name" {
			continue
		}
		for len(section.Rest) > 0 {
			kind, names := section.Byte(), wasm.Reader{Rest: section.Vector()}
			if kind != functionNames {
				continue
			}
			for range names.U32() {
				if index, name := names.U32(), names.Vector(); int(index) == function {
					return name, nil
				}
			}
		}
	}
	return nil, nil
}

// atMost refuses the function that is being read for a count over its limit.
func (f *function) atMost(n, limit int, what string) {
	if n > limit {
		wasm.Refuse("%s has %d %s, and the limit is %d; %s", nameOf(f.original, f.index), n, what, limit, splitCure)
	}
}
