// Package join pairs the rows of two inputs.
//
// The right input is stored whole and indexed by its keys, or is a table with an index of
// its own. Each worker then probes with batches of the left. Candidate pairs pass through the
// other conditions, and become output according to the kind of join. The right side's columns
// leave as codes into the stored rows, so nothing is copied until some operator needs it.
package join

import (
	"context"
	"slices"
	"sync"

	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/exec/agg"
	"github.com/lakebook/lakebook/engine/internal/plan"
)

// Join is one run of a join.
type Join struct {
	LeftInputs, RightInputs agg.Inputs     // The columns that each side must supply.
	LeftKeys, RightKeys     []int          // Among those.
	RightColumns            []*plan.Column // The first of RightInputs.

	ctx      context.Context
	node     *plan.Join
	settings config.Settings
	want     []*plan.Column

	leftColumns []*plan.Column // The first of LeftInputs.
	nullsMatch  []bool
	bounds      []bound
	conditions  []plan.Expr
	test        plan.Expr
	keyIsTest   bool // A Mark join's equalities are hashed.

	hasRows, hasNullKey bool // Of the whole right side.
	table               *table
	indexedColumns      []int

	mu      sync.Mutex
	probers []*Prober
}

// New prepares a join that gives the wanted columns.
func New(ctx context.Context, n *plan.Join, want []*plan.Column, settings config.Settings) *Join {
	j := &Join{ctx: ctx, node: n, settings: settings, want: want, conditions: n.On, test: n.Test}
	keys, right := n.Keys, n.Right.Output()
	if j.keyIsTest = n.HashesTest(); j.keyIsTest {
		for _, term := range plan.Conjuncts(n.Test) {
			keys = append(keys, plan.JoinKey{Left: term.(*plan.Compare).Left, Right: term.(*plan.Compare).Right})
		}
		if len(keys) == 1 {
			j.test = nil
		}
	}
	if n.Index != nil {
		j.conditions = slices.Concat(n.Right.(*plan.Scan).Filter, n.On)
	}
	used := plan.AddColumns(slices.Clip(want), j.conditions...)
	if j.test != nil {
		used = plan.AddColumns(used, j.test)
	}
	for _, column := range used {
		if slices.Contains(right, column) {
			j.RightColumns = append(j.RightColumns, column)
		} else if column != n.Mark {
			j.leftColumns = append(j.leftColumns, column)
		}
	}
	j.LeftInputs, j.RightInputs = plan.AsExprs(j.leftColumns), plan.AsExprs(j.RightColumns)
	for _, key := range keys {
		j.LeftKeys, j.RightKeys = append(j.LeftKeys, j.LeftInputs.Place(key.Left)), append(j.RightKeys, j.RightInputs.Place(key.Right))
		j.nullsMatch = append(j.nullsMatch, key.NullsMatch)
	}
	j.bounds = make([]bound, len(n.Bounds))
	for i, b := range n.Bounds {
		j.bounds[i].left, j.bounds[i].right = j.LeftInputs.Place(b.Left), j.RightInputs.Place(b.Right)
	}
	return j
}

// Part returns the join of one part of the keys, given whether the whole right side, which
// is not empty, has a NULL in its first key.
func (j *Join) Part(hasNullKey bool) *Join {
	part := New(j.ctx, j.node, j.want, j.settings)
	part.hasRows, part.hasNullKey = true, j.hasNullKey || hasNullKey
	return part
}

// IsDivisible reports whether the rows of each key can be joined apart from the others.
func (j *Join) IsDivisible() bool { return len(j.RightKeys) > 0 && !j.testsRow() }

// UseIndex makes the join probe its plan's index, for the table's columns at these positions.
func (j *Join) UseIndex(positions []int) { j.indexedColumns = positions }

// KeepsUnmatchedLeft reports whether a left row with no match is output.
func (j *Join) KeepsUnmatchedLeft() bool {
	return j.padsRight() || j.node.Kind == plan.Anti || j.node.Kind == plan.Mark
}

// KeepsRight reports whether some right rows are output once the left is exhausted.
func (j *Join) KeepsRight() bool { return j.node.Kind.KeepsRight() }

// padsRight reports whether a left row with no match is output beside NULLs.
func (j *Join) padsRight() bool {
	kind := j.node.Kind
	return kind == plan.LeftOuter || kind == plan.FullOuter || kind == plan.Single
}

// asksOnlyExistence reports whether all that matters of a left row is that its key is there.
func (j *Join) asksOnlyExistence() bool {
	kind := j.node.Kind
	return (kind == plan.Semi || kind == plan.Anti || kind == plan.Mark) && len(j.conditions) == 0 && j.test == nil
}

// RemainderOutputs returns the wanted columns for right rows that stand alone.
func (j *Join) RemainderOutputs() []plan.Expr {
	outputs := plan.AsExprs(j.want)
	for i, column := range j.want {
		if !slices.Contains(j.RightColumns, column) {
			outputs[i] = &plan.Const{Typ: column.Typ}
		}
	}
	return outputs
}
