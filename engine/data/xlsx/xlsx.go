// Package xlsx reads Excel workbooks for the engine.
package xlsx

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/jostle/jostle/engine/data"
)

const (
	// maxUnpackedBytes is the size of all the parts of a workbook, which are held in memory.
	maxUnpackedBytes = 512 << 20
	// maxDepth is the nesting of its XML.
	maxDepth = 200
)

// Format reads the sheet that data.sheet names, or else the first visible one with a table.
// A number keeps all its digits however it is shown; a date reads as it is shown; a formula gives the
// value that was saved with it, and an error if there is none.
func Format() data.Format {
	return data.Format{Name: "xlsx", Extensions: []string{".xlsx", ".xlsm"}, Open: open}
}

// reader goes through a sheet twice in step, for the stored values and for those that Excel shows.
type reader struct {
	book          *excelize.File
	stored, shown *excelize.Rows
	unsaved       unsaved
	row           int
}

func open(file data.File) (_ data.Reader, err error) {
	defer contain(&err)
	archive, err := zip.NewReader(file, file.Size)
	if err != nil {
		return nil, damaged(err)
	}
	formulas, err := checkArchive(archive)
	if err != nil {
		return nil, err
	}
	r := &reader{}
	// Equal limits keep every part in memory, so that no temporary file can be left behind.
	options := excelize.Options{UnzipSizeLimit: maxUnpackedBytes, UnzipXMLSizeLimit: maxUnpackedBytes, ShortDatePattern: "yyyy-mm-dd"}
	if r.book, err = excelize.OpenReader(io.NewSectionReader(file, 0, file.Size), options); err != nil {
		return nil, damaged(err)
	}
	sheet, err := r.pickSheet(file)
	if err != nil {
		return nil, err
	}
	if r.unsaved, err = unsavedIn(archive, sheet, formulas); err != nil {
		return nil, damaged(err)
	}
	if r.stored, err = r.book.Rows(sheet); err == nil {
		r.shown, err = r.book.Rows(sheet)
	}
	if err != nil {
		return nil, damaged(err)
	}
	return r, nil
}

func damaged(err error) error {
	return fmt.Errorf("this is not a sound xlsx workbook (%w); save it again from its spreadsheet, or set data.format", err)
}

// contain turns a panic of the library, on a file that it did not foresee, into an error.
func contain(err *error) {
	if cause := recover(); cause != nil {
		*err = damaged(fmt.Errorf("%v", cause))
	}
}

// checkArchive reads the XML through once, since the library takes a fault in it for the end of a sheet.
// It returns the formulas that may have no value, by the name of their part.
func checkArchive(archive *zip.Reader) (map[string]*formulaFinder, error) {
	if !slices.ContainsFunc(archive.File, func(part *zip.File) bool { return strings.HasPrefix(part.Name, "xl") }) {
		return nil, errors.New("this is a zip archive but not an xlsx workbook; unpack it, or save it as xlsx or CSV")
	}
	var total uint64
	for _, part := range archive.File {
		if total += min(part.UncompressedSize64, maxUnpackedBytes+1); total > maxUnpackedBytes {
			return nil, fmt.Errorf("the workbook unpacks to over %d MiB, which is the limit; save the sheet as CSV", maxUnpackedBytes>>20)
		}
	}
	formulas := map[string]*formulaFinder{}
	for _, part := range archive.File {
		if strings.HasSuffix(path.Dir(part.Name), "worksheets") && path.Ext(part.Name) == ".xml" || path.Base(part.Name) == "sharedStrings.xml" {
			finder := &formulaFinder{missing: unsaved{}, zeros: unsaved{}}
			if err := checkXML(part, finder.see); err != nil {
				return nil, damaged(fmt.Errorf("%s: %w", part.Name, err))
			}
			if len(finder.missing)+len(finder.zeros) > 0 {
				formulas[path.Base(part.Name)] = finder
			}
		}
	}
	return formulas, nil
}

