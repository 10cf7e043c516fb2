package tally

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/jostle/jostle/engine/internal/digest"
	"github.com/jostle/jostle/engine/internal/metric"
	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/report"
)

// blockCount is how many blocks the rows are dealt into. Each has its own metrics, by which two runs
// can be tested in pairs although neither keeps its rows. Stored runs depend on it, and on blockOf.
const blockCount = 32

// blocksKey is where a shard has the blocks, among the keys of the task's own totals.
const blocksKey = "jostle_blocks"

// blockOf deals the rows evenly, but starts each round elsewhere, so that no pattern in the data lines up.
func blockOf(row int) int {
	place := uint64(row - 1)
	return int((place + digest.Mix(0, place/blockCount)) % blockCount)
}

// Metrics holds a task's totals, if they are wanted. One read from JSON can only be merged into another.
type Metrics struct {
	// fresh is nil where they are not wanted.
	fresh func() task.Totals
	// parts has the totals of each block, or only one where blocks are not kept. An empty one is nil.
	parts []task.Totals
	// sum is that of the parts, once it has been asked for.
	sum    task.Totals
	stored json.RawMessage
}

func newMetrics(fresh func() task.Totals, parts int) Metrics {
	return Metrics{fresh: fresh, parts: make([]task.Totals, parts)}
}

func (m *Metrics) wanted() bool { return m.fresh != nil }

func (m *Metrics) part(block int) task.Totals {
	if block %= len(m.parts); m.parts[block] == nil {
		m.parts[block] = m.fresh()
	}
	m.sum = nil
	return m.parts[block]
}

// Add counts an item of a row.
func (m *Metrics) Add(row int, item *task.Item) {
	if m.wanted() {
		m.part(blockOf(row)).Add(item)
	}
}

func (m *Metrics) totals() task.Totals {
	if m.sum == nil {
		m.sum = m.join(0, 1)
	}
	return m.sum
}

// join adds up every step-th part, from the first given.
func (m *Metrics) join(first, step int) task.Totals {
	sum := m.fresh()
	for i := first; i < len(m.parts); i += step {
		if m.parts[i] != nil {
			sum.Merge(m.parts[i])
		}
	}
	return sum
}

// Check returns an error if the totals show that the suite is wrong.
func (m *Metrics) Check() error { return m.totals().Check() }

// Reset forgets all items.
func (m *Metrics) Reset() { *m = newMetrics(m.fresh, len(m.parts)) }

func (m *Metrics) rename(rename task.Renamer) {
	if !m.wanted() {
		return
	}
	// The sum is renamed as a whole, since whether a name may be shown depends on all the rows.
	for _, totals := range append(slices.Clone(m.parts), m.totals()) {
		if named, ok := totals.(task.Named); ok {
			named.Rename(rename)
		}
	}
}

func (m *Metrics) merge(other Metrics) error {
	if !m.wanted() {
		return nil
	}
	if !other.wanted() {
		return m.mergeStored(other.stored)
	}
	m.mergeParts(other.parts)
	return nil
}

func (m *Metrics) mergeParts(parts []task.Totals) {
	if len(parts) != len(m.parts) {
		// A shard of the first release has no blocks, so the merged run has none.
		m.parts = []task.Totals{m.join(0, 1)}
	}
	for block, part := range parts {
		if part != nil {
			m.part(block).Merge(part)
		}
	}
}

// mergeStored takes the sum from the shard's own, whose names were concealed as a whole.
func (m *Metrics) mergeStored(text json.RawMessage) error {
	var stored struct {
		Blocks []json.RawMessage `json:"jostle_blocks"`
	}
	whole := m.fresh()
	if err := errors.Join(json.Unmarshal(text, whole), json.Unmarshal(text, &stored)); err != nil {
		return err
	}
	parts := []task.Totals{whole}
	if len(stored.Blocks) == blockCount {
		parts = make([]task.Totals, blockCount)
		for i := range parts {
			parts[i] = m.fresh()
			if err := json.Unmarshal(stored.Blocks[i], parts[i]); err != nil {
				return err
			}
		}
	}
	sum := m.totals()
	sum.Merge(whole)
	m.mergeParts(parts)
	m.sum = sum
	return nil
}

// MarshalJSON writes the task's own form of its totals, with the blocks as one more key.
func (m Metrics) MarshalJSON() ([]byte, error) {
	if !m.wanted() {
		return []byte("null"), nil
	}
	text, err := json.Marshal(m.totals())
	if err != nil || len(m.parts) != blockCount {
		return text, err
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(text, &fields); err != nil {
		return nil, err
	}
	if fields[blocksKey], err = json.Marshal(m.parts); err != nil {
		return nil, err
	}
	return json.Marshal(fields)
}

// UnmarshalJSON keeps the text until a merge knows which task it belongs to.
func (m *Metrics) UnmarshalJSON(text []byte) error { return m.stored.UnmarshalJSON(text) }

// blocks gives each block's value of the metrics that a comparison tests: the main ones, and those that
// a threshold uses.
func (m *Metrics) blocks(overall report.Metrics, rows int, uses func(string) bool) report.Blocks {
	if len(m.parts) != blockCount {
		return nil
	}
	var blocks report.Blocks
	byCount := map[int][]report.Metrics{}
	for name := range overall {
		if !metric.Decides(name, uses) {
			continue
		}
		count := blockCount
		for count > fewestBlocks && rows < count*metric.RowsNeeded(name) {
			count /= 2
		}
		if byCount[count] == nil {
			byCount[count] = m.byBlock(count)
		}
		if blocks == nil {
			blocks = report.Blocks{}
		}
		blocks[name] = metric.Write(name, byCount[count])
	}
	return blocks
}

// fewestBlocks is the least power of two that can show a difference: eight alike have a p of 0.008.
const fewestBlocks = 8

// byBlock returns the metrics of count blocks, which are joined where that is fewer than there are.
func (m *Metrics) byBlock(count int) []report.Metrics {
	metrics := make([]report.Metrics, count)
	for i := range metrics {
		if count < blockCount {
			metrics[i] = m.join(i, count).Metrics()
		} else if m.parts[i] != nil {
			metrics[i] = m.parts[i].Metrics()
		}
	}
	return metrics
}
