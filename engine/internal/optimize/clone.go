package optimize

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/plan"
)

// cloner copies a plan whose physical choices have not been made, with columns of its own.
type cloner struct {
	renamed    plan.Substitution
	recursions map[*plan.Recursive]*plan.Recursive
}

func clone(branch plan.Branch) plan.Branch {
	c := cloner{plan.Substitution{}, map[*plan.Recursive]*plan.Recursive{}}
	return c.branch(branch)
}

func (c cloner) branch(b plan.Branch) plan.Branch {
	node := c.node(b.Plan)
	return plan.Branch{Plan: node, Columns: c.renamed.Columns(b.Columns)}
}

func (c cloner) column(column *plan.Column) *plan.Column {
	if c.renamed[column] == nil {
		c.renamed[column] = twin(column)
	}
	return c.renamed[column].(*plan.Column)
}

func (c cloner) columns(columns []*plan.Column) []*plan.Column { return mapped(columns, c.column) }

func (c cloner) assignment(a plan.Assignment) plan.Assignment {
	return plan.Assignment{Column: c.column(a.Column), Expr: a.Expr}
}

func (c cloner) call(call plan.AggregateCall) plan.AggregateCall {
	call.Column, call.Args, call.OrderBy = c.column(call.Column), slices.Clone(call.Args), slices.Clone(call.OrderBy)
	return call
}

func (c cloner) windowCall(call plan.WindowCall) plan.WindowCall {
	call.AggregateCall = c.call(call.AggregateCall)
	return call
}

func (c cloner) node(n plan.Node) plan.Node {
	copied := c.shape(n)
	c.renamed.InNode(copied)
	return copied
}

// shape copies a node and its inputs, but leaves its expressions using the old columns.
func (c cloner) shape(n plan.Node) plan.Node {
	tuples := func(tuples [][]plan.Expr) [][]plan.Expr { return mapped(tuples, slices.Clone) }
	switch n := n.(type) {
	case *plan.Scan:
		return &plan.Scan{
			Table: n.Table, Alias: n.Alias, Columns: c.columns(n.Columns), Positions: n.Positions,
			Sample: n.Sample, Filter: slices.Clone(n.Filter),
		}
	case *plan.Values:
		return &plan.Values{Columns: c.columns(n.Columns), Tuples: tuples(n.Tuples)}
	case *plan.Filter:
		return &plan.Filter{Input: c.node(n.Input), Conjuncts: slices.Clone(n.Conjuncts)}
	case *plan.Project:
		return &plan.Project{Input: c.node(n.Input), Assignments: mapped(n.Assignments, c.assignment)}
	case *plan.Expand:
		return &plan.Expand{Input: c.node(n.Input), Columns: c.columns(n.Columns), Tuples: tuples(n.Tuples)}
	case *plan.Unnest:
		return &plan.Unnest{Input: c.node(n.Input), Fn: n.Fn, Args: slices.Clone(n.Args), Columns: c.columns(n.Columns), Outer: n.Outer}
	case *plan.Sort:
		return &plan.Sort{Input: c.node(n.Input), Keys: slices.Clone(n.Keys)}
	case *plan.Limit:
		return &plan.Limit{Input: c.node(n.Input), Offset: n.Offset, Count: n.Count, Ties: slices.Clone(n.Ties)}
	case *plan.RowNumber:
		return &plan.RowNumber{Input: c.node(n.Input), Column: c.column(n.Column), Conjuncts: slices.Clone(n.Conjuncts)}
	case *plan.Aggregate:
		return &plan.Aggregate{Input: c.node(n.Input), Keys: mapped(n.Keys, c.assignment), Calls: mapped(n.Calls, c.call)}
	case *plan.Window:
		return &plan.Window{
			Input: c.node(n.Input), Partition: slices.Clone(n.Partition), Order: slices.Clone(n.Order), Calls: mapped(n.Calls, c.windowCall),
		}
	case *plan.Join:
		copied := &plan.Join{Kind: n.Kind, Left: c.node(n.Left), Right: c.node(n.Right), On: slices.Clone(n.On), Test: n.Test, Dependent: n.Dependent, Span: n.Span}
		if n.Mark != nil {
			copied.Mark = c.column(n.Mark)
		}
		return copied
	case *plan.UnionAll:
		return &plan.UnionAll{Columns: c.columns(n.Columns), Branches: mapped(n.Branches, c.branch)}
	case *plan.SharedScan:
		return &plan.SharedScan{Shared: n.Shared, Columns: c.columns(n.Columns)}
	case *plan.Recursive:
		copied := &plan.Recursive{Name: n.Name, Columns: c.columns(n.Columns)}
		c.recursions[n] = copied
		copied.Anchor, copied.Step = c.branch(n.Anchor), c.branch(n.Step)
		return copied
	case *plan.WorkTable:
		return &plan.WorkTable{Of: cmp.Or(c.recursions[n.Of], n.Of), Columns: c.columns(n.Columns)}
	}
	panic(fmt.Sprintf("cannot copy a %T", n))
}
