package suite

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/jostle/jostle/rules/internal/source"
	"github.com/jostle/jostle/rules/record"
)

// Data is the [data] table.
type Data struct {
	Paths    []string
	Format   string
	Input    []string
	Expected string
	Output   string
	ID       string
	Columns  []string
	Positive string
	// Keep names the columns that cases carry. A * stands for all that have no role.
	Keep []string

	// Messages, Passages and Options are the columns of an input's lists.
	Messages, Passages string
	Options            []string
	// ExpectedAs says how an expected value names an option, or is empty.
	ExpectedAs string

	// Classes, LabelSeparator and Cutoff are for multi-label. Cutoff is nil where the suite gives none.
	Classes        []string
	LabelSeparator string
	Cutoff         *float64

	Encoding  string
	Delimiter string
	// Quoting is nil where the reader is to work it out.
	Quoting *bool
	// HeaderLine is the line of the header, from 1, or 0 where the reader is to find it.
	HeaderLine int
	Sheet      string
	// ClassNames is nil where the suite does not say whether class numbers are read as their names.
	ClassNames *bool

	// Scale is the range of a similarity's expected values, or empty.
	Scale []float64
	// OutputScale is the range of the model's similarities, or empty.
	OutputScale []float64

	// Templates and Words make rows in place of a file.
	Templates []Template
	Words     map[string][]string

	AudioDir string
	// SampleRate is that of recordings that have no header, or 0.
	SampleRate    int
	Adjmap        string
	Normalize     []string
	CaseSensitive bool
}

// Template makes one row for each way to fill the {names} in its columns from the word lists.
type Template map[string]any

func dataKeys() []key {
	return []key{
		{name: "path", shape: texts, doc: "One or more data files, or addresses such as hf://datasets/OWNER/NAME/PATH; - is standard input."},
		{name: "format", shape: text, doc: "The format, where the file's name and content do not tell."},
		{name: "input", shape: texts, doc: "The column or columns that the model is given."},
		{name: "messages", shape: text, doc: "The column of chats: lists of role and content. It is found by this name where no other input is."},
		{name: "passages", shape: text, doc: "The column of passages: lists of texts, or of objects that have one."},
		{name: "options", shape: texts, doc: "The column of a question's options, or one column for each."},
		{name: "expected_as", shape: text, choices: []string{"letter", "index", "index_from_1", "text"}, doc: "How the expected values of multiple-choice name an option."},
		{name: "expected", shape: text, doc: "The column of right answers."},
		{name: "output", shape: text, doc: "The column of recorded outputs. Default output."},
		{name: "id", shape: text, doc: "The column that names a row in reports."},
		{name: "keep", shape: texts, doc: "Further columns that each case carries; * is all that have no role."},
		{name: "columns", shape: texts, doc: "The names of the columns of a file that has no header."},
		{name: "positive", shape: label, doc: "The class that two-class precision, recall and f1 are about."},
		{name: "classes", shape: labels, doc: "All the labels of multi-label, in the order of a list of flags or scores. They may be columns of flags."},
		{name: "cutoff", shape: number, doc: "The score from which multi-label gives a label, whatever the output says. Without an output, the default is 0.5."},
		{name: "label_separator", shape: text, doc: "What parts the labels of multi-label in a text. By default a line break, a bar, a semicolon or a comma."},
		{name: "encoding", shape: text, doc: "The file's character encoding, where it cannot be told."},
		{name: "delimiter", shape: text, doc: "The character between cells."},
		{name: "quoting", shape: boolean, doc: "Whether double quotes enclose cells."},
		{name: "header_line", shape: whole, least: 1, most: math.MaxInt, doc: "The line of the header, from 1."},
		{name: "sheet", shape: label, doc: "The sheet of a workbook."},
		{name: "class_names", shape: boolean, doc: "Whether class numbers are read as their names in a Parquet file's metadata. Default true if path has an address."},
		{name: "scale", shape: numberPair, doc: "The lowest and highest expected similarity."},
		{name: "output_scale", shape: numberPair, doc: "The lowest and highest similarity that the model gives."},
		{name: "templates", shape: textsOrTables, doc: "Texts, or tables of columns, whose {names} are filled from words to make rows."},
		{name: "words", shape: table, open: true, doc: "A list of words for each {name} in the templates, or of tables for {name.key}."},
		{name: "audio_dir", shape: text, doc: "The folder of the recordings."},
		{name: "sample_rate", shape: whole, least: 4000, most: 384_000, doc: "The samples a second of recordings that are headerless PCM: 16-bit, little-endian, mono."},
		{name: "adjmap", shape: text, doc: "A file of word equivalences for scoring transcripts."},
		{name: "normalize", shape: texts, doc: "The steps that tidy transcripts before they are compared."},
		{name: "case_sensitive", shape: boolean, doc: "Whether case counts when transcripts are compared."},
	}
}

