package table

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/jostle/jostle/rules/suite"
)

func write(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// readRows reads the named columns of every row, all of which must be there.
func readRows(paths []string, options Options, names ...string) (rows []Row, notes []string, err error) {
	source, err := Open(paths, options)
	if err != nil {
		return nil, nil, err
	}
	defer source.Close()
	var columns []Column
	for _, name := range names {
		if err := source.Require(name); err != nil {
			return nil, nil, err
		}
		columns = append(columns, Column{Name: name})
	}
	source.Select(columns)
	for {
		chunk, err := source.Next(7)
		if errors.Is(err, io.EOF) {
			return rows, source.Notes(), nil
		} else if err != nil {
			return rows, nil, err
		}
		decoded, err := chunk.Decode(nil)
		chunk.Release()
		if rows = append(rows, decoded...); err != nil {
			return rows, nil, err
		}
	}
}

func valuesOf(rows []Row) [][]any {
	var values [][]any
	for _, row := range rows {
		values = append(values, row.Values)
	}
	return values
}

// sample is a file with what it should read as, or with a part of the error that it should give.
type sample struct {
	name, file, content string
	data                suite.Data
	columns             []string
	want                [][]any
	note, err           string
	// needsName says that only the file's extension tells its format.
	needsName bool
}

// check reads each sample from a file, and from a pipe that gives one byte at a time.
func check(t *testing.T, samples []sample) {
	for _, s := range samples {
		if s.columns == nil {
			s.columns = []string{"text", "label"}
		}
		t.Run(s.name, func(t *testing.T) {
			s.check(t, write(t, s.file, s.content), Options{Data: s.data})
			if !s.needsName && s.err == "" {
				s.check(t, "-", Options{Data: s.data, Stdin: iotest.OneByteReader(strings.NewReader(s.content))})
			}
		})
	}
}

func (s *sample) check(t *testing.T, path string, options Options) {
	rows, notes, err := readRows([]string{path}, options, s.columns...)
	switch {
	case s.err != "":
		if err == nil || !strings.Contains(err.Error(), s.err) {
			t.Errorf("got %q and the error %v, want an error with %q", valuesOf(rows), err, s.err)
		}
	case err != nil:
		t.Error(err)
	case !reflect.DeepEqual(valuesOf(rows), s.want):
		t.Errorf("%s: got %.200q, want %.200q", path, valuesOf(rows), s.want)
	case (s.note == "") != (len(notes) == 0) || !strings.Contains(strings.Join(notes, "\n"), s.note):
		t.Errorf("got the notes %q, want %q", notes, s.note)
	}
}

func TestSeveralFiles(t *testing.T) {
	a := write(t, "a.csv", "text,label\none,1\n\n\"two\nlines\",0\nthree,1\n")
	b := write(t, "b.jsonl", "\n{\"Label\": 0, \"text\": \"four\"}\n")
	rows, _, err := readRows([]string{a, "-", b}, Options{Stdin: strings.NewReader("label\ttext\n1\tpiped\n")}, "text")
	want := []Row{{1, a, 2, []any{"one"}}, {2, a, 4, []any{"two\nlines"}}, {3, a, 6, []any{"three"}}, {4, "stdin", 2, []any{"piped"}}, {5, b, 2, []any{"four"}}}
	if err != nil || !reflect.DeepEqual(rows, want) {
		t.Errorf("got %v, %v", rows, err)
	}
}

func TestLaterFileIsCheckedBeforeTheFirstRow(t *testing.T) {
	a, b := write(t, "a.csv", "text,label\none,1\n"), write(t, "b.csv", "text,lable\ntwo,1\n")
	rows, _, err := readRows([]string{a, b}, Options{}, "label")
	if len(rows) > 0 || err == nil || !strings.Contains(err.Error(), `b.csv: there is no column "label"`) {
		t.Errorf("got %v, %v", rows, err)
	}
}

func TestPaths(t *testing.T) {
	dir := filepath.Dir(write(t, "a [1].txt", "one\n"))
	if err := os.WriteFile(filepath.Join(dir, "b.txt"), []byte("two\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	for name, count := range map[string]int{"*.txt": 2, "a [1].txt": 1} {
		if rows, _, err := readRows([]string{filepath.Join(dir, name)}, Options{}, "text"); err != nil || len(rows) != count {
			t.Errorf("%s: got %v, %v", name, rows, err)
		}
	}
	for want, paths := range map[string][]string{
		"no such file": {filepath.Join(dir, "b.txt"), "gone.csv"}, "folder": {dir}, "only once": {"-", "-"}, "no data": nil, "no standard input": {"-"},
	} {
		if _, err := Open(paths, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", paths, err, want)
		}
	}
}

func TestNextDoesNotWaitForASlowPipe(t *testing.T) {
	in, out := io.Pipe()
	defer out.Close()
	go func() { _, _ = io.WriteString(out, `{"text": "first"}`+"\n") }()
	source, err := Open([]string{"-"}, Options{Stdin: in})
	if err != nil || !source.Has("text") {
		t.Fatal(err)
	}
	if chunk, err := source.Next(100); err != nil || chunk.Len() != 1 {
		t.Fatal(chunk, err)
	}
}

func TestReadErrorIsNotAnEnd(t *testing.T) {
	in := io.MultiReader(strings.NewReader("{\"text\": \"a\"}\n"), iotest.ErrReader(errors.New("disk gone")))
	if _, _, err := readRows([]string{"-"}, Options{Stdin: in}, "text"); err == nil || !strings.Contains(err.Error(), "disk gone") {
		t.Errorf("got %v", err)
	}
}
