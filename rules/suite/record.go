package suite

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/jostle/jostle/rules/internal/value"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

// oneRow is a Source of one row.
type oneRow interface {
	Source
	// read returns a column's value. twice says that two keys match its name.
	read(column string) (v any, twice bool)
}

func valueOf(row oneRow, column string) any {
	v, _ := row.read(column)
	return v
}

// oneRecord is a row as Go values.
type oneRecord map[string]any

func (r oneRecord) Columns() []string { return slices.Collect(maps.Keys(r)) }
func (r oneRecord) Format() string    { return "json" }

func (r oneRecord) Has(column string) bool {
	_, found, _ := r.reach(column)
	return found
}

func (r oneRecord) read(column string) (v any, twice bool) {
	v, _, twice = r.reach(column)
	return value.Deep(v), twice
}

func (r oneRecord) reach(column string) (v any, found, twice bool) {
	if column == record.Whole {
		column = ""
	}
	return record.Reach(map[string]any(r), column)
}

// CaseOf makes a case of one row with its answer, as a run would of a file that has only that row.
// Where a run would miss a column, the row may use a variable's own name: output, input, expected and so on.
func (s *Suite) CaseOf(row map[string]any) *Case {
	return s.fill(&caseRoom{}, oneRecord(row), s.reading(oneRecord(row)))
}

// reading says where one row has what a case needs.
type reading struct {
	*Layout
	// ownInput says that the input is the row's key of that name.
	ownInput bool
}

func (s *Suite) reading(source Source) reading {
	named := s.Data
	if named.Output != "" && !source.Has(named.Output) {
		named.Output = "output"
	}
	if named.Expected != "" && !source.Has(named.Expected) {
		named.Expected = "expected"
	}
	lacksInput := slices.ContainsFunc(named.Input, func(column string) bool { return !source.Has(column) })
	ownInput := lacksInput || len(named.Input) == 0 && s.Live() && source.Has("input")
	if ownInput {
		named.Input = []string{"input"}
	}
	return reading{s.layout(source, &named, s.asked, true), ownInput}
}

// caseRoom is the memory of a case.
type caseRoom struct {
	Case
	item   record.Item
	values []any
}

func (s *Suite) fill(room *caseRoom, source oneRow, l reading) *Case {
	room.Case, room.values = Case{}, slices.Grow(room.values[:0], len(l.Columns))[:len(l.Columns)]
	c, values, item := &room.Case, room.values, &room.item
	for i, column := range l.Columns {
		var twice bool
		if values[i], twice = source.read(column.Name); twice {
			c.doubt = value.Brokenf("the key %q comes twice in this record, so its value is in doubt; remove one", column.Name)
		}
	}
	// An expected value that the task cannot read stays as it is, since the policy may never look at it.
	_ = l.Read(values, item)
	if wantsInput := s.asked.sees("input") || s.asked.sees("entities"); wantsInput && (l.ownInput || len(l.Inputs) == 0) {
		item.Inputs = textsOf(valueOf(source, "input"))
	}
	if s.Live() || !l.answered {
		s.takeVariables(source, item)
	}
	c.Set(item)
	c.Expected, c.Row, c.output = item.Expected, item.Row, cell(values, l.Output)
	return c
}

// takeVariables fills what a model would have given from the keys that are named as the variables are.
func (s *Suite) takeVariables(source oneRow, item *record.Item) {
	answer := &item.Answer
	answer.Call = s.tokensOf(source)
	for _, name := range answerNames() {
		if !s.asked.sees(name) || !source.Has(name) {
			continue
		}
		switch v := valueOf(source, name); name {
		case "score":
			if s.Live() {
				item.Score = v
			}
		case "transcript":
			item.Transcript = v
		case "intent":
			item.Intent = v
		case "slots":
			answer.Slots = v
		case "entities":
			answer.Entities = entitiesOf(v, item.Inputs)
		case "latency_ms":
			if milliseconds, ok := value.Number(v); ok {
				answer.Latency = max(1, time.Duration(milliseconds*float64(time.Millisecond)))
			}
		case "finish_reason":
			setMeta(answer, name, v)
		case "cost":
			if cost, ok := value.Number(v); ok {
				answer.Call = cmp.Or(answer.Call, &sdk.Call{})
				answer.Call.Cost = &cost
			}
		case "meta":
			if meta, ok := v.(map[string]any); ok {
				maps.Copy(meta, answer.Meta)
				answer.Meta = meta
			}
		}
	}
}

// tokensOf is nil unless the row has each count that the tests read, so that none is taken for zero.
func (s *Suite) tokensOf(source oneRow) *sdk.Call {
	var counts [2]int
	metered := false
	for i, name := range [...]string{"input_tokens", "output_tokens"} {
		if s.asked.sees(name) {
			if counts[i], metered = value.Int(valueOf(source, name)); !metered {
				return nil
			}
		}
	}
	if !metered {
		return nil
	}
	return &sdk.Call{Metered: true, InputTokens: counts[0], OutputTokens: counts[1]}
}

// textsOf reads one input, or a list of several. It is nil unless all are text.
func textsOf(v any) []string {
	inputs, several := v.([]any)
	if !several {
		inputs = []any{v}
	}
	texts := make([]string, len(inputs))
	for i, input := range inputs {
		var ok bool
		if texts[i], ok = value.Text(input); !ok {
			return nil
		}
	}
	return texts
}

// entitiesOf turns offsets in code points into bytes of the first input, where there is one.
func entitiesOf(v any, inputs []string) []sdk.Entity {
	list, _ := v.([]any)
	var offsets []int
	if len(list) > 0 && len(inputs) > 0 {
		for at := range inputs[0] + " " {
			offsets = append(offsets, at)
		}
	}
	entities := make([]sdk.Entity, len(list))
	for i, item := range list {
		object, _ := item.(map[string]any)
		e := &entities[i]
		e.Label, _ = value.Text(object["label"])
		e.Start, _ = value.Int(object["start"])
		e.End, _ = value.Int(object["end"])
		if 0 <= e.Start && e.Start <= e.End && e.End < len(offsets) {
			e.Start, e.End = offsets[e.Start], offsets[e.End]
		}
	}
	return entities
}
