package text

import (
	"strings"
)

func blank(value any) bool {
	text, isText := value.(string)
	return value == nil || isText && strings.TrimSpace(text) == ""
}

const emptyOutput = "the output is empty"

// ratio is zero where whole is, as in scikit-learn and seqeval.
func ratio(part, whole int) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}

// tolerance keeps rounding from deciding a value that lies on a bound.
const tolerance = 1e-9
