package nunjucks

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/jostle/jostle/rules/importer/internal/tree"
)

// filter takes a value, and up to so many arguments.
type filter struct {
	arguments int
	run       func(value, first, second *tree.Node) (*tree.Node, error)
}

func (f filter) call(values []*tree.Node) (*tree.Node, error) {
	values = append(values, nil, nil)
	return f.run(values[0], values[1], values[2])
}

func plain(f func(*tree.Node) *tree.Node) filter {
	return filter{run: func(v, _, _ *tree.Node) (*tree.Node, error) { return f(v), nil }}
}

func onText(f func(string) string) filter {
	return plain(func(v *tree.Node) *tree.Node { return tree.NewText(f(Text(v))) })
}

var filters = sync.OnceValue(func() map[string]filter {
	escape := onText(strings.NewReplacer("&", "&amp;", `"`, "&quot;", "'", "&#39;", "<", "&lt;", ">", "&gt;", "`", "&#96;", `\`, "&#92;").Replace)
	same := onText(func(text string) string { return text })
	return map[string]filter{
		"upper": onText(strings.ToUpper), "lower": onText(strings.ToLower), "trim": onText(strings.TrimSpace),
		"capitalize": onText(capitalize), "title": onText(title), "safe": same, "string": same, "escape": escape, "e": escape,
		"first":   plain(func(v *tree.Node) *tree.Node { return member(v, "0") }),
		"last":    plain(func(v *tree.Node) *tree.Node { return member(v, strconv.Itoa(len(items(v))-1)) }),
		"length":  plain(func(v *tree.Node) *tree.Node { return count(max(len(items(v)), len(v.Children()))) }),
		"default": {2, fallback}, "d": {2, fallback}, "join": {2, joinList}, "replace": {2, replace}, "dump": {1, dump}, "load": {0, load},
	}
})

func capitalize(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:size]) + strings.ToLower(text[size:])
}

func title(text string) string {
	words := strings.Split(text, " ")
	for i, word := range words {
		words[i] = capitalize(word)
	}
	return strings.Join(words, " ")
}

func fallback(v, other, forAnyFalse *tree.Node) (*tree.Node, error) {
	if v == nil || truthy(forAnyFalse) && !truthy(v) {
		return other, nil
	}
	return v, nil
}

func joinList(v, separator, field *tree.Node) (*tree.Node, error) {
	if v.Kind() != tree.List {
		return nil, errors.New("join needs a list")
	}
	list := slices.Clone(v.Children())
	for i := 0; i < len(list) && field != nil; i++ {
		list[i] = member(list[i], Text(field))
	}
	text := join(list, Text(separator))
	if len(text) > maxBytes {
		return nil, errTooLarge
	}
	return tree.NewText(text), nil
}

func replace(v, old, with *tree.Node) (*tree.Node, error) {
	if strings.Count(Text(v), Text(old))*len(Text(with)) > maxBytes {
		return nil, errTooLarge
	}
	return tree.NewText(strings.ReplaceAll(Text(v), Text(old), Text(with))), nil
}

func dump(v, indent, _ *tree.Node) (*tree.Node, error) {
	const maxIndent = 10
	margin := indent.Text()
	if spaces := number(indent); indent.Kind() == tree.Number && spaces >= 0 {
		margin = strings.Repeat(" ", int(min(spaces, maxIndent)))
	}
	switch {
	case v == nil:
		return nil, nil
	case margin == "":
		return tree.NewText(v.JSON()), nil
	}
	var out bytes.Buffer
	err := json.Indent(&out, []byte(v.JSON()), "", margin[:min(len(margin), maxIndent)])
	return tree.NewText(out.String()), err
}

func load(v, _, _ *tree.Node) (*tree.Node, error) {
	loaded, err := tree.ReadJSON([]byte(Text(v)))
	if err != nil {
		return nil, fmt.Errorf("load needs JSON: %w", err)
	}
	return loaded, nil
}
