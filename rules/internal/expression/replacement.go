package expression

import (
	"encoding/json"
	"errors"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jostle/jostle/rules/internal/seek"
)

// replacement returns jostle's version of a function of expr's, or nil. expr's own would follow the
// random order of a map, count bytes where len counts code points, overflow, or be slow.
func replacement(name string) guard {
	switch name {
	case "keys":
		return inKeyOrder(func(key string, _ any) any { return key })
	case "values":
		return inKeyOrder(func(_ string, member any) any { return member })
	case "toPairs":
		return inKeyOrder(func(key string, member any) any { return []any{key, member} })
	case "indexOf":
		return inCodePoints(strings.Index)
	case "lastIndexOf":
		return inCodePoints(strings.LastIndex)
	case "len":
		return length
	case "int":
		return truncate
	case "uniq":
		return unique
	}
	return nil
}

func inKeyOrder(item func(key string, member any) any) guard {
	return func(_ *Machine, args []any) (any, error) {
		object := args[0].(map[string]any)
		list := make([]any, 0, len(object))
		for _, key := range slices.Sorted(maps.Keys(object)) {
			list = append(list, item(key, object[key]))
		}
		return list, nil
	}
}

func inCodePoints(index func(text, part string) int) guard {
	return func(_ *Machine, args []any) (any, error) {
		text := args[0].(string)
		at := index(text, args[1].(string))
		if at < 0 {
			return at, nil
		}
		return utf8.RuneCountInString(text[:at]), nil
	}
}

func length(_ *Machine, args []any) (any, error) {
	switch v := args[0].(type) {
	case []any:
		return len(v), nil
	case map[string]any:
		return len(v), nil
	}
	return seek.Length(args[0].(string)), nil
}

func truncate(_ *Machine, args []any) (any, error) {
	number, isFloat := args[0].(float64)
	if !isFloat {
		return args[0], nil
	}
	if math.Abs(number) >= math.MaxInt {
		return nil, errors.New("the number is too large for a whole number")
	}
	return int(number), nil
}

func unique(_ *Machine, args []any) (any, error) {
	list, seen := []any{}, map[string]bool{}
	for _, item := range args[0].([]any) {
		key, err := json.Marshal(item)
		if err != nil {
			return nil, err
		}
		if !seen[string(key)] {
			seen[string(key)] = true
			list = append(list, item)
		}
	}
	return list, nil
}
