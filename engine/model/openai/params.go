package openai

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/jostle/jostle/sdk"
)

const usualRequestBytes = 256

// orderedTable is a JSON object that keeps its order. A model writes the properties of a schema in
// the order that it is given them.
type orderedTable struct {
	keys   []string
	fields map[string]any
}

func (t orderedTable) MarshalJSON() ([]byte, error) {
	data := append(make([]byte, 0, usualRequestBytes), '{')
	for i, key := range t.keys {
		name, _ := json.Marshal(key)
		value, err := json.Marshal(t.fields[key])
		if err != nil {
			return nil, err
		}
		if i > 0 {
			data = append(data, ',')
		}
		data = append(append(append(data, name...), ':'), value...)
	}
	return append(data, '}'), nil
}

// paramsReader gives the tables in params the order that the suite has.
type paramsReader struct {
	setup sdk.Setup
	// reordered describes each list of a schema's properties that is not in the alphabet's order.
	reordered string
}

func (r *paramsReader) table(table map[string]any, path ...string) orderedTable {
	sorted := slices.Sorted(maps.Keys(table))
	t := orderedTable{keys: sorted, fields: map[string]any{}}
	if r.setup.Keys != nil {
		if written := r.setup.Keys(path...); slices.Equal(slices.Sorted(slices.Values(written)), sorted) {
			t.keys = written
		}
	}
	if path[len(path)-1] == "properties" && !slices.Equal(t.keys, sorted) {
		r.reordered += fmt.Sprintf("%q%q", path, t.keys)
	}
	for _, key := range sorted {
		t.fields[key] = r.value(table[key], append(slices.Clip(path), key))
	}
	return t
}

func (r *paramsReader) value(value any, path []string) any {
	switch v := value.(type) {
	case map[string]any:
		return r.table(v, path...)
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = r.value(item, append(slices.Clip(path), strconv.Itoa(i)))
		}
		return list
	}
	return value
}
