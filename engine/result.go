package engine

import (
	"errors"
	"time"

	"github.com/lakebook/lakebook/engine/types"
)

// Column describes a column of a result or a table.
type Column struct {
	Name    string
	Type    types.Type
	NotNull bool
	Comment string // Only a Table's columns have one.
}

// RowFunc receives a query's rows in order, a batch at a time, and never an empty batch. It
// may return ErrStop to end the query early.
type RowFunc func(*Batch) error

// ErrStop, returned by a RowFunc, ends the query without failing it.
var ErrStop = errors.New("stop the query")

// Result is the outcome of a statement that succeeded.
type Result struct {
	Columns []Column // Nil unless the statement gives rows.
	Rows    int64    // Delivered by a query, or changed by DML.
	Stopped bool     // The RowFunc ended the query.
	Message string   // "Table created.", and the like. Empty for a query.
	Notes   []string // What else the user should know, as that a change is not yet committed.
	Output  []string // Lines from DBMS_OUTPUT.
	Stats   Stats
}

// Stats is what a statement cost.
type Stats struct {
	Elapsed                time.Duration
	Files, FilesTotal      int64 // Read, and listed.
	Bytes, Requests        int64
	CacheHits, CacheMisses int64  // Column chunks, in the Lake Cache.
	LakeDigest             string // Of the names and versions of the files listed; "" if none.
}

// Progress is how far a running statement has come.
type Progress struct {
	Fraction          float64 // Of its scans, from 0 to 1.
	Files, FilesTotal int64
	Bytes             int64
}
