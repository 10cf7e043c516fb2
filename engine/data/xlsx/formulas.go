package xlsx

import (
	"archive/zip"
	"encoding/xml"
	"fmt"
	"path"
	"slices"

	"github.com/xuri/excelize/v2"
)

// unsaved lists, by row, the columns of a sheet's formulas that have no stored value. Both count from 1.
// Libraries write such cells, and only a spreadsheet program works them out.
type unsaved map[int][]int

// formulaFinder follows the XML of a sheet.
type formulaFinder struct {
	// missing are the formulas with no value, and zeros those with 0. computed says that one has another value.
	missing, zeros unsaved
	computed       bool
	row, column    int
	// isText says that the cell's type is a formula's text, which may rightly be empty.
	isText, hasFormula, inValue, hasValue, isZero bool
}

func attribute(element xml.StartElement, name string) string {
	if i := slices.IndexFunc(element.Attr, func(a xml.Attr) bool { return a.Name.Local == name }); i >= 0 {
		return element.Attr[i].Value
	}
	return ""
}

func (f *formulaFinder) see(token xml.Token) {
	switch token := token.(type) {
	case xml.StartElement:
		f.open(token)
	case xml.CharData:
		if f.inValue && len(token) > 0 {
			f.hasValue, f.isZero = true, string(token) == "0"
		}
	case xml.EndElement:
		if f.inValue = false; token.Name.Local == "c" && f.hasFormula {
			f.closeFormula()
		}
	}
}

func (f *formulaFinder) closeFormula() {
	switch {
	case !f.hasValue:
		f.missing[f.row] = append(f.missing[f.row], f.column)
	case f.isZero:
		f.zeros[f.row] = append(f.zeros[f.row], f.column)
	default:
		f.computed = true
	}
}

// found also knows XlsxWriter's way: it stores 0 for every formula, and asks for all to be worked out on loading.
func (f *formulaFinder) found(awaitsCalculation bool) unsaved {
	if awaitsCalculation && !f.computed {
		for row, columns := range f.zeros {
			f.missing[row] = append(f.missing[row], columns...)
		}
	}
	return f.missing
}

// open counts rows and cells, since they need not state their places.
func (f *formulaFinder) open(element xml.StartElement) {
	switch element.Name.Local {
	case "row":
		f.row, f.column = f.row+1, 0
		if _, row, err := excelize.CellNameToCoordinates("A" + attribute(element, "r")); err == nil {
			f.row = row
		}
	case "c":
		f.column++
		if column, _, err := excelize.CellNameToCoordinates(attribute(element, "r")); err == nil {
			f.column = column
		}
		f.isText, f.hasFormula, f.hasValue, f.isZero = attribute(element, "t") == "str", false, false, false
	case "f":
		f.hasFormula = true
	case "v":
		f.inValue, f.hasValue = true, f.isText
	case "is":
		f.hasValue = true
	}
}

// unsavedIn picks a sheet's formulas from those of each part.
func unsavedIn(archive *zip.Reader, sheet string, parts map[string]*formulaFinder) (unsaved, error) {
	if len(parts) == 0 {
		return nil, nil
	}
	var workbook struct {
		Calculation struct {
			OnLoad bool `xml:"fullCalcOnLoad,attr"`
		} `xml:"calcPr"`
		Sheets []struct {
			Name string `xml:"name,attr"`
			ID   string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	var links struct {
		All []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	for name, into := range map[string]any{"xl/workbook.xml": &workbook, "xl/_rels/workbook.xml.rels": &links} {
		part, err := archive.Open(name)
		if err != nil {
			return nil, err
		}
		err = xml.NewDecoder(part).Decode(into)
		if _ = part.Close(); err != nil {
			return nil, err
		}
	}
	for _, s := range workbook.Sheets {
		for _, link := range links.All {
			if finder := parts[path.Base(link.Target)]; finder != nil && s.Name == sheet && link.ID == s.ID {
				return finder.found(workbook.Calculation.OnLoad), nil
			}
		}
	}
	return nil, nil
}

// mark puts an error in place of each formula of a row that has no value.
func (u unsaved) mark(values []any, row int) []any {
	for _, column := range u[row] {
		cell, err := excelize.CoordinatesToCellName(column, row)
		if err != nil {
			continue
		}
		for len(values) < column {
			values = append(values, "")
		}
		values[column-1] = fmt.Errorf("the cell %s has a formula but no stored value; open the workbook in a spreadsheet program and save it, or write values", cell)
	}
	return values
}
