package table

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/rules/suite"
)

const stdinName = "stdin"

// errWait says that the next record is not in memory yet.
var errWait = errors.New("more input is needed")

// cutter returns the next record or io.EOF. Unless it may wait, it returns errWait rather than read.
type cutter func(wait bool) (rawRow, error)

// layout knows where the columns are in the records of one file.
type layout interface {
	columns() []string
	has(column string) bool
	bind(columns []Column) (decoder, error)
}

// file is one open file.
type file struct {
	path, name, format string
	options            *Options
	guesses            *guesses
	closers            []io.Closer

	cut    cutter
	layout layout
	// sniffed says that neither the name nor data.format told the format.
	sniffed bool
	// advice is added to the message about a missing column.
	advice string
	// output says how to write the file again.
	output output
	// size is 0 for a pipe. raw is the stream before any unpacking.
	size int64
	raw  *window

	// ahead holds records that were looked at before their turn, and err what comes after them.
	ahead      []rawRow
	aheadBytes int
	err        error
	lastCount  int
}

// expand puts the matches of a pattern in its place, and checks that every file is there.
func expand(paths []string, copies Copies) ([]string, error) {
	var found []string
	for _, path := range paths {
		if path == "-" {
			if slices.Contains(found, path) {
				return nil, &Error{File: stdinName, Message: "it is named twice, but can be read only once"}
			}
			found = append(found, path)
			continue
		}
		info, err := os.Stat(copies.local(path))
		if err != nil {
			matches, _ := filepath.Glob(path)
			if len(matches) == 0 {
				return nil, pathError(path, err)
			}
			found = append(found, matches...)
			continue
		}
		if info.IsDir() {
			return nil, &Error{File: path, Message: "this is a folder; name a file, or a pattern such as " + filepath.Join(path, "*.jsonl")}
		}
		found = append(found, path)
	}
	return found, nil
}

// Files returns the files that the paths stand for. A path that finds none is kept as it is.
func Files(paths []string) (files []string) {
	for _, path := range paths {
		found, err := expand([]string{path}, nil)
		if err != nil {
			found = []string{path}
		}
		files = append(files, found...)
	}
	return files
}

func pathError(path string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return &Error{File: path, Message: "no such file"}
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return &Error{File: path, Message: "cannot read it: " + err.Error()}
}

// onDisk reports whether a path can be read more than once.
func onDisk(path string) bool {
	info, err := os.Stat(path)
	return path != "-" && err == nil && info.Mode().IsRegular()
}

func openFile(path string, options *Options, guesses *guesses) (*file, error) {
	f := &file{path: path, name: path, options: options, guesses: guesses}
	in := options.Stdin
	if path == "-" {
		f.name = stdinName
		if in == nil {
			return nil, f.fault(0, "there is no standard input here; name a file")
		}
	} else {
		opened, err := os.Open(options.Copies.local(path))
		if err != nil {
			return nil, pathError(path, err)
		}
		in, f.closers = opened, append(f.closers, opened)
	}
	if err := f.start(in); err != nil {
		f.close()
		return nil, err
	}
	return f, nil
}

func (f *file) close() {
	for _, closer := range slices.Backward(f.closers) {
		_ = closer.Close() // nothing was written, so nothing can be lost
	}
	f.closers = nil
}

func (f *file) fault(line int, format string, args ...any) error {
	return &Error{File: f.name, Line: line, Message: fmt.Sprintf(format, args...)}
}

func (f *file) note(line int, format string, args ...any) {
	f.guesses.note(f.fault(line, format, args...).Error())
}

// read returns the records that are at hand, at least one, or else an error. It uses the memory of spare.
func (f *file) read(limit int, spare []rawRow) ([]rawRow, error) {
	if n := min(limit, len(f.ahead)); n > 0 {
		records := append(spare, f.ahead[:n]...)
		if f.ahead = f.ahead[n:]; len(f.ahead) == 0 {
			f.ahead = nil
		}
		return records, nil
	}
	records := slices.Grow(spare, min(limit, f.lastCount+1))
	for size := 0; f.err == nil && len(records) < limit && size < blockBytes; {
		r, err := f.cut(len(records) == 0)
		if err != nil {
			if !errors.Is(err, errWait) {
				f.err = err
			}
			break
		}
		records = append(records, r)
		size += r.size()
	}
	if f.lastCount = max(f.lastCount, len(records)); len(records) == 0 {
		return nil, f.err
	}
	return records, nil
}

// sample yields the first records without using them up. It reads only as far as the caller goes.
func (f *file) sample(yield func(*rawRow) bool) {
	for i := 0; ; i++ {
		if i == len(f.ahead) {
			if f.err != nil || i == sampleRecords || f.aheadBytes >= lookaheadBytes {
				return
			}
			var r rawRow
			if r, f.err = f.cut(true); f.err != nil {
				return
			}
			f.ahead, f.aheadBytes = append(f.ahead, r), f.aheadBytes+r.size()
		}
		if !yield(&f.ahead[i]) {
			return
		}
	}
}

func (f *file) require(column string) error {
	if column == record.Whole || f.layout.has(column) {
		return nil
	}
	if keys, ok := f.layout.(*jsonLayout); ok {
		if found, err := keys.search(column); found || err != nil {
			return err
		}
	}
	names := f.layout.columns()
	if len(names) == 0 {
		return f.fault(0, "there is no column %q, nor any other", column)
	}
	message := fmt.Sprintf("there is no column %q; the columns are %s", column, ListNames(names))
	if near := suite.Nearest(column, names); near != "" {
		message += fmt.Sprintf(" (did you mean %q?)", near)
	}
	if f.advice != "" {
		message += "; " + f.advice
	}
	return f.fault(0, "%s", message)
}

// ListNames quotes names for a message, briefly, since a file's first row may be mistaken for them.
func ListNames(names []string) string {
	const maxNames, maxLength = 20, 40
	var quoted []string
	for _, name := range names[:min(len(names), maxNames)] {
		if runes := []rune(name); len(runes) > maxLength {
			name = string(runes[:maxLength]) + "…"
		}
		quoted = append(quoted, strconv.Quote(name))
	}
	if len(names) > maxNames {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-maxNames))
	}
	return strings.Join(quoted, ", ")
}
