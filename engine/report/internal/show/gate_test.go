package show

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine/report"
)

func gated(name string, value float64, operator, against string, limit float64) *report.Test {
	return &report.Test{
		Threshold: name + " " + operator + " " + against, Metrics: report.Metrics{name: value},
		Bounds: []report.Bound{{Name: name, Value: value, Operator: operator, Against: against, Limit: limit}},
	}
}

func rated(rate, least float64) *report.Test {
	return &report.Test{Counts: report.Counts{PassRate: &rate}, MinPassRate: &least}
}

func TestAReadingShowsItsSideOfTheGate(t *testing.T) {
	unbounded := &report.Test{Threshold: "accuracy >= 0.8", Metrics: report.Metrics{"accuracy": 0.7996}}
	for want, test := range map[string]*report.Test{
		"accuracy 0.7996 | ≥ 0.8 | 0.0004 short":      gated("accuracy", 0.7996, ">=", "0.8", 0.8),
		"accuracy 0.80001 | > 0.8 | 0.00001 to spare": gated("accuracy", 0.80001, ">", "0.8", 0.8),
		"accuracy 0.800 | ≥ 0.8 | at the limit":       gated("accuracy", 0.1+0.7, ">=", "0.8", 0.8),
		"wer 0.250 | ≤ 0.2 | 0.050 over":              gated("wer", 0.25, "<=", "0.2", 0.2),
		"f1 0.6666 | ≥ 0.6667 | 0.0001 short":         gated("f1", 0.6666, ">=", "original.f1", 2.0/3),
		"f1 0.667 | ≥ 0.667 | at the limit":           gated("f1", 2.0/3, ">=", "original.f1", 2.0/3),
		"p95(ms) 1,000.2 | ≤ 1000 | 0.2 over":         gated("p95(ms)", 1000.2, "<=", "1000", 1000),
		"failed 1 | ≤ 3 | 2 to spare":                 gated("failed", 1, "<=", "3", 3),
		"79.96% | ≥ 80% | 0.04 points short":          rated(0.7996, 0.8),
		"99.97% | ≥ 99.95% | 0.02 points to spare":    rated(0.9997, 0.9995),
		"85.0% | ≥ 80% | 5.0 points to spare":         rated(0.85, 0.8),
		"accuracy 0.7996 | accuracy >= 0.8 | ":        unbounded,
	} {
		r := Readings(test)[0]
		if got := r.Result() + " | " + r.Gate + " | " + r.Margin; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestWrittenFiguresCompareAsTheRealOnesDo(t *testing.T) {
	read := func(text string) float64 {
		x, err := strconv.ParseFloat(strings.NewReplacer("≥ ", "", "%", "", ",", "").Replace(text), 64)
		if err != nil {
			t.Fatal(err)
		}
		return x
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		scale := math.Pow10(1 + random.IntN(5))
		limit := float64(1+random.IntN(int(scale)-1)) / scale
		value := min(max(limit+float64(random.IntN(19)-9)/math.Pow10(1+random.IntN(7)), 0), 1)
		for _, test := range []*report.Test{
			rated(value, limit), gated("f1", value, ">=", Short(limit), limit), gated("f1", value, ">=", "original.f1", limit),
			gated("mean(ms)", 5000*value, ">=", "baseline.ms", 5000*limit),
		} {
			r := Readings(test)[0]
			if got, want := cmp.Compare(read(r.Value), read(r.Gate)), cmp.Compare(value, limit); got != want || r.Missed != (want < 0) {
				t.Fatalf("%v against %v is written as %s %s", value, limit, r.Result(), r.Demand())
			}
		}
	}
}

func TestSlicesAreRankedByWhatTheGateIsOn(t *testing.T) {
	slice := func(value string, rate, wer, f1 float64) report.Slice {
		return report.Slice{Value: value, Counts: report.Counts{PassRate: &rate}, Metrics: report.Metrics{"wer": wer, "f1": f1}}
	}
	for want, test := range map[string]*report.Test{
		"abc-": rated(0.5, 0.8),
		"cab-": gated("wer", 0.3, "<=", "0.2", 0.2),
		"bca-": gated("f1", 0.3, ">=", "0.2", 0.2),
		"bca":  gated("gap.f1", 0.3, "<=", "0.2", 0.2),
		"bc":   gated("original.f1 - f1", 0.3, "<=", "0.2", 0.2),
		"ca":   {Threshold: "wer <= 0.2", Metrics: report.Metrics{"wer": 0.3}},
	} {
		test.Slices = []report.Slice{{Value: "-"}, slice("a", 0, 0.3, 0.9), slice("b", 0.1, 0.1, 0.5), slice("c", 0.2, 0.6, 0.7)}
		var got []string
		for _, s := range WorstSlices(test, len(want)) {
			got = append(got, s.Value)
		}
		if !slices.Equal(got, strings.Split(want, "")) {
			t.Errorf("%s: got %v, want %s", test.Threshold, got, want)
		}
	}
}
