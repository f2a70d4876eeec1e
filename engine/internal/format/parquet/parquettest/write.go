// Package parquettest writes Parquet files for tests, with a writer that shares no code with
// the reader.
package parquettest

import (
	"bytes"
	"cmp"
	"reflect"
	"slices"
	"testing"

	"github.com/apache/arrow/go/v17/parquet"
	"github.com/apache/arrow/go/v17/parquet/file"
	"github.com/apache/arrow/go/v17/parquet/schema"
)

// Column is a nullable column. Its values are nil, or all bool, int32, int or int64, float64 or string.
type Column struct {
	Name    string
	Values  []any
	FieldID int // 0 for none.
}

// Fill returns a column whose i-th value is value(i).
func Fill(name string, rows int, value func(i int) any) Column {
	c := Column{Name: name, Values: make([]any, rows)}
	for i := range c.Values {
		c.Values[i] = value(i)
	}
	return c
}

// Layout says how a file is written. The zero Layout is one row group, with the writer's defaults.
type Layout struct {
	GroupRows  int
	Properties []parquet.WriterProperty
}

// Write returns a file of the columns.
func Write(t testing.TB, layout Layout, columns ...Column) []byte {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	var fields schema.FieldList
	for _, column := range columns {
		fields = append(fields, column.node())
	}
	root, err := schema.NewGroupNode("schema", parquet.Repetitions.Required, fields, -1)
	must(err)
	var out bytes.Buffer
	writer := file.NewParquetWriter(&out, root, file.WithWriterProps(parquet.NewWriterProperties(layout.Properties...)))
	rows := len(columns[0].Values)
	for from, size := 0, cmp.Or(layout.GroupRows, rows); from < rows; from += size {
		group := writer.AppendRowGroup()
		for _, column := range columns {
			chunk, err := group.NextColumn()
			must(err)
			if err := writeChunk(chunk, column.Values[from:min(from+size, rows)]); err != nil {
				t.Fatalf("column %s: %v", column.Name, err)
			}
		}
		must(group.Close())
	}
	must(writer.Close())
	return out.Bytes()
}

func (c Column) node() schema.Node {
	const optional = parquet.Repetition(1)
	id := int32(cmp.Or(c.FieldID, -1))
	switch c.Values[max(0, slices.IndexFunc(c.Values, func(v any) bool { return v != nil }))].(type) {
	case bool:
		return schema.NewBooleanNode(c.Name, optional, id)
	case int32:
		return schema.NewInt32Node(c.Name, optional, id)
	case float64:
		return schema.NewFloat64Node(c.Name, optional, id)
	case string:
		return schema.NewByteArrayNode(c.Name, optional, id)
	}
	return schema.NewInt64Node(c.Name, optional, id)
}

func writeChunk(chunk file.ColumnChunkWriter, values []any) error {
	switch w := chunk.(type) {
	case *file.BooleanColumnChunkWriter:
		return write(w.WriteBatch, values, func(v any) bool { return v.(bool) })
	case *file.Int32ColumnChunkWriter:
		return write(w.WriteBatch, values, func(v any) int32 { return v.(int32) })
	case *file.Float64ColumnChunkWriter:
		return write(w.WriteBatch, values, func(v any) float64 { return v.(float64) })
	case *file.ByteArrayColumnChunkWriter:
		return write(w.WriteBatch, values, func(v any) parquet.ByteArray { return []byte(v.(string)) })
	}
	return write(chunk.(*file.Int64ColumnChunkWriter).WriteBatch, values, func(v any) int64 { return reflect.ValueOf(v).Int() })
}

func write[T any](batch func([]T, []int16, []int16) (int64, error), values []any, as func(any) T) error {
	present, levels := make([]T, 0, len(values)), make([]int16, len(values))
	for i, v := range values {
		if v != nil {
			present, levels[i] = append(present, as(v)), 1
		}
	}
	_, err := batch(present, levels, nil)
	return err
}
