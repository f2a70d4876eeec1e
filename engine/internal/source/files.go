package source

import (
	"context"
	"fmt"

	"github.com/lakebook/lakebook/engine/types"
)

// Exposer is a Table whose files another engine may be able to read for itself.
type Exposer interface {
	// Expose returns the files that a filter leaves, and how they hold the given columns. It
	// fails with an Obstacle if reading them plainly would not give the table's rows.
	Expose(ctx context.Context, columns []int, filter Filter) (*FileSet, error)
	// Divide returns the files that a filter leaves as two tables: those with no deleted rows,
	// and the rest. Both are nil if either would be empty.
	Divide(ctx context.Context, filter Filter) (intact, rest Table, err error)
}

// Obstacle is the reason why some work cannot be handed to another engine. It is no fault.
type Obstacle string

// Obstaclef formats an Obstacle.
func Obstaclef(format string, args ...any) error { return Obstacle(fmt.Sprintf(format, args...)) }

func (o Obstacle) Error() string { return string(o) }

// FileSet is some files of one format in one S3 bucket. It holds no credential.
type FileSet struct {
	Bucket  string
	Folder  string // The deepest that holds them all: "", or a prefix that ends in a slash.
	Format  string // In lower case.
	Files   []File // In key order. There is at least one, and each has rows.
	Columns []FileColumn
	Listed  int // The files that there were before pruning.
	// Recheck fails if a file has been replaced or deleted since it was listed.
	Recheck func(ctx context.Context) error
	// Read visits the values other than NULL that one of the Columns has in one of the Files.
	Read func(ctx context.Context, file, column int, visit func(types.Value)) error
}

// File is one of a FileSet.
type File struct {
	Key        string
	Size, Rows int64
}

// FileColumn says where a column's values are.
type FileColumn struct {
	Constants []types.Value // Its one value in each file; nil if it is stored.

	Name   string     // Ignoring case, no other column of any file has it. A file without it gives NULL.
	Type   types.Type // As the files have it.
	Layout Layout
	Digits int // Of a number: the most that it has before the point.
}

// Layout is how a file stores the values of a type.
type Layout uint8

// The layouts.
const (
	Special Layout = iota // In a way that readers present differently: nested, unsigned, a UUID.
	Plain                 // As the format's own decimal, float, text, date and so on.
	Integer               // As a signed integer of up to 64 bits.
	Byte                  // As a signed byte, which cannot be read as a wider integer.
)
