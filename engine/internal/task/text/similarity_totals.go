package text

import (
	"cmp"
	"math"
	"math/big"
	"slices"

	"github.com/jostle/jostle/engine/internal/exact"
	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/report"
)

// maxRankedRows is the most rows kept for spearman where no threshold names it.
const maxRankedRows = 100_000

type similarityTotals struct {
	noTotals
	keepAll bool
	Moments moments `json:"moments"`
	// Pairs has the expected and the answered value of every row, or of none.
	Pairs [][2]float64 `json:"pairs,omitempty"`
	// Unread counts the labelled rows whose recorded output is no number. A model's are errors, which
	// max_error_rate bounds.
	Unread int `json:"unread,omitempty"`
}

func (*similarityScorer) NewTotals(uses func(string) bool) task.Totals {
	return &similarityTotals{keepAll: uses("spearman")}
}

func (t *similarityTotals) Add(item *task.Item) {
	expected, labelled := item.Expected.(float64)
	answered, ok := item.Score.(float64)
	if labelled && ok && item.Answer.Err == nil {
		t.Moments.add(expected, answered)
		t.keep([2]float64{expected, answered})
	} else if labelled && item.Recorded {
		t.Unread++
	}
}

func (t *similarityTotals) keep(pairs ...[2]float64) {
	if t.keepAll || t.Moments.Rows <= maxRankedRows {
		t.Pairs = append(t.Pairs, pairs...)
	} else {
		t.Pairs = nil
	}
}

func (t *similarityTotals) Merge(totals task.Totals) {
	other := totals.(*similarityTotals)
	t.Moments.merge(&other.Moments)
	t.keep(other.Pairs...)
	t.Unread += other.Unread
}

func (t *similarityTotals) coverage() coverage { return covering(t.Unread, t.Unread+t.Moments.Rows) }

func (t *similarityTotals) Warnings(general []string) []string {
	return t.coverage().warn(general, "number for an output", "pearson and spearman")
}

func (t *similarityTotals) Metrics() report.Metrics {
	metrics := report.Metrics{}
	if !t.coverage().enough() {
		return metrics
	}
	if value, ok := t.Moments.correlation(); ok {
		metrics["pearson"] = value
	}
	if len(t.Pairs) == t.Moments.Rows {
		if value, ok := rankCorrelation(slices.Clone(t.Pairs)); ok {
			metrics["spearman"] = value
		}
	}
	return metrics
}

// rankCorrelation overwrites the pairs with their ranks. Tied values share their mean rank.
func rankCorrelation(pairs [][2]float64) (float64, bool) {
	for side := range 2 {
		slices.SortFunc(pairs, func(a, b [2]float64) int { return cmp.Compare(a[side], b[side]) })
		for start, end := 0, 0; start < len(pairs); start = end {
			for end < len(pairs) && pairs[end][side] == pairs[start][side] {
				end++
			}
			for i := start; i < end; i++ {
				pairs[i][side] = float64(start + end)
			}
		}
	}
	var ranks moments
	for _, pair := range pairs {
		ranks.add(pair[0], pair[1])
	}
	return ranks.correlation()
}

// moments are exact, so the textbook formula for a correlation loses nothing to cancellation.
type moments struct {
	Rows int `json:"rows"`
	// Sums are those of x, y, x*x, x*y and y*y.
	Sums [5]exact.Sum `json:"sums"`
}

func (m *moments) add(x, y float64) {
	m.Rows++
	m.Sums[0].Add(x)
	m.Sums[1].Add(y)
	m.Sums[2].AddProduct(x, x)
	m.Sums[3].AddProduct(x, y)
	m.Sums[4].AddProduct(y, y)
}

func (m *moments) merge(other *moments) {
	m.Rows += other.Rows
	for i := range m.Sums {
		m.Sums[i].Merge(&other.Sums[i])
	}
}

// correlation is undefined where either side is constant.
func (m *moments) correlation() (float64, bool) {
	var sums [len(m.Sums)]*big.Rat
	for i := range sums {
		if sums[i] = m.Sums[i].Rat(); sums[i] == nil {
			return 0, false
		}
	}
	times := func(a, b *big.Rat) *big.Rat { return new(big.Rat).Mul(a, b) }
	spread := func(products, a, b *big.Rat) *big.Rat {
		return new(big.Rat).Sub(times(products, big.NewRat(int64(m.Rows), 1)), times(a, b))
	}
	x, y := sums[0], sums[1]
	xx, xy, yy := spread(sums[2], x, x), spread(sums[3], x, y), spread(sums[4], y, y)
	if xx.Sign() <= 0 || yy.Sign() <= 0 {
		return 0, false
	}
	square, _ := new(big.Rat).Quo(times(xy, xy), times(xx, yy)).Float64()
	return float64(xy.Sign()) * math.Sqrt(min(square, 1)), true
}
