package metric

import (
	"cmp"
	"math"
	"strconv"
)

// tolerance is how far apart two numbers may be and still be equal in a threshold.
const tolerance = 1e-9

// Order compares a figure with a limit as a threshold does.
func Order(figure, limit float64) int {
	if math.Abs(figure-limit) <= tolerance {
		return 0
	}
	return cmp.Compare(figure, limit)
}

// Decimals returns how many decimals, and no fewer than least, keep a figure on its own side of a limit,
// whether the limit is rounded too or not. So 0.7996 is never written as 0.800 beside 0.8.
func Decimals(figure, limit float64, least int) int {
	const most = 10
	order := Order(figure, limit)
	for decimals := least; decimals < most; decimals++ {
		written := Round(figure, decimals)
		if Order(written, limit) == order && Order(written, Round(limit, decimals)) == order {
			return decimals
		}
		if order == 0 && Order(Round(limit, most/2), limit) != 0 {
			return decimals // a limit that was worked out, such as 2/3, has no last decimal
		}
	}
	return max(least, most)
}

// Round returns the number that is read where x is written with so many decimals.
func Round(x float64, decimals int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'f', decimals, 64), 64)
	return rounded
}
