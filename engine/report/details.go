package report

// Details are the tables and curves behind a task's metrics.
type Details struct {
	Confusion *Confusion `json:"confusion,omitempty"`
	// Labels has one entry for each class, entity type or slot.
	Labels       []LabelScore   `json:"labels,omitempty"`
	Calibration  []Bin          `json:"calibration,omitempty"`
	RiskCoverage []RiskPoint    `json:"risk_coverage,omitempty"`
	Speech       *SpeechDetails `json:"speech,omitempty"`
	// Positions has an entry for each place in a list of options, the first first.
	Positions []Position `json:"positions,omitempty"`
}

// Position counts the answers to multiple-choice questions by one place in their lists of options.
type Position struct {
	// Chosen is how often the option there was the answer, and Expected how often it was the right one.
	Chosen   int `json:"chosen"`
	Expected int `json:"expected"`
	// Correct is how often it was both.
	Correct int `json:"correct"`
}

// Confusion counts, in Counts[i][j], the rows that expected Labels[i] and got Labels[j].
type Confusion struct {
	Labels []string `json:"labels"`
	Counts [][]int  `json:"counts"`
}

// LabelScore is how well one label was found. Support is how often it was expected.
type LabelScore struct {
	Label     string  `json:"label"`
	Support   int     `json:"support"`
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`
}

// Bin holds the rows whose confidence lies from Low up to High.
type Bin struct {
	Low        float64 `json:"low"`
	High       float64 `json:"high"`
	Rows       int     `json:"rows"`
	Confidence float64 `json:"confidence"`
	Accuracy   float64 `json:"accuracy"`
}

// RiskPoint is the error rate among the share Coverage of the most confident rows.
type RiskPoint struct {
	Coverage float64 `json:"coverage"`
	Risk     float64 `json:"risk"`
}
