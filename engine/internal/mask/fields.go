package mask

import (
	"reflect"
	"sort"
	"sync"

	"github.com/jostle/jostle/engine/report"
)

// safe lists the fields that are never masked: the suite's own words, by which runs are paired, and
// what has been masked on its way. Every other field is, a new one included.
var safe = sync.OnceValue(func() map[field]bool {
	fields := map[field]bool{}
	for owner, names := range map[reflect.Type][]string{
		reflect.TypeFor[report.Report]():  {"Suite", "Provenance", "Data", "Model", "Judge", "Helpers", "Blocks"},
		reflect.TypeFor[report.Test]():    {"Name", "Perturb", "Sweep", "Threshold", "Totals", "Samples", "Blocks", "Definition"},
		reflect.TypeFor[report.Overlap](): {"LeastAlike"},
		reflect.TypeFor[report.Slice]():   {"Column"},
		reflect.TypeFor[report.Case]():    {"Test", "File", "Edits", "By"},
		reflect.TypeFor[report.Matches](): {"Column", "Spans"},
		reflect.TypeFor[report.Span]():    {"Column"},
	} {
		for _, name := range names {
			found, _ := owner.FieldByName(name)
			fields[field{owner, found.Index[0]}] = true
		}
	}
	return fields
})

type field struct {
	owner reflect.Type
	index int
}

// Fields masks every text of a case or a report. What the struct points to is replaced and not changed.
func (mask Masker) Fields(pointer any) { mask.walk(reflect.ValueOf(pointer).Elem()) }

func (mask Masker) walk(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(mask.text(v.String()))
	case reflect.Interface:
		if !v.IsNil() {
			v.Set(reflect.ValueOf(mask.Value(v.Interface())))
		}
	case reflect.Pointer:
		if !v.IsNil() {
			v.Set(mask.copyOf(v.Elem()).Addr())
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if f := v.Field(i); !f.IsZero() && f.CanSet() && !safe()[field{v.Type(), i}] {
				mask.walk(f)
			}
		}
	case reflect.Slice:
		v.Set(reflect.AppendSlice(v.Slice3(0, 0, 0), v))
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			mask.walk(v.Index(i))
		}
	case reflect.Map:
		v.Set(mask.table(v))
	}
}

func (mask Masker) table(v reflect.Value) reflect.Value {
	if object, isObject := v.Interface().(map[string]any); isObject {
		return reflect.ValueOf(mask.Value(object))
	}
	masked, keys := reflect.MakeMap(v.Type()), v.MapKeys()
	// Keys may be equal once masked, and chance must not pick the one that stays.
	sort.Slice(keys, func(i, j int) bool { return keys[i].String() < keys[j].String() })
	for _, key := range keys {
		masked.SetMapIndex(mask.copyOf(key), mask.copyOf(v.MapIndex(key)))
	}
	return masked
}

func (mask Masker) copyOf(v reflect.Value) reflect.Value {
	masked := reflect.New(v.Type()).Elem()
	masked.Set(v)
	mask.walk(masked)
	return masked
}
