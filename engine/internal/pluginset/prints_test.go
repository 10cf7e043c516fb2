package pluginset

import (
	"strings"
	"testing"

	"github.com/jostle/jostle/rules/suite"
)

func TestPrintsAreAsPrivateAsTheReports(t *testing.T) {
	for test, want := range map[string]string{
		"assert = 'true'":                "ready|to a@example.com|again",
		"assert = 'not has_pii(output)'": "ready|to *************|again",
		"assert = 'true'\nredact = true": "ready|(its output may quote a row, so redact keeps it back)",
	} {
		document, _ := suite.Parse("s.toml", []byte("[[test]]\n"+test))
		s, err := document.Compile(suite.Catalogue{Partial: true})
		if err != nil {
			t.Fatal(err)
		}
		var lines []string
		var set Set
		set.prints.log = func(_, line string) { lines = append(lines, line) }
		set.prints.line("p", "ready")
		set.Guard(s)
		set.prints.line("p", "to a@example.com")
		set.prints.line("p", "again")
		if got := strings.Join(lines, "|"); got != want {
			t.Errorf("%s: got %s", test, got)
		}
	}
}
