package pipeline

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// What is particular to a task belongs behind its hooks, and a stage is given its parts, not the pipeline.
func TestTheStagesNameNoTaskAndEmbedNoPipeline(t *testing.T) {
	forbidden := regexp.MustCompile(`(?im)audio|transcript|speech|\b(asr|nlu|ner|generation|classification|similarity|summarization)\b|^\s*\*?Pipeline$`)
	stages, _ := filepath.Glob("*.go")
	totals, _ := filepath.Glob("../tally/*.go")
	for _, path := range slices.Concat(stages, totals, []string{"../../merge.go"}) {
		source, err := os.ReadFile(path)
		must(t, err)
		if found := forbidden.Find(source); found != nil && !strings.HasSuffix(path, "_test.go") {
			t.Errorf("%s has %q", path, found)
		}
	}
}
