package export

import (
	"bufio"
	"errors"
	"io"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/ipc"

	"github.com/lakebook/lakebook/engine/internal/vector"
)

// arrowEncoder writes Arrow's IPC file format, also known as Feather.
type arrowEncoder struct {
	*exporter
	schema *arrow.Schema
	out    *positioned
	writer *ipc.FileWriter
}

func newArrowEncoder(e *exporter) (encoder, error) {
	schema, err := arrowSchema(e.fields)
	return &arrowEncoder{exporter: e, schema: schema}, err
}

func (e *arrowEncoder) begin(file *outputFile) (err error) {
	options := []ipc.Option{ipc.WithSchema(e.schema)}
	if compress := map[string]ipc.Option{"zstd": ipc.WithZstd(), "lz4": ipc.WithLZ4()}[e.compression]; compress != nil {
		options = append(options, compress)
	}
	e.out = &positioned{Writer: bufio.NewWriter(file)}
	e.writer, err = ipc.NewFileWriter(e.out, options...)
	return err
}

func (e *arrowEncoder) end() error {
	if err := e.writer.Close(); err != nil {
		return err
	}
	return e.out.Flush()
}

func (e *arrowEncoder) newEncoding() encoding { return &arrowRecord{arrowEncoder: e} }

type arrowRecord struct {
	*arrowEncoder
	record arrow.Record
}

func (r *arrowRecord) encode(rows *vector.Batch) (err error) {
	arrays := make([]arrow.Array, len(r.fields))
	for i := range arrays {
		if arrays[i], err = r.fields[i].toArray(r.schema.Field(i).Type, rows.Columns[i]); err != nil {
			return err
		}
	}
	r.record = array.NewRecord(r.schema, arrays, int64(rows.Rows))
	return nil
}

func (r *arrowRecord) write() error { return r.writer.Write(r.record) }

// positioned is a stream that can say where it is, which is all that the IPC writer seeks for.
type positioned struct {
	*bufio.Writer
	offset int64
}

func (p *positioned) Write(data []byte) (int, error) {
	p.offset += int64(len(data))
	return p.Writer.Write(data)
}

func (p *positioned) Seek(offset int64, whence int) (int64, error) {
	if offset != 0 || whence != io.SeekCurrent {
		return 0, errors.ErrUnsupported
	}
	return p.offset, nil
}
