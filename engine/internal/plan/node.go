// Package plan holds a query as a tree of operators over typed expressions.
//
// One tree serves from binding to execution. The binder builds it, the optimizer rewrites
// its nodes in place and fills in the fields marked as its own, the executor runs it and
// records what happened, and explain prints it. Nodes refer to their inputs' columns by
// pointer, never by position, so a rewrite renumbers nothing.
//
// Every operator is deterministic, and those that do not say otherwise keep their input's
// order: an ORDER BY in a view still holds above a Filter, a Project or a Limit.
package plan

import (
	"slices"
	"sync/atomic"

	"github.com/lakebook/lakebook/engine/internal/function"
	"github.com/lakebook/lakebook/engine/internal/source"
)

// Query is a bound statement that returns rows.
type Query struct {
	Root    Node
	Columns []*Column // The result, from Root's output. One column may stand in it twice.
	Names   []string  // The heading of each.
	Hints   []Hint    // Of every query block.

	Degree int      // The optimizer's: workers to use; 0 for the session's setting.
	Notes  []string // The optimizer's, for the plan.
}

// HasHint reports whether any of the query's blocks has a hint of that name.
func (q *Query) HasHint(name string) bool {
	return slices.ContainsFunc(q.Hints, func(h Hint) bool { return h.Name == name })
}

// Hint is an optimizer hint, with its words in upper case unless they were quoted.
type Hint struct {
	Name string
	Args []string
}

// Node is an operator.
type Node interface {
	// Output returns the columns that the node offers. The slice is read-only.
	Output() []*Column
	Stats() *Figures
}

// Figures is what a node is expected to do, and what it did.
type Figures struct {
	EstimatedRows, EstimatedBytes float64 // The optimizer's.
	Cost                          float64 // The optimizer's: nanoseconds on one core, with the inputs'.

	Starts, Rows atomic.Int64 // The executor's.
	Nanoseconds  atomic.Int64 // In this node alone, summed over workers; only when timed.
	Memory       atomic.Int64 // Most bytes held.
	Spilled      atomic.Int64 // Bytes written to disk.
}

// Stats implements Node.
func (f *Figures) Stats() *Figures { return f }

// Assignment computes a column.
type Assignment struct {
	Column *Column
	Expr   Expr
}

// SortKey is one term of an ordering.
type SortKey struct {
	Expr                   Expr
	Descending, NullsFirst bool
}

// Scan reads a table.
type Scan struct {
	Figures
	Table     source.Table
	Alias     string
	Columns   []*Column
	Positions []int   // Of each column in the table's description.
	Sample    *Sample // Nil for every row.

	// The optimizer's:
	Filter      []Expr          // Conjuncts, in the order in which to test them.
	JoinFilters []*JoinFilter   // Those that apply here.
	Index       source.Index    // If set, read through it.
	Estimate    source.Estimate // What the table answered.

	Counters source.Counters
}

// Sample keeps each row with a probability. The same seed picks the same rows.
type Sample struct {
	Share float64
	Seed  uint64
}

// Values gives rows of expressions that use no column. DUAL is one such row.
type Values struct {
	Figures
	Columns []*Column
	Tuples  [][]Expr
}

// Filter keeps the rows for which every conjunct is true.
type Filter struct {
	Figures
	Input     Node
	Conjuncts []Expr
}

// Project offers just its assignments. One whose Expr is its own Column passes that on.
type Project struct {
	Figures
	Input       Node
	Assignments []Assignment
}

// Expand gives a row for each of its tuples, for each input row, as grouping sets need.
// It offers its input's columns, then its own.
type Expand struct {
	Figures
	Input   Node
	Columns []*Column
	Tuples  [][]Expr

	// Interleaved is the optimizer's: the rows of different tuples may come in any order.
	Interleaved bool
}

// Unnest pairs each input row with the rows that a function gives for it. It offers its
// input's columns, then its own.
type Unnest struct {
	Figures
	Input   Node
	Fn      *function.RowSource
	Args    []Expr
	Columns []*Column
	Outer   bool // An input row that gives none is kept, with NULLs.
}

// Sort orders rows. Those with equal keys keep their order.
type Sort struct {
	Figures
	Input Node
	Keys  []SortKey
	Top   int64 // The optimizer's: if above 0, only this many first rows are needed.
}

// Limit skips Offset rows and passes Count, or all the rest if Count is negative.
type Limit struct {
	Figures
	Input         Node
	Offset, Count int64
	Ties          []Expr // Also pass following rows that equal the last on these.
}

// RowNumber adds ROWNUM. A row takes the next number only if, with that number, it
// passes the conjuncts. A plain upper bound is better written as a Limit below it.
type RowNumber struct {
	Figures
	Input     Node
	Column    *Column
	Conjuncts []Expr
}

// UnionAll gives the rows of each branch in turn.
type UnionAll struct {
	Figures
	Columns  []*Column
	Branches []Branch
}

// Branch is a plan, and those of its columns that supply another node's, in order.
type Branch struct {
	Plan    Node
	Columns []*Column
}

// Shared is a plan that is run once, however many SharedScans read it. It uses no outer column.
type Shared struct {
	Name string
	Branch
}

// SharedScan reads a Shared, with a column of its own for each of that one's.
type SharedScan struct {
	Figures
	Shared  *Shared
	Columns []*Column
}

// Recursive gives the rows of Anchor, and then those of Step, again and again until Step
// gives none. Inside Step, a WorkTable reads the rows of the round before.
type Recursive struct {
	Figures
	Name         string
	Columns      []*Column
	Anchor, Step Branch
}

// WorkTable reads the last round of a Recursive, with a column of its own for each of that one's.
type WorkTable struct {
	Figures
	Of      *Recursive
	Columns []*Column
}
