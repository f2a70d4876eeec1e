// Package source is the seam between queries and data. The optimizer and the executor see
// lake files, internal tables and dictionary views only as a Table.
//
// A source prunes and decodes; it never has to filter. The executor asks for the columns of
// its predicates first, and then for the other columns of the rows that are left, so
// filtering and late materialisation are written once for every source.
package source

import (
	"context"

	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// Column describes a table's column.
type Column struct {
	Name    string
	Type    types.Type
	NotNull bool // Enforced, so the optimizer may rely on it.
	Hidden  bool // Left out of SELECT *, as are ROWID and FILE$NAME.
}

// RowID names the hidden NUMBER column by which DML finds a row of an internal table.
const RowID = "ROWID"

// Storage is where a table's rows are, as a plan names it.
type Storage uint8

// The kinds of storage.
const (
	Generated Storage = iota // Dictionary views and table functions.
	Internal
	External
	Remote // The result of a statement that another engine runs.
)

// Description is what is known of a table without reading it.
type Description struct {
	Name    string
	Storage Storage
	Columns []Column
	Indexes []Index
	Degree  int // From ALTER TABLE ... PARALLEL; 0 for automatic.

	Statement string // Of a Remote table, for the plan.
}

// Table is one statement's view of a table: its estimates and all its scans see the same
// snapshot, or the same listing of files.
type Table interface {
	Describe() *Description
	// Estimate guesses at the rows that pruning by filter leaves, and at the given columns.
	Estimate(ctx context.Context, columns []int, filter Filter) (Estimate, error)
	// Scan starts a read. Whatever it starts ends with ctx, or with Close.
	Scan(ctx context.Context, request Request) (Scan, error)
}

// Request says what a scan must read.
type Request struct {
	Columns []int // Positions in the description. Readers number columns by their place here.
	Filter  Filter
	Index   Index // If set, the filter's domains bound its leading columns: read through it.
	// Limit, if above 0, says that the consumer will probably stop after about this many
	// rows, so that reading far ahead is waste. The scan must still go on when asked.
	Limit    int64
	Settings config.Settings
	Counters *Counters // Never nil.
}

// Scan is a read in progress, divided into morsels. How it is divided, and the order of the
// rows, depend on the data alone and never on the number of workers.
type Scan interface {
	// NewReader returns a reader for one worker.
	NewReader() Reader
	// Close frees the scan and its readers, once no reader is in use.
	Close()
}

// Reader reads the morsels that it claims. It belongs to one goroutine.
type Reader interface {
	// NextMorsel drops what is left of the current morsel, and claims the next unclaimed one.
	// Morsels are numbered from 0 with no gaps, in row order, and may be empty. When none is
	// left, ok is false.
	NextMorsel() (number int, ok bool, err error)
	// Bounds returns what is known of a column over the whole morsel, without decoding it.
	Bounds(column int) Bounds
	// NextBatch moves to the morsel's next rows, at most Settings.BatchSize of them, and
	// returns their number: 0 at the morsel's end.
	NextBatch() (rows int, err error)
	// Column returns the selected rows of the batch; a nil selection is every row. It is
	// called at most once for each column of a batch, and never with an empty selection. The
	// vector is valid until the next NextBatch.
	Column(column int, selection vector.Selection) (*vector.Vector, error)
}

// Index finds the rows of an internal table by key.
type Index interface {
	Name() string
	Columns() []int
	Unique() bool
	// NewProbe returns one worker's means of fetching the given columns by key.
	NewProbe(columns []int) Probe
}

// Probe looks up keys in an index. It belongs to one goroutine.
type Probe interface {
	// Find takes a vector for each of the index's columns, and emits the matching rows in the
	// order of the keys, a batch at a time. Row i of found matches row keyRows[i] of the keys.
	// A key with a NULL matches nothing.
	Find(keys []*vector.Vector, emit func(keyRows []uint16, found *vector.Batch) error) error
}
