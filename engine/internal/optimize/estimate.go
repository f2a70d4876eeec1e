package optimize

import (
	"math"

	"github.com/lakebook/lakebook/engine/internal/plan"
)

// estimate fills in the figures of a node, and the profiles of the columns that it makes, from
// those of its inputs. Scans have theirs already.
func (o *optimizer) estimate(n plan.Node) {
	if is[*plan.Scan](n) {
		return
	}
	var input, cost float64
	for _, place := range plan.Inputs(n) {
		input, cost = input+(*place).Stats().EstimatedRows, cost+(*place).Stats().Cost
	}
	rows, work := o.rowsAndWork(n, input)
	f := n.Stats()
	f.EstimatedRows = min(max(rows, 1), boundless)
	f.EstimatedBytes, f.Cost = f.EstimatedRows*o.width(n.Output()), cost+work
}

func (o *optimizer) rowsAndWork(n plan.Node, input float64) (rows, work float64) {
	const rowsPerDocument, roundsOfRecursion = 10, 10
	rows, work = input, input*rowCost(n)
	switch n := n.(type) {
	case *plan.Values:
		rows = float64(len(n.Tuples))
		o.profileCounted(n.Columns, rows)
	case *plan.Filter:
		rows *= o.share(n.Conjuncts)
	case *plan.Project:
		o.profileAssigned(n.Assignments)
	case *plan.Expand:
		rows *= float64(len(n.Tuples))
		for i, column := range n.Columns {
			o.profileUnion(column, mapped(n.Tuples, func(tuple []plan.Expr) plan.Expr { return tuple[i] }))
		}
	case *plan.Unnest:
		rows *= rowsPerDocument
	case *plan.Sort:
		if n.Top > 0 {
			rows = min(rows, float64(n.Top))
		}
		work += input + rows*compareCost*math.Log2(rows+1)
	case *plan.Window:
		work += rows * (compareCost*math.Log2(rows+1) + updateCost*float64(len(n.Calls)))
	case *plan.Limit:
		if rows -= float64(n.Offset); n.Count >= 0 {
			rows = min(rows, float64(n.Count))
		}
	case *plan.Aggregate:
		o.profileAssigned(n.Keys)
		keys := n.Output()[:len(n.Keys)]
		rows = o.groups(mapped(plan.AsExprs(keys), o.profileOf), input)
		work += groupCost(input, rows, o.width(keys), len(n.Calls))
	case *plan.Join:
		return o.joinRowsAndWork(n)
	case *plan.UnionAll:
		for i, column := range n.Columns {
			o.profileUnion(column, mapped(n.Branches, func(b plan.Branch) plan.Expr { return b.Columns[i] }))
		}
	case *plan.SharedScan:
		rows = n.Shared.Plan.Stats().EstimatedRows
		for i, column := range n.Columns {
			o.profiles[column] = o.profileOf(n.Shared.Columns[i])
		}
		work = rows
	case *plan.Recursive:
		rows += (roundsOfRecursion - 1) * n.Step.Plan.Stats().EstimatedRows
		work = (roundsOfRecursion - 1) * n.Step.Plan.Stats().Cost
	case *plan.WorkTable:
		rows = n.Of.Anchor.Plan.Stats().EstimatedRows
	}
	return rows, work
}

func (o *optimizer) joinRowsAndWork(j *plan.Join) (rows, work float64) {
	left, right := j.Left.Stats(), j.Right.Stats()
	keys, rest := splitCondition(j)
	rows = joinRows(j.Kind, left.EstimatedRows, right.EstimatedRows, o.pairs(keys), o.share(rest))
	if j.Index != nil {
		right.EstimatedRows, right.EstimatedBytes = rows, rows*o.width(j.Right.Output())
		scanCost := right.Cost
		right.Cost = indexCost(left.EstimatedRows, rows, j.Right.(*plan.Scan))
		return rows, right.Cost - scanCost
	}
	m := methodFor(len(keys) > 0 || j.HashesTest(), rest)
	return rows, buildCost(m, right.EstimatedRows, o.width(j.Right.Output())) +
		probeCost(m, left.EstimatedRows, right.EstimatedRows, rows, o.width(j.Output()))
}

func (o *optimizer) pairs(keys []plan.JoinKey) []keyPair {
	return mapped(keys, func(key plan.JoinKey) keyPair { return keyPair{o.profileOf(key.Left), o.profileOf(key.Right)} })
}

func (o *optimizer) profileAssigned(assignments []plan.Assignment) {
	for _, a := range assignments {
		o.profiles[a.Column] = o.profileOf(a.Expr)
	}
}

func (o *optimizer) profileCounted(columns []*plan.Column, values float64) {
	for _, column := range columns {
		p := &profile{}
		p.Distinct = max(values, 1)
		p.complete(column.Typ, p.Distinct)
		o.profiles[column] = p
	}
}

// profileUnion takes the sources of a column to draw on the same values.
func (o *optimizer) profileUnion(column *plan.Column, sources []plan.Expr) {
	union := &profile{counted: true}
	constants := 0.0
	for _, e := range sources {
		if is[*plan.Const](e) {
			constants++
			continue
		}
		p := o.profileOf(e)
		union.domain, union.counted = max(union.domain, p.domain), union.counted && p.counted
	}
	union.domain = max(union.domain+constants, 1)
	union.Distinct, union.Width = union.domain, typicalWidth(column.Typ)
	o.profiles[column] = union
}
