package text

import (
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/jostle/jostle/engine/report"
)

// page lays out lines within a width.
type page struct {
	Options
	data report.Data
	out  strings.Builder
}

func (p *page) paint(style Style, text string) string {
	if p.Paint == nil || style == 0 || text == "" {
		return text
	}
	return p.Paint(style, text)
}

func (p *page) line(text string) {
	// GitHub Actions takes a line of the log that starts with two colons for a command.
	if strings.HasPrefix(strings.TrimLeft(text, " "), "::") {
		text = strings.Replace(text, "::", `\x3a:`, 1)
	}
	p.out.WriteString(strings.TrimRight(text, " ") + "\n")
}

// gap leaves one empty line, however often it is called.
func (p *page) gap() {
	if p.out.Len() > 0 && !strings.HasSuffix(p.out.String(), "\n\n") {
		p.out.WriteByte('\n')
	}
}

// hang writes text after lead, wrapped at spaces.
func (p *page) hang(lead string, style Style, text string) {
	for i, line := range wrap(strings.Split(text, " "), " ", p.Width-width(lead), p.Width-p.indent(lead)) {
		if i == 1 {
			lead = strings.Repeat(" ", p.indent(lead))
		}
		p.line(lead + p.paint(style, line))
	}
}

// flow writes items after lead, breaking lines only between them. With no items it writes nothing.
func (p *page) flow(lead, separator string, items []string) {
	if len(items) == 0 {
		return
	}
	for i, line := range wrap(items, separator, p.Width-width(lead), p.Width-p.indent(lead)) {
		if i == 1 {
			lead = strings.Repeat(" ", p.indent(lead))
		}
		p.line(lead + line)
	}
}

func (p *page) indent(lead string) int {
	if width(lead) > p.Width/4 {
		return 6
	}
	return width(lead)
}

// wrap joins items into lines, the first of which has room of its own.
func wrap(items []string, separator string, room, laterRoom int) []string {
	var lines []string
	start, used := 0, 0
	for i, item := range items {
		if used += width(item); used > room && i > start {
			lines = append(lines, strings.Join(items[start:i], separator))
			start, used, room = i, width(item), laterRoom
		}
		used += len(separator)
	}
	return append(lines, strings.Join(items[start:], separator))
}

// width counts the columns that text takes, leaving out the colour sequences of a Paint.
func width(text string) int {
	columns := 0
	for {
		plain, rest, found := strings.Cut(text, "\x1b[")
		columns += uniseg.StringWidth(plain)
		if !found {
			return columns
		}
		_, text, _ = strings.Cut(rest, "m")
	}
}

func pad(text string, columns int, right bool) string {
	space := strings.Repeat(" ", max(0, columns-width(text)))
	if right {
		return space + text
	}
	return text + space
}

// table has aligned columns and then a free one, which the last header names.
type table struct {
	header []string
	right  []int
	// optional, if not zero, is a column to drop on a narrow page, or if it is empty.
	optional int
	rows     []tableRow
}

type tableRow struct {
	cells []string
	// tail and remark follow the cells, or go under them if they do not fit.
	tail, remark string
}

func (p *page) table(t table) {
	if len(t.rows) == 0 {
		return
	}
	last := len(t.header) - 1
	header := tableRow{tail: p.paint(Faint, t.header[last])}
	for _, name := range t.header[:last] {
		header.cells = append(header.cells, p.paint(Faint, name))
	}
	rows := append([]tableRow{header}, t.rows...)
	widths, total := make([]int, last), 0
	for _, row := range rows {
		for i, cell := range row.cells {
			widths[i] = max(widths[i], width(cell))
		}
	}
	for _, w := range widths {
		total += w + 2
	}
	const shortRemark = 24
	// The optional column goes if that keeps a gate, with its figure, on one line.
	narrow := t.optional > 0 && slices.ContainsFunc(rows, func(row tableRow) bool {
		over := total + width(row.tail) - p.Width
		if row.remark != "" && width(row.remark) <= shortRemark {
			over += 2 + width(row.remark)
		}
		return over > 0 && (over <= widths[t.optional]+2 || total > p.Width)
	})
	unused := t.optional > 0 && !slices.ContainsFunc(t.rows, func(row tableRow) bool {
		return t.optional < len(row.cells) && row.cells[t.optional] != ""
	})
	p.gap()
	for _, row := range rows {
		line := ""
		for i, cell := range row.cells {
			if i != t.optional || !narrow && !unused {
				line += pad(cell, widths[i], slices.Contains(t.right, i)) + "  "
			}
		}
		p.tableLine(line, row, strings.Repeat(" ", widths[0]+4))
	}
}

func (p *page) tableLine(line string, row tableRow, indent string) {
	if row.tail != "" && width(line+row.tail) > p.Width {
		p.line(line)
		line = indent
	}
	if row.tail != "" {
		line += row.tail + "  "
	}
	if row.remark == "" || width(line+row.remark) <= p.Width {
		p.line(line + p.paint(Faint, row.remark))
		return
	}
	p.line(line)
	p.hang(indent, Faint, row.remark)
}
