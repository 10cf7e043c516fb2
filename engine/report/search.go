package report

// Search sums up a test that looks for the fewest edits that make each row fail.
type Search struct {
	// Budget is the most inputs that may be tried for one row, and Calls those that were for all,
	// whether the model or the cache answered.
	Budget int `json:"budget"`
	Calls  int `json:"calls"`
	// MaxEdits is 0 where there is no limit.
	MaxEdits int `json:"max_edits,omitempty"`
	// MeanEdits is over the failures that the search found.
	MeanEdits float64 `json:"mean_edits,omitempty"`
	// Curve has a point for each number of edits, from 1 to the most that a failure took.
	Curve []Holding `json:"curve,omitempty"`
}

// Holding counts the rows for which no failure was found with so many edits or fewer. One that failed
// before it was searched is not among them.
type Holding struct {
	Edits int     `json:"edits"`
	Rows  int     `json:"rows"`
	Share float64 `json:"share"`
}

// Searched is what the search of one row came to.
type Searched struct {
	Calls int `json:"calls"`
	// Edits counts the sites of the failure, if one was found. Minimal says that the case passes without any one of them.
	Edits   int  `json:"edits,omitempty"`
	Minimal bool `json:"minimal,omitempty"`
}
