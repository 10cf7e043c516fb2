package maskkind

import (
	"regexp"
	"slices"
	"testing"

	"github.com/jostle/jostle/rules/suite"
)

func TestEachKindIsToldFromTheOthers(t *testing.T) {
	for _, k := range kinds {
		if got := Of(Mask([]string{k.name})); !slices.Equal(got, []string{k.name}) {
			t.Errorf("the mask of %s hides %q", k.name, got)
		}
	}
}

func TestEveryKindOfHasPIIIsListed(t *testing.T) {
	functions := suite.Functions()
	doc := functions[slices.IndexFunc(functions, func(f suite.Entry) bool { return f.Name == "has_pii" })].Doc
	for _, quoted := range regexp.MustCompile(`"(\w+)"`).FindAllStringSubmatch(doc, -1) {
		if name := quoted[1]; name != "all" && !slices.ContainsFunc(kinds[:], func(k kind) bool { return k.name == name }) {
			t.Errorf("%s is not listed", name)
		}
	}
}

func TestAnUnknownKindHidesAll(t *testing.T) {
	if got := Mask([]string{"email", "passport"})("né 12"); got != "*****" {
		t.Errorf("got %q", got)
	}
}
