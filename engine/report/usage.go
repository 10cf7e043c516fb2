package report

// Usage counts the tokens of calls, as the model reported them.
type Usage struct {
	InputTokens  int `json:"input_tokens"`
	OutputTokens int `json:"output_tokens"`
}

// Exchange is what passed between jostle and the models for one case.
type Exchange struct {
	// Prompt is the text or the messages that were sent, where that is more than the input.
	Prompt any `json:"prompt,omitempty"`
	// Usage, Cost and LatencyMS are those of the call that gave the answer, in this run or an earlier
	// one. They are absent for a model that reports no tokens.
	Usage     *Usage   `json:"usage,omitempty"`
	Cost      *float64 `json:"cost,omitempty"`
	LatencyMS float64  `json:"latency_ms,omitempty"`
	// Refusal is what the model said, where it refused.
	Refusal    string      `json:"refusal,omitempty"`
	Judgements []Judgement `json:"judgements,omitempty"`
}

// Judgement is one verdict of the judge's.
type Judgement struct {
	Rubric string  `json:"rubric"`
	Score  float64 `json:"score"`
	Reason string  `json:"reason,omitempty"`
}
