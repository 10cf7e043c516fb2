package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// OutputsFile has, in the folder of a matrix's cell, a line for each row that a test judged.
const OutputsFile = "outputs.jsonl"

// Outputs is like Cases for outputs.jsonl.
func Outputs(dir string) iter.Seq2[Case, error] { return readLines(filepath.Join(dir, OutputsFile)) }

// Matrix sets several runs side by side: the cells of a suite's [matrix], or any runs that are compared.
type Matrix struct {
	Version int    `json:"version"`
	Suite   string `json:"suite,omitempty"`
	// Verdict is the worst cell's, and empty for a shard.
	Verdict Verdict `json:"verdict,omitempty"`
	// Partial, if set, is why a cell did not finish.
	Partial string `json:"partial,omitempty"`
	Cells   []Cell `json:"cells"`
	// Differences are those between two cells that are more than chance.
	Differences []Difference `json:"differences"`
	// Notes say which cells could not be compared case by case, and why.
	Notes []string `json:"notes,omitempty"`
}

// Cell is one run of a matrix.
type Cell struct {
	// Name is also that of its folder, within the matrix's.
	Name string `json:"name"`
	// Set has the keys of the suite that make the cell.
	Set    map[string]any `json:"set"`
	Report *Report        `json:"report"`
	// Cases and Outputs read the cell's cases.jsonl and outputs.jsonl. Either may be nil.
	Cases   iter.Seq2[Case, error] `json:"-"`
	Outputs iter.Seq2[Case, error] `json:"-"`
}

// NewMatrix gives the cells their verdict and tests the differences between them.
func NewMatrix(cells []Cell) (*Matrix, error) {
	if len(cells) == 0 {
		return nil, errors.New("a matrix needs a cell")
	}
	m := &Matrix{Version: Version, Suite: cells[0].Report.Suite, Cells: cells, Differences: []Difference{}}
	// The order is that of the exit codes.
	rank := func(v Verdict) int { return slices.Index([]Verdict{"", Pass, Fail, Skip, Error}, v) }
	for _, cell := range cells {
		verdict := cell.Report.Verdict
		if cell.Report.Partial != "" {
			if verdict = Error; m.Partial == "" {
				m.Partial = cell.Name + ": " + cell.Report.Partial
			}
		}
		if rank(verdict) > rank(m.Verdict) {
			m.Verdict = verdict
		}
	}
	return m, m.findDifferences()
}

// WriteJSON writes the matrix as its report.json has it.
func (m *Matrix) WriteJSON(w io.Writer) error {
	stored := *m
	stored.Cells = slices.Clone(m.Cells)
	for i, cell := range m.Cells {
		stored.Cells[i].Set, stored.Cells[i].Report = finiteValue(cell.Set).(map[string]any), cell.Report.stored()
	}
	return encode(w, &stored, "  ")
}

// ReadMatrix reads the folder of a matrix, taking each cell's report from the cell's own folder. It
// returns nil, and no error, if the folder holds anything else, for Read to read or to explain.
func ReadMatrix(dir string) (*Matrix, error) {
	path := filepath.Join(dir, ReportFile)
	data, _ := os.ReadFile(path)
	if data = bytes.TrimPrefix(data, byteOrderMark); len(cellNames(data)) == 0 {
		return nil, nil
	}
	var m Matrix
	err := decode(data, &m)
	if m.Version > Version {
		return nil, fmt.Errorf("%s: %w", path, laterVersion(m.Version))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, damaged(err))
	}
	for i := range m.Cells {
		cell := &m.Cells[i]
		if !filepath.IsLocal(cell.Name) || cell.Name == "." || strings.ContainsAny(cell.Name, `/\`) {
			return nil, fmt.Errorf("%s: %w", path, damaged(fmt.Errorf("%q cannot name a cell", cell.Name)))
		}
		folder := filepath.Join(dir, cell.Name)
		if cell.Report, err = Read(folder); err != nil {
			return nil, err
		}
		cell.Cases, cell.Outputs = Cases(folder), Outputs(folder)
	}
	return &m, nil
}

// cellNames returns nothing unless data is the report.json of a matrix.
func cellNames(data []byte) (names []string) {
	var head struct {
		Cells []struct {
			Name string `json:"name"`
		} `json:"cells"`
	}
	if json.Unmarshal(data, &head) != nil {
		return nil
	}
	for _, cell := range head.Cells {
		names = append(names, cell.Name)
	}
	return names
}
