package table

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jostle/jostle/sdk"
)

// SpanColumns selects a CoNLL file's text and entities. The entities are a []sdk.Entity in bytes if they
// need no tidying, which spares building an object for each and reading it back.
func SpanColumns() []Column { return []Column{{Name: "text"}, {Name: "\x00spans"}} }

// conllLayout also serves SpanColumns.
type conllLayout struct {
	*namedLayout
	conll *conll
}

func (l conllLayout) bind(columns []Column) (decoder, error) {
	if !slices.Equal(columns, SpanColumns()) {
		return l.namedLayout.bind(columns)
	}
	return func(r *rawRow, values []any) error {
		text, spans, err := l.conll.read(r)
		values[0], values[1] = text, spans
		if slices.ContainsFunc(spans, func(span sdk.Entity) bool { return needsTidying(span, text) }) {
			values[1] = asObjects(spans, text)
		}
		return err
	}, nil
}

// needsTidying reports whether a span has space at its ends, or a label that is itself a tag.
func needsTidying(span sdk.Entity, text string) bool {
	isTrimmed := func(s string) bool { return s != "" && len(strings.TrimSpace(s)) == len(s) }
	return isAnyTag(span.Label) || !isTrimmed(span.Label) || !isTrimmed(text[span.Start:span.End])
}

// asObjects gives spans, which are in order, as a data file would: in code points.
func asObjects(spans []sdk.Entity, text string) []any {
	objects, done, points := make([]any, len(spans)), 0, 0
	pointsAt := func(offset int) float64 {
		done, points = offset, points+utf8.RuneCountInString(text[done:offset])
		return float64(points)
	}
	for i, span := range spans {
		objects[i] = map[string]any{"label": span.Label, "start": pointsAt(span.Start), "end": pointsAt(span.End)}
	}
	return objects
}
