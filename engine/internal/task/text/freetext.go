package text

import (
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/record"
)

// freeText scores generation, question answering and summarization. It does no work until it is asked
// for a verdict or a metric, since a policy needs neither.
type freeText struct {
	task.Plain
	measure measure
	config  task.Config
}

func newFreeText(m measure) func(task.Config) (task.Scorer, error) {
	return func(config task.Config) (task.Scorer, error) { return &freeText{measure: m, config: config}, nil }
}

// Expect reads a column of calls. In any other, calls are told from texts once there is an answer.
func (s *freeText) Expect(item *task.Item) error {
	if !s.config.CallsExpected || blank(item.Expected) {
		return nil
	}
	calls, err := expectedCalls(item.Expected)
	item.Truth = reply{calls: calls, onlyCalls: true}
	return err
}

// wanted returns the right answers to an item with their calls taken out.
func (s *freeText) wanted(item *task.Item, output string) (wanted []reply) {
	if calls, known := item.Truth.(reply); known {
		return []reply{calls}
	}
	if list, isList := item.Expected.([]any); s.config.HasTools && isList && len(list) == 0 {
		return []reply{{onlyCalls: true}}
	}
	for _, reference := range s.references(item, output) {
		wanted = append(wanted, reference.withWrittenCalls())
	}
	return wanted
}

// references returns the right answers to an item, or none if it is not labelled.
func (s *freeText) references(item *task.Item, output string) (references []reply) {
	if blank(item.Expected) {
		return nil
	}
	several, isList := record.Held(item.Expected).([]any)
	if !isList || isOneValue(item.Expected, several, output) {
		return []reply{readReply(item.Expected)}
	}
	if len(several) == 0 && s.measure == byTokenF1 {
		return []reply{{}} // a question that has no answer
	}
	for _, reference := range several {
		if reference != nil {
			references = append(references, readReply(reference))
		}
	}
	return references
}

// isOneValue tells an expected list that is the answer from one that holds several right answers.
func isOneValue(expected any, items []any, output string) bool {
	code, _ := presented(output)
	if _, outputIsList := record.Held(code).([]any); outputIsList || slices.ContainsFunc(items, record.IsCall) {
		return true
	}
	_, inCell := expected.(string)
	return inCell && (len(items) == 0 || !allText(items))
}

func allText(items []any) bool {
	return !slices.ContainsFunc(items, func(item any) bool {
		_, isText := item.(string)
		return !isText
	})
}

// pairing is an output with the replies of which it must agree with one.
type pairing struct {
	comparison
	got    reply
	wanted []reply
	// anyCalls says that a reference without calls leaves them open, as an expected text does.
	anyCalls bool
}

func (s *freeText) withExpected(item *task.Item) pairing {
	p := pairing{comparison: comparison{s.measure, "the expected answer"}, got: readAnswer(&item.Answer), anyCalls: true}
	p.wanted = s.wanted(item, p.got.text)
	return p
}

func (s *freeText) pair(item *task.Item) pairing {
	if item.Original == nil {
		return s.withExpected(item)
	}
	got, original := readAnswer(&item.Answer), readAnswer(&item.Original.Answer)
	if item.Swap != nil {
		got, original = unswapped(item.Swap, got, original)
	}
	return pairing{comparison: comparison{s.measure, "the original's output"}, got: got, wanted: []reply{original}}
}

func (p pairing) best() match {
	best := match{likeness: -1, fault: "the row has no expected answer"}
	for _, want := range p.wanted {
		m, settled := p.apartFromText(want)
		if !settled {
			m = p.texts(p.got.text, want.text)
		}
		if m.betterThan(best) {
			best = m
		}
	}
	return best
}

// apartFromText gives the verdicts that do not rest on what the texts say.
func (p pairing) apartFromText(want reply) (m match, settled bool) {
	switch {
	case want.missing != "":
		return match{fault: p.other + " " + strings.TrimSuffix(want.missing, " or missing")}, true
	case p.got.missing != "":
		return match{fault: "the output " + p.got.missing}, true
	case want.onlyCalls:
		return match{likeness: 1, fault: differentCalls(p.got.calls, want.calls, p.other)}, true
	case p.anyCalls && len(want.calls) == 0 && !blank(p.got.text):
		return match{}, false
	}
	if fault := differentCalls(p.got.calls, want.calls, p.other); fault != "" {
		return match{fault: fault}, true
	}
	if len(want.calls) > 0 {
		// Expected calls leave the words beside them open.
		return match{likeness: 1}, blank(want.text) && (p.anyCalls || blank(p.got.text))
	}
	// A question may have no answer.
	return match{fault: emptyOutput}, p.got.silent() && p.measure != byTokenF1
}

func (s *freeText) Correct(item *task.Item) bool { return s.withExpected(item).best().fault == "" }

func (s *freeText) Agrees(item *task.Item) bool { return s.Explain(item) == "" }

func (s *freeText) Explain(item *task.Item) string { return s.pair(item).best().fault }

func (s *freeText) Compare(item *task.Item) (agrees bool, likeness float64) {
	best := s.pair(item).best()
	return best.fault == "", best.likeness
}

func (s *freeText) ForJudge(item *task.Item) (text string, references []string) {
	p := s.pair(item)
	for _, want := range p.wanted {
		switch m, settled := p.apartFromText(want); {
		case settled && m.fault == "", !settled && strings.TrimSpace(p.got.text) == strings.TrimSpace(want.text):
			return "", nil
		case !settled:
			references = append(references, want.text)
		}
	}
	return p.got.text, references
}

func (s *freeText) Describe(item *task.Item, c *report.Case) {
	describeScores(item, c)
	c.ToolCalls = shownCalls(&item.Answer)
	if item.Original != nil && c.Original != nil {
		c.Original.ToolCalls = shownCalls(&item.Original.Answer)
	}
}
