package guest

import (
	"slices"
	"strconv"
	"unsafe"

	"github.com/jostle/jostle/sdk"
	"github.com/jostle/jostle/sdk/abi"
	"github.com/jostle/jostle/sdk/internal/watch"
)

// beStrict makes it a panic to read a parameter by a wrong name or as a wrong kind.
func (s *server) beStrict() {
	s.declared = map[unsafe.Pointer][]sdk.Param{}
	watch.Miss = func(params map[string]any, name string, zero any) {
		declared, watched := s.declared[identity(params)]
		if !watched {
			return
		}
		i := slices.IndexFunc(declared, func(p sdk.Param) bool { return p.Name == name })
		if i < 0 {
			panic("it reads the parameter " + strconv.Quote(name) + ", which it does not declare")
		}
		if kind := declared[i].Kind; kind != sdk.Any && kind != kindOf(zero) {
			panic("it reads the parameter " + strconv.Quote(name) + " as " + string(kindOf(zero)) + ", and declares it as " + string(kind))
		}
	}
}

// params checks the values that a plugin's own code is to read.
func (s *server) params(declared []sdk.Param, values map[string]any) (sdk.Params, error) {
	params, err := abi.Params(declared, values)
	if err == nil && s.declared != nil {
		s.declared[identity(params)] = declared
	}
	return params, err
}

// identity is what reflect's UnsafePointer gives for a map, without linking reflect.
func identity(params map[string]any) unsafe.Pointer {
	return *(*unsafe.Pointer)(unsafe.Pointer(&params))
}

func kindOf(zero any) sdk.Kind {
	switch zero.(type) {
	case bool:
		return sdk.Bool
	case int:
		return sdk.Int
	case float64:
		return sdk.Number
	case string:
		return sdk.String
	case []string:
		return sdk.Strings
	case []byte:
		return sdk.File
	case map[string][]string:
		return sdk.Names
	}
	return sdk.Table
}
