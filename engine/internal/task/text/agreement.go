package text

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/internal/task/internal/contrast"
	"github.com/jostle/jostle/rules/record"
)

// match is how an output compares with one reference.
type match struct {
	likeness float64
	// fault is empty where they agree.
	fault string
}

func (m match) betterThan(other match) bool {
	if agrees := m.fault == ""; agrees != (other.fault == "") {
		return agrees
	}
	return m.likeness > other.likeness
}

// comparison decides, without a judge, whether an output agrees with references.
type comparison struct {
	measure measure
	// other names the references in a message.
	other string
}

func (c comparison) texts(got, want string) match {
	if strings.TrimSpace(got) == strings.TrimSpace(want) {
		return match{likeness: 1}
	}
	gotCode, gotLeadIn := presented(got)
	wantCode, wantLeadIn := presented(want)
	if warnsAlone(gotLeadIn, want) || warnsAlone(wantLeadIn, got) {
		return match{fault: "the output and " + c.other + " differ in a negation before or after the code"}
	}
	if m, isJSON := c.values(gotCode, wantCode); isJSON {
		if m.fault != "" || gotLeadIn == "" || wantLeadIn == "" {
			return m
		}
		return c.leadIns(gotLeadIn, wantLeadIn, c.measure.of(got, want))
	}
	if !holdSameValues(got, want) {
		return match{fault: "the output does not hold the same JSON values as " + c.other}
	}
	whole := c.prose(got, want)
	if (gotLeadIn == "") != (wantLeadIn == "") {
		if code := c.prose(gotCode, wantCode); code.betterThan(whole) {
			return code
		}
	}
	return whole
}

// values compares texts of which one is a JSON object or list, or both are numbers.
func (c comparison) values(gotText, wantText string) (m match, applies bool) {
	got, gotJSON := parseJSON(gotText)
	want, wantJSON := parseJSON(wantText)
	switch {
	case gotJSON && wantJSON && equalJSON(got, want):
		return match{likeness: 1}, true
	case isContainer(got), isContainer(want):
		return match{fault: "the output is not the same JSON value as " + c.other}, true
	}
	return match{fault: "the output is not the same number as " + c.other}, gotJSON && wantJSON
}

func warnsAlone(leadIn, otherAnswer string) bool {
	if leadIn == "" {
		return false
	}
	_, around := record.Fences(otherAnswer)
	terms, _ := contrast.Read(leadIn)
	otherTerms, _ := contrast.Read(around)
	return contrast.WarnsAlone(terms, otherTerms)
}

// holdSameValues compares the JSON in fences, and that within the prose if both texts have some there.
func holdSameValues(a, b string) bool {
	blocksA, proseA := record.Fences(a)
	blocksB, proseB := record.Fences(b)
	if !slices.EqualFunc(containers(blocksA), containers(blocksB), equalJSON) {
		return false
	}
	inA, inB := containers(bracketed(proseA)), containers(bracketed(proseB))
	return len(inA) == 0 || len(inB) == 0 || slices.EqualFunc(inA, inB, equalJSON)
}

func containers(blocks []string) (values []any) {
	for _, block := range blocks {
		if value, _ := parseJSON(block); isContainer(value) {
			values = append(values, value)
		}
	}
	return values
}

// leadIns lets the words that present one value differ, as long as they do not contradict each other.
func (c comparison) leadIns(got, want string, likeness float64) match {
	gotTerms, _ := contrast.Read(got)
	wantTerms, _ := contrast.Read(want)
	if c.measure.of(got, want) == 1 {
		likeness = 1
	}
	return c.unlessContrary(gotTerms, wantTerms, likeness)
}

// maxRespelledBytes is the length past which spelling numbers and contractions in one way, which is slow,
// will not make unlike texts alike.
const maxRespelledBytes = 100

func (c comparison) prose(got, want string) match {
	if strings.EqualFold(got, want) {
		return match{likeness: 1}
	}
	likeness := c.measure.of(got, want)
	if max(len(got), len(want)) > maxRespelledBytes && likeness < c.measure.bound()/2 {
		return c.unlike(likeness)
	}
	gotTerms, gotSpelled := contrast.Read(got)
	wantTerms, wantSpelled := contrast.Read(want)
	if likeness < 1 && !blank(gotSpelled) {
		likeness = max(likeness, c.measure.of(gotSpelled, wantSpelled))
	}
	if likeness < c.measure.bound()-tolerance {
		return c.unlike(likeness)
	}
	return c.unlessContrary(gotTerms, wantTerms, likeness)
}

func (c comparison) unlike(likeness float64) match {
	return match{likeness, fmt.Sprintf("%v with %s is %.3g, below %g", c.measure, c.other, likeness, c.measure.bound())}
}

func (c comparison) unlessContrary(got, want contrast.Text, likeness float64) match {
	if difference := contrast.Find(got, want); difference != "" {
		return match{likeness, fmt.Sprintf("the output and %s differ in %s", c.other, difference)}
	}
	return match{likeness: likeness}
}
