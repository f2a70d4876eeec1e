package export

import (
	"cmp"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/internal/inorder"
)

// encoder writes files of some format, one after another.
type encoder interface {
	begin(*outputFile) error
	newEncoding() encoding
	end() error
}

// encoding holds one chunk of rows after another, as a file will. In Parquet, a chunk is a row group.
type encoding interface {
	// encode takes flat columns. It runs beside other encodings, and touches no file.
	encode(rows *vector.Batch) error
	// write adds what was encoded to the encoder's file.
	write() error
}

// folderWriter gathers rows into chunks, which are encoded and written while it gathers the next.
type folderWriter struct {
	*exporter
	folder     string
	encoder    encoder
	file       *outputFile // Nil between files.
	chunkBytes int64
	line       *inorder.Line[*chunk]
	chunks     []*chunk
	filling    *chunk
	rows       int64
}

type chunk struct {
	writer   *folderWriter
	rows     *vector.Batch
	encoding encoding
	account  mem.Account
}

// writeFolder writes rows to one file, or to several if they pass the greatest size.
func (e *exporter) writeFolder(folder string, workers int, run func(func(*vector.Batch) error) error) (rows int64, err error) {
	const groupBytes, textBytes = 64 << 20, 1 << 20
	w := &folderWriter{exporter: e, folder: folder}
	switch e.kind {
	case "parquet":
		w.encoder, err = newParquetEncoder(e)
	case "arrow":
		w.encoder, err = newArrowEncoder(e)
	default:
		w.encoder = newTextEncoder(e)
	}
	if err == nil {
		err = w.open()
	}
	if err != nil {
		return 0, err
	}
	share := e.Budget.Limit() / int64(e.Workers/workers)
	if w.chunkBytes = max(min(groupBytes, share/16, e.maxFileBytes/2), 1); !e.typed {
		w.chunkBytes = min(w.chunkBytes, textBytes)
	}
	// One chunk fills while each worker has another, as far as memory allows.
	w.line = inorder.New(int(min(int64(workers+mem.Bit(workers > 1)), max(share/8/w.chunkBytes, 1))), w.newChunk)
	if err := w.drain(run); err != nil {
		return 0, err
	}
	return w.rows, w.finish(len(e.keys) > 0)
}

func (w *folderWriter) newChunk() *chunk {
	c := &chunk{w, vector.NewBatch(len(w.fields)), w.encoder.newEncoding(), mem.Account{Budget: w.Budget}}
	if len(w.chunks) > 0 { // It will be much like the first, and growing to that would cost as much again.
		like := w.chunks[0].rows
		for i, v := range c.rows.Columns {
			v.Form = like.Columns[i].Form
			v.Reserve(like.Rows, len(like.Columns[i].Bytes)*9/8)
		}
	}
	w.chunks = append(w.chunks, c)
	return c
}

func (w *folderWriter) drain(run func(func(*vector.Batch) error) error) (err error) {
	defer func() {
		err = cmp.Or(err, w.line.Wait())
		for _, c := range w.chunks {
			c.account.Close()
		}
	}()
	if err := run(w.add); err != nil || w.filling == nil {
		return err
	}
	return w.submit()
}

func (w *folderWriter) add(rows *vector.Batch) error {
	const groupRows = 1 << 17
	if w.filling == nil {
		w.filling = w.line.Take()
		w.filling.rows.Reset()
	}
	gathered := w.filling.rows
	gathered.Append(rows)
	if w.rows += int64(rows.Rows); gathered.Rows < groupRows && usedBytes(gathered) < w.chunkBytes {
		return nil
	}
	return w.submit()
}

// usedBytes is about how much of a flat batch's memory holds its rows.
func usedBytes(b *vector.Batch) (bytes int64) {
	for _, v := range b.Columns {
		bytes += int64(8*b.Rows + len(v.Bytes))
	}
	return bytes
}

func (w *folderWriter) submit() error {
	c := w.filling
	w.filling = nil
	if err := c.account.Resize(c.rows.Size() + usedBytes(c.rows)); err != nil { // The rows, and the rows encoded.
		return err
	}
	return w.line.Submit(c)
}

func (c *chunk) Prepare() error { return c.encoding.encode(c.rows) }

func (c *chunk) Deliver() error {
	w := c.writer
	if w.file == nil {
		if err := w.open(); err != nil {
			return err
		}
	}
	if err := c.encoding.write(); err != nil || w.file.size < w.maxFileBytes {
		return err
	}
	return w.finish(true)
}

func (w *folderWriter) open() (err error) {
	if w.file, err = w.target.create(w.folder); err != nil {
		return err
	}
	return w.encoder.begin(w.file)
}

// finish ends the file. It is staged if others may follow, so that it holds no memory meanwhile.
func (w *folderWriter) finish(stage bool) error {
	file := w.file
	if file == nil {
		return nil
	}
	w.file = nil
	if err := w.encoder.end(); err != nil || !stage {
		return err
	}
	return file.Stage()
}
