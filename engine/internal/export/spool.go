package export

import (
	"bytes"
	"fmt"
	"iter"
	"os"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/segment"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

const (
	maxPartitions = 20_000
	nullFolder    = "__HIVE_DEFAULT_PARTITION__"
	// vectorBytes is about what an empty vector takes, which adds up over many partitions.
	vectorBytes = 300
)

// spool holds a whole result by partition: the latest rows in memory, and the rest in a private file.
type spool struct {
	*exporter
	rows       int64
	partitions []*partition
	byFolder   map[string]*partition
	account    mem.Account
	held       int64 // Bytes of the rows in memory.
	file       *os.File
	fileBytes  int64

	touched []*partition // By the batch at hand.
	folder  []byte
	flats   *vector.Batch
}

type partition struct {
	folder   string
	chunks   []chunk
	pending  *vector.Batch
	selected vector.Selection
}

// chunk is where some rows are in the file: each column ends at an offset from start.
type chunk struct {
	start int64
	ends  []int
}

func newSpool(e *exporter) *spool {
	s := &spool{exporter: e, byFolder: map[string]*partition{}, account: mem.Account{Budget: e.Budget}, flats: vector.NewBatch(len(e.stored))}
	if len(e.keys) == 0 {
		s.partitionAt(nil) // A result with no rows still gives a file.
	}
	return s
}

func (s *spool) partitionAt(folder []byte) *partition {
	p := s.byFolder[string(folder)]
	if p == nil {
		p = &partition{folder: string(folder)}
		s.byFolder[p.folder], s.partitions = p, append(s.partitions, p)
	}
	return p
}

func (s *spool) add(rows *vector.Batch) error {
	s.rows += int64(rows.Rows)
	s.route(rows)
	if len(s.partitions) > maxPartitions {
		return sqlerr.New(sqlerr.BadFormatOption, "the export has more than %d partitions", maxPartitions).
			WithHint("Partition by something coarser, such as the month.")
	}
	for _, p := range s.touched {
		if p.pending == nil {
			p.pending = vector.NewBatch(len(s.stored))
			s.held += vectorBytes * int64(len(s.stored))
		}
		s.held -= usedBytes(p.pending)
		p.pending.Rows += len(p.selected)
	}
	for i, position := range s.stored {
		v := rows.Columns[position].Flat(s.flats.Columns[i])
		s.fields[i].observe(v)
		for _, p := range s.touched {
			vector.AppendRows(p.pending.Columns[i], v, p.selected)
		}
	}
	for _, p := range s.touched {
		s.held += usedBytes(p.pending)
		p.selected = p.selected[:0]
	}
	if s.held > min(32<<20, s.Budget.Limit()/16) {
		if err := s.writePending(); err != nil {
			return spoolFailed(err)
		}
	}
	return s.account.Resize(2 * s.held) // Vectors grow by doubling.
}

// route selects each row for its partition.
func (s *spool) route(rows *vector.Batch) {
	s.touched = s.touched[:0]
	var p *partition
	for row := range rows.Rows {
		s.folder = s.folder[:0]
		for i, key := range s.keys {
			s.folder = append(appendEscaped(s.folder, mem.Bytes(s.partitionBy[i])), '=')
			s.folder = append(appendFolderValue(s.folder, s.Columns[key].Type.Kind, rows.Columns[key], row), '/')
		}
		if p == nil || p.folder != string(s.folder) {
			p = s.partitionAt(s.folder)
		}
		if len(p.selected) == 0 {
			s.touched = append(s.touched, p)
		}
		p.selected = append(p.selected, uint16(row))
	}
}

func appendFolderValue(dst []byte, kind types.Kind, v *vector.Vector, row int) []byte {
	if v, row = v.Locate(row); v.IsNull(row) {
		return append(dst, nullFolder...)
	}
	var scratch [64]byte
	text := appendValue(scratch[:0], kind, v, row)
	if kind == types.Date {
		text = bytes.TrimSuffix(text, []byte(" 00:00:00"))
	}
	if string(text) == nullFolder {
		return append(append(dst, "%5F"...), text[1:]...)
	}
	return appendEscaped(dst, text)
}

// appendEscaped percent-encodes what a path, a wildcard, a list of URIs or Windows would misread.
func appendEscaped(dst, text []byte) []byte {
	for i, c := range text {
		if c < ' ' || c == 0x7f || strings.IndexByte(`"#%'*,/:<=>?[\]^{|}`, c) >= 0 || i == len(text)-1 && (c == ' ' || c == '.') {
			dst = fmt.Appendf(dst, "%%%02X", c)
		} else {
			dst = append(dst, c)
		}
	}
	return dst
}

func (s *spool) writePending() (err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "lakebook-export-"); err != nil {
			return err
		}
		_ = os.Remove(s.file.Name()) // So that a crash leaves nothing. Windows refuses, and close tries again.
	}
	var builder segment.Builder
	var encoded []byte
	for _, p := range s.partitions {
		if p.pending == nil {
			continue
		}
		c := chunk{start: s.fileBytes}
		encoded = encoded[:0]
		for i, v := range p.pending.Columns {
			builder.Start(s.fields[i].Type.Kind, 0)
			for from, to := range batches(p.pending.Rows) {
				var view vector.Vector
				view.View(v, from, to)
				builder.Append(&view)
			}
			encoded = builder.Finish().AppendTo(encoded)
			c.ends = append(c.ends, len(encoded))
		}
		if _, err := s.file.Write(encoded); err != nil {
			return err
		}
		p.chunks, p.pending, s.fileBytes = append(p.chunks, c), nil, s.fileBytes+int64(len(encoded))
	}
	s.held = 0
	return nil
}

