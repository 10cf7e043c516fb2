package text

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

// anyArguments stands for those of an expected call that gives only the tool's name.
type anyArguments struct{}

func sameTool(a, b record.Call) bool { return a.Name == b.Name }

func sameCall(got, want record.Call) bool {
	return sameTool(got, want) && (want.Arguments == anyArguments{} || equalJSON(got.Arguments, want.Arguments))
}

// expectedCalls reads a cell of a column that holds nothing but calls. There a name alone is a call too.
func expectedCalls(cell any) ([]record.Call, error) {
	_, calls := record.CutCalls(record.Written(cell))
	if len(calls) > 0 {
		return calls, nil
	}
	entries, isList := record.Held(cell).([]any)
	if !isList {
		entries = []any{record.Held(cell)}
	}
	for _, entry := range entries {
		if name := nameAlone(entry); name != "" {
			calls = append(calls, record.Call{Name: name, Arguments: anyArguments{}})
			continue
		}
		read := record.ListedCalls(entry)
		if len(read) != 1 || read[0].Name == "" {
			return nil, fmt.Errorf(`the expected call %s is neither a tool's name nor an object such as {"name": "search", "arguments": {}}`, record.Shown(entry))
		}
		calls = append(calls, read[0])
	}
	return calls, nil
}

func nameAlone(entry any) string {
	if object, _ := entry.(map[string]any); len(object) == 1 {
		entry = object["name"]
	}
	if name, _ := entry.(string); !strings.ContainsAny(name, " \t\n{[(,") {
		return name
	}
	return ""
}

// unmatched pairs calls off, and returns those that are left. Their order does not count, since calls in
// one reply are made side by side.
func unmatched(got, want []record.Call, same func(got, want record.Call) bool) (extra, lacking []record.Call) {
	extra = slices.Clone(got)
	// A call with any arguments goes last, so that it takes none that another needs.
	for _, open := range [...]bool{false, true} {
		for _, wanted := range want {
			if (wanted.Arguments == anyArguments{}) != open {
				continue
			}
			if i := slices.IndexFunc(extra, func(call record.Call) bool { return same(call, wanted) }); i >= 0 {
				extra = slices.Delete(extra, i, i+1)
			} else {
				lacking = append(lacking, wanted)
			}
		}
	}
	return extra, lacking
}

// differentCalls says how an output's calls differ from the other side's, or returns "".
func differentCalls(got, want []record.Call, other string) string {
	extra, lacking := unmatched(got, want, sameCall)
	switch {
	case len(extra) == 0 && len(lacking) == 0:
		return ""
	case len(extra) == 0:
		return fmt.Sprintf("the output lacks a call of %s that %s has", record.Shown(lacking[0].Name), other)
	case len(lacking) == 0:
		return fmt.Sprintf("the output has a call of %s that %s lacks", record.Shown(extra[0].Name), other)
	case sameTool(extra[0], lacking[0]):
		return fmt.Sprintf("the output calls %s with %s, and %s with %s", record.Shown(extra[0].Name), record.Shown(extra[0].Arguments), other, record.Shown(lacking[0].Arguments))
	}
	return fmt.Sprintf("the output calls %s, and %s calls %s", record.Shown(extra[0].Name), other, record.Shown(lacking[0].Name))
}

// shownCalls returns the calls that came beside an answer's text. Those in it are shown with it.
func shownCalls(answer *sdk.Answer) (shown []report.ToolCall) {
	for _, call := range record.ListedCalls(answer.Meta[record.ToolCalls]) {
		shown = append(shown, report.ToolCall(call))
	}
	return shown
}
