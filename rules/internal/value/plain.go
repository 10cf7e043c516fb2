package value

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
)

// Plain turns any Go value into one that JSON can hold, as encoding/json would write it. Lists and
// objects of type []any and map[string]any are returned as they are, so their members need Plain too.
// What JSON cannot hold is returned unchanged, and then reads as no type at all.
func Plain(v any) any {
	switch x := v.(type) {
	case nil, string, int, float64, bool, []any, map[string]any:
		return v
	case int64:
		return int(x)
	case []byte:
		return string(x)
	case json.Number:
		if whole, err := strconv.Atoi(string(x)); err == nil {
			return whole
		}
		// A float64 would round a longer whole number, such as an id.
		if !strings.ContainsAny(string(x), ".eE") {
			return string(x)
		}
		if f, err := x.Float64(); err == nil {
			return f
		}
		return math.NaN()
	case []string:
		return listOf(x)
	case []int:
		return listOf(x)
	case map[string]float64:
		return objectOf(x)
	case map[string]string:
		return objectOf(x)
	}
	if r := reflect.ValueOf(v); r.Kind() == reflect.Map && r.Type().Key().Kind() == reflect.Interface {
		object := make(map[string]any, r.Len())
		for key, member := range r.Seq2() {
			object[fmt.Sprint(key.Interface())] = Plain(member.Interface())
		}
		return object
	}
	encoded, err := json.Marshal(v)
	if err != nil {
		return v
	}
	decoded, _ := FromJSON(string(encoded))
	return decoded
}

func listOf[T any](items []T) []any {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = item
	}
	return list
}

func objectOf[T any](members map[string]T) map[string]any {
	object := make(map[string]any, len(members))
	for key, member := range members {
		object[key] = member
	}
	return object
}

// FromJSON reads one JSON value, and keeps whole numbers exact.
func FromJSON(text string) (any, bool) {
	if !json.Valid([]byte(text)) {
		return nil, false
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var decoded any
	if decoder.Decode(&decoded) != nil {
		return nil, false
	}
	return Deep(decoded), true
}

// maxDepth is the nesting that encoding/json allows. It also ends the walk of a value that holds itself.
const maxDepth = 10_000

// unreadable stands for a value that nests too deeply, and is of no type that a rule accepts.
type unreadable struct{}

// Deep is Plain for a value and all its members. It copies lists and objects.
func Deep(v any) any {
	if plain, ok := deep(v, maxDepth); ok {
		return plain
	}
	return unreadable{}
}

func deep(v any, depth int) (plain any, ok bool) {
	if depth < 0 {
		return nil, false
	}
	switch x := Plain(v).(type) {
	case []any:
		list := make([]any, len(x))
		for i, item := range x {
			if list[i], ok = deep(item, depth-1); !ok {
				return nil, false
			}
		}
		return list, true
	case map[string]any:
		object := make(map[string]any, len(x))
		for key, member := range x {
			if object[key], ok = deep(member, depth-1); !ok {
				return nil, false
			}
		}
		return object, true
	default:
		return x, true
	}
}
