package pipeline

import (
	"regexp"

	"github.com/jostle/jostle/engine/report"
)

// budgetSites is the number of sites from which a case has more subsets than shrinkBudget.
const budgetSites = 9

// forecast counts, in a dry run, the calls that depend on answers which it does not have. It takes the
// most: every answer differs from every other, and any case may fail.
type forecast struct {
	plan       *Plan
	judgeCalls int
	// shrinkable counts, for each test, the cases by their number of sites.
	shrinkable [][budgetSites + 1]int
}

func newForecast(plan *Plan) *forecast {
	return &forecast{plan: plan, shrinkable: make([][budgetSites + 1]int, len(plan.Tests))}
}

// add counts what a test makes of one row.
func (f *forecast) add(t *test, p *pick) {
	if f.judgeCalls += t.judged.toPick; p.passedOver {
		return
	}
	if t.variants == 0 {
		f.judgeCalls += t.judged.toAssert + t.judged.toTotal
	}
	for i := range p.trials {
		tried := &p.trials[i]
		if f.judgeCalls += t.judged.toTotal; tried.unchanged() || tried.repeatsAnother() {
			continue
		}
		if f.judgeCalls += t.judged.toAssert; tried.variant != nil && f.plan.files == nil {
			f.shrinkable[t.index][min(len(numberSites(tried.variant.Changes)), budgetSites)]++
		}
	}
}

func (f *forecast) merge(other *forecast) {
	f.judgeCalls += other.judgeCalls
	for i := range f.shrinkable {
		for sites, cases := range other.shrinkable[i] {
			f.shrinkable[i][sites] += cases
		}
	}
}

// complete adds the counts to the report's entries, either of which may be nil.
func (f *forecast) complete(model, judge *report.Model) {
	if judge != nil {
		judge.Calls, judge.Cached, judge.AtMost = f.judgeCalls, 0, true
	}
	if model == nil {
		return
	}
	model.AtMost = f.plan.files != nil
	for _, t := range f.plan.running {
		tries := f.mostTries(t)
		if model.ShrinkCalls += tries; judge != nil {
			judge.ShrinkCalls += tries * t.judged.toAssert
		}
	}
}

// mostTries supposes that the cases with the most sites are the ones to be shrunk. A search tries
// neither all of a case's sites nor none.
func (f *forecast) mostTries(t *test) (tries int) {
	places := f.plan.Shrink
	for sites := budgetSites; sites > 1; sites-- {
		cases := min(places, f.shrinkable[t.index][sites])
		places -= cases
		tries += cases * min(1<<sites-2, shrinkBudget)
	}
	return tries
}

// judgeCalls is how often a test can ask the judge: about a row, about a case, and for a case's numbers.
type judgeCalls struct{ toPick, toAssert, toTotal int }

func (p *Plan) judgeCallsOf(t *test) (calls judgeCalls) {
	if p.Suite.Judge == nil {
		return calls
	}
	// A text in quotes is matched too, so that nothing in it is taken for a call.
	callOrText := regexp.MustCompile(`"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|` + "`[^`]*`" + `|(?:^|[^\w."'])(judge)\s*\(`)
	in := func(expression any) (count int) {
		source, _ := expression.(string)
		for _, match := range callOrText.FindAllStringSubmatch(source, -1) {
			if match[1] != "" {
				count++
			}
		}
		return count
	}
	calls = judgeCalls{toPick: in(t.Given["where"]), toAssert: in(t.Given["assert"]) + 2*in(t.Given["compare"])}
	if !t.Asserts() && !t.onlyCounts && p.Spec.FreeText {
		calls.toAssert = 1
	}
	for _, aggregate := range t.Aggregates {
		calls.toTotal += in(aggregate.Source)
	}
	return calls
}
