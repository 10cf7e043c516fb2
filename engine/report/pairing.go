package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/maphash"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// maxChangeSamples is how many newly failing cases, and how many fixed ones, a test stores, and
// maxChangeCases how many it keeps for the views.
const (
	maxChangeSamples = 10
	maxChangeCases   = 2000
)

// basis is how much is known of the cases that two runs of a test share.
type basis int

const (
	nothingShared basis = iota
	// recordedOnly: a case that a run's file lacks may never have been judged.
	recordedOnly
	// sameCases: both runs judged the same cases, so one that a file lacks passed.
	sameCases
)

type caseKey struct{ row, variant int }

type earlierCase struct {
	input   uint64
	verdict Verdict
	// later is the later run's verdict, if it recorded the case.
	later Verdict
	// wordErrors is -1 where the case has no words.
	wordErrors int
}

// pairing matches the cases of one test in two runs.
type pairing struct {
	before, after *Test
	// measured has the earlier run's metrics for the test, and the later run's.
	measured [2]measured
	basis    basis
	note     string
	// allCases says that both runs recorded passes too, so that the recorded pairs are a fair sample.
	allCases bool
	seed     maphash.Seed
	earlier  map[caseKey]earlierCase
	// failures counts the failed cases read from the earlier run and from the later.
	failures [2]int
	judged   int
	// laterRedacted and laterOpen count the later run's cases without their text, and with it.
	laterRedacted, laterOpen int
	// broken counts the cases that broke in either run, and newlyBroken those that did only in the later.
	broken, newlyBroken int
	// rowChanges has, for each row, its new failures less its fixes.
	rowChanges map[int]int
	// wordErrors has each row's growth in word errors, over the cases that both runs recorded.
	wordErrors map[int]int
	change     TestChange
	privacy    *privacy
}

func newPairing(before, after *Report, a, b *Test, privacy *privacy) *pairing {
	p := &pairing{
		before: a, after: b, allCases: before.AllCases && after.AllCases, seed: maphash.MakeSeed(), privacy: privacy,
		earlier: map[caseKey]earlierCase{}, rowChanges: map[int]int{}, wordErrors: map[int]int{},
		measured: [2]measured{measuredTest(before, a), measuredTest(after, b)},
	}
	p.basis, p.note = basisOf(before, after, a, b)
	return p
}

func basisOf(before, after *Report, a, b *Test) (basis, string) {
	changed := changedSettings(a, b)
	switch {
	case before.Task != after.Task:
		return nothingShared, "different tasks"
	case before.Shard != after.Shard:
		return nothingShared, "different shards"
	case otherData(before, after):
		return nothingShared, "different data"
	case before.Seed != after.Seed && len(b.Perturb) > 0:
		return nothingShared, "different seeds"
	case slices.Equal(changed, []string{"where"}):
		return recordedOnly, "the test was changed: where"
	case changed != nil:
		return nothingShared, "the test was changed: " + strings.Join(changed, ", ")
	case before.Partial != "" || after.Partial != "":
		return recordedOnly, "a run is partial"
	case a.StoppedAt > 0 || b.StoppedAt > 0:
		return recordedOnly, "stopped early"
	case a.Cases+a.Errors != b.Cases+b.Errors:
		return recordedOnly, "the runs judged different cases"
	}
	return sameCases, ""
}

