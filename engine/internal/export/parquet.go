package export

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/parquet"
	"github.com/apache/arrow/go/v17/parquet/compress"
	"github.com/apache/arrow/go/v17/parquet/file"
	"github.com/apache/arrow/go/v17/parquet/metadata"
	"github.com/apache/arrow/go/v17/parquet/schema"

	"github.com/lakebook/lakebook/engine/internal/parallel"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

const parquetMagic = "PAR1"

// parquetEncoder works around two faults of the library's. Its statistics can be wrong, so it
// is told to keep none, and ours are put in the footer. It drops or panics on the errors of
// its output, so that output never fails, and is asked afterwards.
type parquetEncoder struct {
	*folderWriter
	schema *arrow.Schema
	sink   *parquetSink
	writer *file.Writer
	stats  [][]statistics // By row group and column.
}

type parquetSink struct {
	out    *bufio.Writer // It keeps its first error.
	footer *bytes.Buffer // Once set, it takes what is written.
}

func (s *parquetSink) Write(p []byte) (int, error) {
	if s.footer != nil {
		return s.footer.Write(p)
	}
	_, _ = s.out.Write(p)
	return len(p), nil
}

func newParquetEncoder(w *folderWriter) (encoder, error) {
	fields, err := arrowSchema(w.fields)
	if err != nil {
		return nil, err
	}
	var nodes schema.FieldList
	for _, f := range fields.Fields() {
		physical, logical, length := parquetType(f.Type)
		node, err := schema.NewPrimitiveNodeLogical(f.Name, parquet.Repetitions.Optional, logical, physical, length, -1)
		if err != nil {
			return nil, err
		}
		nodes = append(nodes, node)
	}
	root, err := schema.NewGroupNode("schema", parquet.Repetitions.Required, nodes, -1)
	if err != nil {
		return nil, err
	}
	codec := map[string]compress.Compression{"snappy": compress.Codecs.Snappy, "zstd": compress.Codecs.Zstd, "gzip": compress.Codecs.Gzip}[w.compression]
	e := &parquetEncoder{folderWriter: w, schema: fields, sink: &parquetSink{out: bufio.NewWriterSize(w.file, 64<<10)}}
	e.writer = file.NewParquetWriter(e.sink, root, file.WithWriterProps(parquet.NewWriterProperties(
		parquet.WithCompression(codec), parquet.WithStats(false), parquet.WithDictionaryPageSizeLimit(256<<10))))
	return e, nil
}

func parquetType(t arrow.DataType) (physical parquet.Type, logical schema.LogicalType, length int) {
	plain := schema.NoLogicalType{}
	switch t := t.(type) {
	case *arrow.BooleanType:
		return parquet.Types.Boolean, plain, -1
	case *arrow.Int64Type:
		return parquet.Types.Int64, plain, -1
	case *arrow.Float32Type:
		return parquet.Types.Float, plain, -1
	case *arrow.Float64Type:
		return parquet.Types.Double, plain, -1
	case *arrow.Date32Type:
		return parquet.Types.Int32, schema.DateLogicalType{}, -1
	case *arrow.TimestampType:
		unit := map[arrow.TimeUnit]schema.TimeUnitType{arrow.Millisecond: schema.TimeUnitMillis,
			arrow.Microsecond: schema.TimeUnitMicros, arrow.Nanosecond: schema.TimeUnitNanos}[t.Unit]
		return parquet.Types.Int64, schema.NewTimestampLogicalType(t.TimeZone != "", unit), -1
	case arrow.DecimalType:
		logical = schema.NewDecimalLogicalType(t.GetPrecision(), t.GetScale())
		if t.GetPrecision() <= vector.MaxScale {
			return parquet.Types.Int64, logical, -1
		}
		return parquet.Types.FixedLenByteArray, logical, t.(arrow.FixedWidthDataType).Bytes()
	case *arrow.StringType:
		return parquet.Types.ByteArray, schema.StringLogicalType{}, -1
	}
	return parquet.Types.ByteArray, plain, -1
}

func (e *parquetEncoder) write(chunk *vector.Batch) error {
	group, stats := e.writer.AppendBufferedRowGroup(), make([]statistics, len(e.fields))
	err := parallel.For(e.ctx, e.workers, len(stats), func(_, i int) error {
		column, err := group.Column(i)
		if err == nil {
			stats[i], err = writeColumn(column, &e.fields[i], e.schema.Field(i).Type, chunk.Columns[i])
		}
		return err
	})
	if e.stats = append(e.stats, stats); err != nil {
		return err
	}
	return cmp.Or(group.Close(), e.sink.out.Flush())
}

func (e *parquetEncoder) close() error {
	e.sink.footer = &bytes.Buffer{}
	if err := e.writer.FlushWithFooter(); err != nil {
		return err
	}
	written := e.sink.footer.Bytes()
	footer, err := metadata.NewFileMetaData(written[:len(written)-4-len(parquetMagic)], nil)
	if err != nil {
		return err
	}
	for g, group := range footer.RowGroups {
		for c, column := range group.Columns {
			ours, theirs := &e.stats[g][c], allocate(&column.MetaData.Statistics)
			theirs.NullCount, theirs.MinValue, theirs.MaxValue = &ours.nulls, ours.least, ours.greatest
		}
	}
	encoded, err := footer.Serialize(e.ctx)
	if err != nil {
		return err
	}
	_, _ = e.sink.out.Write(append(binary.LittleEndian.AppendUint32(encoded, uint32(len(encoded))), parquetMagic...))
	return e.sink.out.Flush()
}

// allocate points a field at a new value, of a type that the library does not let us name.
func allocate[T any](field **T) *T {
	*field = new(T)
	return *field
}
