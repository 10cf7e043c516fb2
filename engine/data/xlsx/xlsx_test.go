package xlsx

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/jostle/jostle/engine/data"
	"github.com/jostle/jostle/engine/internal/table"
	"github.com/jostle/jostle/rules/suite"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// workbook has a cover, a table under a title, and a second table.
func workbook(t testing.TB) []byte {
	book := excelize.NewFile()
	must(book.NewSheet("Reviews"))
	must(book.NewSheet("Old"))
	style := func(cell, format string) error {
		return book.SetCellStyle("Reviews", cell, cell, must(book.NewStyle(&excelize.Style{CustomNumFmt: &format})))
	}
	err := errors.Join(
		book.SetCellValue("Sheet1", "A1", "Exported in April"),
		book.SetCellValue("Reviews", "A1", "Reviews of March"),
		book.SetSheetRow("Reviews", "A3", &[]any{"Text ", "Value"}),
		book.SetSheetRow("Reviews", "A4", &[]any{" naïve\nline ", 1234.567}), style("B4", "#,##0.0"),
		book.SetSheetRow("Reviews", "A6", &[]any{"flag", true}),
		book.SetSheetRow("Reviews", "A7", &[]any{"day", time.Date(2024, 2, 29, 0, 0, 0, 0, time.UTC)}), style("B7", "yyyy-mm-dd"),
		book.SetSheetRow("Reviews", "A8", &[]any{"share", 0.25}), style("B8", "0%"),
		book.SetSheetRow("Reviews", "A9", &[]any{"code", 7}), style("B9", "000"),
		book.SetSheetRow("Reviews", "A10", &[]any{"1.50"}),
		book.SetSheetCol("Old", "A1", &[]any{"text", "old"}),
	)
	if err != nil {
		t.Fatal(err)
	}
	return must(book.WriteToBuffer()).Bytes()
}

func read(content []byte, sheet string) (rows [][]any, notes string, err error) {
	source, err := table.Open([]string{"-"}, table.Options{Data: suite.Data{Sheet: sheet}, Formats: []data.Format{Format()}, Stdin: bytes.NewReader(content)})
	if err != nil {
		return nil, "", err
	}
	defer source.Close()
	source.Select([]table.Column{{Name: "text"}, {Name: "value"}})
	for {
		chunk, err := source.Next(100)
		if errors.Is(err, io.EOF) {
			return rows, strings.Join(source.Notes(), "\n"), nil
		} else if err != nil {
			return nil, "", err
		}
		decoded, err := chunk.Decode(nil)
		if err != nil {
			return nil, "", err
		}
		for _, row := range decoded {
			rows = append(rows, append(row.Values, row.Line))
		}
	}
}

func TestSheet(t *testing.T) {
	rows, notes, err := read(workbook(t), "")
	want := [][]any{{" naïve\nline ", "1234.567", 4}, {"flag", "TRUE", 6}, {"day", "2024-02-29", 7}, {"share", "0.25", 8}, {"code", "007", 9}, {"1.50", "", 10}}
	if err != nil || !reflect.DeepEqual(rows, want) || !strings.Contains(notes, "data.sheet") {
		t.Errorf("got %#v, %q, %v", rows, notes, err)
	}
}

func TestNamedSheet(t *testing.T) {
	for _, sheet := range []string{"old", "3"} {
		if rows, notes, err := read(workbook(t), sheet); err != nil || len(rows) != 1 || rows[0][0] != "old" || notes != "" {
			t.Errorf("%s: got %v, %q, %v", sheet, rows, notes, err)
		}
	}
	if _, _, err := read(workbook(t), "New"); err == nil || !strings.Contains(err.Error(), `"Reviews" "Old"`) {
		t.Errorf("got %v", err)
	}
}

