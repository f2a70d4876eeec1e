// Package function declares every SQL function once: its name, types, help and kernel.
//
// The binder resolves a call to a Scalar, which says what to cast the arguments to. Each worker then
// makes its own Kernel from that, which takes flat vectors and owns its result until its next call.
// A kernel computes every row that it is given: guarding rows, and sparing work on repeated
// values, are for package eval. Aggregates and analytic functions are only declared here.
package function

import (
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// Scalar is a function or operator, resolved for particular arguments.
type Scalar struct {
	// Name is the function's name, or the operator's symbol, as a plan prints it. Scalars with
	// the same name, result and arguments give the same values.
	Name     string
	Args     []types.Type // What the binder must cast the arguments to.
	Result   types.Type
	Volatile bool // May differ from call to call, so is never folded or shared.
	Strict   bool // Is NULL whenever an argument is.
	JSON     bool // Gives JSON text, which JSON_OBJECT and JSON_ARRAY embed without quotes.
	// NewKernel returns a kernel for one worker, which may keep scratch space in it.
	NewKernel func() Kernel
}

// Kernel resets out, and fills it with a flat result for each of rows rows.
//
// The arguments are flat and all have that length, which may be more than a batch's: the
// executor expands constants, and runs a kernel once over a dictionary when that pays.
// The kernel handles NULLs, and must not fail on the value under one. Its result may borrow
// an argument's bytes.
type Kernel func(args []*vector.Vector, rows int, out *vector.Vector) error

// RowSource is a function that gives any number of rows for each input row, as JSON_TABLE does.
type RowSource struct {
	Name      string
	Columns   []types.Type
	NewKernel func() RowsKernel
}

// RowsKernel resets and fills a vector of out for each column, and returns the input row that
// each output row came from, ascending. Its arguments are as a Kernel's.
type RowsKernel func(args []*vector.Vector, rows int, out []*vector.Vector) (parents []uint32, err error)
