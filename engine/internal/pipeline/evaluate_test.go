package pipeline

import (
	"testing"

	"github.com/jostle/jostle/engine/report"
)

func verdictOf(t *trial) report.Verdict { return t.verdict }

func TestTrialsOfAllTestsAreAnsweredTogether(t *testing.T) {
	const source = withModel + "[[test]]\nperturb = 'uppercase'\n[[test]]\nperturb = 'titlecase'\nassert = 'output != original.output'"
	f := newFixture(t, source, "text\ngood\nbad\n42\n", Settings{})
	trials, _ := f.trials(t)
	wantEqual(t, f.batches, [][]string{{"GOOD", "BAD", "Good", "Bad"}})
	wantEqual(t, each(trials, verdictOf), []report.Verdict{report.Fail, report.Error, "", report.Pass, report.Fail, ""})
}

func TestARepeatIsAskedThoughItsAnswerIsKnown(t *testing.T) {
	f := newFixture(t, withModel+"[[test]]\nrepeat = 2", "text\ngood\n", Settings{})
	trials, _ := f.trials(t)
	wantEqual(t, f.batches, [][]string{{"good", "good"}})
	wantEqual(t, each(trials, verdictOf), []report.Verdict{report.Pass, report.Pass})
}