// batches yields the bounds of each batch of so many rows.
func batches(rows int) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		for from := 0; from < rows; from += config.MaxBatchRows {
			if !yield(from, min(from+config.MaxBatchRows, rows)) {
				return
			}
		}
	}
}

// replay gives a partition's rows in the order that they came.
func (s *spool) replay(p *partition, emit func(*vector.Batch) error) error {
	rows, buffers := vector.NewBatch(len(s.stored)), make([]segment.Buffer, len(s.stored))
	for _, c := range p.chunks {
		columns, err := s.readChunk(c)
		if err != nil {
			return spoolFailed(err)
		}
		for from, to := range batches(columns[0].Rows()) {
			for i, column := range columns {
				rows.Columns[i] = column.Read(&buffers[i], from, to, nil)
			}
			if rows.Rows = to - from; s.ctx.Err() != nil {
				return s.ctx.Err()
			}
			if err := emit(rows); err != nil {
				return err
			}
		}
	}
	if p.pending == nil {
		return nil
	}
	rows = vector.NewBatch(len(s.stored))
	for from, to := range batches(p.pending.Rows) {
		rows.View(p.pending, from, to)
		if err := emit(rows); err != nil {
			return err
		}
	}
	return nil
}

func (s *spool) readChunk(c chunk) (columns []*segment.Column, err error) {
	encoded := make([]byte, c.ends[len(c.ends)-1])
	_, err = s.file.ReadAt(encoded, c.start)
	columns = make([]*segment.Column, len(c.ends))
	for i, start := 0, 0; i < len(c.ends) && err == nil; i, start = i+1, c.ends[i] {
		columns[i], err = segment.Decode(encoded[start:c.ends[i]])
	}
	return columns, err
}

func spoolFailed(err error) error {
	const temporarySpace sqlerr.Code = 1652
	return sqlerr.New(temporarySpace, "cannot keep the export's rows in a temporary file: %w", err).
		WithHint("Free some space in %s, or set TMPDIR.", os.TempDir())
}

func (s *spool) close() {
	_ = s.account.Resize(0)
	if s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name())
	}
}
