package align

import (
	"math/bits"
	"slices"
)

const stripeHeight = 64

// A step is how the distance changes from one column of a row to the next.
const (
	stepUp   = 1
	stepDown = 2
)

// band fills the table of edit distances in stripes of 64 rows, a machine word for each column
// (Myers 1999), and only on the diagonals that a path within a limit can touch (Ukkonen 1985).
// Cells on such a path are exact, and the others are never too low.
type band struct {
	// matches has, for each symbol, the rows of the current stripe that hold it.
	matches []uint64
	// The last row filled runs from column first to last. left and right are its distances at
	// those ends, and steps[j] leads from column j to j+1.
	first, last, left, right int
	steps                    []uint8
	// stripes and columns hold the whole band, where fill was asked to keep it.
	stripes []stripe
	columns []column
}

// stripe says that column first+1 of the table is band.columns[offset].
type stripe struct{ first, offset int }

// column marks the rows of a stripe whose distance is one above, and one below, the row before.
type column struct{ up, down uint64 }

// fill works towards the diagonal target, and returns the rows filled before every path passed limit.
func (b *band) fill(rows, columns []int32, target, limit int, keep bool) int {
	b.first, b.last, b.left, b.right = 0, 0, 0, 0
	b.steps = slices.Grow(b.steps[:0], len(columns))[:len(columns)]
	b.stripes, b.columns = b.stripes[:0], b.columns[:0]
	for top := 0; top < len(rows); top += stripeHeight {
		symbols := rows[top:min(top+stripeHeight, len(rows))]
		lowest := (b.left + b.first - top + target - limit + 1) >> 1
		highest := (limit - b.right + b.last - top + target) >> 1
		first, last := max(b.first, top+lowest), min(len(columns), top+len(symbols)+highest)
		if lowest > target || highest < target || first > min(last, b.last) {
			return top
		}
		b.move(first, last)
		var kept []column
		if keep {
			offset := len(b.columns)
			b.stripes = append(b.stripes, stripe{first, offset})
			b.columns = slices.Grow(b.columns, last-first)[:offset+last-first]
			kept = b.columns[offset:]
		}
		for i, symbol := range symbols {
			b.matches[symbol] |= 1 << i
		}
		end := sweep(b.matches, columns[first:last], b.steps[first:last], uint(len(symbols)-1), kept)
		for _, symbol := range symbols {
			b.matches[symbol] = 0
		}
		unused := stripeHeight - len(symbols)
		b.left += len(symbols)
		b.right += bits.OnesCount64(end.up<<unused) - bits.OnesCount64(end.down<<unused)
	}
	return len(rows)
}

// move shifts the ends of the last row. A new column is reached by an insertion.
func (b *band) move(first, last int) {
	for ; b.last < last; b.last++ {
		b.steps[b.last] = stepUp
		b.right++
	}
	for ; b.last > last; b.last-- {
		b.right -= change(b.steps[b.last-1])
	}
	for ; b.first < first; b.first++ {
		b.left += change(b.steps[b.first])
	}
}

func change(step uint8) int { return int(step&stepUp) - int(step/stepDown) }

// sweep turns the steps above a stripe into those of its bottom row, and returns its last column.
func sweep(matches []uint64, columns []int32, steps []uint8, bottom uint, kept []column) column {
	up, down := ^uint64(0), uint64(0)
	steps, bottom = steps[:len(columns)], bottom%stripeHeight
	for j, symbol := range columns {
		match, stepIn := matches[symbol], uint64(steps[j])
		vertical := match | down
		match |= stepIn / stepDown
		horizontal := (match&up + up) ^ up | match
		rises, falls := down|^(horizontal|up), up&horizontal
		steps[j] = uint8(rises>>bottom&1 + falls>>bottom&1*stepDown)
		rises, falls = rises<<1|stepIn&stepUp, falls<<1|stepIn/stepDown
		up, down = falls|^(vertical|rises), rises&vertical
		if j < len(kept) {
			kept[j] = column{up, down}
		}
	}
	return column{up, down}
}

// vertical returns the distance at row i and column j less that at row i-1, in a band that was kept.
func (b *band) vertical(i, j int) int {
	s, bit := b.stripes[(i-1)/stripeHeight], (i-1)%stripeHeight
	if j <= s.first {
		return 1
	}
	c := b.columns[s.offset+j-s.first-1]
	return int(c.up>>bit&1) - int(c.down>>bit&1)
}

// lastRow returns the first column of the last row filled, and the distances from there on.
func (b *band) lastRow() (int, []int) {
	distances := append(make([]int, 0, b.last-b.first+1), b.left)
	for i, step := range b.steps[b.first:b.last] {
		distances = append(distances, distances[i]+change(step))
	}
	return b.first, distances
}

// distance widens the limit until the band holds a whole path.
func (b *band) distance(rows, columns []int32) int {
	if len(rows) > len(columns) {
		rows, columns = columns, rows
	}
	if len(rows) == 0 {
		return len(columns)
	}
	target := len(columns) - len(rows)
	for slack := 2 * stripeHeight; ; {
		filled := b.fill(rows, columns, target, target+slack, false)
		if filled == len(rows) && b.right <= target+slack {
			return b.right
		}
		// Errors tend to be spread evenly, so how far this slack went suggests the next.
		guess := int(float64(slack) * float64(len(rows)) / float64(filled+1) * 1.15)
		slack = min(max(guess, slack+slack/4), 8*slack)
	}
}
