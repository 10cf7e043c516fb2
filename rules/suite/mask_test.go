package suite_test

import (
	"testing"

	"github.com/jostle/jostle/rules/suite"
)

func TestAMaskIsMadeAgainFromItsKinds(t *testing.T) {
	const text = "ann@example.org, 203.0.113.7, 123-45-6789, password = k7Vq2mXz9Lp"
	s := compile(t, asserting(`not has_pii(output, ["ip", "email"]) and not has_secret(output)`))
	kinds := suite.MaskedKinds(s)
	equal(t, kinds, []string{"email", "ip", "secret"})
	equal(t, suite.MaskOf(kinds)(text), "***************, ***********, 123-45-6789, password = ***********")
	equal(t, suite.MaskOf([]string{"email", "passport"})("né 12"), "*****")
}
