package proxy

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jostle/jostle/rules"
	"github.com/jostle/jostle/rules/proxy/internal/tree"
)

// flow is one text on its way through a stream filter. It may come in several parts, such as the
// blocks of a message, and what the filter lets go is given back to the part that it came in.
type flow struct {
	reply  *reply
	filter *rules.Stream
	side   bool
	// parts starts at the first that the filter still holds text of.
	parts []*part
	// text is all so far, kept for Observe and for the rules that wait for the whole reply.
	text strings.Builder
	// stopped says that the filter blocked the text before it had all come.
	stopped, ended bool
}

// part is a stretch of a flow.
type part struct {
	flow *flow
	// held counts its code points in the filter, and passed is the text that awaits sending.
	held   int
	passed []byte
	// half is a first surrogate, as an escape, whose second is yet to come.
	half            string
	written, closed bool
}

func (r *reply) newOutput() *flow {
	return &flow{reply: r, filter: r.x.onReply.NewStream(r.x.ctx, r.x.record)}
}

// newSide starts a side text, which has one part.
func (r *reply) newSide() *part {
	return (&flow{reply: r, side: true, filter: r.x.onSide.Early.NewStream(r.x.ctx, r.x.record)}).newPart()
}

func (f *flow) newPart() *part {
	f.parts = append(f.parts, &part{flow: f})
	return f.parts[len(f.parts)-1]
}

var firstSurrogate = regexp.MustCompile(`\\u[dD][89abAB]..$`)

// write takes a string of the upstream's, or null.
func (p *part) write(piece *node) {
	f, text := p.flow, p.decode(piece)
	if text == "" || f.reply.blocked {
		return
	}
	if p.closed || p != f.parts[len(f.parts)-1] {
		tree.Refuse("text came for a part that had ended")
	}
	p.written, p.held = true, p.held+utf8.RuneCountInString(text)
	if x := f.reply.x; x.onSide.Waits || !f.side && x.Observe != nil {
		f.text.WriteString(text)
	}
	passed, ok := f.filter.Push(text)
	f.share(passed)
	if !ok {
		f.stopped = true
		f.end("")
		f.reply.blocked = true
	}
}

func (p *part) decode(piece *node) string {
	if p.half != "" {
		piece, p.half = tree.Raw(`"`+p.half+piece.Escaped()+`"`), ""
	}
	text := piece.Text()
	if whole, inDoubt := strings.CutSuffix(text, "\uFFFD"); inDoubt {
		if p.half = firstSurrogate.FindString(piece.Escaped()); p.half != "" {
			return whole
		}
	}
	return text
}

func (f *flow) share(passed string) {
	for passed != "" {
		first := f.parts[0]
		own := passed
		if passed = ""; len(f.parts) > 1 {
			own, passed = cutRunes(own, first.held)
		}
		first.passed, first.held = append(first.passed, own...), first.held-utf8.RuneCountInString(own)
		if passed != "" {
			f.parts = f.parts[1:]
		}
	}
}

// close ends a part, and with it a side text.
func (p *part) close() {
	if p.closed = true; p.flow.side && p.written {
		p.flow.end("")
	}
}

// take returns the text that may be sent now.
func (p *part) take() string {
	text := string(p.passed)
	p.passed = p.passed[:0]
	return text
}

// done reports whether all of the part has passed.
func (p *part) done() bool { return p.closed && p.held == 0 }

// end gives the flow its verdict. In a reply that is already blocked, what is held stays held.
func (f *flow) end(finishReason string) {
	if f.ended || f.reply.blocked {
		return
	}
	f.ended = true
	var late map[string]any
	if !f.side {
		late = f.reply.lateColumns(finishReason)
	}
	if isWholeReply := !f.side && !f.stopped; isWholeReply {
		if f.reply.finish(f.text.String(), late); f.reply.blocked {
			return
		}
	}
	rest, decision := f.filter.End(late)
	f.share(rest)
	if decision.Allow && slices.ContainsFunc(f.parts, func(p *part) bool { return p.held != 0 }) {
		decision.Allow, decision.Error = false, "the policy's task does not take the output as text"
	}
	if f.side {
		f.reply.noteSide(decision)
		f.reply.atEnd(f.checkAgain)
		return
	}
	f.reply.blocked = !decision.Allow
	record := f.reply.x.recordWith(f.observed(decision))
	maps.Copy(record, late)
	f.reply.report(record, decision)
}

// checkAgain replaces what has passed of a side text, if the reply is held and so none of it has left.
func (f *flow) checkAgain() {
	if passed := f.reply.checkSide(f.text.String()); f.reply.x.holding {
		f.parts[0].passed = []byte(passed)
	}
}

// observed leaves out what a stopped filter held. That may end in half a value, which nothing would
// know to hide. Matches are starred first, since the cut may fall inside one.
func (f *flow) observed(decision rules.Decision) string {
	text := f.text.String()
	if !f.stopped {
		return text
	}
	passed := utf8.RuneCountInString(text)
	for _, p := range f.parts {
		passed -= p.held
	}
	text, _ = cutRunes(decision.Hidden(text), max(0, passed))
	return text
}

// queue keeps a stream's events in order behind text that is held.
type queue struct {
	reply *reply
	// steps send what they can, and report whether they have finished.
	steps []func() bool
}

// add drops a step of a blocked reply, since it may hold the cause.
func (q *queue) add(step func() (finished bool)) {
	if !q.reply.blocked {
		q.steps = append(q.steps, step)
	}
}

func (q *queue) then(send func()) {
	q.add(func() bool { send(); return true })
}

// advance sends what may leave. Under a policy that needs the whole reply, that is nothing until it is allowed.
func (q *queue) advance() {
	if allowed := q.reply.reported && !q.reply.blocked; q.reply.x.holding && !allowed {
		return
	}
	for len(q.steps) > 0 && q.steps[0]() {
		q.steps[0], q.steps = nil, q.steps[1:]
	}
}
