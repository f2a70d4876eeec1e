// Package format is the seam between the lake and a kind of file.
//
// A format knows bytes and nothing of stores, tables or caches. It describes a file as splits
// that can be decoded apart, says which bytes a split needs, and decodes them into vectors.
// The lake lists, prunes, fetches ahead, matches columns by name, converts and caches.
//
// A format's plain errors are reported as damage to the file, with its name. A *sqlerr.Error
// is reported as it is.
package format

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// Kind is a format's entry in the lake's list of formats.
type Kind struct {
	Options []string // The options that it takes, besides those of every table.
	// Text says that files do not describe themselves, so that what is read from one depends
	// on the table's options and columns. Its Format is an Inferrer.
	Text bool
	// Keyed says that its records name their values, so that a column which none names is NULL.
	Keyed bool
	// Seeks says that its decoders are Seekers, and its splits Counted.
	Seeks bool
	New   func(Config) (Format, error)
}

// Config is what a format is told of the table.
type Config struct {
	Options Options
	// Columns are the table's stored columns. They are nil while the table is being created
	// without a column list: a text format is then used only as an Inferrer.
	Columns []Column
	// StoreNull says that a value that does not convert is NULL, and its row is kept.
	StoreNull bool
	// Loading says that the rows go into an internal table, so text must fit its declared length.
	Loading     bool
	NoFastPaths bool // As in config.Settings.
	// Reject is told of each bad row, by any goroutine. The row is left out if it returns nil;
	// otherwise its error is the scan's.
	Reject func(Rejection) error
	Notes  *Notes        // For what the user should know of the files that are read. It may be nil.
	Budget *mem.Budget   // For buffers whose size the file decides.
	Labels map[int]Label // By field id.
}

// Label is what an Iceberg table knows of a field, and its files may not.
type Label struct {
	Name   string // As it is now; "" for a member that has been dropped from its struct.
	IsUUID bool
}

// Rejection is a row that cannot be read.
type Rejection struct {
	File   string
	Line   int64  // From 1. In a binary file, the row's number.
	Column string // Empty if the fault is the whole row's.
	Reason string
	Record string // The row's text, if it has any.
	// Malformed says that the fault is in how the row is written, so that no other type would help.
	Malformed bool
}

func (r Rejection) String() string {
	if r.Column != "" {
		r.Column = ", column " + r.Column
	}
	return fmt.Sprintf("%s, line %d%s: %s", r.File, r.Line, r.Column, r.Reason)
}

// IsDamage reports whether an error is a plain one, which tells of a file's content but does not name it.
func IsDamage(err error) bool {
	_, isExplained := errors.AsType[*sqlerr.Error](err)
	return err != nil && !isExplained && !errors.Is(err, context.Canceled) && !errors.Is(err, context.DeadlineExceeded)
}

// Damaged names the file in a format's plain error. Other errors, and nil, pass through.
func Damaged(name string, err error) error {
	if !IsDamage(err) {
		return err
	}
	return sqlerr.New(sqlerr.ExternalReadFailed, "cannot read %s: %w", name, err).
		WithHint("Check the table's format. If the file is damaged, replace it or leave it out of the URI.")
}

// Format reads the files of one table for one statement. It is safe for concurrent use.
type Format interface {
	// Open reads as little as describes the file. The result outlives the statement in a
	// cache, so it keeps neither the input nor the Config's functions.
	Open(in Input) (File, error)
	// NewDecoder returns a decoder for one worker.
	NewDecoder() Decoder
}

// Inferrer is a Format whose files do not describe themselves.
type Inferrer interface {
	// Infer returns the columns that suit some files, of which the first shows how all are written.
	Infer(ctx context.Context, files []Input) (*Schema, error)
}

// Input is one version of a file. Reading in order within the ranges that File.Ranges named is
// served from what was fetched ahead; any other read is a request of its own.
type Input interface {
	io.ReaderAt
	Size() int64
	Name() string
}

// File describes a file. It is immutable.
type File interface {
	Schema() *Schema
	// Splits divides the file, in row order and whatever the number of workers.
	Splits() []Split
	// Ranges returns the bytes that decoding some columns of a split will read.
	Ranges(split int, columns []int) []Range
	// Statistics returns what the file says of a column in a split. The zero value says nothing.
	Statistics(split, column int) Statistics
	// Footprint returns the bytes of memory that the description holds.
	Footprint() int64
}

// Schema is a file's columns. Files that share one pointer are matched to the table once.
type Schema struct {
	Columns  []Column
	Detected Options  // What inference found, such as a delimiter, for the table to keep.
	Notes    []string // What the user should know of it.
}

// Column is a column as a file has it. Where the table's type differs, the lake converts.
type Column struct {
	Name    string
	Type    types.Type
	FieldID int `json:",omitempty"` // Iceberg's; 0 for none.
	// Required says that it is being loaded into a column that is NOT NULL.
	Required bool `json:",omitempty"`
}

// Split is a row group, a stripe, or a run of blocks or lines.
type Split struct {
	Rows  int64 // Exact if Counted, and otherwise a guess.
	Bytes int64
	// Counted says that the rows are known without decoding, so that COUNT(*) reads nothing.
	Counted bool
}

// Range is some bytes of a file.
type Range struct{ Offset, Length int64 }

// End returns the offset after the range.
func (r Range) End() int64 { return r.Offset + r.Length }

// Statistics is what is known of a column in a split. Only the bounds must be true.
type Statistics struct {
	source.Bounds
	Nulls, Distinct int64 // Guesses; 0 if unknown.
	Bytes           int64 // Of the values, decompressed.
}

// Decoder reads one split after another, reusing its buffers. It belongs to one goroutine.
type Decoder interface {
	// Start drops what is left of the last split, and begins one. The columns are positions in
	// the file's schema, each at most once.
	Start(file File, in Input, split int, columns []int) error
	// Next moves to the next rows, at most limit of them, and returns their number: 0 at the end.
	Next(limit int) (rows int, err error)
	// Column returns the selected rows of the i-th column given to Start, as
	// source.Reader.Column does. A column that is not asked for need not be decoded.
	Column(i int, selection vector.Selection) (*vector.Vector, error)
	// Close gives back the decoder's memory.
	Close()
}

// Seeker is a Decoder that passes over rows almost for free, so that workers can share a split.
type Seeker interface {
	// SkipTo makes Next go on from a row of the split that it has not yet passed.
	SkipTo(row int64)
}

// Portable is a File that other engines read too.
type Portable interface {
	FormatName() string
	Layout(column int) source.Layout
}

// Indexed is a File with indexes that are finer than its splits' bounds.
type Indexed interface {
	// Narrow returns the rows of a split that may be in all the domains, whose columns are
	// positions in the file's schema. In the File that it returns, the given columns' Ranges
	// cover only those rows. Its decoder is a Seeker.
	Narrow(in Input, split int, columns []int, domains []source.Domain) (File, []Rows, error)
}

// Rows is the rows [From, To) of a split.
type Rows struct{ From, To int64 }
