package report

// Case is one line of cases.jsonl.
type Case struct {
	// Test is empty in rows.jsonl, which has unperturbed rows.
	Test string `json:"test"`
	// Row counts from 1 over all files. Variant counts from 0.
	Row     int     `json:"row"`
	Variant int     `json:"variant"`
	Verdict Verdict `json:"verdict"`
	ID      string  `json:"id,omitempty"`
	File    string  `json:"file,omitempty"`
	Line    int     `json:"line,omitempty"`
	// Group is the one that a swap such as swap_names put in.
	Group string `json:"group,omitempty"`
	// By has the row's value in each by column of the test, as the Slice that counts the case names both.
	By map[string]string `json:"by,omitempty"`
	// Columns are those of the row that data.keep names, unperturbed.
	Columns map[string]any `json:"columns,omitempty"`
	// Input is a string, or a list of them for several columns.
	Input any `json:"input,omitempty"`
	Lists
	Output    any        `json:"output"`
	ToolCalls []ToolCall `json:"tool_calls,omitempty"`
	Expected  any        `json:"expected,omitempty"`
	Original  *Side      `json:"original,omitempty"`
	Edits     []Edit     `json:"edits,omitempty"`
	Message   string     `json:"message,omitempty"`
	// Span is what a string rule matched. Where it matched more than that, Matches has all of it.
	Span    *Span     `json:"span,omitempty"`
	Matches []Matches `json:"matches,omitempty"`
	// Score is that of the answer, and Scores has one for each label.
	Score    *float64           `json:"score,omitempty"`
	Scores   map[string]float64 `json:"scores,omitempty"`
	Entities []Entity           `json:"entities,omitempty"`
	Speech   *Speech            `json:"speech,omitempty"`
	Minimal  *Minimal           `json:"minimal,omitempty"`
	Search   *Searched          `json:"search,omitempty"`
	// ChosenPosition and RightPosition are places among Options, from 1, as Details.Positions counts them.
	ChosenPosition int `json:"chosen_position,omitempty"`
	RightPosition  int `json:"right_position,omitempty"`
	Exchange
	// Redacted says that the row's text was left out.
	Redacted bool `json:"redacted,omitempty"`
}

// Side is an unperturbed input with the answer to it.
type Side struct {
	Input any `json:"input,omitempty"`
	Lists
	Output    any                `json:"output"`
	ToolCalls []ToolCall         `json:"tool_calls,omitempty"`
	Score     *float64           `json:"score,omitempty"`
	Scores    map[string]float64 `json:"scores,omitempty"`
	Entities  []Entity           `json:"entities,omitempty"`
}

// Lists are the parts of an input that have structure, as the model was given them.
type Lists struct {
	Messages []any `json:"messages,omitempty"`
	Passages []any `json:"passages,omitzero"`
	Options  []any `json:"options,omitempty"`
	// OptionLabels has what was written before each option, such as "B. ".
	OptionLabels []string `json:"option_labels,omitempty"`
}

// ToolCall is a model's call of a tool.
type ToolCall struct {
	Name      string `json:"name"`
	Arguments any    `json:"arguments"`
}

// Edit replaces a span of one text of the original input with Text or, if it has a Kind, rearranges a list.
type Edit struct {
	// Column is the index of the input, where there are several.
	Column int    `json:"column,omitempty"`
	Start  int    `json:"start"`
	End    int    `json:"end"`
	Text   string `json:"text"`
	// List is messages, passages or options, for an edit of one of those. Item is then the index in the
	// original list; inserted items are numbered on from its end.
	List string `json:"list,omitempty"`
	Item int    `json:"item,omitempty"`
	// Kind is move, drop or insert for an item, which then lies at the index To, or else the part of the
	// options' format that becomes Text: labels, pattern or separator. These apply in their order.
	Kind string `json:"kind,omitempty"`
	To   int    `json:"to,omitempty"`
}

// Span is a part of the output or, if Column is set, of that column, whose Text it then carries.
type Span struct {
	Column string `json:"column,omitempty"`
	Text   string `json:"text,omitempty"`
	Start  int    `json:"start"`
	End    int    `json:"end"`
}

// Matches is all that a rule forbids and found in one text. Column and Text are as in a Span.
type Matches struct {
	Column string `json:"column,omitempty"`
	Text   string `json:"text,omitempty"`
	// Spans are starts and ends, in order. They may overlap.
	Spans [][2]int `json:"spans"`
	// More counts the further ones that were left out.
	More int `json:"more,omitempty"`
}

// Entity is a labelled span of the first input.
type Entity struct {
	Label string `json:"label"`
	Start int    `json:"start"`
	End   int    `json:"end"`
}

// Minimal is a failing case from which no edit can be removed without the case passing.
type Minimal struct {
	Input any `json:"input"`
	Lists
	Output any    `json:"output"`
	Edits  []Edit `json:"edits"`
	// Expected is set where the input has options, since the right one's label may differ from the case's.
	Expected any `json:"expected,omitempty"`
	// The rest is as in a Case.
	ToolCalls []ToolCall         `json:"tool_calls,omitempty"`
	Message   string             `json:"message,omitempty"`
	Span      *Span              `json:"span,omitempty"`
	Matches   []Matches          `json:"matches,omitempty"`
	Scores    map[string]float64 `json:"scores,omitempty"`
	Entities  []Entity           `json:"entities,omitempty"`
	Speech    *Speech            `json:"speech,omitempty"`
}
