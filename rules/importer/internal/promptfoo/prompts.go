package promptfoo

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jostle/jostle/rules/importer/internal/draft"
	"github.com/jostle/jostle/rules/importer/internal/tree"
	"github.com/jostle/jostle/rules/suite"
)

type prompt struct {
	number int
	// label names it in the matrix, and names has each way in which a provider may ask for it.
	label  string
	names  []string
	source string
	// config overrides the provider's.
	config *tree.Node
	// turns has the prompt as it is rendered for each row.
	turns []turn
	// input is the column that has its last message, where the variables cannot be the input.
	input string
	// keys are what it adds to [model].
	keys draft.Table
}

// turn is a rendered prompt: as a whole, and as the last message of a user with those before it.
type turn struct {
	whole, last string
	earlier     []*tree.Node
}

func (t *translator) readPrompts() (prompts []*prompt) {
	node := t.root.Get("prompts")
	entries := each(node)
	switch node.Kind() {
	case tree.Null:
		entries = []*tree.Node{tree.NewText("{{prompt}}")}
	case tree.Map:
		entries = nil
		for _, field := range node.Children() {
			entry := tree.NewMap(textField("raw", field.Key), field.As("label"))
			entry.Line = field.Line
			entries = append(entries, entry)
		}
	}
	for _, entry := range entries {
		raw, label := cmp.Or(entry.Get("raw"), entry.Get("id"), entry), entry.Get("label").Text()
		if !raw.IsScalar() {
			t.Mistake(entry, "a prompt is a text, a file:// or a table with raw; put a chat's messages in a JSON file")
			continue
		}
		found, err := t.promptsOf(raw)
		if err != nil {
			t.skipOrMistake(entry, "prompt "+excerpt(cmp.Or(label, strings.TrimPrefix(raw.Text(), fileScheme))), err)
			continue
		}
		for i, p := range found {
			p.number, p.config = len(prompts)+1, entry.Get("config")
			p.names = []string{label, p.label, entry.Get("id").Text(), raw.Text()}
			if p.label = cmp.Or(label, p.label, fmt.Sprintf("prompt-%d", p.number)); len(found) > 1 && label != "" {
				p.label += fmt.Sprintf("-%d", i+1)
			}
			prompts = append(prompts, p)
		}
	}
	return prompts
}

// promptsOf returns the prompt that is a text, or those in the files that it names.
func (t *translator) promptsOf(raw *tree.Node) (prompts []*prompt, err error) {
	text := raw.Text()
	isWord := !strings.ContainsAny(text, " \n{")
	namesFile := isWord && (refuseForeign(text) != nil || hasExtension(text, "txt md j2 json jsonl yaml yml csv"))
	if !isFile(raw) && !namesFile && !strings.HasPrefix(text, "exec:") {
		return []*prompt{{source: text}}, nil
	}
	paths, err := t.glob(text)
	for i := 0; i < len(paths) && err == nil; i++ {
		var sources []string
		if sources, err = t.promptFile(paths[i], raw); err == nil && len(sources) == 0 {
			err = fmt.Errorf("%s holds no prompt", paths[i])
		}
		for j, source := range sources {
			label := strings.TrimSuffix(filepath.Base(paths[i]), filepath.Ext(paths[i]))
			if len(sources) > 1 {
				label += fmt.Sprintf("-%d", j+1)
			}
			prompts = append(prompts, &prompt{label: label, source: source})
		}
	}
	return prompts, err
}

func (t *translator) promptFile(path string, at *tree.Node) (sources []string, err error) {
	text, err := t.text(path)
	if err != nil {
		return nil, err
	}
	switch extension(path) {
	case "md", "j2":
		return []string{text}, nil
	case "txt":
		return splitPrompts(strings.ReplaceAll(text, "\r\n", "\n")), nil
	case "jsonl":
		return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' }), nil
	case "csv":
		return csvPrompts(text)
	case "json", "yaml", "yml":
		content, err := t.load(path, at)
		if err != nil {
			return []string{text}, nil //nolint:nilerr // With tags in it, it may only parse once it is rendered.
		}
		content, err = t.inline(content)
		return []string{content.JSON()}, err
	}
	return nil, unsupportedf("%s is not a kind of file that holds prompts", path)
}

