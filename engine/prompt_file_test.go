package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine"
)

func TestAPromptFileIsReadAlikeFromAnyEditor(t *testing.T) {
	path := filepath.Join(t.TempDir(), "prompt.txt")
	suite := fmt.Sprintf("model = { type = 'bot', prompt_file = %q }\n[[test]]\nassert = 'false'", path)
	for content, want := range map[string]string{
		"Q:\n{input}": "Q:\nHi", "\ufeffQ:\r\n{input}\r\n\r\n": "Q:\nHi", "\n": "is empty", "\xe9 {input}": "not UTF-8",
	} {
		must(t, os.WriteFile(path, []byte(content), 0o600))
		r, err := tryRun(t.Context(), suite, []string{line("input", "Hi")}, nil, shop().options(engine.Options{}))
		if err != nil && !strings.Contains(err.Error(), want) || err == nil && r.cases[0].Prompt != want {
			t.Errorf("%q gives %s, %v", content, asJSON(r.cases), err)
		}
	}
}
