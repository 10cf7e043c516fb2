package function

import (
	"fmt"
	"strings"
	"testing"

	"github.com/jostle/jostle/rules/internal/expression"
	"github.com/jostle/jostle/rules/internal/sensitive"
	"github.com/jostle/jostle/sdk"
)

func TestDetectorsTakeAllowedValues(t *testing.T) {
	const allowed = `"a@b.co or 10.0.0.1"`
	for source, want := range map[string]string{
		`has_pii(` + allowed + `, "all", ["*@b.co", "10.0.0.0/8"])`: "false",
		`has_pii(` + allowed + `, "all", "*@b.co")`:                 "true",
		`has_pii(` + allowed + `, "email", [])`:                     "true",
		`has_secret("password=Hunter22", ["Hunter22"])`:             "false",
		`has_secret("password=Hunter23", ["Hunter22"])`:             "true",
		`has_secret("", ["*"])`:                                     "names nothing",
		`has_secret("", split("a b", " "))`:                         "spelt out",
		`has_pii("", [], ["a@b.co"])`:                               `or be "all"`,
	} {
		var masked sensitive.Set
		scope := expression.Scope{Functions: map[string]*expression.Function{}}
		for _, f := range All(Host{Mask: masked.Add}) {
			scope.Functions[f.Name] = f
		}
		var got any
		program, err := expression.Compile(source, scope, sdk.Bool)
		if err == nil {
			got, err = new(expression.Machine).Run(t.Context(), program, nil)
			if text := allowed + " password=Hunter22"; masked.Mask(text) == text {
				t.Errorf("%s: reports would mask nothing", source)
			}
		}
		if !strings.Contains(fmt.Sprint(got, err), want) {
			t.Errorf("%s: got %v, %v", source, got, err)
		}
	}
}
