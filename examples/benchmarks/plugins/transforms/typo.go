package transforms

import (
	"strings"

	"github.com/jostle/jostle/sdk"
)

var keyboard = []string{"qwertyuiop", "asdfghjkl", "zxcvbnm"}

// typo proposes, for each small letter, the key to its left or right.
func typo(in *sdk.Input, out *sdk.Proposal) error {
	random := in.Rand()
	for start, letter := range in.Text {
		for _, row := range keyboard {
			key := strings.IndexRune(row, letter)
			if key < 0 {
				continue
			}
			hit := key + 1
			if hit == len(row) || key > 0 && random.IntN(2) == 0 {
				hit = key - 1
			}
			out.Replace(start, start+1, row[hit:hit+1])
			break
		}
	}
	return nil
}
