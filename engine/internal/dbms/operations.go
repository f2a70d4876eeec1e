package dbms

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/lakebook/lakebook/engine/internal/catalog"
	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

const (
	keptOperations    = 100
	keptRejectedBytes = 16 << 20 // Over all operations, and in any one.
)

// Operations remembers a database's latest loads, validations and exports while it is open.
// They are outside any transaction, since a failed load is the one that users look into.
type Operations struct {
	mu     sync.Mutex
	lastID int
	ended  []*operation
}

type operation struct {
	id            int
	kind, table   string
	start, end    time.Time
	failure       error
	rows          int64
	rejected      int64
	rejections    []format.Rejection // The first of them.
	rejectedBytes int
}

// operate runs work as an operation, and remembers how it went.
func (c *Call) operate(kind, table string, work func(*operation) error) error {
	log := c.Operations
	log.mu.Lock()
	log.lastID++
	op := &operation{id: log.lastID, kind: kind, table: table, start: time.Now()}
	log.mu.Unlock()
	c.giveBack("operation_id", types.NewInt(int64(op.id)))

	op.failure = work(op)
	op.end = time.Now()
	slices.SortFunc(op.rejections, func(a, b format.Rejection) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	log.add(op)
	if op.failure == nil || op.rejected == 0 {
		return op.failure
	}
	e := *sqlerr.From(op.failure)
	return e.WithHint("%s", strings.TrimSpace(e.Hint+op.rejectedNote()))
}

func (log *Operations) add(op *operation) {
	log.mu.Lock()
	defer log.mu.Unlock()
	log.ended = append(log.ended, op)
	first, bytes := len(log.ended)-1, op.rejectedBytes
	for ; first > 0 && len(log.ended)-first < keptOperations && bytes <= keptRejectedBytes; first-- {
		bytes += log.ended[first-1].rejectedBytes
	}
	log.ended = slices.Delete(log.ended, 0, first)
}

func (log *Operations) all() []*operation {
	log.mu.Lock()
	defer log.mu.Unlock()
	return slices.Clone(log.ended)
}

// remove reports whether any operation was doomed.
func (log *Operations) remove(doomed func(*operation) bool) bool {
	log.mu.Lock()
	defer log.mu.Unlock()
	before := len(log.ended)
	log.ended = slices.DeleteFunc(log.ended, doomed)
	return len(log.ended) < before
}

func (op *operation) reject(r format.Rejection) {
	const overhead = 100
	if op.rejected++; op.rejectedBytes < keptRejectedBytes {
		op.rejections = append(op.rejections, r)
		op.rejectedBytes += len(r.Record) + len(r.Reason) + overhead
	}
}

func (op *operation) tableName(suffix string) string {
	return fmt.Sprintf("%s$%d_%s", op.kind, op.id, suffix)
}

func (op *operation) rejectedNote() string {
	if op.rejected == 0 {
		return ""
	}
	shown := either(len(op.rejections) == int(op.rejected), "them", fmt.Sprint("the first ", len(op.rejections)))
	return fmt.Sprintf(" Rows rejected: %d. SELECT * FROM %s shows %s.", op.rejected, op.tableName("BAD"), shown)
}

func operationViews() []View {
	return []View{{
		Name: "LOAD_OPERATIONS",
		columns: "ID NUMBER, TYPE, STATUS, TABLE_NAME, OWNER_NAME, START_TIME TIMESTAMP, UPDATE_TIME TIMESTAMP, " +
			"ROWS_LOADED NUMBER, ROWS_REJECTED NUMBER, LOGFILE_TABLE, BADFILE_TABLE",
		rows: func(_ context.Context, env *Env) (rows []Row, _ error) {
			for _, op := range env.Operations.all() {
				ok := op.failure == nil
				rows = append(rows, row(op.id, op.kind, either(ok, "COMPLETED", "FAILED"), op.table, catalog.Owner, op.start, op.end,
					when(ok, op.rows), op.rejected, op.tableName("LOG"), when(op.kind != "EXPORT", op.tableName("BAD"))))
			}
			return rows, nil
		},
	}}
}

// table returns an operation's log or rejected rows, by a name such as COPY$1_BAD, or nil.
func (log *Operations) table(name string) source.Table {
	for _, op := range log.all() {
		switch name {
		case op.tableName("BAD"):
			return source.Generate(name, columnsOf("FILE_NAME, LINE NUMBER, COLUMN_NAME, REASON, RECORD"), op.badRows)
		case op.tableName("LOG"):
			return source.Generate(name, columnsOf("RECORD"), op.logRows)
		}
	}
	return nil
}

func (op *operation) badRows(context.Context) (rows []Row, _ error) {
	for _, r := range op.rejections {
		rows = append(rows, row(r.File, r.Line, r.Column, r.Reason, r.Record))
	}
	return rows, nil
}

func (op *operation) logRows(context.Context) (rows []Row, _ error) {
	for _, r := range op.rejections {
		rows = append(rows, row(r.String()))
	}
	if op.failure != nil {
		return append(rows, row("Failed: "+op.failure.Error())), nil
	}
	return append(rows, row(fmt.Sprintf("Completed. Rows: %d. Rejected: %d.", op.rows, op.rejected))), nil
}

func deleteOperation(c *Call) error {
	const noSuchOperation sqlerr.Code = 20027
	id, err := c.Number("id", 0)
	if err == nil && !c.Operations.remove(func(op *operation) bool { return float64(op.id) == id }) {
		return c.blame("id", sqlerr.New(noSuchOperation, "there is no operation %v", id).WithHint("USER_LOAD_OPERATIONS lists them."))
	}
	return err
}

func deleteAllOperations(c *Call) error {
	c.Operations.remove(func(op *operation) bool { return !c.Has("type") || strings.EqualFold(op.kind, c.Text("type")) })
	return nil
}
