package parquet

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/jostle/jostle/engine/data"
)

func readAll(content []byte) (columns map[string][]any, err error) {
	r, err := Format().Open(data.File{ReaderAt: bytes.NewReader(content), Size: int64(len(content))})
	if err != nil {
		return nil, err
	}
	defer r.Close()
	columns = map[string][]any{}
	for range 100_000 {
		values, err := r.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		for i, name := range r.Columns() {
			columns[name] = append(columns[name], values[i])
		}
	}
	return columns, nil
}

func arrowFile(t testing.TB) []byte {
	content, err := os.ReadFile("testdata/arrow.parquet")
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func TestFileFromArrow(t *testing.T) {
	type list = []any
	type object = map[string]any
	want := map[string]list{
		"text":    {"naïve 你好", " b ", nil},
		"label":   {1.0, 0.0, nil},
		"score":   {3.8, nil, 0.0},
		"tokens":  {list{"a", nil}, list{}, nil},
		"answers": {object{"text": list{"x", "y"}, "start": list{0.0, 2.0}}, object{"text": list{}, "start": nil}, nil},
		"grid":    {list{list{1.0}, list{}, list{2.0, 3.0}}, list{nil}, list{}},
		"tags":    {object{"k": "v"}, object{}, nil},
		"id":      {"1234567890123456789", -1.0, 0.0},
		"day":     {"2024-02-29", nil, nil},
		"at":      {"2024-02-29T12:30:00Z", nil, nil},
		"price":   {-1.25, nil, nil},
		"ok":      {true, false, nil},
		"audio":   {nil, nil, nil},
	}
	if got, err := readAll(arrowFile(t)); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestManyPages(t *testing.T) {
	type row struct{ Text string }
	var rows []row
	var want []any
	for i := range 5000 {
		rows, want = append(rows, row{fmt.Sprint("row ", i)}), append(want, fmt.Sprint("row ", i))
	}
	var file bytes.Buffer
	if err := parquet.Write(&file, rows, parquet.PageBufferSize(300), parquet.MaxRowsPerRowGroup(999), parquet.Compression(&parquet.Zstd)); err != nil {
		t.Fatal(err)
	}
	if got, err := readAll(file.Bytes()); err != nil || !reflect.DeepEqual(got["Text"], want) {
		t.Errorf("got %d rows, %v", len(got["Text"]), err)
	}
}

func TestFaultyFiles(t *testing.T) {
	content := arrowFile(t)
	if _, err := readAll(content[:len(content)/2]); err == nil || !strings.Contains(err.Error(), "not a sound Parquet file") {
		t.Errorf("cut short: got %v", err)
	}
	// The first page header follows the magic number, and its second field is the unpacked size.
	copy(content[6:], "\x15\xfe\xff\xff\xff\x0f\x15\x02\x00")
	if _, err := readAll(content); err == nil || !strings.Contains(err.Error(), "over the limit") {
		t.Errorf("a page of 2 GiB: got %v", err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(arrowFile(f))
	f.Fuzz(func(t *testing.T, content []byte) {
		if _, err := readAll(content); errors.Is(err, io.EOF) && !strings.Contains(err.Error(), "Parquet") {
			t.Errorf("a fault looks like the end: %v", err)
		}
	})
}

// The file is pyarrow's: a float16 and a decimal128(20, 0).
func TestHalfFloatsAndLongDecimals(t *testing.T) {
	content, err := os.ReadFile("testdata/numbers.parquet")
	if err != nil {
		t.Fatal(err)
	}
	got, err := readAll(content)
	if want := []any{0.9, -2.5, 0.0, 65504.0, 6e-8, 0.1, nil, 1000.5}; err != nil || !reflect.DeepEqual(got["score"], want) {
		t.Fatalf("got %v, %v", got["score"], err)
	}
	if ids := got["id"]; ids[1] != "89441000300012345672" || ids[7] != 41.0 {
		t.Errorf("got %v", ids)
	}
}

func TestHalfFloatsKeepTheirOrder(t *testing.T) {
	const infinity = 0x7c00
	for bits := uint16(1); bits < infinity; bits++ {
		if half(bits).(float64) <= half(bits-1).(float64) {
			t.Fatalf("%#x reads as %v, after %v", bits, half(bits), half(bits-1))
		}
	}
}
