package rules

import (
	"slices"

	"github.com/jostle/jostle/rules/suite"
)

// Redacts reports whether a test has redact, so that nothing which may quote a record should be logged.
func (p *Policy) Redacts() bool {
	return slices.ContainsFunc(p.suite.Tests, func(t *suite.Test) bool { return t.Redact })
}
