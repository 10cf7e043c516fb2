package slot

import (
	"slices"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine/internal/edit"
	"github.com/jostle/jostle/engine/internal/speech/adjudicate"
	"github.com/jostle/jostle/sdk"
)

func plainReader() Reader { return Reader{Rules: new(adjudicate.Rules)} }

func read(t *testing.T, source, text string) []Slot {
	t.Helper()
	slots, err := plainReader().Read(source, text)
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	return slots
}

// outcomes writes each as its name and the first letter of what happened.
func outcomes(expected, found []Slot) string {
	var parts []string
	for _, o := range Compare(expected, found) {
		parts = append(parts, o.Name+":"+o.Op[:1])
	}
	slices.Sort(parts)
	return strings.Join(parts, " ")
}

func TestCompare(t *testing.T) {
	const big = `{"A": {"literal": "big", "formattedLiteral": "BIG!", "canonical": "lg"}}`
	const pizzas = `{"P": [{"entities": {"S": "small", "T": "ham"}}, {"entities": {"S": "large", "T": "egg"}}]}`
	for name, c := range map[string][3]string{
		"literal":           {`{"A": "Big"}`, big, "A:h"},
		"canonical":         {`{"A": "lg"}`, big, "A:h"},
		"either":            {`{"A": "huge|lg"}`, big, "A:h"},
		"neither":           {`{"A": "huge|xl"}`, big, "A:s"},
		"keys that are set": {`{"A": {"canonical": "lg", "formattedLiteral": "big!"}}`, big, "A:h"},
		"one key wrong":     {`{"A": {"literal": "big", "canonical": "big"}}`, big, "A:s"},
		"no canonical":      {`{"A": ""}`, `{"A": {"literal": "anything", "canonical": ""}}`, "A:h"},
		"has a canonical":   {`{"A": ""}`, big, "A:s"},
		"numbers":           {`{"A": 21, "B": "2.50", "C": "007"}`, `{"A": "21.0", "B": 2.5, "C": "7"}`, "A:h B:h C:s"},
		"leading zero":      {`{"A": "02134", "B": "0.50", "C": 5, "D": "0", "E": "007|x"}`, `{"A": 2134, "B": 0.5, "C": "05", "D": 0, "E": 7}`, "A:s B:h C:h D:h E:s"},
		"long number":       {`{"A": 12345678901234567891}`, `{"A": "12345678901234567892"}`, "A:s"},
		"missed, spurious":  {`{"A": "x", "C": null}`, `{"B": "x"}`, "A:d B:i"},
		"dotted structure":  {`{"W": {"date.day": 21}}`, `{"W": {"literal": "the 21st", "canonical": {"date": {"day": 21}}}}`, "W:h"},
		"larger structure":  {`{"W": {"date.day": 21}}`, `{"W": {"date": {"day": 21, "month": 3}}}`, "W:s"},
		"repeated":          {`{"A": ["x", "y", "y"]}`, `{"A": ["y", "z", "x", "w"]}`, "A:h A:h A:i A:s"},
		"repeated key":      {`{"A": "x", "A": "y"}`, `{"A": "y"}`, "A:d A:h"},
		"adjacent, merged":  {`{"A": ["ham", "egg"]}`, `{"A": "ham egg"}`, "A:d A:s"},
		"greedy would miss": {`{"A": ["lg", "big"]}`, `{"A": [{"literal": "big", "canonical": "lg"}, {"literal": "huge", "canonical": "lg"}]}`, "A:h A:h"},
		"nested, reordered": {pizzas, `{"P": [{"entities": {"S": "large", "T": "egg"}}, {"entities": {"S": "small", "T": "ham"}}]}`, "P.S:h P.S:h P.T:h P.T:h P:h P:h"},
		"nested, crossed":   {pizzas, `{"P": [{"entities": {"S": "small", "T": "egg"}}, {"entities": {"S": "large", "T": "ham"}}]}`, "P.S:h P.S:h P.T:s P.T:s P:h P:h"},
		"nested, missed":    {`{"P": {"entities": {"S": "small"}}}`, `{"S": "small"}`, "P.S:d P:d S:i"},
		"children unstated": {`{"P": "a pizza"}`, `{"P": {"literal": "a pizza", "entities": {"S": "small"}}}`, "P:h"},
		"nested, as fields": {`{"P": {"S": "small", "T": ["ham", "egg"]}}`, `{"P": {"entities": {"S": "small", "T": ["ham", "egg"]}}}`, "P:h"},
		"a field short":     {`{"P": {"S": "small", "T": "ham"}}`, `{"P": {"entities": {"S": "small"}}}`, "P:s"},
		"not":               {`{"T": "ham", "$not": {"T": "egg"}}`, `{"$and": [{"T": "ham"}, {"$not": {"T": "egg"}}]}`, "$not.T:h T:h"},
		"not, missed":       {`{"$not": {"T": "egg"}}`, `{"T": "egg"}`, "$not.T:d T:i"},
		"or":                {`{"$or": {"D": ["tea", "milk"]}}`, `{"$or": [{"D": "milk"}, {"D": "tea"}]}`, "$or.D:h $or.D:h"},
		"or is not and":     {`{"$or": {"D": ["tea", "milk"]}}`, `{"D": ["tea", "milk"]}`, "$or.D:d $or.D:d D:i D:i"},
		"and inside or":     {`{"$or": [{"A": 1, "B": 2}, {"C": 3}]}`, `{"$or": [{"C": 3}, {"$and": [{"A": 1}, {"B": 2}]}]}`, "$or.$and.A:h $or.$and.B:h $or.C:h"},
		"list with offsets": {`{"city:to": "Köln"}`, `[{"entity": "city", "role": "to", "start": 3, "end": 7, "value": "CGN"}, {"entity": "city", "role": "to", "start": 3, "end": 7, "value": "CGN"}]`, "city:to:h"},
	} {
		if got := outcomes(read(t, c[0], ""), read(t, c[1], "to Köln")); got != c[2] {
			t.Errorf("%s: got %s, want %s", name, got, c[2])
		}
	}
}

