package samplelake

import (
	"bytes"
	"errors"
	"math"
	"time"

	"github.com/apache/arrow/go/v17/parquet"
	"github.com/apache/arrow/go/v17/parquet/compress"
	"github.com/apache/arrow/go/v17/parquet/file"
	"github.com/apache/arrow/go/v17/parquet/schema"
)

// null is how a row of the generator's says NULL in a number.
const null = math.MinInt32

// column is a column of a table whose rows are of type R.
type column[R any] struct {
	name        string
	icebergType string
	physical    parquet.Type
	logical     schema.LogicalType
	write       func(w file.ColumnChunkWriter, rows []R) (columnStats, error)
	repeats     bool // Its values are few enough for a dictionary.
}

// mostlyUnique marks a column that a dictionary would not shrink.
func (c column[R]) mostlyUnique() column[R] {
	c.repeats = false
	return c
}

// columnStats is what an Iceberg manifest says of a file's column.
type columnStats struct {
	nulls, nans  int64
	lower, upper any // Numbers only.
}

// dataFile is a Parquet file with one row group.
type dataFile struct {
	name       string
	data       []byte
	size, rows int
	stats      []columnStats
	day        time.Time // Its partition, if the table has them.
}

// writeValues writes a column chunk, and returns the values that are not NULL.
func writeValues[R, T any](w file.ColumnChunkWriter, rows []R, value func(*R) (T, bool)) ([]T, error) {
	values, levels := make([]T, 0, len(rows)), make([]int16, len(rows))
	for i := range rows {
		if v, ok := value(&rows[i]); ok {
			values, levels[i] = append(values, v), 1
		}
	}
	_, err := w.(interface {
		WriteBatch(values []T, definition, repetition []int16) (int64, error)
	}).WriteBatch(values, levels, nil)
	return values, err
}

func number[R any, T int32 | int64 | float64](name, icebergType string, physical parquet.Type, logical schema.LogicalType, value func(*R) T) column[R] {
	return column[R]{name, icebergType, physical, logical, func(w file.ColumnChunkWriter, rows []R) (columnStats, error) {
		values, err := writeValues(w, rows, func(r *R) (T, bool) { v := value(r); return v, v != null })
		stats := columnStats{nulls: int64(len(rows) - len(values))}
		var lower, upper T
		seen := false
		for _, v := range values {
			switch {
			case math.IsNaN(float64(v)):
				stats.nans++
			case seen:
				lower, upper = min(lower, v), max(upper, v)
			default:
				lower, upper, seen = v, v, true
			}
		}
		if seen {
			stats.lower, stats.upper = lower, upper
		}
		return stats, err
	}, true}
}

func integer[R any](name string, value func(*R) int32) column[R] {
	return number(name, "int", parquet.Types.Int32, schema.NoLogicalType{}, value)
}

func long[R any](name string, value func(*R) int64) column[R] {
	return number(name, "long", parquet.Types.Int64, schema.NoLogicalType{}, value)
}

func double[R any](name string, value func(*R) float64) column[R] {
	return number(name, "double", parquet.Types.Double, schema.NoLogicalType{}, value)
}

func date[R any](name string, value func(*R) time.Time) column[R] {
	return number(name, "date", parquet.Types.Int32, schema.DateLogicalType{}, func(r *R) int32 { return epochDay(value(r)) })
}

func epochDay(t time.Time) int32 { return int32(t.Unix() / (24 * 3600)) }

func timestamp[R any](name string, value func(*R) time.Time) column[R] {
	return number(name, "timestamp", parquet.Types.Int64, schema.NewTimestampLogicalType(false, schema.TimeUnitMicros),
		func(r *R) int64 { return value(r).UnixMicro() })
}

func boolean[R any](name string, value func(*R) bool) column[R] {
	return column[R]{name, "boolean", parquet.Types.Boolean, schema.NoLogicalType{}, func(w file.ColumnChunkWriter, rows []R) (columnStats, error) {
		_, err := writeValues(w, rows, func(r *R) (bool, bool) { return value(r), true })
		return columnStats{}, err
	}, true}
}

func text[R any](name string, value func(*R) string) column[R] {
	return column[R]{name, "string", parquet.Types.ByteArray, schema.StringLogicalType{}, func(w file.ColumnChunkWriter, rows []R) (columnStats, error) {
		arena := make([]byte, 0, 16*len(rows))
		values, err := writeValues(w, rows, func(r *R) (parquet.ByteArray, bool) {
			start := len(arena)
			arena = append(arena, value(r)...)
			return arena[start:], len(arena) > start
		})
		return columnStats{nulls: int64(len(rows) - len(values))}, err
	}, true}
}

// writeParquet numbers the columns from 1, which are their ids in Iceberg.
func writeParquet[R any](name string, columns []column[R], rows []R) (dataFile, error) {
	fields := make(schema.FieldList, len(columns))
	for i, c := range columns {
		fields[i] = schema.MustPrimitive(schema.NewPrimitiveNodeLogical(c.name, parquet.Repetitions.Optional, c.logical, c.physical, -1, int32(i+1)))
	}
	properties := []parquet.WriterProperty{parquet.WithCompression(compress.Codecs.Snappy)}
	for _, c := range columns {
		properties = append(properties, parquet.WithDictionaryFor(c.name, c.repeats))
	}
	var data bytes.Buffer
	w := file.NewParquetWriter(&data, schema.MustGroup(schema.NewGroupNode("schema", parquet.Repetitions.Required, fields, -1)),
		file.WithWriterProps(parquet.NewWriterProperties(properties...)))
	group, stats := w.AppendRowGroup(), make([]columnStats, len(columns))
	for i, c := range columns {
		chunk, err := group.NextColumn()
		if err == nil {
			stats[i], err = c.write(chunk, rows)
		}
		if err != nil {
			return dataFile{}, err
		}
	}
	err := errors.Join(group.Close(), w.FlushWithFooter(), w.Close())
	return dataFile{name: name, data: data.Bytes(), size: data.Len(), rows: len(rows), stats: stats}, err
}
