//go:build integration

package speech

import (
	"testing"

	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

func BenchmarkScoring(b *testing.B) {
	s, err := stages{hears: true}.newScorer(task.Config{HasExpected: true, Recorded: true})
	if err != nil {
		b.Fatal(err)
	}
	for _, name := range []string{"pairs.tsv", "long_pair.tsv"} {
		rows := readRows(b, name)
		b.Run(name, func(b *testing.B) {
			item := new(task.Item)
			totals := s.NewTotals(nil)
			for i := 0; b.Loop(); i++ {
				*item = task.Item{Item: record.Item{Expected: rows[i%len(rows)][1], Answer: sdk.Answer{Output: rows[i%len(rows)][2]}}}
				if s.Expect(item) != nil || s.Read(item) != nil {
					b.Fatal("a row was refused")
				}
				totals.Add(item)
			}
		})
	}
}
