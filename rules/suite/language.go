package suite

import (
	"cmp"
	"fmt"
	"slices"
)

const defaultLanguage = "en"

// language reads the suite's language, and hands it to the perturbations of the compiled tests.
func (c *compiler) language() {
	tag, given := c.root.values["language"].(string)
	if given && c.catalogue.Language != nil {
		var err error
		if tag, err = c.catalogue.Language(tag); err != nil {
			c.mistake(c.root.nodes["language"], "%v", err)
			return
		}
	}
	c.suite.Language = tag
	for _, t := range c.suite.Tests {
		t.handLanguage(cmp.Or(tag, defaultLanguage))
	}
}

// handLanguage skips the whole of a chain for one step, since the rest would be another test.
func (t *Test) handLanguage(tag string) {
	t.Steps = slices.Clone(t.Steps)
	for i, step := range t.Steps {
		if step.Perturbation.InLanguage == nil || t.Skip != "" {
			continue
		}
		params, err := step.Perturbation.InLanguage(tag, step.Params)
		if err != nil {
			t.Skip = fmt.Sprintf("%s %v", step.Perturbation.Name, err)
			return
		}
		t.Steps[i].Params = params
	}
}
