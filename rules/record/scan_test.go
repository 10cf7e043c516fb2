package record

import (
	"encoding/json"
	"math"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"
)

// agrees checks a text against encoding/json, but for the stated differences.
func agrees(t interface{ Fatalf(string, ...any) }, text string) {
	if !utf8.ValidString(text) || strings.Contains(text, "NaN") || strings.Contains(text, "Infinity") || strings.Count(text, "[")+strings.Count(text, "{") > maxDepth {
		return
	}
	start := space(text, 0)
	end, fault := Skip(text, start)
	if fault == nil {
		fault = atEnd(text, end)
	}
	if valid := json.Valid([]byte(text)); valid != (fault == nil) {
		t.Fatalf("%q: got %v, and encoding/json finds it valid: %v", text, fault, valid)
	}
	if _, asObject := Scan(nil, text); (asObject == nil) != (fault == nil && strings.Contains(`{"`, text[start:start+1])) {
		t.Fatalf("%q: Scan gives %v, and Skip %v", text, asObject, fault)
	}
	var want any
	if fault != nil || json.Unmarshal([]byte(text), &want) != nil {
		return
	}
	if got := decode(text[start:end]); !same(got, want) {
		t.Fatalf("%q: got %#v, want %#v", text, got, want)
	}
	for cut := start; cut < min(end, start+200) && !isDigit(text[end-1]); cut++ {
		if _, fault := Skip(text[:cut], start); fault == nil || !fault.Truncated {
			t.Fatalf("%q is cut short, but gives %v", text[:cut], fault)
		}
	}
}

func same(got, want any) bool {
	switch want := want.(type) {
	case float64:
		if long, ok := got.(string); ok && math.Abs(want) >= 1<<53 {
			got, _ = strconv.ParseFloat(long, 64)
		}
	case []any:
		list, ok := got.([]any)
		for i := 0; ok && i < len(want); i++ {
			ok = len(list) == len(want) && same(list[i], want[i])
		}
		return ok && len(list) == len(want)
	case map[string]any:
		object, ok := got.(map[string]any)
		for key := range want {
			ok = ok && same(object[key], want[key])
		}
		return ok && len(object) == len(want)
	}
	return reflect.DeepEqual(got, want)
}

func FuzzAgreesWithEncodingJSON(f *testing.F) {
	for _, seed := range []string{
		`{"a": [1, -0.5e+3, true, null, {}], "b\n": "\ud83d\ude00 \ud83d \u00e9\/\b\f"}`, `[01]`, `[1.]`, `[1,]`, `{"a":1,}`, `"\x"`, `"\u12"`,
		"\"a long string with a\ttab in it\"", `"a long string ! # ] \\"`, `-`, `123456789012345678901`, `{"a" 1}`, `[}`, ``,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) { agrees(t, text) })
}

func TestEveryByteAtEveryPlaceInAString(t *testing.T) {
	for r := range rune(0x180) {
		for at := range 17 {
			agrees(t, `"`+strings.Repeat("a", at)+string(r)+`0123456789"`)
		}
	}
}
