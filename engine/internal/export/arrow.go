package export

import (
	"bufio"
	"errors"
	"io"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/ipc"

	"github.com/lakebook/lakebook/engine/internal/parallel"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// arrowEncoder writes Arrow's IPC file format, also known as Feather.
type arrowEncoder struct {
	*folderWriter
	schema *arrow.Schema
	out    *positioned
	writer *ipc.FileWriter
}

func newArrowEncoder(w *folderWriter) (encoder, error) {
	schema, err := arrowSchema(w.fields)
	if err != nil {
		return nil, err
	}
	options := []ipc.Option{ipc.WithSchema(schema)}
	if compress := map[string]ipc.Option{"zstd": ipc.WithZstd(), "lz4": ipc.WithLZ4()}[w.compression]; compress != nil {
		options = append(options, compress)
	}
	e := &arrowEncoder{folderWriter: w, schema: schema, out: &positioned{Writer: bufio.NewWriter(w.file)}}
	e.writer, err = ipc.NewFileWriter(e.out, options...)
	return e, err
}

func (e *arrowEncoder) write(chunk *vector.Batch) error {
	arrays := make([]arrow.Array, len(e.fields))
	err := parallel.For(e.ctx, e.workers, len(arrays), func(_, i int) (err error) {
		arrays[i], err = e.fields[i].toArray(e.schema.Field(i).Type, chunk.Columns[i])
		return err
	})
	if err != nil {
		return err
	}
	return e.writer.Write(array.NewRecord(e.schema, arrays, int64(chunk.Rows)))
}

func (e *arrowEncoder) close() error {
	if err := e.writer.Close(); err != nil {
		return err
	}
	return e.out.Flush()
}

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
