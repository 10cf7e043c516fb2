package suite

import (
	"errors"

	"github.com/jostle/jostle/rules/internal/expression"
	"github.com/jostle/jostle/rules/internal/source"
)

const (
	maxSearch = 100_000
	// searchDraws is how many candidates a search draws for a site, unless the test has a count.
	searchDraws = 4
)

var counts = shape{"a whole number of at least 1, or a list of them",
	`{"type":["integer","array"],"minimum":1,"minItems":1,"items":{"type":"integer","minimum":1}}`,
	func(n *source.Node) any { return readList[int](n, readCount) }}

func readCount(n *source.Node) any {
	if count, ok := readWhole(n).(int); ok && count >= 1 {
		return count
	}
	return nil
}

func (c *compiler) search(t *Test, f fields) {
	if t.Search = f.whole("search"); t.Search == 0 {
		return
	}
	if !f.has("count") {
		t.Count = searchDraws
	}
	if f.has("prob") {
		c.mistake(f.nodes["prob"], "search chooses the sites itself; remove prob, and limit it with max_edits")
	}
}

// maxEdits sets a test's limit, or returns the sweep that a list makes.
func maxEdits(t *Test, f fields) []sweep {
	limits := get[[]int](f, "max_edits")
	if limits == nil {
		return nil
	}
	if f.nodes["max_edits"].Kind != source.List {
		t.MaxEdits = limits[0]
		return nil
	}
	s := sweep{at: f.nodes["max_edits"], key: "max_edits", step: -1}
	for _, limit := range limits {
		s.levels = append(s.levels, limit)
	}
	return []sweep{s}
}

func (s caseScope) edits() (expression.Variable, int, error) {
	if s.where || len(s.test.Steps) == 0 {
		return expression.Variable{}, 0, errors.New("edits counts what perturb changed, so neither where nor a test without perturb sees it; a column is row.edits")
	}
	return onCase("edits", func(c *Case) any { return c.Edits }), 1, nil
}
