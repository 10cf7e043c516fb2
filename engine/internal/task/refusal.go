package task

import (
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/rules/suite"
)

// BrokeFor is Broke, but that a refusal is an answer to a test that asks about it.
func (item *Item) BrokeFor(t *suite.Test) bool { return item.Broke() && !item.RefusedFor(t) }

// RefusedFor reports whether the item's error is a refusal, and the test asks about refusals.
func (item *Item) RefusedFor(t *suite.Test) bool {
	return record.Declined(item.Answer.Err) && t.Sees("refused")
}