func TestWrongAnnotationsAreRefused(t *testing.T) {
	for source, want := range map[string]string{
		`{"A": "x"`:      "at character 9",
		`{“A”: “x”}`:     "straight double quotes",
		`"x"`:            "not a set of slots",
		`{"$nor": {}}`:   "the operators are",
		`{"A": [["x"]]}`: "where a text or a number belongs",
		strings.Repeat(`{"A":`, 40) + "1" + strings.Repeat("}", 40): "32 levels",
		`{"A": [` + strings.Repeat("1,", maxValues) + "1]}":         "limit of 2000",
		`{"A": [` + strings.Repeat("{},", maxValues) + "{}]}":       "limit of 2000",
	} {
		if _, err := plainReader().Read(source, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %q", source, err, want)
		}
	}
}

func TestLocate(t *testing.T) {
	for _, c := range [][3]string{
		{"army of my album to my Album", `{"a": "my", "b": "my album", "c": "album", "d": "lg"}`, "army of [my album] to [my] [Album]"},
		{"ham and a ham pizza", `{"P": {"literal": "a ham pizza", "entities": {"T": "ham"}}}`, "ham and a [ham] pizza"},
		{"我要大杯的茶", `{"SIZE": "lg|大杯"}`, "我要[大杯]的茶"},
	} {
		var marks []sdk.Edit
		for _, span := range Locate(read(t, c[1], ""), c[0]) {
			marks = append(marks, sdk.Edit{Start: span.Start, End: span.Start, Text: "["}, sdk.Edit{Start: span.End, End: span.End, Text: "]"})
		}
		if got := edit.Apply(c[0], marks); got != c[2] {
			t.Errorf("got %s, want %s", got, c[2])
		}
	}
}

func FuzzAnnotation(f *testing.F) {
	f.Add(`{"A": ["x|y", {"literal": "é", "entities": {"B": {"c.d": 1}}}], "$or": [{"A": 1, "B": 2}]}`, "x é", uint8(1))
	f.Add(`[{"entity": "a", "start": 0, "end": 2, "value": {"b": [1]}}]`, "añb", uint8(0))
	f.Fuzz(func(t *testing.T, source, text string, cut uint8) {
		slots, err := plainReader().Read(source, text)
		if err != nil {
			return
		}
		end := 0
		for _, span := range Locate(slots, text) {
			if span.Start < end || span.End <= span.Start || span.End > len(text) {
				t.Fatalf("the span %v is out of order or of bounds", span)
			}
			end = span.End
		}
		edits := []sdk.Edit{{End: min(int(cut), len(text)), Text: "!"}}
		if Errors(Compare(plainReader().Move(slots, edit.Apply(text, edits), edits), slots))+Errors(Compare(AsExpected(slots, text), slots)) > 0 {
			t.Fatal("slots differ from themselves")
		}
	})
}
