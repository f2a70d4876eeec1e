package lake

import (
	"context"
	"math"

	"github.com/lakebook/lakebook/engine/internal/objstore"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// inventory says which files make up a table during one statement. Columns are positions in
// the table's definition.
type inventory interface {
	// Files returns the files in row order. It may leave out those that the filter rules out,
	// where that saves requests; the table prunes what is left. Calls do not overlap.
	Files(ctx context.Context, filter source.Filter) (Listing, error)
}

// Listing is some of a table's files. Its holder does not change it.
type Listing struct {
	Files []File
	// What was left out. Folders that were never listed count as one partition and one file each.
	OtherFiles, OtherPartitions int
	IsHead                      bool // More files may follow.
	IsUncounted                 bool // It is not known how many partitions were left out.
}

// allPartitions returns how many there are, given the number listed, or 0 if that is not known.
func (l Listing) allPartitions(listed int) int {
	if l.IsUncounted {
		return 0
	}
	return listed + l.OtherPartitions
}

// File is one version of a data file.
type File struct {
	Store objstore.Store
	objstore.Object

	Partition string              // Tells partitions apart; "" if the table has none.
	Constants map[int]types.Value // Columns that have one value throughout, whatever the file holds.
	Deletes   Deletes             // Nil if no row is deleted.

	isProbed bool // The statement found it by reading from it, and not in a listing.
}

// URI names the file for users.
func (f *File) URI() string { return f.Store.URI(f.Key) }

// Deletes is the rows of a file that a table format has deleted without rewriting it.
type Deletes interface {
	// Columns returns those whose values decide whether a row is deleted.
	Columns() []int
	// Load reads what it needs. It is called once for each scan of the file.
	Load(ctx context.Context) (MarkDeleted, error)
}

// MarkDeleted sets the flag of each deleted row of a batch. The batch starts at a row of the file,
// counted from 0, and comes with the Deletes' columns. It is safe for concurrent use.
type MarkDeleted func(firstRow int64, columns []*vector.Vector, deleted []bool) error

// excludes reports whether the filter rules out all rows with the constant values that it can find.
func excludes(filter source.Filter, constant func(column int) (types.Value, bool)) bool {
	for i := range filter.Domains {
		if value, ok := constant(filter.Domains[i].Column); ok && !filter.Domains[i].Contains(value) {
			return true
		}
	}
tests:
	for _, test := range filter.Tests {
		var values []types.Value
		for _, column := range test.Columns {
			value, ok := constant(column)
			if !ok {
				continue tests
			}
			values = append(values, value)
		}
		if !test.Passes(values) {
			return true
		}
	}
	return false
}

// among finds constants in a map.
func among(constants map[int]types.Value) func(int) (types.Value, bool) {
	return func(column int) (types.Value, bool) {
		value, ok := constants[column]
		return value, ok
	}
}

func constantBounds(value types.Value) source.Bounds {
	if value.IsNull() {
		return source.Bounds{AllNull: true}
	}
	if math.IsNaN(value.Float) {
		return source.Bounds{NoNulls: true}
	}
	return source.Bounds{Min: value, Max: value, Attained: true, NoNaN: true, NoNulls: true}
}
