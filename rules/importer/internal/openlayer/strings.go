package openlayer

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/jostle/jostle/rules/importer/internal/draft"
	"github.com/jostle/jostle/rules/importer/internal/tree"
	"github.com/jostle/jostle/rules/internal/pattern"
)

// spellings has, for each of jostle's operators, Openlayer's name in files and then those in its prose.
func spellings() [][]string {
	return [][]string{
		{"equals", "Equal", "Equals"},
		{"not_equals", "Not equal", "Does not equal"},
		{"contains", "Contain", "Contains"},
		{"not_contains", "Does not contain"},
		{"icontains", "iContain", "iContains"},
		{"not_icontains", "Does not icontain"},
		{"matches", "Regex", "Matches regex"},
		{"not_matches", "Does not match regex"},
		{"contains_any", "Contains any"},
		{"not_contains_any", "Does not contain any"},
		{"contains_all", "Contains all"},
		{"not_contains_all", "Does not contain all"},
	}
}

func (t *threshold) stringOperator() string {
	given := t.parameter("operator")
	var valid []string
	for _, names := range spellings() {
		if slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, strings.TrimSpace(given.Text())) }) {
			return names[0]
		}
		valid = append(valid, names[1])
	}
	t.Unknown(cmp.Or(given, t.node), "string operator", given.Text(), valid)
	return ""
}

func (t *threshold) stringValidation() rule {
	operator, given := t.stringOperator(), t.parameter("value")
	values := t.Texts(given)
	takesList := strings.HasSuffix(operator, "_any") || strings.HasSuffix(operator, "_all")
	if takesList && given.Kind() == tree.String {
		values = t.commaList(given)
	}
	if len(values) > 1 && !takesList && !strings.HasPrefix(operator, "not_") {
		t.Note(`A list under Equal, Contain, iContain or Regex passes if one of its values does; "Contains all" asks for each.`)
	}
	if len(values) > 1 && strings.TrimPrefix(operator, "not_") == "contains" {
		operator, takesList = operator+"_any", true
	}
	if len(values) == 0 || slices.Contains(values, "") && !strings.HasSuffix(operator, "equals") {
		t.Mistake(cmp.Or(given, t.node), "stringValidation needs the parameter value, with text to look for")
		return rule{}
	}
	for _, value := range values {
		if !strings.HasSuffix(operator, "matches") {
			break
		}
		if _, err := pattern.Compile(value); err != nil {
			t.Mistake(given, "%v", err)
		}
	}
	name := t.columnName()
	keys := draft.Table{{Key: "operator", Value: operator}}
	switch hasOtherNames := measured[name] != "" || name == "openlayer_ground_truth"; {
	case hasOtherNames, len(values) > 1 && !takesList:
		keys, name = asserting(stringAssertion(operator, t.column(), values)), "output"
	case takesList:
		keys.Set("value", values)
	default:
		keys.Set("value", values[0])
	}
	if !isOutput(name) {
		keys.Set("column", name)
	}
	r := t.gateRows("failingRow", keys, false)
	if r.skip != "" {
		t.Unknown(t.node, "measurement", t.measurement, []string{"failingRowPercentage", "failingRowCount"})
	}
	return r
}

// commaList cuts at commas and drops the spaces around them. Quotes keep a comma or a space.
func (t *threshold) commaList(node *tree.Node) (values []string) {
	if regexp.MustCompile(`(?s)^\s*\[\s*['"].*['"]\s*\]\s*$`).MatchString(node.Text()) {
		t.Mistake(node, "the value is a list written inside a text; give it as a JSON array, without the outer quotes")
	}
	for rest := node.Text(); strings.TrimSpace(rest) != ""; {
		rest = strings.TrimSpace(rest)
		if !strings.HasPrefix(rest, `"`) {
			var value string
			value, rest, _ = strings.Cut(rest, ",")
			if value = strings.TrimSpace(value); value != "" {
				values = append(values, value)
			}
			continue
		}
		value, after, closed := cutQuoted(rest)
		gap, after, _ := strings.Cut(after, ",")
		if !closed || strings.TrimSpace(gap) != "" {
			t.Mistake(node, "a quoted item of the list must end in a quote and a comma; or give the items as a JSON array")
			return []string{node.Text()}
		}
		values, rest = append(values, value), after
	}
	return values
}

// cutQuoted reads text that opens with a quote, in which two quotes stand for one.
func cutQuoted(text string) (value, rest string, closed bool) {
	for i := 1; i < len(text); i++ {
		if strings.HasPrefix(text[i:], `""`) {
			i++
		} else if text[i] == '"' {
			return strings.ReplaceAll(text[1:i], `""`, `"`), text[i+1:], true
		}
	}
	return "", "", false
}

func (t *threshold) personalData() rule {
	known := map[string]string{
		"CREDIT_CARD": "card", "CC_NUM": "card", "US_SSN": "ssn", "SSN": "ssn", "EMAIL_ADDRESS": "email",
		"PHONE_NUMBER": "phone", "IP_ADDRESS": "ip", "IBAN_CODE": "iban",
	}
	var kinds, clean []string
	for _, name := range t.Texts(t.parameter("pii_type")) {
		switch kind := known[strings.ToUpper(name)]; {
		case kind != "":
			kinds = append(kinds, kind)
		case strings.EqualFold(name, "URL"):
			clean = append(clean, "len(urls("+t.column()+")) == 0")
		default:
			return rule{skip: fmt.Sprintf("jostle cannot find personal data of the type %q; take it out of pii_type to test the others", name)}
		}
	}
	if len(kinds) > 0 {
		clean = append(clean, "not has_pii("+t.column()+", "+draft.Format(kinds)+")")
	} else if len(clean) == 0 {
		clean = append(clean, "not has_pii("+t.column()+")")
	}
	return t.share("containsPIIRow", strings.Join(clean, " and "), false)
}
