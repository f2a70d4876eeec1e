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

	"github.com/lakebook/lakebook/engine/internal/codec"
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
	keys     []int        // The positions of the partition columns,
	stored   []int        // and of those that go in the files.
	fields   []field      // The stored columns.
	formulas atomic.Int64 // Texts that a spreadsheet would have taken for one.
	pages    codec.Compressor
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
	if n := e.formulas.Load(); n > 0 {
		summary.Notes = []string{fmt.Sprintf(`Text that starts with =, +, - or @ was given a leading ', so that no spreadsheet runs it as a formula `+
			`(%d in all). To write it as it is, use --verbatim ("verbatim":true).`, n)}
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
