package html

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine/report"
)

func drawn(t *testing.T, r *report.Report, options Options) string {
	t.Helper()
	var page strings.Builder
	if err := Write(&page, r, options); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

func failures(n int, fill func(*report.Case)) (*report.Report, Options) {
	r := &report.Report{Tests: []report.Test{{Name: "many", Verdict: report.Fail, Counts: report.Counts{Cases: n, Failed: n}}}}
	return r, Options{Cases: func(yield func(report.Case, error) bool) {
		for row := 1; row <= n; row++ {
			c := report.Case{Test: "many", Row: row, Verdict: report.Fail}
			if fill(&c); !yield(c, nil) {
				return
			}
		}
	}}
}

func TestManyFailuresHideNoOtherTest(t *testing.T) {
	r, options := failures(100_000, func(c *report.Case) {
		if c.Row == 100_000 {
			c.Test, c.Input = "rare", "the last of all"
		}
	})
	r.Tests[0].Failed--
	r.Tests = append(r.Tests, report.Test{Name: "rare", Counts: report.Counts{Failed: 1}})
	page := drawn(t, r, options)
	if !strings.Contains(page, "the last of all") || !strings.Contains(page, "2,000 of 100,000 are here, which leaves out 98,000") {
		t.Error("the page lacks the rare failure, or does not say what it leaves out")
	}
}

func TestLongTextsLeaveThePageSmall(t *testing.T) {
	long := strings.Repeat("語", 10_000)
	r, options := failures(3000, func(c *report.Case) { c.Input, c.Output, c.Message = []string{long, long}, long, long })
	if size := len(drawn(t, r, options)); size > maxCaseText*5/4 {
		t.Errorf("%d bytes", size)
	}
}

func TestAudioIsEmbeddedOnceAndWithinItsBudget(t *testing.T) {
	paths := []string{"notes.txt", "missing", "1", "1", "2", "3", "4", "5", "6", "redacted"}
	r, options := failures(len(paths), func(c *report.Case) {
		c.Speech, c.Redacted = &report.Speech{Audio: paths[c.Row-1]}, c.Row == len(paths)
	})
	options.Audio = func(s *report.Speech) (io.ReadCloser, error) {
		switch s.Audio {
		case "redacted":
			t.Error("a redacted case's recording was opened")
		case "missing":
			return nil, errors.New("no such file")
		case "notes.txt":
			return io.NopCloser(strings.NewReader("this is no recording")), nil
		}
		return io.NopCloser(strings.NewReader("RIFF....WAVE" + strings.Repeat(s.Audio, maxAudio/5-100))), nil
	}
	page := drawn(t, r, options)
	players, sources := strings.Count(page, "<p data-clip="), strings.Count(page, `src="data:audio/wav;base64,`)
	if players != 6 || sources != 5 || !strings.Contains(page, "No audio is embedded for 3 cases") {
		t.Errorf("%d players and %d recordings", players, sources)
	}
}

func TestALargeConfusionMatrixKeepsTheConfusedLabels(t *testing.T) {
	matrix := &report.Confusion{}
	for i := range 100 {
		matrix.Labels, matrix.Counts = append(matrix.Labels, fmt.Sprint(i)), append(matrix.Counts, make([]int, 100))
	}
	matrix.Counts[98][99] = 7
	got := newConfusion(&report.Details{Confusion: matrix}, &links{})
	if last := maxConfusionLabels - 1; got.More != 100-maxConfusionLabels || got.Labels[last] != "99" || got.Rows[last-1][last].Cases.Count != 7 {
		t.Errorf("%+v", got)
	}
}

func TestANoiseCurveHasRoomForAnErrorRateOverOne(t *testing.T) {
	level := func(snr, wer float64) *report.Test {
		return &report.Test{Sweep: &report.Sweep{Value: snr}, Metrics: report.Metrics{"wer": wer}}
	}
	c := noiseCurve([]*report.Test{level(20, 0), level(0, 2), level(10, 1)}, &links{})
	if want := "40.0,10.0 183.0,95.0 326.0,180.0 "; c.Series[0].Line != want {
		t.Errorf("got %q, want %q", c.Series[0].Line, want)
	}
}
