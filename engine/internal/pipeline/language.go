package pipeline

import (
	"slices"

	"github.com/jostle/jostle/engine/internal/arrange"
	"github.com/jostle/jostle/engine/internal/locale"
	"github.com/jostle/jostle/engine/internal/table"
	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/rules/suite"
)

// noteLanguage says that English was assumed where a result rests on that, and warns of data in
// another script. It must come before the rows are read.
func (p *Plan) noteLanguage(source *table.Source) {
	tag := locale.Tag(p.Suite.Language)
	if tag == "" {
		if !p.anyTest(perturbsByLanguage) && !p.scoresByLanguage() {
			return
		}
		p.Assumed = append(p.Assumed, report.Assumption{Role: "language", Value: string(locale.English)})
	}
	if p.files != nil {
		return
	}
	var sample locale.Sample
	row := 0
	for values := range source.Sample(p.textColumns()) {
		row++
		if sample.Add(row, textsIn(values)...); row == locale.SampleRows {
			break
		}
	}
	if warning := sample.Warning(tag, `language = "%s"`); warning != "" {
		p.Warnings = append(p.Warnings, warning)
	}
}

func perturbsByLanguage(t *suite.Test) bool {
	return slices.ContainsFunc(t.Steps, func(s suite.Step) bool { return s.Perturbation.InLanguage != nil })
}

func (p *Plan) scoresByLanguage() bool {
	return p.Scoring.HasExpected && slices.ContainsFunc(p.Spec.Metrics, func(m task.Metric) bool {
		isRouge := m.Name == "rouge1" || m.Name == "rouge2" || m.Name == "rougeL"
		return isRouge && (p.Suite.Live() || p.anyTest(func(t *suite.Test) bool { return t.Uses(m.Name) }))
	})
}

// textColumns are the inputs and a chat's messages or, where there are neither, the output.
func (p *Plan) textColumns() []string {
	columns := slices.Clone(p.Layout.Inputs)
	for _, list := range p.Layout.Lists {
		if list.List == record.Messages {
			columns = append(columns, arrange.Column(p.Layout, list))
		}
	}
	if len(columns) == 0 && p.Layout.Output != absent {
		columns = append(columns, p.Layout.Columns[p.Layout.Output].Name)
	}
	return columns
}

// textsIn returns a text, the words of a list, or the contents of messages.
func textsIn(value any) (texts []string) {
	switch held := record.Held(value).(type) {
	case string:
		return []string{held}
	case []any:
		for _, item := range held {
			texts = append(texts, textsIn(item)...)
		}
	case map[string]any:
		return append(textsIn(held["content"]), textsIn(held["text"])...)
	}
	return texts
}
