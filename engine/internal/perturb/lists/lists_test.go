package lists

import (
	"slices"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine/internal/arrange"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

// outcomes counts how the options are written after each of many draws.
func outcomes(t *testing.T, p perturbation, options ...any) map[string]int {
	t.Helper()
	lists := record.NewLists()
	propose, err := p.new(nil, nil)
	if err != nil || lists.ReadOptions(options) != nil {
		t.Fatal(err)
	}
	counts := map[string]int{}
	for seed := range uint64(2300) {
		steps := propose(&Input{Lists: lists, Rand: sdk.NewRand(seed)})
		counts[arrange.Apply(lists, 0, arrange.Texts(nil, lists), steps).Request().OptionsText]++
	}
	return counts
}

func TestAShuffleDrawsEveryOtherOrderAlike(t *testing.T) {
	counts := outcomes(t, shuffleOptions(), "w", "x", "y", "z")
	for order, count := range counts {
		if len(counts) != 23 || count < 65 || count > 135 || order == "A. w\nB. x\nC. y\nD. z" {
			t.Errorf("%q came %d times, among %d orders", order, count, len(counts))
		}
	}
}

func TestOptionsThatReferToOthersKeepTheirMeaning(t *testing.T) {
	for want, options := range map[string][]any{
		"A. y\nB. x\nC. None of the above": {"x", "y", "None of the above"},
		"A. x\nB. y\nC. Both A and B":      {"x", "y", "Both A and B"},
		"A. x\nB. y\nC. (a) or (b).":       {"x", "y", "(a) or (b)."},
	} {
		if counts := outcomes(t, shuffleOptions(), options...); len(counts) != 1 || counts[want] == 0 {
			t.Errorf("got %v, want %q", counts, want)
		}
	}
	for written := range outcomes(t, reformatOptions(), "x", "y", "A and B") {
		if !strings.Contains(written, "C") {
			t.Errorf("%q has lost its labels", written)
		}
	}
}

func TestNoNewLabelIsTheTextOfAnOption(t *testing.T) {
	counts := outcomes(t, reformatOptions(), "2", "5")
	for written := range counts {
		if strings.Contains(written, "1") || written == "A. 2\nB. 5" || len(counts) != 3*5*4-1 {
			t.Errorf("got %q, among %d formats", written, len(counts))
		}
	}
}

func TestADistractorIsNewToItsRowAndHasItsShape(t *testing.T) {
	lists := record.NewLists()
	propose, err := newDistractor(sdk.Params{"passages": 3, "texts": []string{"own", "other"}}, nil)
	if err != nil || lists.ReadPassages(`[{"id": 7, "title": "T", "body": "own"}]`) != nil {
		t.Fatal(err)
	}
	steps := propose(&Input{Lists: lists, Own: lists.Passages, Next: 1})
	inserted := func(s arrange.Step) bool { return record.Written(s.Object) == `{"body":"other","id":null,"title":""}` }
	if len(steps) != 1 || !slices.ContainsFunc(steps, inserted) {
		t.Errorf("got %+v", steps)
	}
}
