package suite

import (
	"slices"

	"github.com/jostle/jostle/rules/record"
)

// checkLabelSets finds the mistakes in the keys of [data] that say how sets of labels are read.
func (c *compiler) checkLabelSets(f fields) {
	for _, name := range []string{"classes", "cutoff", "label_separator"} {
		if f.has(name) && c.suite.Task != record.MultiLabel {
			c.mistake(f.nodes[name], "%s is for task = %q", name, record.MultiLabel)
		}
	}
	seen := map[string]bool{}
	for _, class := range f.texts("classes") {
		key, _, _ := record.Label(class)
		if key == "" || seen[key] {
			c.mistake(f.nodes["classes"], "classes must name each label once, and %q is blank or comes twice", class)
		}
		seen[key] = true
	}
}

// labelSets is nil for a task that has none.
func (s *Suite) labelSets() *record.LabelSets {
	if s.Task != record.MultiLabel {
		return nil
	}
	var renamed map[string]string
	if s.Model != nil {
		renamed = s.Model.Labels
	}
	return record.NewLabelSets(s.Data.Classes, s.Data.LabelSeparator, s.Data.Cutoff, renamed)
}

// findFlags takes the expected labels from a column for each class, if the data has them all.
func (f *finder) findFlags(named *Data) bool {
	lacks := func(class string) bool { return !f.free(class) }
	if named.Expected != "" || len(named.Classes) == 0 || slices.ContainsFunc(named.Classes, lacks) {
		return false
	}
	l := f.layout
	for _, class := range named.Classes {
		l.Flags = append(l.Flags, l.add(class, "data.classes"))
	}
	l.Expected, f.taken = l.Flags[0], append(f.taken, named.Classes...)
	return true
}

// expected returns a row's expected value as it is written.
func (l *Layout) expected(values []any) any {
	if l.Flags == nil {
		return cell(values, l.Expected)
	}
	flags := make(map[string]any, len(l.Flags))
	for _, column := range l.Flags {
		flags[l.Columns[column].Name] = cell(values, column)
	}
	return flags
}
