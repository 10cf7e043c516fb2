package sdk

// Lists are the parts of an input that have structure, as perturbed. Each is nil where the data has
// none. They are shared, and must not be changed.
type Lists struct {
	// Messages is a whole chat, each turn with role, content and whatever else the data gives it. A last
	// turn of the assistant's is left out. The request's first input is the text of the last user turn.
	Messages []map[string]any
	// Passages are texts or objects, as the data has them.
	Passages []any
	// Options are the texts to choose from, and Labels what they are called: A, B and so on.
	Options, Labels []string
	// PassagesText and OptionsText are those lists written out for a prompt.
	PassagesText, OptionsText string
}