func (c *compiler) data() {
	f := c.read(c.root.table("data"), " in [data]", dataKeys())
	d := Data{
		Format: f.text("format"), Input: f.texts("input"), Expected: f.text("expected"), Output: f.text("output"),
		ID: f.text("id"), Columns: f.texts("columns"), Positive: f.text("positive"), Keep: f.texts("keep"),
		Encoding: f.text("encoding"), Delimiter: f.text("delimiter"), HeaderLine: f.whole("header_line"), Sheet: f.text("sheet"),
		Scale: get[[]float64](f, "scale"), OutputScale: get[[]float64](f, "output_scale"), Words: c.words(f.table("words")),
		AudioDir: f.path("audio_dir"), Adjmap: f.path("adjmap"), Normalize: f.texts("normalize"), CaseSensitive: get[bool](f, "case_sensitive"),
		SampleRate: f.whole("sample_rate"), ExpectedAs: f.text("expected_as"),
		Messages: f.text("messages"), Passages: f.text("passages"), Options: f.texts("options"),
		Classes: f.texts("classes"), LabelSeparator: f.text("label_separator"),
	}
	if cutoff, ok := f.values["cutoff"].(float64); ok {
		d.Cutoff = &cutoff
	}
	c.checkLabelSets(f)
	if f.has("messages") && f.has("input") {
		c.mistake(f.nodes["messages"], "a chat's last user turn is the input; leave out input, or name the earlier turns with the model's history")
	}
	for _, column := range d.Input {
		if column == d.Passages || slices.Contains(d.Options, column) {
			c.mistake(f.nodes["input"], "%q is given to the model as a list, so leave it out of input", column)
		}
	}
	for _, path := range f.texts("path") {
		if Scheme(path) == "" {
			path = f.nodes["path"].Path(path)
		}
		d.Paths = append(d.Paths, path)
	}
	if named, ok := f.values["class_names"].(bool); ok {
		d.ClassNames = &named
	}
	if quoting, ok := f.values["quoting"].(bool); ok {
		d.Quoting = &quoting
	}
	for _, node := range get[[]*source.Node](f, "templates") {
		template, isTable := node.Plain().(map[string]any)
		if !isTable {
			template = Template{"text": readText(node)}
		}
		d.Templates = append(d.Templates, template)
	}
	if f.has("words") && !f.has("templates") {
		c.mistake(f.nodes["words"], "words fills templates, and [data] has none")
	}
	for _, name := range []string{"input", "columns", "options"} {
		if names := f.texts(name); len(slices.Compact(slices.Sorted(slices.Values(names)))) < len(names) {
			c.mistake(f.nodes[name], "%s names a column twice", name)
		}
	}
	if d.Adjmap != "" && c.catalogue.ReadFile != nil && !c.catalogue.Partial {
		if _, err := c.readFile(d.Adjmap); err != nil {
			c.mistake(f.nodes["adjmap"], "adjmap: %v", err)
		}
	}
	c.suite.Data = d
}

// changeable lists what a test's inputs may name, or is nil where only the data can tell.
func (d *Data) changeable(task *record.Task) []string {
	if d.Passages != "" || len(d.Options)+len(task.Options) > 0 {
		return nil
	}
	return d.Input
}

// words turns a list of tables into a list for each key, named NAME.KEY.
func (c *compiler) words(at *source.Node) map[string][]string {
	if at == nil {
		return nil
	}
	words := map[string][]string{}
	for _, name := range at.Keys {
		entries := at.Fields[name].AsList()
		if len(entries) == 0 || entries[0].Kind != source.Table {
			words[name], _ = c.check(at.Fields[name], key{name: name, shape: labels}).([]string)
			continue
		}
		for _, entry := range entries {
			cells, _ := c.check(entry, key{name: "each of " + name, shape: labelTable}).(map[string]string)
			if cells != nil && !slices.Equal(slices.Sorted(maps.Keys(cells)), slices.Sorted(slices.Values(entries[0].Keys))) {
				c.mistake(entry, "each of %s must have the keys of the first: %s", name, strings.Join(entries[0].Keys, ", "))
			}
			for key, cell := range cells {
				words[name+"."+key] = append(words[name+"."+key], cell)
			}
		}
	}
	return words
}
