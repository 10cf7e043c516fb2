package rules

import (
	"slices"
	"strings"

	"github.com/jostle/jostle/rules/internal/expression"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/rules/suite"
)

// rule is a test that applies to one record.
type rule struct {
	*suite.Test
	expression.Anatomy
}

// WithReplyColumns names the host's columns that come with a model's reply, such as "citations". A
// rule on one cannot be applied before the reply has ended. The output, finish_reason and the other
// variables that a model gives are known already.
func WithReplyColumns(names ...string) Option {
	return Option{func(s *settings) { s.replyColumns = append(s.replyColumns, names...) }}
}

// replyColumns lists the columns in which a suite may find a part of the reply. answers names the
// variables that a model gives, which a record may hold as columns.
func replyColumns(s *suite.Suite, answers, hosts []string) []string {
	task := record.TaskNamed(s.Task)
	return slices.Concat(hosts, answers, task.Output, task.Answers, []string{record.Whole, s.Data.Output, "refusal"})
}

func firstStep(path string) string {
	if end := strings.IndexAny(path, ".["); end > 0 {
		return path[:end]
	}
	return path
}

// readsReply reports whether any of the variables comes with the reply.
func (p *Policy) readsReply(variables []string) bool {
	return slices.ContainsFunc(variables, func(name string) bool {
		column, isColumn := strings.CutPrefix(name, "row.")
		if !isColumn {
			return !slices.Contains([]string{"input", "expected", record.Messages, record.Passages, record.Options}, name)
		}
		return slices.ContainsFunc(p.replyColumns, func(reply string) bool { return record.SameName(firstStep(reply), firstStep(column)) })
	})
}

func (p *Policy) isOnInput(r *rule) bool {
	return !p.readsReply(r.Reads) && !p.readsReply(r.WhereReads)
}

func isOnOutput(ban expression.Ban) bool { return ban.Subject.Name == "output" }

// ForInput returns the policy of the rules that read nothing of the reply, to apply before a model is
// asked. It may have none, and then allows every record.
func (p *Policy) ForInput() *Policy { return p.keeping(p.isOnInput) }

// ForReply returns the policy of the rules that ForInput leaves out.
func (p *Policy) ForReply() *Policy {
	return p.keeping(func(r *rule) bool { return !p.isOnInput(r) })
}

// ForSideText returns the policy of just the matches that rules forbid in the output. It is for a text
// that goes out beside the output, such as reasoning or a tool's arguments: give that as the output.
func (p *Policy) ForSideText() *Policy {
	lent.Do(lendSideRules)
	side := p.keeping(func(r *rule) bool { return slices.ContainsFunc(r.Bans.List, isOnOutput) })
	side.onSideText = true
	for i, r := range side.rules {
		bans := slices.DeleteFunc(slices.Clone(r.Bans.List), func(ban expression.Ban) bool { return !isOnOutput(ban) })
		side.rules[i] = &rule{Test: r.Test, Anatomy: r.Anatomy}
		side.rules[i].Bans = expression.Bans{List: bans, Only: true}
	}
	return side
}

func (p *Policy) keeping(keep func(*rule) bool) *Policy {
	part := &Policy{suite: p.suite, skipped: p.skipped, replyColumns: p.replyColumns, checkers: p.checkers, onSideText: p.onSideText}
	part.rules = slices.DeleteFunc(slices.Clone(p.rules), func(r *rule) bool { return !keep(r) })
	return part
}

// Holding names the tests that make a Stream hold the whole reply: those that block or mask, read the
// reply, and do more than forbid a match that can be told as the text arrives.
func (p *Policy) Holding() []string {
	return p.keeping(func(r *rule) bool {
		return p.needsWholeReply(r) || r.acts() && slices.ContainsFunc(r.Bans.List, func(ban expression.Ban) bool { return isOnOutput(ban) && !ban.Streams() })
	}).Tests()
}

// acts reports whether the rule can keep text from going out.
func (r *rule) acts() bool { return Action(r.Action) != ActionLog }

func (p *Policy) needsWholeReply(r *rule) bool {
	if !r.acts() || p.isOnInput(r) {
		return false
	}
	// Under any other task the output is what the task makes of the whole text, such as a label.
	outputIsText := p.onSideText || slices.Contains([]string{"generation", "question-answering", "summarization"}, p.suite.Task)
	if !outputIsText || !r.Bans.Only || p.readsReply(r.WhereReads) {
		return true
	}
	return slices.ContainsFunc(r.Bans.List, func(ban expression.Ban) bool {
		return p.readsReply(ban.Reads) || !isOnOutput(ban) && p.readsReply([]string{ban.Subject.Name})
	})
}
