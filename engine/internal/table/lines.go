package table

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// runBytes of lines have their encoding checked at once, which is several times as fast as line by line.
const runBytes = 8 << 10

// lines reads plain text, one input a line.
type lines struct {
	*namedLayout
	*window
	keepsBlank bool
	// run holds whole lines of valid text that have left the window, and runLine the number of its first.
	run     string
	runLine int
	// singly is how many lines are still to be cut one by one, since something among them is not plain.
	singly int
}

func (f *file) startLines(w *window) {
	names := []string{"text"}
	if len(f.options.Data.Columns) == 1 {
		names = f.options.Data.Columns
	}
	f.advice = "the file was read as plain text, one input a line: data.columns names its column, and data.format reads it another way"
	l := &lines{namedLayout: &namedLayout{file: f, names: names}, window: w, keepsBlank: f.options.KeepBlankLines}
	f.layout, f.cut, f.output.row = l, l.cut, f.appendLine
}

func (l *lines) cut(wait bool) (rawRow, error) {
	for {
		if l.run == "" && !l.takeRun() {
			if r, err := l.nextLine(wait); err != nil || l.keepsBlank || !isBlank(r.text) {
				return r, err
			}
			continue
		}
		end := strings.IndexByte(l.run, '\n')
		text := strings.TrimSuffix(l.run[:end], "\r")
		l.run, l.runLine = l.run[end+1:], l.runLine+1
		if l.keepsBlank || !isBlank(text) {
			return rawRow{text: text, line: l.runLine - 1}, nil
		}
	}
}

// takeRun leaves the line that settles the encoding, or has a fault, to window.take.
func (l *lines) takeRun() bool {
	if l.singly > 0 || l.ends == crEnds {
		l.singly--
		return false
	}
	run := l.rest[:min(len(l.rest), runBytes)]
	count := strings.Count(run, "\n")
	if count == 0 {
		return false
	}
	run = run[:strings.LastIndexByte(run, '\n')+1]
	if isPlain := isASCII(run) || l.charset == utf8Charset && utf8.ValidString(run); !isPlain {
		l.singly = count - 1
		return false
	}
	l.run, l.runLine = run, l.window.line
	l.rest, l.window.line = l.rest[len(run):], l.window.line+count
	return true
}

// bind has a short way for the whole line.
func (l *lines) bind(columns []Column) (decoder, error) {
	decode, err := l.namedLayout.bind(columns)
	if err != nil || !slices.Equal(l.bound, []place{{index: 0}}) {
		return decode, err
	}
	return func(r *rawRow, values []any) error {
		values[0] = r.text
		return nil
	}, nil
}