// rezip lets change write the sheet with the table.
func rezip(content []byte, change func(out *zip.Writer, name string, sheet []byte)) []byte {
	var packed bytes.Buffer
	out := zip.NewWriter(&packed)
	for _, part := range must(zip.NewReader(bytes.NewReader(content), int64(len(content)))).File {
		if strings.HasSuffix(part.Name, "sheet2.xml") {
			change(out, part.Name, must(io.ReadAll(must(part.Open()))))
		} else {
			_ = out.Copy(part)
		}
	}
	_ = out.Close()
	return packed.Bytes()
}

func TestFaultyWorkbooks(t *testing.T) {
	content := workbook(t)
	for want, faulty := range map[string][]byte{
		"not a valid zip": content[:len(content)/2],
		"sheet2.xml: XML syntax error": rezip(content, func(out *zip.Writer, name string, sheet []byte) {
			must(must(out.Create(name)).Write(sheet[:bytes.Index(sheet, []byte(`<row r="7"`))]))
		}),
		"over 512 MiB": rezip(content, func(out *zip.Writer, name string, _ []byte) {
			must(out.CreateRaw(&zip.FileHeader{Name: name, Method: zip.Deflate, UncompressedSize64: 1 << 30}))
		}),
	} {
		if rows, _, err := read(faulty, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v and %v, want %q", rows, err, want)
		}
	}
}

// withCells returns a workbook whose second sheet has the columns text, value and other, and these rows.
func withCells(t *testing.T, awaitsCalculation bool, rows string) []byte {
	book := excelize.NewFile()
	must(book.NewSheet("Data"))
	if err := book.SetCalcProps(&excelize.CalcPropsOptions{FullCalcOnLoad: &awaitsCalculation}); err != nil {
		t.Fatal(err)
	}
	return rezip(must(book.WriteToBuffer()).Bytes(), func(out *zip.Writer, name string, _ []byte) {
		header := `<row r="1">` + textCell("text") + textCell("value") + textCell("other") + `</row>`
		must(io.WriteString(must(out.Create(name)), `<worksheet><sheetData>`+header+rows+`</sheetData></worksheet>`))
	})
}

func textCell(text string) string { return `<c t="inlineStr"><is><t>` + text + `</t></is></c>` }

func TestFormulasWithNoStoredValue(t *testing.T) {
	const unsaved = `<c r="C3"><f>1</f><v/></c>`
	row := func(cells string) string { return `<row r="3">` + textCell("a") + cells + `</row>` }
	for name, c := range map[string]struct {
		awaitsCalculation bool
		rows, want        string
	}{
		"as openpyxl writes":     {true, row(`<c r="B3"><f>A3</f><v /></c>`), "stdin:3: the cell B3 has a formula but no stored value"},
		"as excelize writes":     {false, row(`<c t="str"><f>A3</f></c>`), "the cell B3"},
		"as XlsxWriter writes":   {true, row(`<c r="B3"><f>A3</f><v>0</v></c>`), "the cell B3"},
		"a row of nothing else":  {false, row("") + `<row r="4"><c r="A4"><f>A3</f></c></row>`, "the cell A4"},
		"a true zero":            {false, row(`<c r="B3"><f>1-1</f><v>0</v></c>`), "[[a 0 3]]"},
		"a zero beside a result": {true, row(`<c><f>1-1</f><v>0</v></c><c><f>1</f><v>1</v></c>`), "[[a 0 3]]"},
		"an empty text":          {false, row(`<c r="B3" t="str"><f>""</f><v></v></c>`), "[[a  3]]"},
		"in a column not read":   {false, row(textCell("b")+unsaved) + `<row r="4"><c r="C4"><f>1</f></c></row>`, "[[a b 3]]"},
		"a long whole number":    {false, row(`<c><v>89441000300012345671</v></c>`), "[[a 89441000300012345671 3]]"},
	} {
		rows, _, err := read(withCells(t, c.awaitsCalculation, c.rows), "")
		if got := fmt.Sprint(rows, err); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
