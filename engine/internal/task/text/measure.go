package text

import (
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/internal/task/internal/overlap"
)

// measure is what decides whether two free texts agree.
type measure int

const (
	byRougeL measure = iota
	byRouge2
	byTokenF1
)

func (m measure) String() string { return [...]string{"ROUGE-L", "ROUGE-2", "token F1"}[m] }

func (m measure) bound() float64 { return [...]float64{0.7, 0.5, 0.8}[m] }

func (m measure) of(a, b string) float64 {
	if strings.TrimSpace(a) == strings.TrimSpace(b) {
		return 1
	}
	meter := overlap.Borrow()
	defer meter.Release()
	cut := overlap.Words
	if m == byTokenF1 {
		cut = overlap.Answer
	}
	meter.A, meter.B = cut(meter.A, a, overlap.Universal), cut(meter.B, b, overlap.Universal)
	switch {
	case len(meter.A) > 0 && slices.Equal(meter.A, meter.B):
		return 1 // also for one word, which has no pairs
	case m == byRougeL:
		return meter.RougeL(meter.A, meter.B)
	case m == byRouge2:
		return meter.Rouge2(meter.A, meter.B)
	}
	return meter.TokenF1(meter.A, meter.B)
}
