package proxy

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jostle/jostle/rules"
	"github.com/jostle/jostle/rules/internal/sensitive"
	"github.com/jostle/jostle/rules/internal/sidetext"
)

// sideRules check a side text as it comes. If some wait for the whole reply, as a where on tool_calls
// does, all of them check it again at the end. One that can block or mask holds the stream till then.
type sideRules = sidetext.Rules[*rules.Policy, rules.Decision]

// checkSide returns a side text as it may leave, unless that blocks the reply.
func (r *reply) checkSide(text string) string {
	if text == "" || r.blocked {
		return ""
	}
	var decision rules.Decision
	if r.settled != nil {
		decision = r.settled(text)
	} else {
		decision = r.x.onSide.Early.Decide(r.x.ctx, r.x.recordWith(text))
	}
	r.noteSide(decision)
	return r.outputOf(decision)
}

func (r *reply) noteSide(decision rules.Decision) {
	r.blocked = r.blocked || !decision.Allow
	r.x.relate(decision.Violations)
	for _, violation := range decision.Violations {
		known := func(v rules.Violation) bool { return v.Test == violation.Test && v.Action == violation.Action }
		if !slices.ContainsFunc(r.elsewhere, known) {
			r.elsewhere = append(r.elsewhere, violation)
		}
	}
}

// nowAndAtEnd runs a check that masks in place. It must start from the text as it came each time.
func (r *reply) nowAndAtEnd(check func()) {
	check()
	r.atEnd(check)
}

func (r *reply) atEnd(check func()) {
	if r.x.onSide.Waits {
		r.waiting = append(r.waiting, check)
	}
}

// settle checks the side texts again, now that the records of the replies that they came with are whole.
func (r *reply) settle(replies ...map[string]any) {
	if len(r.waiting) == 0 {
		return
	}
	decide, record := r.x.onSide.Beside(r.x.ctx, replies), maps.Clone(r.x.record)
	if len(replies) > 0 {
		maps.Copy(record, replies[0])
	}
	r.settled = func(text string) rules.Decision {
		record["output"] = text
		return decide(record)
	}
	for _, check := range r.waiting {
		check()
	}
	r.waiting, r.settled = nil, nil
}

// scrubAtOnce is for a value that cannot wait for the reply's end, so that every where on the reply is taken to pick it.
func (r *reply) scrubAtOnce(value *node, except ...string) {
	waiting := r.waiting
	r.waiting = nil
	r.scrub(value, except...)
	r.settle()
	r.waiting = waiting
}

// checkText checks strings as one side text, and masks them in place.
func (r *reply) checkText(pieces ...*node) {
	originals := textsIn(pieces)
	text := strings.Join(originals, "")
	r.nowAndAtEnd(func() {
		if passed := r.checkSide(text); passed != text {
			shareMasks(pieces, originals, passed)
		}
	})
}

// checkArguments checks a string of JSON, and masks it in place.
func (r *reply) checkArguments(arguments *node) {
	text := arguments.Text()
	r.nowAndAtEnd(func() { setText(arguments, text, r.checkJSON(text)) })
}

func textsIn(pieces []*node) []string {
	texts := make([]string, len(pieces))
	for i, piece := range pieces {
		texts[i] = piece.Text()
	}
	return texts
}

// shareMasks gives each piece its part of a masked text. Stars that another check gave it stay.
func shareMasks(pieces []*node, originals []string, masked string) {
	for i, piece := range pieces {
		var own string
		if own, masked = cutRunes(masked, utf8.RuneCountInString(originals[i])); own == originals[i] {
			continue
		}
		setText(piece, originals[i], sensitive.WithStarsOf(own, piece.Text()))
	}
}
