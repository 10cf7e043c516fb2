package table

import (
	"slices"

	"github.com/jostle/jostle/rules/record"
)

// namedLayout is a fixed list of columns. A record has values, or cells in its text, or is one cell.
type namedLayout struct {
	file  *file
	names []string
	// line is that of the header.
	line int
	// dialect is set where the text holds cells.
	dialect *dialect
	// parse is set where the text stands for values in some other way.
	parse func(*rawRow) ([]any, error)
	// bound are the places that were selected last.
	bound []place
}

// place is where a selected column is: the index of a name, and a path within its value.
type place struct {
	index  int
	within string
	whole  bool
}

func (l *namedLayout) columns() []string {
	return slices.DeleteFunc(slices.Clone(l.names), func(name string) bool { return name == "" })
}

func (l *namedLayout) find(column string) (p place, twice bool) {
	if column == record.Whole {
		return place{whole: true}, false
	}
	p.index, p.within, twice = record.Find(column, l.names)
	return p, twice
}

func (l *namedLayout) has(column string) bool {
	p, _ := l.find(column)
	if p.index < 0 || p.within == "" {
		return p.index >= 0
	}
	var outer [1]any
	for r := range l.file.sample {
		if l.decode(r, []place{{index: p.index}}, outer[:]) == nil {
			if _, ok, _ := record.Reach(outer[0], p.within); ok {
				return true
			}
		}
	}
	return false
}

func (l *namedLayout) bind(columns []Column) (decoder, error) {
	places := make([]place, len(columns))
	for i, column := range columns {
		var twice bool
		if places[i], twice = l.find(column.Name); twice {
			return nil, l.file.fault(l.line, "more than one column is named %q; rename one, or set data.header_line and name them all in data.columns", column.Name)
		}
	}
	l.bound = places
	return func(r *rawRow, values []any) error { return l.decode(r, places, values) }, nil
}

// unreadCell returns the fault of a cell at one of the places, where a reader gave an error for its value.
func (l *namedLayout) unreadCell(r *rawRow, places []place) error {
	for i, value := range r.values {
		err, unread := value.(error)
		if unread && slices.ContainsFunc(places, func(p place) bool { return p.whole || p.index == i }) {
			return l.file.fault(r.line, "%v", err)
		}
	}
	return nil
}

func (l *namedLayout) decode(r *rawRow, places []place, values []any) (err error) {
	var buffer [16]string
	cells, given := buffer[:0], r.values
	switch {
	case l.parse != nil:
		if given, err = l.parse(r); err != nil {
			return err
		}
	case l.dialect != nil:
		cells = l.dialect.split(cells, r.text, r.quoted)
	default:
		cells = append(cells, r.text)
	}
	if err := l.unreadCell(r, places); err != nil {
		return err
	}
	at := func(i int) any {
		switch {
		case i < 0:
			return nil
		case i < len(given):
			return given[i]
		case given == nil && i < len(cells):
			return cells[i]
		}
		return ""
	}
	for i, p := range places {
		switch {
		case p.whole:
			row := make(map[string]any, len(l.names))
			for j, name := range l.names {
				if name != "" {
					row[name] = at(j)
				}
			}
			values[i] = row
		case p.within == "":
			values[i] = at(p.index)
		default:
			var twice bool
			if values[i], _, twice = record.Reach(at(p.index), p.within); twice {
				return l.file.keyTwice(r, p.within)
			}
		}
	}
	return nil
}
