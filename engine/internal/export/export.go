// Package export writes a query's rows to Parquet, CSV, JSON or Arrow IPC files.
//
// Rows stream through in bounded memory. They wait in a temporary file only when something
// cannot be known until the last one: which rows each partition has, or the decimals that a
// plain NUMBER needs. No file comes into sight until all are written, nothing is replaced
// unless that was asked for, and a failure leaves what was there as it was.
package export

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/objstore"
	"github.com/lakebook/lakebook/engine/internal/parallel"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// Job is one export.
type Job struct {
	// Target is a file if it has the format's extension, and a folder if it ends in a slash or
	// the export is partitioned. Otherwise it is the start of the files' names, as in Oracle.
	Target  objstore.Location
	Options format.Options
	Columns []source.Column
	Run     func(emit func(*vector.Batch) error) error // Gives the rows, in order.
	Workers int
	Budget  *mem.Budget
}

// Summary is what an export wrote.
type Summary struct {
	Rows   int64
	Folder string
	Files  []string // URIs.
	Notes  []string
}

func (s Summary) String() string {
	rows := fmt.Sprintf("%d rows", s.Rows)
	if s.Rows == 1 {
		rows = "1 row"
	}
	if len(s.Files) == 1 {
		return fmt.Sprintf("%s exported to %s.", rows, s.Files[0])
	}
	return fmt.Sprintf("%s exported to %d files in %s.", rows, len(s.Files), s.Folder)
}

// exporter is a job under way.
type exporter struct {
	Job
	settings
	ctx      context.Context
	target   *target
	keys     []int       // The positions of the partition columns,
	stored   []int       // and of those that go in the files.
	fields   []field     // The stored columns.
	formulas atomic.Bool // Some text might be taken for one.
}

// Write runs a job.
func Write(ctx context.Context, job Job) (summary Summary, err error) {
	e := &exporter{Job: job, ctx: ctx}
	if e.settings, err = parseSettings(job.Options, job.Target.Key); err != nil {
		return summary, err
	}
	if err = e.divideColumns(); err != nil {
		return summary, err
	}
	if e.target, err = newTarget(ctx, job.Target, &e.settings); err != nil {
		return summary, err
	}
	defer e.target.abandon()
	if len(e.keys) > 0 || e.typed && slices.ContainsFunc(e.fields, field.dependsOnValues) {
		summary.Rows, err = e.writeSpooled()
	} else {
		summary.Rows, err = e.writeFolder("", e.Workers, e.Run)
	}
	if err == nil {
		summary.Folder = job.Target.Store.URI(e.target.Key[:strings.LastIndexByte(e.target.Key, '/')+1])
		summary.Files, err = e.target.commit()
	}
	if e.formulas.Load() {
		summary.Notes = []string{`Some text starts with =, +, - or @, which a spreadsheet may run as a formula. ` +
			`If the file is for one, export it with --spreadsheet ("spreadsheet":true).`}
	}
	return summary, err
}

func (e *exporter) divideColumns() error {
	const duplicateColumn sqlerr.Code = 957
	var names []string
	for _, column := range e.Columns {
		if e.kind != "csv" && slices.Contains(names, column.Name) {
			return sqlerr.New(duplicateColumn, "duplicate column name %s", column.Name).WithHint("Give one of them an alias.")
		}
		names = append(names, column.Name)
	}
	for _, key := range e.partitionBy {
		at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, key) })
		if at < 0 || slices.Contains(e.keys, at) {
			return sqlerr.New(sqlerr.InvalidIdentifier, "cannot partition by %s: it must be a column of the query, named once", key).Suggest(key, names)
		}
		e.keys = append(e.keys, at)
	}
	for i, column := range e.Columns {
		if !slices.Contains(e.keys, i) {
			e.stored, e.fields = append(e.stored, i), append(e.fields, field{Column: column})
		}
	}
	if len(e.stored) == 0 {
		return sqlerr.New(sqlerr.BadFormatOption, "every column is a partition column, which leaves nothing for the files")
	}
	return nil
}

func (e *exporter) writeSpooled() (rows int64, err error) {
	s := newSpool(e)
	defer s.close()
	if err := e.Run(s.add); err != nil {
		return 0, err
	}
	perFolder := max(e.Workers/max(len(s.partitions), 1), 1)
	return s.rows, parallel.For(e.ctx, e.Workers, len(s.partitions), func(_, i int) error {
		p := s.partitions[i]
		_, err := e.writeFolder(p.folder, perFolder, func(emit func(*vector.Batch) error) error { return s.replay(p, emit) })
		return err
	})
}

// writeFolder writes rows to one file, or to several if they pass the greatest size.
func (e *exporter) writeFolder(folder string, workers int, run func(func(*vector.Batch) error) error) (rows int64, err error) {
	w := &folderWriter{exporter: e, folder: folder, workers: workers, chunk: vector.NewBatch(len(e.fields)), account: mem.Account{Budget: e.Budget}}
	defer func() { _ = w.account.Resize(0) }()
	if err := w.open(); err != nil {
		return 0, err
	}
	if err := run(w.add); err != nil {
		return 0, err
	}
	if err := w.flush(); err != nil {
		return 0, err
	}
	return w.rows, w.finish(len(e.keys) > 0)
}

// encoder writes one file of some format.
type encoder interface {
	// write takes a chunk of flat columns, which in Parquet is a row group.
	write(chunk *vector.Batch) error
	close() error
}

type folderWriter struct {
	*exporter
	folder  string
	workers int
	chunk   *vector.Batch
	account mem.Account
	rows    int64
	file    *outputFile // Nil between files.
	encoder encoder
}

func (w *folderWriter) open() (err error) {
	if w.file, err = w.target.create(w.folder); err != nil {
		return err
	}
	switch w.kind {
	case "parquet":
		w.encoder, err = newParquetEncoder(w)
	case "arrow":
		w.encoder, err = newArrowEncoder(w)
	default:
		w.encoder, err = newTextEncoder(w)
	}
	return err
}

func (w *folderWriter) add(rows *vector.Batch) error {
	const groupRows, groupBytes, textBytes = 1 << 17, 64 << 20, 4 << 20
	w.chunk.Append(rows)
	w.rows += int64(rows.Rows)
	limit := min(groupBytes, w.Budget.Limit()/16/int64(w.Workers/w.workers), w.maxFileBytes/2)
	if !w.typed {
		limit = min(limit, textBytes)
	}
	if w.chunk.Rows < groupRows && usedBytes(w.chunk) < limit {
		return nil
	}
	return w.flush()
}

// usedBytes is about how much of a flat batch's memory holds its rows.
func usedBytes(b *vector.Batch) (bytes int64) {
	for _, v := range b.Columns {
		bytes += int64(8*b.Rows + len(v.Bytes))
	}
	return bytes
}

func (w *folderWriter) flush() error {
	if w.chunk.Rows == 0 {
		return nil
	}
	err := w.account.Resize(w.chunk.Size() + usedBytes(w.chunk)) // The rows, and the rows encoded.
	if err == nil && w.file == nil {
		err = w.open()
	}
	if err == nil {
		err = w.encoder.write(w.chunk)
	}
	if w.chunk.Reset(); err == nil && w.file.size >= w.maxFileBytes {
		return w.finish(true)
	}
	return err
}

// finish ends the file. It is staged if others may follow, so that it holds no memory meanwhile.
func (w *folderWriter) finish(stage bool) error {
	file := w.file
	if file == nil {
		return nil
	}
	w.file = nil
	if err := w.encoder.close(); err != nil || !stage {
		return err
	}
	return file.Stage()
}
