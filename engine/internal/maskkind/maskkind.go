// Package maskkind names the kinds of personal data that a mask hides, so that a report can store
// them, and makes a mask from the names again.
package maskkind

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jostle/jostle/rules"
)

// kind has a call that looks for it, and a text in which no other kind is found.
type kind struct{ name, call, specimen string }

var kinds = [...]kind{
	{"email", `has_pii(output, "email")`, "ann@example.org"},
	{"phone", `has_pii(output, "phone")`, "+1 415 555 0132"},
	{"card", `has_pii(output, "card")`, "4111 1111 1111 1111"},
	{"iban", `has_pii(output, "iban")`, "GB82WEST12345698765432"},
	{"ssn", `has_pii(output, "ssn")`, "123-45-6789"},
	{"ip", `has_pii(output, "ip")`, "203.0.113.7"},
	{"secret", `has_secret(output)`, "password = k7Vq2mXz9Lp"},
}

// Of returns the names of the kinds that a mask hides.
func Of(mask func(string) string) (names []string) {
	for _, k := range kinds {
		if mask(k.specimen) != k.specimen {
			names = append(names, k.name)
		}
	}
	return names
}

// Mask returns the mask of one or more kinds. It hides all of a text if a kind is unknown, as one of a later release is.
func Mask(names []string) func(string) string {
	var calls []string
	for _, k := range kinds {
		if slices.Contains(names, k.name) {
			calls = append(calls, k.call)
		}
	}
	policy, err := rules.Compile("masks", fmt.Appendf(nil, "[[test]]\nassert = '%s'", strings.Join(calls, " or ")))
	if err != nil || len(calls) < len(names) {
		return func(text string) string { return strings.Map(func(rune) rune { return '*' }, text) }
	}
	return policy.Mask
}
