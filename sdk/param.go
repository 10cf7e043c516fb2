package sdk

import "github.com/jostle/jostle/sdk/internal/watch"

// Kind is the type of a parameter, or of a check's argument or result.
type Kind string

// The kinds, each with the Go type that a value of it has.
const (
	Any     Kind = "any"     // any
	Bool    Kind = "bool"    // bool
	Int     Kind = "int"     // int
	Number  Kind = "number"  // float64
	String  Kind = "string"  // string
	Strings Kind = "strings" // []string; a suite may give one string
	Table   Kind = "table"   // map[string]any
	// File is a path in the suite. The host reads the file, and the value is its content, a []byte.
	File Kind = "file"
	// Names is a map[string][]string from an entity label to names. Where a suite gives none, the
	// host collects the labelled entities of the whole data, sorted.
	Names Kind = "names"
)

// Param declares a parameter, so that the host can refuse a misspelt or wrongly typed one.
type Param struct {
	Name     string
	Kind     Kind
	Doc      string
	Default  any // of the kind's Go type, or nil
	Required bool
	Choices  []string // the values that a String may have; empty allows any
}

// Params holds checked parameters with their defaults filled in. Each getter returns the zero value
// for a parameter that has no value. Under `jostle plugin test`, a wrong name or kind is a panic.
type Params map[string]any

func param[T any](p Params, name string) T {
	value, found := p[name].(T)
	if !found && watch.Miss != nil {
		watch.Miss(p, name, value)
	}
	return value
}

// Bool returns a parameter of kind Bool.
func (p Params) Bool(name string) bool { return param[bool](p, name) }

// Int returns a parameter of kind Int.
func (p Params) Int(name string) int { return param[int](p, name) }

// Number returns a parameter of kind Number.
func (p Params) Number(name string) float64 { return param[float64](p, name) }

// String returns a parameter of kind String.
func (p Params) String(name string) string { return param[string](p, name) }

// Strings returns a parameter of kind Strings.
func (p Params) Strings(name string) []string { return param[[]string](p, name) }

// Table returns a parameter of kind Table.
func (p Params) Table(name string) map[string]any { return param[map[string]any](p, name) }

// File returns the content of a parameter of kind File.
func (p Params) File(name string) []byte { return param[[]byte](p, name) }

// Names returns a parameter of kind Names.
func (p Params) Names(name string) map[string][]string { return param[map[string][]string](p, name) }
