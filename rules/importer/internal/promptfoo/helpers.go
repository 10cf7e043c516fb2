package promptfoo

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/jostle/jostle/rules/importer/internal/draft"
	"github.com/jostle/jostle/rules/importer/internal/tree"
)

// The tables of the models that assertions ask.
const (
	judgeTable    = "judge"
	embedderTable = "models.embedder"
)

// The models that promptfoo grades with where a config names none and OpenAI's key is set.
const (
	defaultJudge    = "openai:chat:gpt-6-sol"
	defaultEmbedder = "openai:embedding:text-embedding-3-large"
)

// needHelper makes the model that an assertion names the suite's judge or embedder, unless that is another.
func (t *translator) needHelper(table string, assertion *tree.Node, r *row) error {
	embeds := table == embedderTable
	named := cmp.Or(assertion.Get("provider"), r.options.Get("provider"))
	if named.Get("text") != nil || named.Get("embedding") != nil {
		named = named.Get(map[bool]string{false: "text", true: "embedding"}[embeds])
	}
	if isFile(named) {
		var err error
		if named, err = t.load(named.Text(), named); err != nil {
			return err
		}
	}
	p := providerOf(named)
	// A provider for rubrics that the test names says nothing about embeddings.
	if p.id == "" || embeds && assertion.Get("provider") == nil && named == r.options.Get("provider") && !strings.Contains(p.id, "embed") {
		p = providerOf(tree.NewText(map[bool]string{false: defaultJudge, true: defaultEmbedder}[embeds]))
		t.Note("The config names no model for [%s], so it is %s.", table, p.id)
	}
	if p.takesOneText() {
		return unsupported("its provider is not an OpenAI-compatible server")
	}
	keys, err := t.model(p, nil, !embeds)
	switch chosen, taken := t.helpers[table]; {
	case err != nil:
		return err
	case !taken:
		t.helpers[table] = keys
	case draft.Format(chosen) != draft.Format(keys):
		return unsupportedf("it names %s, and a suite has one [%s]", p.label, table)
	}
	return nil
}

func (t *translator) writeHelpers() {
	for _, table := range slices.Sorted(maps.Keys(t.helpers)) {
		t.Table(table, t.helpers[table]...)
	}
}
