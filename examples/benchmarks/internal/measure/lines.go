package measure

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
)

// DecodeLines reads JSON Lines.
func DecodeLines[T any](lines []byte) (all []T) {
	for line := range bytes.Lines(lines) {
		var one T
		Check(json.Unmarshal(line, &one))
		all = append(all, one)
	}
	return all
}

// ModelOutputs returns real outputs of models.
func ModelOutputs() (outputs []string) {
	paths, _ := filepath.Glob(Data("llm-outputs/*.jsonl"))
	if len(paths) == 0 {
		Fail("%s has no outputs; set JOSTLE_DATA", Data("llm-outputs"))
	}
	for _, path := range paths {
		for _, row := range DecodeLines[struct{ Response string }](Must(os.ReadFile(path))) {
			outputs = append(outputs, row.Response)
		}
	}
	return outputs
}
