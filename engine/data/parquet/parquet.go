// Package parquet reads Parquet files, as Hugging Face data sets are stored, for the engine.
package parquet

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/jostle/jostle/engine/data"
)

const (
	// A page is unpacked whole, so these bound the memory that a column takes. Writers aim at 1 MiB.
	maxPageBytes  = 256 << 20
	maxPageValues = 32 << 20
	// batchRows are fetched at a time.
	batchRows = 64
)

// Format reads a file one page at a time. Lists, maps and structs become JSON's arrays and objects;
// dates and times become RFC 3339 text; NaN, and bytes that are not text, become null.
func Format() data.Format {
	return data.Format{Name: "parquet", Extensions: []string{".parquet", ".pq", ".parq"}, Open: open}
}

type reader struct {
	source data.File
	file   *parquet.File
	halves []bool
	// classes has the columns in which class numbers are to be named.
	classes map[string]*classes
	// group is the number of the next row group, and left the rows still due from the open one.
	group int
	left  int64
	rows  parquet.Rows
	batch [batchRows]parquet.Row
	ready []parquet.Row
}

func open(source data.File) (_ data.Reader, err error) {
	defer contain(&err)
	file, err := parquet.OpenFile(source, source.Size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, damaged(err)
	}
	r := &reader{source: source, file: file, halves: findHalves(file.Metadata().Schema)}
	if source.ClassNames {
		r.classes, err = readClasses(file)
	}
	return r, err
}

func damaged(err error) error {
	return fmt.Errorf("this is not a sound Parquet file (%w); fetch or write it again, or set data.format", err)
}

// contain turns a panic of the library, on a file that it did not foresee, into an error.
func contain(err *error) {
	if cause := recover(); cause != nil {
		*err = damaged(fmt.Errorf("%v", cause))
	}
}

func (r *reader) Columns() []string {
	names := []string{}
	for _, column := range r.file.Root().Columns() {
		names = append(names, column.Name())
	}
	return names
}

func (r *reader) Next() (_ []any, err error) {
	defer contain(&err)
	for len(r.ready) == 0 {
		if err := r.fetch(); err != nil {
			return nil, err
		}
	}
	row := assembler{halves: r.halves}
	r.ready[0].Range(func(_ int, values []parquet.Value) bool {
		row.leaves = append(row.leaves, values)
		return true
	})
	r.ready = r.ready[1:]
	columns := r.file.Root().Columns()
	values := make([]any, len(columns))
	for i, column := range columns {
		values[i] = row.field(column)
		if classes := r.classes[column.Name()]; classes != nil {
			values[i] = classes.name(values[i])
		}
	}
	return values, nil
}

func (r *reader) fetch() error {
	if r.left <= 0 {
		groups := r.file.RowGroups()
		if err := r.Close(); err != nil {
			return err
		}
		if r.group == len(groups) {
			return io.EOF
		}
		for _, chunk := range r.file.Metadata().RowGroups[r.group].Columns {
			if err := r.checkPages(&chunk.MetaData); err != nil {
				return err
			}
		}
		r.rows, r.left = groups[r.group].Rows(), groups[r.group].NumRows()
		r.group++
		return nil
	}
	n, err := r.rows.ReadRows(r.batch[:min(r.left, batchRows)])
	if err != nil && !errors.Is(err, io.EOF) {
		return damaged(err)
	}
	if n == 0 {
		return damaged(fmt.Errorf("%d of its rows are missing", r.left))
	}
	r.ready, r.left = r.batch[:n], r.left-int64(n)
	return nil
}

// checkPages reads the page headers of a column, since the library allocates whatever they claim.
func (r *reader) checkPages(column *format.ColumnMetaData) error {
	offset := column.DataPageOffset
	if column.DictionaryPageOffset > 0 {
		offset = column.DictionaryPageOffset
	}
	buffered := bufio.NewReader(nil)
	for end := offset + column.TotalCompressedSize; offset < end && column.NumValues > 0; {
		section := io.NewSectionReader(r.source, offset, end-offset)
		buffered.Reset(section)
		var page format.PageHeader
		if err := thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(buffered)).Decode(&page); err != nil {
			return damaged(err)
		}
		values := max(page.DataPageHeader.V.NumValues, page.DataPageHeaderV2.V.NumValues, page.DictionaryPageHeader.V.NumValues)
		if page.CompressedPageSize < 0 {
			return damaged(errors.New("a page has a negative size"))
		}
		if max(page.CompressedPageSize, page.UncompressedPageSize) > maxPageBytes || values > maxPageValues {
			return fmt.Errorf("a page of column %q is over the limit of %d MiB or %d values; write the file with smaller row groups", column.PathInSchema, maxPageBytes>>20, maxPageValues)
		}
		read, _ := section.Seek(0, io.SeekCurrent)
		offset += read - int64(buffered.Buffered()) + int64(page.CompressedPageSize)
	}
	return nil
}

func (r *reader) Close() error {
	rows := r.rows
	if r.rows = nil; rows == nil {
		return nil
	}
	return rows.Close()
}
