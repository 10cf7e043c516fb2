package task

import (
	"fmt"

	"github.com/jostle/jostle/sdk"
)

// StandIn takes the place of an item's file in a dry run, which decodes none. Two items get the same
// only if their inputs and the numbers are equal, so calls are counted as if every variant differed.
func (item *Item) StandIn(numbers ...int) {
	item.Audio = &sdk.Audio{}
	for _, b := range fmt.Appendf(nil, "%q %d", item.Inputs, numbers) {
		item.Audio.Samples = append(item.Audio.Samples, float32(b))
	}
}
