package export

import (
	"bytes"
	"fmt"
	"iter"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/spill"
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
	file       spill.File
	buffer     spill.Buffer

	touched []*partition // By the batch at hand.
	folder  []byte
	flats   *vector.Batch
}

type partition struct {
	folder   string
	spilled  []spill.Extent
	pending  *vector.Batch
	selected vector.Selection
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
	if s.held > min(16<<20, s.Budget.Limit()/8/int64(s.Workers)) {
		if err := s.writePending(); err != nil {
			return err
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

func (s *spool) writePending() error {
	for _, p := range s.partitions {
		if p.pending != nil {
			extent, err := s.file.Write(p.pending, &s.buffer)
			if err != nil {
				return err
			}
			p.spilled, p.pending = append(p.spilled, extent), nil
		}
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
	stored, view := vector.NewBatch(len(s.stored)), vector.NewBatch(len(s.stored))
	emitAll := func(rows *vector.Batch) error {
		for from, to := range batches(rows.Columns[0].Len()) {
			view.View(rows, from, to)
			if err := emit(view); err != nil {
				return err
			}
		}
		return s.ctx.Err()
	}
	var buffer spill.Buffer
	for _, extent := range p.spilled {
		if err := s.file.Read(extent, &buffer, stored); err != nil {
			return err
		}
		if err := emitAll(stored); err != nil {
			return err
		}
	}
	if p.pending == nil {
		return nil
	}
	return emitAll(p.pending)
}

func (s *spool) close() {
	_ = s.account.Resize(0)
	s.file.Close()
}