// changedSettings names what differs between two tests. One from the first release tells only of the first three.
func changedSettings(a, b *Test) (changed []string) {
	differs := map[string]bool{"perturb": !slices.Equal(a.Perturb, b.Perturb), "prob": !reflect.DeepEqual(a.Prob, b.Prob), "repeat": a.Repeat != b.Repeat}
	if a.Definition != nil && b.Definition != nil && !differs["perturb"] {
		for _, definition := range []map[string]string{a.Definition, b.Definition} {
			for key := range definition {
				differs[key] = a.Definition[key] != b.Definition[key]
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(differs)) {
		if differs[key] {
			changed = append(changed, key)
		}
	}
	return changed
}

func (t *Test) varies() bool { return len(t.Perturb) > 0 || t.Repeat > 0 }

func wordErrorsOf(c *Case) int {
	if c.Speech == nil || c.Speech.Words == nil {
		return -1
	}
	return c.Speech.Words.Errors()
}

// hash is 0 where the input is not known, or not as the other run, with its mask, would have it.
func (p *pairing) hash(c *Case, others extraMask) uint64 {
	if c.Redacted || others.finds(c) {
		return 0
	}
	if c.Messages != nil || c.Passages != nil || c.Options != nil {
		// As JSON, a case in memory is like one that was read back.
		text, _ := json.Marshal([]any{c.Input, c.Lists})
		return maphash.Bytes(p.seed, text)
	}
	if c.Input == nil {
		return 0
	}
	if text, ok := c.Input.(string); ok {
		return maphash.String(p.seed, text)
	}
	return maphash.String(p.seed, fmt.Sprintf("%q", c.Input))
}

func (p *pairing) remember(c *Case) {
	if c.Verdict == Fail {
		p.failures[0]++
	}
	if p.basis != nothingShared {
		p.earlier[caseKey{c.Row, c.Variant}] = earlierCase{input: p.hash(c, p.privacy.onlyLater), verdict: c.Verdict, wordErrors: wordErrorsOf(c)}
	}
}

func (p *pairing) match(c *Case) {
	if c.Verdict == Fail {
		p.failures[1]++
	}
	if c.Redacted {
		p.laterRedacted++
	} else {
		p.laterOpen++
	}
	key := caseKey{c.Row, c.Variant}
	earlier, recorded := p.earlier[key]
	if p.basis == nothingShared || !recorded && p.basis != sameCases {
		return
	}
	if recorded {
		if input := p.hash(c, p.privacy.onlyEarlier); input != 0 && earlier.input != 0 && input != earlier.input {
			p.basis, p.note = nothingShared, "the runs have different inputs"
			return
		}
		if errors := wordErrorsOf(c); errors >= 0 && earlier.wordErrors >= 0 {
			p.wordErrors[c.Row] += errors - earlier.wordErrors
		}
		earlier.later = c.Verdict
		p.earlier[key] = earlier
	} else {
		earlier.verdict = Pass
	}
	switch {
	case earlier.verdict == Error:
		p.broken++
		return
	case c.Verdict == Error:
		p.broken++
		p.newlyBroken++
		return
	case earlier.verdict == Skip || c.Verdict == Skip:
		return
	case c.Verdict == Fail && earlier.verdict == Fail:
		p.change.StillFailing++
	case c.Verdict == Fail:
		p.change.NewlyFailing++
		p.rowChanges[c.Row]++
		p.change.newlyFailing = keepCase(p.change.newlyFailing, c)
	}
	p.judged++
}

func (p *pairing) findFixed(c *Case) {
	later := p.earlier[caseKey{c.Row, c.Variant}].later
	if later == "" && p.basis == sameCases {
		later = Pass
		if c.Verdict == Error {
			p.broken++
		}
	}
	if c.Verdict == Fail && later == Pass {
		p.change.Fixed++
		p.rowChanges[c.Row]--
		if !c.Redacted && (p.laterRedacts() || p.privacy.hides(c)) {
			c = &Case{Test: c.Test, Row: c.Row, Variant: c.Variant, Verdict: c.Verdict, File: c.File, Line: c.Line, Redacted: true}
		}
		p.change.fixed = keepCase(p.change.fixed, c)
	}
}

// laterRedacts goes by the cases for a report of the first release, which does not say.
func (p *pairing) laterRedacts() bool {
	return p.after.Redact || p.laterRedacted > 0 && p.laterOpen == 0
}

func keepCase(cases []Case, c *Case) []Case {
	if len(cases) < maxChangeCases {
		return append(cases, c.finite())
	}
	return cases
}

func samplesOf(cases []Case) []Case { return slices.Clone(cases[:min(len(cases), maxChangeSamples)]) }

// checkRecords gives up on a file that has lost failures, since each would be taken for a pass.
func (p *pairing) checkRecords() {
	for i, t := range []*Test{p.before, p.after} {
		if p.basis == sameCases && p.failures[i] != t.Failed {
			p.basis = nothingShared
			p.note = fmt.Sprintf("the %s run's %s has %d of its %d failed cases", [...]string{"earlier", "later"}[i], CasesFile, p.failures[i], t.Failed)
		}
	}
}

// result takes the changes in the metrics of the unperturbed rows.
func (p *pairing) result(unperturbed []MetricChange) TestChange {
	change := p.change
	if p.basis == nothingShared {
		change = TestChange{}
	}
	change.NewlyFailingSamples, change.FixedSamples = samplesOf(change.newlyFailing), samplesOf(change.fixed)
	change.Name, change.Note = p.after.Name, p.note
	change.Before, change.After = outcomeOf(p.before), outcomeOf(p.after)
	change.Metrics = metricChanges(p.before.Metrics, p.after.Metrics)
	if p.basis == sameCases && p.broken > 0 {
		change.Note = fmt.Sprintf("cases left out because they broke: %d", p.broken)
	}
	allBroke := p.broken > 0 && p.broken == p.after.Cases+p.after.Errors
	if testable := p.basis == sameCases && !allBroke || p.basis == recordedOnly && p.allCases && p.judged > 0; !testable {
		change.Change = Unpaired
		return change
	}
	change.PValue = new(signFlip(p.rowChanges))
	if p.basis == sameCases {
		testMetrics(change.Metrics, p.measured[0], p.measured[1], namedBy(*p.after), p.wordErrors)
	}
	change.decide()
	// A model that has stopped reading its input agrees with itself more than ever.
	if change.Change == Better && p.after.varies() && hasChange(unperturbed, Worse) {
		change.Change, change.Note = Worse, "steadier, but worse on the unperturbed rows"
	}
	if change.Change != Worse && p.tooManyNewlyBroke() {
		change.Change, change.Note = Unpaired, fmt.Sprintf("cases that newly broke: %d", p.newlyBroken)
	}
	return change
}

// tooManyNewlyBroke reports whether the cases that are left cannot speak for the test: others newly broke,
// and the test does not allow for so many errors, or they are most of its cases.
func (p *pairing) tooManyNewlyBroke() bool {
	most := 2*p.newlyBroken > p.after.Cases+p.after.Errors
	return most || p.newlyBroken > 0 && p.after.Verdict == Error
}

// decide sets Change from the tests of the cases and of the metrics.
func (t *TestChange) decide() {
	casesDiffer := *t.PValue < significance
	switch {
	case casesDiffer && t.NewlyFailing > t.Fixed, hasChange(t.Metrics, Worse):
		t.Change = Worse
	case casesDiffer, hasChange(t.Metrics, Better):
		t.Change = Better
	case t.NewlyFailing > 0 || t.Fixed > 0:
		t.Change = Unclear
	case slices.ContainsFunc(t.Metrics, MetricChange.moved):
		t.Change, t.Note = Unclear, cmp.Or(t.Note, "no case changed its verdict, but metrics moved")
	default:
		t.Change = Same
	}
}
