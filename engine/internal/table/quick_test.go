package table

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
)

func openText(t rapid.TB, format, text string, columns []Column) *Source {
	t.Helper()
	source, err := Open([]string{"-"}, Options{Data: suite.Data{Format: format}, Stdin: strings.NewReader(text)})
	if err != nil {
		t.Fatal(err)
	}
	source.Select(columns)
	return source
}

func TestTheShortWaysCutATokenAsItIsParsed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sentence := rapid.StringMatching(`([ \t]?[a-zé]{0,10}([ \t]{1,2}(O|NN|B-PER|\x01)){0,3}[ \r]?\r?\n?){1,3}`).Draw(t, "sentence")
		c := &conll{window: &window{ends: rapid.SampledFrom([]lineEnds{lfEnds, crlfEnds, crEnds}).Draw(t, "ends")}}
		end, next, _ := c.ends.find(sentence, true)
		want, wantOK := parseToken(sentence[:end])
		var got token
		if rest, ok := c.cutToken(sentence, &got); got != want || ok != wantOK || rest != sentence[next:] {
			t.Fatalf("got %q, %t before %q; want %q, %t before %q", got, ok, rest, want, wantOK, sentence[next:])
		}
	})
}

func TestSpanColumnsGiveTheEntitiesThatARunReads(t *testing.T) {
	spansOf := func(t *rapid.T, sentence string, columns []Column) []sdk.Entity {
		chunk, err := openText(t, CoNLL, sentence, columns).Next(1)
		if err != nil {
			t.Fatal(err)
		}
		rows, err := chunk.Decode(nil)
		if err != nil {
			t.Fatal(err)
		}
		if spans, areRead := rows[0].Values[1].([]sdk.Entity); areRead {
			return spans
		}
		item := record.Item{Inputs: []string{record.Written(rows[0].Values[0])}, Expected: rows[0].Values[1]}
		if err := record.TaskNamed("ner").Expect(&item); err != nil {
			t.Fatal(err)
		}
		return append([]sdk.Entity(nil), item.Spans...)
	}
	rapid.Check(t, func(t *rapid.T) {
		sentence := rapid.StringMatching("((é|ab|\u00a0c|-) (O|O|B-PER|I-PER|S-LOC|LOC|B-O|B-B-PER)\n){1,8}").Draw(t, "sentence")
		got, want := spansOf(t, sentence, SpanColumns()), spansOf(t, sentence, []Column{{Name: "text"}, {Name: "entities"}})
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestABorrowedChunkStaysWholeUntilItIsReleased(t *testing.T) {
	const rows = 60_000
	for format, pattern := range map[string]string{PlainText: "this is línea-%d\r\n\n", CoNLL: "this O\nis O\nlínea-%d B-X\n\n"} {
		var text strings.Builder
		for number := range rows {
			fmt.Fprintf(&text, pattern, number+1)
		}
		source, linesARow := openText(t, format, text.String(), []Column{{Name: "text"}}), strings.Count(pattern, "\n")
		// Every tenth chunk is held while the rest of the file is read.
		var held []*Chunk
		for count := 0; ; count++ {
			chunk, err := source.Borrow(3000)
			if errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				t.Fatal(err)
			}
			if count%10 == 9 {
				held = append(held, chunk)
			} else {
				chunk.Release()
			}
		}
		if len(held) < 2 {
			t.Fatalf("%s: only %d chunks were held", format, len(held))
		}
		for _, chunk := range held {
			decoded, err := chunk.Decode(nil)
			if err != nil {
				t.Fatal(err)
			}
			for _, row := range decoded {
				if row.Values[0] != fmt.Sprint("this is línea-", row.Number) || row.Line != (row.Number-1)*linesARow+1 {
					t.Fatalf("%s: row %d is %q, on line %d", format, row.Number, row.Values[0], row.Line)
				}
			}
		}
	}
}
