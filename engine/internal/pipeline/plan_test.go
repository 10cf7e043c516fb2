package pipeline

import (
	"errors"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine/internal/invalid"
	"github.com/jostle/jostle/engine/internal/table"
)

func TestAPlanReadsOnlyTheColumnsThatItNeeds(t *testing.T) {
	f := newFixture(t, "[[test]]\nassert = 'output != row.banned'", "prompt,unused,banned,response\na,b,c,d\n", Settings{})
	wantEqual(t, each(f.plan.columns, func(c table.Column) string { return c.Name }), []string{"banned", "response"})
}

func TestAPlanCountsTheVariantsOfTheTestsThatRun(t *testing.T) {
	const tests = "[[test]]\nperturb = 'add_typo'\ncount = 3\n[[test]]\nperturb = 'uppercase'\nskip = 'later'\n[[test]]\nrepeat = 2"
	plan := newFixture(t, withModel+tests, "text\ngood\n", Settings{}).plan
	wantEqual(t, []int{len(plan.Tests), len(plan.running), plan.running[1].index, plan.variants}, []int{3, 2, 2, 5})
}

func TestAWrongPlanIsRefusedBeforeAnyCall(t *testing.T) {
	for source, want := range map[string]string{
		"[[test]]\nperturb = 'uppercase'":               "this test asks a model",
		"[[test]]\nassert = 'len(output) > 0'":          "no output column",
		withModel + "[[test]]\nassert = 'row.age > 18'": `"age"`,
		withModel + "[[test]]\nname = 'correct'":        "compares with expected values",
	} {
		f := &fixture{}
		_, err := f.open(t, source, "text,note\ngood,x\n", Settings{})
		if !errors.Is(err, invalid.Err) || !strings.Contains(err.Error(), want) || len(f.batches) > 0 {
			t.Errorf("%s: got %v after %d calls, want %q", source, err, len(f.batches), want)
		}
	}
}
