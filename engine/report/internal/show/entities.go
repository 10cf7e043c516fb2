package show

import (
	"strings"

	"github.com/jostle/jostle/engine/report"
)

func entityName(text, label string) string { return text + " (" + label + ")" }

func entityList(input any, entities []report.Entity) string {
	if len(entities) == 0 {
		return "no entities"
	}
	var text []rune
	if texts := inputTexts(input); len(texts) > 0 {
		text = []rune(texts[0])
	}
	names := make([]string, len(entities))
	for i, e := range entities {
		names[i] = e.Label
		if e.Start >= 0 && e.Start <= e.End && e.End <= len(text) {
			names[i] = entityName(string(text[e.Start:e.End]), e.Label)
		}
	}
	return strings.Join(names, ", ")
}

// expectedOf returns a case's expected value. Entities read as those of an answer do.
func expectedOf(c *report.Case) any {
	list, _ := c.Expected.([]any)
	if len(list) == 0 {
		return c.Expected
	}
	names := make([]string, len(list))
	for i, item := range list {
		entity, _ := item.(map[string]any)
		text, hasText := entity["text"].(string)
		label, hasLabel := entity["label"].(string)
		isSpan := entity["start"] != nil && entity["end"] != nil
		if isEntity := hasText && hasLabel && isSpan; !isEntity {
			return c.Expected
		}
		names[i] = entityName(text, label)
	}
	return strings.Join(names, ", ")
}