func splitPrompts(text string) (sources []string) {
	var source strings.Builder
	for line := range strings.Lines(text + "\n---") {
		if strings.TrimSpace(line) != "---" {
			source.WriteString(line)
			continue
		}
		if trimmed := strings.TrimSpace(source.String()); trimmed != "" {
			sources = append(sources, trimmed)
		}
		source.Reset()
	}
	return sources
}

func csvPrompts(text string) (sources []string, err error) {
	lines, err := readCSV(text)
	if err != nil {
		return nil, unsupported(err.Error())
	}
	for _, line := range lines.Children() {
		if source := line.Get("prompt").Text(); source != "" {
			sources = append(sources, source)
		}
	}
	if len(sources) == 0 {
		return nil, unsupported("prompts in CSV need a header with the column prompt")
	}
	return sources, nil
}

// renderPrompts returns those of the prompts that can be rendered for every row.
func (t *translator) renderPrompts(prompts []*prompt) []*prompt {
	if len(t.Mistakes) > 0 {
		return nil
	}
	prompts = slices.DeleteFunc(prompts, func(p *prompt) bool {
		size := 0
		for _, r := range t.rows {
			rendered, err := t.renderPrompt(p, r, r.vars)
			if size += len(rendered.whole); size > 16*suite.MaxBytes {
				err = errors.New(tooManyTests)
			}
			if err != nil {
				t.skipOrMistake(t.root.Get("prompts"), "prompt "+p.label, fmt.Errorf("in row %d, %w", r.number, err))
				return true
			}
			p.turns = append(p.turns, rendered)
		}
		return false
	})
	if len(prompts) == 0 && len(t.Mistakes) == 0 {
		t.Mistake(t.root.Get("prompts"), "no prompt can be carried over. %s", t.reasons("prompt"))
	}
	return prompts
}

func (t *translator) renderPrompt(p *prompt, r *row, vars *tree.Node) (rendered turn, err error) {
	source := r.options.Get("prefix").Text() + p.source + r.options.Get("suffix").Text()
	if structure := parseJSON(source); structure != nil {
		// The values go into its strings, so they need no escaping.
		if structure, err = t.templates.renderAll(structure, vars); err != nil {
			return rendered, err
		}
		return t.turnOf(indented(structure), structure)
	}
	text := source
	if !isLiteral(source) {
		var undefined bool
		if text, undefined, err = t.templates.render(source, vars); err != nil {
			return rendered, err
		}
		if undefined {
			t.Note("The prompt %s names a variable that some rows lack. As in promptfoo, it is empty there.", p.label)
		}
	}
	structure, trimmed := parseJSON(text), strings.TrimSpace(text)
	if strings.HasPrefix(trimmed, "- role:") {
		structure, _ = tree.ReadYAML([]byte(text))
	}
	isChat := strings.HasPrefix(trimmed, "- role:") || strings.HasPrefix(trimmed, "[") && strings.Contains(source, `"role"`)
	if isChat && structure == nil {
		return rendered, unsupported("the chat is not valid JSON or YAML once its variables are filled in; put | dump after them")
	}
	return t.turnOf(text, structure)
}

// parseJSON returns nil unless the text is a list or an object.
func parseJSON(text string) *tree.Node {
	if strings.IndexAny(strings.TrimSpace(text), "[{") != 0 || !json.Valid([]byte(text)) {
		return nil
	}
	node, _ := tree.ReadJSON([]byte(text))
	return node
}

func indented(node *tree.Node) string {
	text, _ := json.MarshalIndent(json.RawMessage(node.JSON()), "", "  ")
	return strings.NewReplacer(`\\`, `\\`, `\u003c`, "<", `\u003e`, ">", `\u0026`, "&").Replace(string(text))
}

func (t *translator) turnOf(whole string, structure *tree.Node) (turn, error) {
	messages := structure.Children()
	isChat := structure.Kind() == tree.List && len(messages) > 0 && messages[0].Get("role") != nil
	if !isChat || t.onlyEchoes() {
		return turn{whole: whole, last: whole}, nil
	}
	last := messages[len(messages)-1]
	content := last.Get("content")
	if parts := content.Children(); len(parts) == 1 && parts[0].Get("type").Text() == "text" {
		content = parts[0].Get("text")
	}
	if last.Get("role").Text() != "user" || !content.IsScalar() {
		return turn{}, unsupported("the chat does not end with a user's text")
	}
	return turn{whole, content.Text(), messages[:len(messages)-1]}, nil
}
