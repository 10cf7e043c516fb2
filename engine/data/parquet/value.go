package parquet

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// assembler builds the values of one row.
type assembler struct {
	// leaves holds what is left of the row: for each leaf column, its values with their levels.
	leaves [][]parquet.Value
	// halves says which leaves are FLOAT16, which the library takes for plain bytes.
	halves []bool
}

func findHalves(schema []format.SchemaElement) (halves []bool) {
	for _, element := range schema {
		if element.NumChildren.V == 0 {
			_, isHalf := element.LogicalType.Value.(*format.Float16Type)
			halves = append(halves, isHalf)
		}
	}
	return halves
}

// field uses up the values of one occurrence of a column's parent.
func (a assembler) field(column *parquet.Column) any {
	first := column
	for !first.Leaf() {
		first = first.Columns()[0]
	}
	present := a.leaves[first.Index()][0].DefinitionLevel() >= column.MaxDefinitionLevel()
	if !present {
		a.skip(column)
	}
	if !column.Repeated() {
		if !present {
			return nil
		}
		return a.value(column)
	}
	items := []any{}
	for present {
		items = append(items, a.value(column))
		rest := a.leaves[first.Index()]
		present = len(rest) > 0 && rest[0].RepetitionLevel() == column.MaxRepetitionLevel()
	}
	return items
}

func (a assembler) skip(column *parquet.Column) {
	if column.Leaf() {
		a.leaves[column.Index()] = a.leaves[column.Index()][1:]
	}
	for _, child := range column.Columns() {
		a.skip(child)
	}
}

func (a assembler) value(column *parquet.Column) any {
	if column.Leaf() {
		value := a.leaves[column.Index()][0]
		a.skip(column)
		if a.halves[column.Index()] {
			return half(binary.LittleEndian.Uint16(value.ByteArray()))
		}
		return scalar(value, logicalType(column))
	}
	object := make(map[string]any, len(column.Columns()))
	for _, child := range column.Columns() {
		object[child.Name()] = a.field(child)
	}
	if inner := column.Columns()[0]; len(object) == 1 && inner.Repeated() {
		return unwrap(logicalType(column), inner, object)
	}
	return object
}

// unwrap removes the layers in which Parquet wraps a list or a map.
func unwrap(kind format.LogicalTypeValue, inner *parquet.Column, object map[string]any) any {
	items, fields := object[inner.Name()].([]any), inner.Columns()
	switch kind.(type) {
	case *format.ListType:
		for i := 0; i < len(items) && len(fields) == 1 && inner.Name() != "array"; i++ {
			items[i] = items[i].(map[string]any)[fields[0].Name()]
		}
		return items
	case *format.MapType:
		entries := make(map[string]any, len(items))
		for _, item := range items {
			pair := item.(map[string]any)
			entries[fmt.Sprint(pair[fields[0].Name()])] = pair[fields[len(fields)-1].Name()]
		}
		return entries
	}
	return object
}

func logicalType(column *parquet.Column) format.LogicalTypeValue {
	if logical := column.Type().LogicalType(); logical != nil {
		return logical.Value
	}
	return nil
}

func scalar(value parquet.Value, kind format.LogicalTypeValue) any {
	switch value.Kind() {
	case parquet.Boolean:
		return value.Boolean()
	case parquet.Int32:
		if kind, ok := kind.(*format.IntType); ok && !kind.IsSigned {
			return float64(value.Uint32())
		}
		return integer(int64(value.Int32()), kind)
	case parquet.Int64:
		return integer(value.Int64(), kind)
	case parquet.Int96:
		const unixJulianDay = 2440588
		words := value.Int96()
		return timestamp(time.Unix((int64(words[2])-unixJulianDay)*86400, int64(words[1])<<32|int64(words[0])))
	case parquet.Float:
		// By way of text, so that 3.8 does not become 3.799999952316284.
		n, _ := strconv.ParseFloat(strconv.FormatFloat(float64(value.Float()), 'g', -1, 32), 64)
		return finite(n)
	case parquet.Double:
		return finite(value.Double())
	}
	return fromBytes(value.ByteArray(), kind)
}

func finite(n float64) any {
	if math.IsNaN(n) || math.IsInf(n, 0) {
		return nil
	}
	return n
}

func timestamp(t time.Time) string { return t.UTC().Format(time.RFC3339Nano) }

func integer(n int64, kind format.LogicalTypeValue) any {
	switch kind := kind.(type) {
	case *format.DecimalType:
		return decimal(strconv.FormatInt(n, 10), kind)
	case *format.DateType:
		return time.Unix(n*86400, 0).UTC().Format(time.DateOnly)
	case *format.TimestampType:
		switch kind.Unit.Value.(type) {
		case *format.MilliSeconds:
			return timestamp(time.UnixMilli(n))
		case *format.MicroSeconds:
			return timestamp(time.UnixMicro(n))
		}
		return timestamp(time.Unix(0, n))
	case *format.IntType:
		if !kind.IsSigned && n < 0 {
			return strconv.FormatUint(uint64(n), 10)
		}
	}
	// A long id that a float64 would round stays text, as in JSON.
	if n >= 1<<53 || n <= -1<<53 {
		return strconv.FormatInt(n, 10)
	}
	return float64(n)
}

func decimal(digits string, kind *format.DecimalType) any {
	n, _ := strconv.ParseFloat(fmt.Sprintf("%se%d", digits, -kind.Scale), 64)
	if isLongID := kind.Scale == 0 && math.Abs(n) >= 1<<53; isLongID {
		return digits
	}
	return finite(n)
}

// half reads IEEE 754 binary16 as the shortest decimal that stands for it, so that 0.9 does not become 0.89990234375.
func half(bits uint16) any {
	const fractionBits, bias, special = 10, 15, 0x1f
	exponent, fraction := int(bits>>fractionBits&special), float64(bits&(1<<fractionBits-1))
	if exponent == special {
		return nil
	}
	if exponent > 0 {
		fraction += 1 << fractionBits
	}
	step := math.Ldexp(1, max(exponent, 1)-bias-fractionBits)
	n, slack := fraction*step, step/2
	if fraction == 1<<fractionBits {
		// The next lower number is only half a step away.
		slack /= 2
	}
	for digits := 1; n != math.Trunc(n); digits++ {
		if short, _ := strconv.ParseFloat(strconv.FormatFloat(n, 'g', digits, 64), 64); math.Abs(short-n) < slack {
			n = short
			break
		}
	}
	if bits>>15 == 1 {
		return -n
	}
	return n
}

func fromBytes(b []byte, kind format.LogicalTypeValue) any {
	switch kind := kind.(type) {
	case *format.DecimalType:
		n := new(big.Int).SetBytes(b)
		if len(b) > 0 && b[0] >= 0x80 {
			n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
		}
		return decimal(n.String(), kind)
	case *format.UUIDType:
		return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
	}
	if !utf8.Valid(b) {
		return nil
	}
	return string(b)
}
