package promptfoo

import (
	"slices"
	"strings"
	"testing"
)

func TestPromptsInCSV(t *testing.T) {
	got, err := csvPrompts("prompt,label\n\"Say \"\"hi\"\" \",\"a\"\n\"Bye\",\"b\" \n")
	if want := []string{`Say "hi" `, "Bye"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := csvPrompts("prompt\n\"Hi\" there\n"); err == nil || !strings.Contains(err.Error(), "not valid CSV") {
		t.Errorf("a stray quote gave %v", err)
	}
}
