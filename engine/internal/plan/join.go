package plan

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// JoinKind says which rows a join gives.
type JoinKind uint8

// The kinds of join.
const (
	Inner      JoinKind = iota
	LeftOuter           // Also left rows with no match, beside NULLs.
	RightOuter          // Also right rows with no match, last.
	FullOuter
	Single    // As LeftOuter, but a second match is ORA-01427: a scalar subquery.
	Semi      // Left rows that have a match.
	Anti      // Left rows that have none.
	Mark      // Every left row, and the Mark column.
	RightSemi // Right rows that have a match.
	RightAnti // Right rows that have none.
)

// KeepsRight reports whether some right rows are output once the left is exhausted.
func (k JoinKind) KeepsRight() bool {
	return k == RightOuter || k == FullOuter || k == RightSemi || k == RightAnti
}

// Join pairs rows that agree on Keys and pass On. Right is read first, into a hash table;
// Left streams past it and sets the order. With no keys, every pair is tried.
type Join struct {
	Figures
	Kind        JoinKind
	Left, Right Node
	On          []Expr // Conjuncts over both sides.

	// Mark is true if some matching right row passes Test, else NULL if Test is NULL for
	// one, else false. A nil Test passes all: that is EXISTS, and the rest are IN and ANY.
	// A Test of equalities between the sides is hashed if there are no Keys and no On.
	Mark *Column
	Test Expr

	// Dependent says that Right may use columns of Left, or of plans further out: it is a
	// subquery, or LATERAL. The optimizer removes every such use, even with its rewrites
	// off, and clears this.
	Dependent bool

	Span sqlerr.Span // Of the subquery, for a Single's error.

	// The optimizer's:
	Keys []JoinKey // Taken out of On.
	// Bounds are one inequality of On, or a lower and an upper bound on the left side, by which the
	// right side, or each key's part of it, may be sorted and searched. On is still tested in full.
	Bounds  []JoinBound
	Filters []*JoinFilter // Those that this join creates.
	// Index, if set, is probed for each left row instead of building a hash table. Right is
	// then a *Scan of its table, whose Filter still applies, Keys follow the index's columns,
	// and the kind is not one that gives right rows on their own.
	Index source.Index
}

// JoinKey is an equality between an expression of each side.
type JoinKey struct {
	Left, Right Expr
	NullsMatch  bool
}

// JoinBound is an inequality between an expression of each side.
type JoinBound struct {
	Left  Expr
	Op    CompareOp
	Right Expr
}

// JoinFilter passes the values of a key from a join's right side to a scan somewhere under
// its left, which may then drop rows and skip files whose Column has none of them. It
// stands in the lists of both.
type JoinFilter struct {
	Key    int // In the join's Keys; not one whose NULLs match. If it has none, in its Bounds.
	Column *Column
}

// HashesTest reports whether the join finds its matches by hashing Test: it has nothing else
// to go by, and each part of Test equates an expression of the left side with one of the right.
func (n *Join) HashesTest() bool {
	return n.Test != nil && len(n.Keys)+len(n.On) == 0 && !slices.ContainsFunc(Conjuncts(n.Test), func(e Expr) bool {
		c, ok := e.(*Compare)
		return !ok || c.Op != Equal || !UsesOnly(c.Left, n.Left.Output()) || !UsesOnly(c.Right, n.Right.Output())
	})
}