func checkXML(part *zip.File, visit func(xml.Token)) error {
	in, err := part.Open()
	if err != nil {
		return err
	}
	defer in.Close()
	for decoder, depth := xml.NewDecoder(in), 0; depth <= maxDepth; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		visit(token)
		switch token.(type) {
		case xml.StartElement:
			depth++
		case xml.EndElement:
			depth--
		}
	}
	return fmt.Errorf("nested more than %d deep", maxDepth)
}

func (r *reader) pickSheet(file data.File) (string, error) {
	sheets := r.book.GetSheetList()
	if file.Sheet != "" {
		for _, sheet := range sheets {
			if strings.EqualFold(strings.TrimSpace(sheet), strings.TrimSpace(file.Sheet)) {
				return sheet, nil
			}
		}
		if n, err := strconv.Atoi(file.Sheet); err == nil && n >= 1 && n <= len(sheets) {
			return sheets[n-1], nil
		}
		return "", fmt.Errorf("data.sheet is %q, but the sheets are %q", file.Sheet, sheets)
	}
	used := slices.DeleteFunc(sheets, func(sheet string) bool { return !r.hasRows(sheet, 1) })
	if len(used) == 0 {
		return "", errors.New("every visible sheet is empty; data.sheet can name a hidden one")
	}
	// A sheet of a single row is a cover.
	sheet := used[max(0, slices.IndexFunc(used, func(sheet string) bool { return r.hasRows(sheet, 2) }))]
	if len(used) > 1 && file.Note != nil {
		file.Note(fmt.Sprintf("of the sheets %q only %q is read; data.sheet picks another", used, sheet))
	}
	return sheet, nil
}

// hasRows reports whether a sheet is visible and has at least n rows that are not empty.
func (r *reader) hasRows(sheet string, n int) bool {
	rows, err := r.book.Rows(sheet)
	if visible, _ := r.book.GetSheetVisible(sheet); err != nil || !visible {
		return false
	}
	defer rows.Close()
	for n > 0 && rows.Next() {
		if cells, err := rows.Columns(); len(cells) > 0 || err != nil {
			n--
		}
	}
	return n == 0
}

func (r *reader) Columns() []string { return nil }

func (r *reader) Next() (_ []any, err error) {
	defer contain(&err)
	if !r.stored.Next() || !r.shown.Next() {
		if err := errors.Join(r.stored.Error(), r.shown.Error()); err != nil {
			return nil, damaged(err)
		}
		return nil, io.EOF
	}
	stored, storedErr := r.stored.Columns(excelize.Options{RawCellValue: true})
	shown, shownErr := r.shown.Columns(excelize.Options{ShortDatePattern: "yyyy-mm-dd"})
	if err := errors.Join(storedErr, shownErr); err != nil {
		return nil, damaged(err)
	}
	values := make([]any, len(stored))
	for i, cell := range stored {
		if values[i] = cell; i < len(shown) && shown[i] != cell {
			values[i] = choose(cell, shown[i])
		}
	}
	r.row++
	return r.unsaved.mark(values, r.row), nil
}

// choose keeps the stored value, unless the format gives it its meaning: a truth value, a date, a time
// or a code with leading zeros.
func choose(stored, shown string) string {
	n, err := strconv.ParseFloat(stored, 64)
	if err != nil {
		return stored
	}
	groups := strings.FieldsFunc(shown, func(r rune) bool { return r < '0' || r > '9' })
	isDate := n >= 0 && (len(groups) > 1 && strings.ContainsAny(shown, "/:-") && !strings.Contains(shown, "E-") ||
		strings.Count(shown, ".") == 2 && len(groups) == 3 || slices.ContainsFunc(months, func(month string) bool { return strings.Contains(shown, month) }))
	if shown == "TRUE" || shown == "FALSE" || isDate || strings.TrimLeft(shown, "0") == stored {
		return shown
	}
	if strings.Trim(stored, "-0123456789") == "" {
		return stored
	}
	return strconv.FormatFloat(n, 'f', -1, 64)
}

var months = []string{"Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"}

func (r *reader) Close() error {
	return errors.Join(r.stored.Close(), r.shown.Close(), r.book.Close())
}
