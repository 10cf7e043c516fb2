package promptfoo

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/jostle/jostle/rules/importer/internal/tree"
)

// readCSV returns a list with a map for each line. Like promptfoo, it forgives a quote inside a cell.
func readCSV(text string) (*tree.Node, error) {
	// Editors leave spaces after the last quote, where they can belong to no cell.
	if trimmed := strings.TrimRight(text, " \t\r\n"); strings.HasSuffix(trimmed, `"`) {
		text = trimmed
	}
	lines, err := readCells(text, false)
	if errors.Is(err, csv.ErrBareQuote) {
		lines, err = readCells(text, true)
	}
	if fault, ok := errors.AsType[*csv.ParseError](err); ok {
		return nil, &tree.Error{Line: fault.StartLine, Message: "this is not valid CSV: " + fault.Err.Error()}
	}
	return tree.NewList(lines...), err
}

func readCells(text string, lazyQuotes bool) (lines []*tree.Node, err error) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.LazyQuotes = lazyQuotes
	header, err := reader.Read()
	// Read as one column, such a file would lose its assertions and pass.
	if len(header) == 1 && strings.ContainsAny(header[0], ";\t|") {
		return nil, &tree.Error{Line: 1, Message: "the cells must be separated by commas; save the file so"}
	}
	for err == nil {
		var cells []string
		cells, err = reader.Read()
		isLine := err == nil || errors.Is(err, csv.ErrFieldCount)
		if isLine && strings.TrimSpace(strings.Join(cells, "")) == "" {
			err = nil
			continue
		}
		if err != nil {
			break
		}
		var fields []*tree.Node
		for i, cell := range cells {
			if name := strings.TrimSpace(header[i]); name != "" {
				fields = append(fields, textField(name, cell))
			}
		}
		line, _ := reader.FieldPos(0)
		if slices.ContainsFunc(cells, func(cell string) bool { return strings.HasPrefix(cell, "__expected") }) {
			return nil, &tree.Error{Line: line, Message: "this looks like the header, which must be the first line and only that"}
		}
		record := tree.NewMap(fields...)
		if len(record.Children()) < len(fields) {
			return nil, &tree.Error{Line: 1, Message: "two columns have one name; number them, as in __expected1 and __expected2"}
		}
		record.MoveTo(line)
		lines = append(lines, record)
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return lines, err
}

func textField(key, text string) *tree.Node {
	node := tree.NewText(text)
	node.Key = key
	return node
}

// testOfLine makes a test, as YAML would have it, of a line of CSV.
func (t *translator) testOfLine(line *tree.Node) *tree.Node {
	var vars, assertions, options, fields []*tree.Node
	for _, cell := range line.Children() {
		text := strings.TrimSpace(cell.Text())
		switch name, special := strings.CutPrefix(cell.Key, "__"); {
		case !special:
			vars = append(vars, cell)
		case text == "", name == "metric", strings.HasPrefix(name, "metadata"), strings.HasPrefix(name, "config:"):
		case strings.HasPrefix(name, "expected"):
			threshold := line.Get(fmt.Sprintf("__config:__expected%d:threshold", len(assertions)+1))
			if threshold == nil && len(assertions) == 0 {
				threshold = line.Get("__config:__expected:threshold")
			}
			assertion := tree.NewMap(append(assertionOfCell(text), line.Get("__metric").As("metric"))...)
			if threshold != nil {
				assertion = tree.Merge(assertion, tree.NewMap(threshold.As("threshold")))
			}
			assertion.Line, assertion.Place = line.Line, line.Place
			assertions = append(assertions, assertion)
		case name == "prefix", name == "suffix":
			options = append(options, cell.As(name))
		case name == "description", name == "providerOutput", name == "threshold":
			fields = append(fields, cell.As(name))
		default:
			vars = append(vars, cell)
		}
	}
	for _, variable := range vars {
		if name := strings.ToLower(variable.Key); name[0] == '_' && strings.HasPrefix(strings.TrimLeft(name, "_ "), "expected") {
			t.Mistake(t.root.Get("tests"), "the column %s would be a variable; an assertion's column starts with __expected", variable.Key)
		}
	}
	test := tree.NewMap(append(fields, tree.NewMap(vars...).As("vars"), tree.NewList(assertions...).As("assert"), tree.NewMap(options...).As("options"))...)
	test.Line, test.Place = line.Line, line.Place
	return test
}

var typedCell = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)^((?:not-)?(?:similar:(?:cosine|dot|euclidean)|trajectory:[a-z-]+|[a-z0-9-]+))(?:\((\d+(?:\.\d+)?)\))?(?::(.*))?$`)
})

// assertionOfCell reads TYPE(THRESHOLD):VALUE. Any other text is what the output must equal.
func assertionOfCell(cell string) []*tree.Node {
	kind, threshold, value := "equals", "", cell
	if strings.HasPrefix(cell, fileScheme) && refuseForeign(cell) != nil {
		kind = "javascript"
	}
	if match := typedCell().FindStringSubmatch(cell); match != nil {
		alias := map[string]string{"fn": "javascript", "eval": "javascript", "grade": "llm-rubric"}[match[1]]
		switch {
		case alias != "" && strings.HasPrefix(cell, match[1]+":"):
			kind, value = alias, match[3]
		case slices.Contains(knownTypes(), strings.TrimPrefix(match[1], "not-")), strings.Contains(match[1], ":"):
			kind, threshold, value = match[1], match[2], strings.TrimSpace(match[3])
		}
	}
	if threshold == "" {
		// promptfoo's defaults here are not those that it has in YAML.
		threshold = map[string]string{"similar": "0.8", "levenshtein": "0.75", "latency": "0.75"}[strings.TrimPrefix(kind, "not-")]
	}
	fields := []*tree.Node{textField("type", kind)}
	if value != "" {
		fields = append(fields, textField("value", value))
	}
	if number, err := strconv.ParseFloat(threshold, 64); err == nil {
		fields = append(fields, tree.NewNumber(number).As("threshold"))
	}
	return fields
}

var listItem = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)^(?:"((?:\\["\\]|""|[^"])*)"\s*(?:,|$)|([^",][^,]*))`)
})

// splitList reads values between commas, where one in double quotes may hold a comma.
func splitList(text string) (values []string, err error) {
	for {
		if text = strings.TrimLeft(text, ", \t\r\n"); text == "" {
			return values, nil
		}
		match := listItem().FindStringSubmatch(text)
		if match == nil {
			return nil, fmt.Errorf("in the list %.40q, a quoted value must be closed, and followed by a comma", text)
		}
		quoted := strings.NewReplacer(`\"`, `"`, `\\`, `\`, `""`, `"`).Replace(match[1])
		values, text = append(values, quoted+strings.TrimSpace(match[2])), text[len(match[0]):]
	}
}
