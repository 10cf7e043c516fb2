package parquet

import (
	"encoding/json"
	"fmt"

	"github.com/parquet-go/parquet-go"
)

// unlabelled is the class number of a row whose answer is withheld.
const unlabelled = -1

// classes has the names of a column's classes, or those of the fields within it.
type classes struct {
	names  []string
	fields map[string]*classes
}

// readClasses returns the classes by column, from the metadata that Hugging Face's datasets library writes.
func readClasses(file *parquet.File) (map[string]*classes, error) {
	text, found := file.Lookup("huggingface")
	if !found {
		return nil, nil
	}
	var metadata struct{ Info struct{ Features any } }
	if err := json.Unmarshal([]byte(text), &metadata); err != nil {
		return nil, fmt.Errorf("the names of its classes cannot be read (%w); set data.class_names = false", err)
	}
	return classesOf(metadata.Info.Features).fields, nil
}

// classesOf passes over lists. Versions of the library differ on whether a list of structs is stored
// as that or as a struct of lists, so only the values tell where the lists are.
func classesOf(feature any) *classes {
	if list, _ := feature.([]any); len(list) == 1 {
		return classesOf(list[0])
	}
	object, _ := feature.(map[string]any)
	c := &classes{}
	switch kind, _ := object["_type"].(string); kind {
	case "Sequence", "List", "LargeList":
		return classesOf(object["feature"])
	case "ClassLabel":
		names, _ := object["names"].([]any)
		for _, name := range names {
			c.names = append(c.names, fmt.Sprint(name))
		}
	case "":
		c.fields = map[string]*classes{}
		for name, field := range object {
			if inner := classesOf(field); len(inner.names)+len(inner.fields) > 0 {
				c.fields[name] = inner
			}
		}
	}
	return c
}

// name puts names in the place of the class numbers in a value. A number without one stays.
func (c *classes) name(value any) any {
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			value[i] = c.name(item)
		}
	case map[string]any:
		for key, inner := range c.fields {
			if field, found := value[key]; found {
				value[key] = inner.name(field)
			}
		}
	case float64:
		if value == unlabelled && len(c.names) > 0 {
			return nil
		}
		if i := int(value); float64(i) == value && i >= 0 && i < len(c.names) {
			return c.names[i]
		}
	}
	return value
}
