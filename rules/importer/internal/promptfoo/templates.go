package promptfoo

import (
	"regexp"
	"strings"
	"sync"

	"github.com/jostle/jostle/rules/importer/internal/nunjucks"
	"github.com/jostle/jostle/rules/importer/internal/tree"
)

// templates keeps what has been parsed, by its source.
type templates map[string]*nunjucks.Template

func hasTags(text string) bool {
	return strings.Contains(text, "{{") || strings.Contains(text, "{%") || strings.Contains(text, "{#")
}

// render also reports whether the template read a variable that is not there.
func (known templates) render(source string, vars *tree.Node) (text string, undefined bool, err error) {
	if !hasTags(source) {
		return source, false, nil
	}
	template := known[source]
	if template == nil {
		if template, err = nunjucks.Parse(source); err != nil {
			return "", false, unsupportedf("a template cannot be read: %v", err)
		}
		known[source] = template
	}
	if text, undefined, err = template.Render(vars); err != nil {
		return "", false, unsupportedf("a template cannot be filled: %v", err)
	}
	return text, undefined, nil
}

// renderAll renders each string in a value.
func (known templates) renderAll(node, vars *tree.Node) (_ *tree.Node, err error) {
	rendered := node.MapTexts(func(source *tree.Node) *tree.Node {
		var text string
		if err == nil {
			text, _, err = known.render(source.Text(), vars)
		}
		return tree.NewText(text)
	})
	return rendered, err
}

var openTag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)\{%[^%]*$|\{\{[^}]*$|\{#[^#]*$`) })

// isLiteral reports whether promptfoo takes a prompt or a variable as it stands, since a line ends inside a tag.
func isLiteral(source string) bool {
	return !hasTags(source) || openTag().MatchString(source) && !strings.Contains(source, "endraw")
}
