package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
)

// The files of a run's folder that every view is drawn from.
const (
	ReportFile = "report.json"
	CasesFile  = "cases.jsonl"
	RowsFile   = "rows.jsonl"
)

// PartialDir is the folder, within that of a complete run, for a later run that did not finish.
const PartialDir = "partial"

// Unfinished returns the path of the PartialDir in a run's folder, or "" if no partial run is there.
func Unfinished(dir string) string {
	path := filepath.Join(dir, PartialDir)
	if m, _ := ReadMatrix(path); m != nil && m.Partial != "" {
		return path
	}
	if r, err := Read(path); err != nil || r.Partial == "" {
		return ""
	}
	return path
}

// Read reads the report in a run's folder. It refuses a later version of the format.
func Read(dir string) (*Report, error) {
	path := filepath.Join(dir, ReportFile)
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is a file: name the folder that `jostle run --out` wrote", dir)
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s has no %s: name a folder that `jostle run --out` wrote", dir, ReportFile)
	}
	if err != nil {
		return nil, err
	}
	r, err := parseReport(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}

func parseReport(data []byte) (*Report, error) {
	data = bytes.TrimPrefix(data, byteOrderMark)
	// The version is read alone, since a later format may give other fields other types.
	var head struct {
		Version int `json:"version"`
	}
	if err := json.Unmarshal(data, &head); err != nil {
		return nil, damaged(err)
	}
	if head.Version > Version {
		return nil, laterVersion(head.Version)
	}
	var r Report
	if err := decode(data, &r); err != nil {
		return nil, damaged(err)
	}
	if r.Version < 1 || r.Task == "" {
		if names := cellNames(data); len(names) > 0 {
			return nil, fmt.Errorf("it is of a matrix, and one run is needed here: name the folder of a cell within, such as %s", names[0])
		}
		return nil, errors.New("it has no version or no task, so it is not a jostle report: name a folder that `jostle run --out` wrote")
	}
	return &r, nil
}

// Cases reads cases.jsonl in a run's folder, anew each time it is ranged over. An error ends it.
func Cases(dir string) iter.Seq2[Case, error] { return readLines(filepath.Join(dir, CasesFile)) }

// Rows is like Cases for rows.jsonl, which not every run has.
func Rows(dir string) iter.Seq2[Case, error] { return readLines(filepath.Join(dir, RowsFile)) }

func readLines(path string) iter.Seq2[Case, error] {
	return func(yield func(Case, error) bool) {
		file, err := os.Open(path)
		if err != nil {
			yield(Case{}, err)
			return
		}
		defer file.Close()
		parseCases(path, file)(yield)
	}
}

func parseCases(name string, source io.Reader) iter.Seq2[Case, error] {
	return func(yield func(Case, error) bool) {
		lines := bufio.NewReaderSize(source, 64<<10)
		for number := 1; ; number++ {
			line, readErr := lines.ReadBytes('\n')
			if readErr != nil && readErr != io.EOF {
				yield(Case{}, fmt.Errorf("%s: %w", name, readErr))
				return
			}
			if line = bytes.TrimSpace(bytes.TrimPrefix(line, byteOrderMark)); len(line) > 0 {
				c, err := parseCase(line)
				if err != nil {
					yield(Case{}, fmt.Errorf("%s:%d: %w", name, number, damaged(err)))
					return
				}
				if !yield(c, nil) {
					return
				}
			}
			if readErr != nil {
				return
			}
		}
	}
}

func parseCase(line []byte) (Case, error) {
	var c Case
	if err := decode(line, &c); err != nil {
		return c, err
	}
	if c.Row < 1 {
		return c, errors.New("the case has no row")
	}
	return c, nil
}

// UnmarshalJSON leaves out a metric that is null, which would otherwise read as zero.
func (m *Metrics) UnmarshalJSON(data []byte) error {
	var values map[string]*float64
	if err := json.Unmarshal(data, &values); err != nil || values == nil {
		return err
	}
	*m = make(Metrics, len(values))
	for name, value := range values {
		if value != nil {
			(*m)[name] = *value
		}
	}
	return nil
}

var byteOrderMark = []byte("\ufeff")

// decode keeps numbers in outputs as they were written, so that a long id loses no digit.
func decode(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(into); err != nil {
		return err
	}
	if len(bytes.TrimSpace(data[decoder.InputOffset():])) > 0 {
		return errors.New("text follows the record")
	}
	return nil
}

func laterVersion(version int) error {
	return fmt.Errorf("its format is version %d and this jostle reads up to version %d: upgrade jostle", version, Version)
}

func damaged(err error) error {
	return fmt.Errorf("it is damaged or not jostle's (%w): run the suite again with --out", err)
}
