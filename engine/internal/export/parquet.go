package export

import (
	"cmp"
	"encoding/binary"
	"math"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/parquet"
	"github.com/apache/arrow/go/v17/parquet/compress"
	"github.com/apache/arrow/go/v17/parquet/metadata"
	"github.com/apache/arrow/go/v17/parquet/schema"

	"github.com/lakebook/lakebook/engine/internal/codec"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

const parquetMagic = "PAR1"

// parquetEncoder has the library build the schema and the footer. The pages and their statistics
// are ours: the library's column writers take several times as long, and their bounds can be wrong.
type parquetEncoder struct {
	*exporter
	types      *arrow.Schema
	schema     *schema.Schema
	codec      codec.Kind
	properties *parquet.WriterProperties

	file   *outputFile
	footer *metadata.FileMetaDataBuilder
	groups int
}

func newParquetEncoder(e *exporter) (encoder, error) {
	types, err := arrowSchema(e.fields)
	if err != nil {
		return nil, err
	}
	var nodes schema.FieldList
	for _, f := range types.Fields() {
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
	compression := map[string]struct {
		ours   codec.Kind
		theirs compress.Compression
	}{"snappy": {codec.Snappy, compress.Codecs.Snappy}, "zstd": {codec.Zstd, compress.Codecs.Zstd}, "gzip": {codec.Gzip, compress.Codecs.Gzip}}[e.compression]
	return &parquetEncoder{exporter: e, types: types, schema: schema.NewSchema(root), codec: compression.ours,
		properties: parquet.NewWriterProperties(parquet.WithCompression(compression.theirs))}, nil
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

func (e *parquetEncoder) begin(file *outputFile) error {
	e.file, e.footer, e.groups = file, metadata.NewFileMetadataBuilder(e.schema, e.properties, nil), 0
	_, err := file.Write([]byte(parquetMagic))
	return err
}

func (e *parquetEncoder) end() error {
	footer, err := e.footer.Finish()
	if err != nil {
		return err
	}
	encoded, err := footer.Serialize(e.ctx)
	if err == nil {
		_, err = e.file.Write(append(binary.LittleEndian.AppendUint32(encoded, uint32(len(encoded))), parquetMagic...))
	}
	return err
}

func (e *parquetEncoder) newEncoding() encoding {
	return &rowGroup{parquetEncoder: e, chunks: make([]columnChunk, len(e.fields)), pager: pager{compressor: &e.pages, kind: e.codec}}
}

// rowGroup is encoded with no knowledge of where in a file it will lie.
type rowGroup struct {
	*parquetEncoder
	rows   int
	chunks []columnChunk
	column parquetColumn
	pager  pager
}

// columnChunk describes a column's pages.
type columnChunk struct {
	start, firstData, end int // In the row group. Any dictionary comes before the data.
	uncompressed, pages   int
	statistics            metadata.EncodedStatistics
}

func (g *rowGroup) encode(rows *vector.Batch) error {
	g.rows, g.pager.out = rows.Rows, g.pager.out[:0]
	for i, v := range rows.Columns {
		if err := cmp.Or(g.ctx.Err(), g.column.load(&g.fields[i], g.types.Field(i).Type, v)); err != nil {
			return err
		}
		g.chunks[i] = g.pager.appendChunk(&g.column)
		g.chunks[i].statistics = g.column.statistics()
	}
	return nil
}

func (g *rowGroup) write() error {
	group, at, uncompressed := g.footer.AppendRowGroup(), g.file.size, 0
	group.SetNumRows(g.rows)
	for _, c := range g.chunks {
		info := metadata.ChunkMetaInfo{NumValues: int64(g.rows), IndexPageOffset: -1, DataPageOffset: at + int64(c.firstData),
			CompressedSize: int64(c.end - c.start), UncompressedSize: int64(c.uncompressed)}
		pages := metadata.EncodingStats{DataEncodingStats: map[parquet.Encoding]int32{parquet.Encodings.Plain: int32(c.pages)}}
		isCoded := c.firstData > c.start
		if isCoded {
			info.DictPageOffset = at + int64(c.start)
			pages.DictEncodingStats = map[parquet.Encoding]int32{parquet.Encodings.Plain: 1}
			pages.DataEncodingStats = map[parquet.Encoding]int32{parquet.Encodings.RLEDict: int32(c.pages)}
		}
		column := group.NextColumnChunk()
		column.SetStats(c.statistics)
		if err := column.Finish(info, isCoded, false, pages, nil); err != nil {
			return err
		}
		uncompressed += c.uncompressed
	}
	if err := group.Finish(int64(uncompressed), int16(min(g.groups, math.MaxInt16))); err != nil {
		return err
	}
	g.groups++
	_, err := g.file.Write(g.pager.out)
	return err
}
