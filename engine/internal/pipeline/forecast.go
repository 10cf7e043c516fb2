package pipeline

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/jostle/jostle/engine/internal/predict"
	"github.com/jostle/jostle/sdk"
)

// budgetSites is the number of sites from which a case has more subsets than shrinkBudget.
const budgetSites = 9

// forecast counts, in a dry run, the calls that depend on answers which it does not have. It takes the
// most: every answer differs from every other, and any case may fail.
type forecast struct {
	plan *Plan
	asks asks
	// searchCalls is the most that searches can try.
	searchCalls int
	// shrinkable counts, for each test, the cases by their number of sites.
	shrinkable [][budgetSites + 1]int
}

func newForecast(plan *Plan) *forecast {
	return &forecast{plan: plan, shrinkable: make([][budgetSites + 1]int, len(plan.Tests))}
}

// add counts what a test makes of one row.
func (f *forecast) add(t *test, p *pick) {
	if f.asks.add(t.judged.toPick, 1); p.passedOver {
		return
	}
	if t.variants == 0 {
		f.asks.add(t.judged.toAssert, 1)
		f.asks.add(t.judged.toTotal, 1)
	}
	if p.search != nil {
		tries := p.search.search.MostCalls()
		f.searchCalls += tries
		f.asks.add(t.judged.toAssert, tries)
		f.asks.add(t.judged.toTotal, 1)
		return
	}
	for i := range p.trials {
		tried := &p.trials[i]
		if f.asks.add(t.judged.toTotal, 1); tried.unchanged() || tried.repeatsAnother() {
			continue
		}
		if f.asks.add(t.judged.toAssert, 1); tried.variant != nil && f.plan.files == nil {
			f.shrinkable[t.index][min(len(numberSites(tried.variant.Changes))+len(tried.variant.Steps), budgetSites)]++
		}
	}
}

func (f *forecast) merge(other *forecast) {
	f.asks.add(other.asks, 1)
	f.searchCalls += other.searchCalls
	for i := range f.shrinkable {
		for sites, cases := range other.shrinkable[i] {
			f.shrinkable[i][sites] += cases
		}
	}
}

// complete adds the counts to the report's entries.
func (f *forecast) complete(result *Result) {
	var shrinkCalls int
	var shrinkAsks asks
	for _, t := range f.plan.running {
		tries := f.mostTries(t)
		shrinkCalls += tries
		shrinkAsks.add(t.judged.toAssert, tries)
	}
	if judge := result.Judge; judge != nil {
		judge.Calls, judge.Cached, judge.AtMost, judge.ShrinkCalls = f.asks.judge, 0, true, shrinkAsks.judge
	}
	// A rewrite that is not known yet stands in as one that is new, and that is not dropped.
	standsIn := false
	for name, helper := range result.Helpers {
		if name == predict.Embedder {
			helper.Calls, helper.Cached, helper.AtMost, helper.ShrinkCalls = f.asks.embedder, 0, true, shrinkAsks.embedder
		} else if helper.Calls > 0 {
			helper.AtMost, standsIn = true, true
		}
	}
	if model := result.Model; model != nil {
		model.Calls += f.searchCalls
		model.AtMost, model.ShrinkCalls = f.plan.files != nil || standsIn || f.searchCalls > 0, shrinkCalls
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

// asks counts the inputs that checks send to each of their models. Batched is above zero where a check
// that takes batches may be called.
type asks struct{ judge, embedder, batched int }

func (a *asks) add(more asks, times int) {
	a.judge, a.embedder = a.judge+times*more.judge, a.embedder+times*more.embedder
	a.batched += times * more.batched
}

// judgeCalls is what a test can ask the judge and the embedder: about a row, about a case, and for a case's numbers.
type judgeCalls struct{ toPick, toAssert, toTotal asks }

// callOrText matches a text in quotes too, so that nothing in it is taken for a call.
var callOrText = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|` + "`[^`]*`" + `|\.\w+|\b(judge|grounded|similar)\s*\(`)
})

func (p *Plan) judgeCallsOf(t *test) (calls judgeCalls) {
	hasJudge, hasEmbedder := p.Suite.Judge != nil, p.Suite.Helpers[predict.Embedder] != nil
	batched := slices.DeleteFunc(slices.Clone(p.Checks), func(check sdk.Check) bool { return check.CallAll == nil })
	if !hasJudge && !hasEmbedder && len(batched) == 0 {
		return calls
	}
	in := func(expression any) (found asks) {
		source, _ := expression.(string)
		for _, match := range callOrText().FindAllStringSubmatch(source, -1) {
			if match[1] == "similar" {
				found.embedder += 2
			} else if match[1] != "" {
				found.judge++
			}
		}
		for _, check := range batched {
			found.batched += strings.Count(source, check.Name)
		}
		return found
	}
	calls = judgeCalls{toPick: in(t.Given["where"]), toAssert: in(t.Given["assert"])}
	calls.toAssert.add(in(t.Given["compare"]), 2)
	if hasJudge && !t.Asserts() && !t.onlyCounts && p.Spec.FreeText {
		calls.toAssert.judge = 1
	}
	for _, aggregate := range t.Aggregates {
		calls.toTotal.add(in(aggregate.Source), 1)
	}
	return calls
}
