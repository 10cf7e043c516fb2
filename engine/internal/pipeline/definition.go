package pipeline

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/internal/arrange"
	"github.com/jostle/jostle/engine/internal/locale"
	"github.com/jostle/jostle/engine/internal/variant"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/rules/suite"
)

// definition hashes each setting that decides what a test's cases are and how they are judged, so that
// a comparison can name the one that changed without the report quoting it.
func (p *Plan) definition(t *suite.Test) map[string]string {
	hashes := map[string]string{}
	set := func(key string, value any) {
		// Go syntax sorts the keys of a map, and writes 1 and 1.0 alike.
		sum := sha256.Sum256(fmt.Appendf(nil, "%#v", value))
		hashes[key] = fmt.Sprintf("%x", sum[:4])
	}
	for key, value := range t.Given {
		if source, _ := value.(string); key == "assert" || key == "compare" || key == "where" {
			value = strings.Join(strings.Fields(source), " ")
		}
		set(key, value)
	}
	if t.MaxEdits > 0 {
		set("max_edits", t.MaxEdits)
	}
	if searches(t) {
		set("search", []int{t.Search, t.Count})
	}
	if len(t.Steps) > 0 {
		set("inputs", p.changedInputs(t))
	}
	if tag := locale.Tag(p.Suite.Language); !tag.IsEnglish() && perturbsByLanguage(t) {
		set("language", tag)
	}
	// Every test has this key, so only one from the first release has no definition.
	params := []uint64{}
	for _, step := range t.Steps {
		params = append(params, variant.ParamsHash(step))
	}
	set("params", params)
	for plugin := range strings.FieldsSeq(p.Plugins) {
		if name, fingerprint, _ := strings.Cut(plugin, "="); usesPlugin(t, name) {
			set("plugin "+name, fingerprint)
		}
	}
	return hashes
}

// changedInputs lists the places of the inputs that a test perturbs.
func (p *Plan) changedInputs(t *suite.Test) (places []int) {
	for i, name := range p.Layout.Inputs {
		if len(t.Inputs) == 0 || slices.Contains(t.Inputs, name) {
			places = append(places, i)
		}
	}
	for i, list := range p.Layout.Lists {
		if list.List != record.Messages && (slices.Contains(t.Inputs, list.List) || slices.Contains(t.Inputs, arrange.Column(p.Layout, list))) {
			places = append(places, len(p.Layout.Inputs)+i)
		}
	}
	return places
}

// usesPlugin reports whether a test has a perturbation of a plugin's, or calls one of its checks.
func usesPlugin(t *suite.Test, plugin string) bool {
	for _, step := range t.Steps {
		if owner, _, _ := strings.Cut(step.Perturbation.Name, "."); owner == plugin {
			return true
		}
	}
	call := regexp.MustCompile(`(^|[^\w.])` + regexp.QuoteMeta(plugin) + `(\.\w+)?\s*\(`)
	return call.MatchString(fmt.Sprintln(t.Given["where"], t.Given["assert"], t.Given["compare"], t.Threshold))
}
