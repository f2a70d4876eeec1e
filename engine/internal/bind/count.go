package bind

import (
	"github.com/lakebook/lakebook/engine/internal/function"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// onlyCounts recognises CONNECT BY LEVEL <= bound over one row, which needs no recursion.
func (h *hierarchy) onlyCounts() (op plan.CompareOp, bound plan.Expr, ok bool) {
	if !h.isOverOneRow() || len(h.connectBy) != 1 || len(h.startWith)+len(h.priors)+len(h.inherited) > 0 || h.isLeaf != nil || h.isCycle != nil {
		return 0, nil, false
	}
	only := h.connectBy[0]
	op, bound, ok = testOf(only.expr, h.level)
	ok = ok && (op == plan.Less || op == plan.LessOrEqual) && !plan.IsVolatile(bound) && !plan.Uses(bound, h.level)
	return op, bound, ok && !only.steps.uses([]*plan.Column{h.level})
}

// count repeats source's row for each level. The first is there whatever the bound.
func (h *hierarchy) count(source plan.Node, op plan.CompareOp, bound plan.Expr) (plan.Node, error) {
	row := &plan.Project{Input: source}
	for i, f := range h.fields {
		row.Assignments = append(row.Assignments, plan.Assignment{Column: f.column, Expr: h.source[i].column})
	}
	only := h.connectBy[0]
	if most, constant := upperBound(only.expr, h.level); constant {
		levels := &plan.Scan{Table: newSeries(max(most, 1)), Columns: []*plan.Column{h.level}, Positions: []int{0}}
		if h.block.isOverDual() {
			dummy := []plan.Assignment{{Column: h.fields[0].column, Expr: text(dualValue)}}
			return steps{&plan.Project{Assignments: dummy}}.over(levels), nil
		}
		return &plan.Join{Left: levels, Right: row}, nil
	}

	l := h.block.lowering(only.at)
	last := l.call("FLOOR", bound)
	if op == plan.Less {
		last = l.call("-", l.call("CEIL", bound), integer(1))
	}
	node := only.steps.over(row)
	first, last := plan.Expr(integer(1)), choose(&plan.Compare{Op: plan.Greater, Left: last, Right: integer(1)}, last, integer(1))
	for width := int64(maxCount / fanOut); width > 0; width /= fanOut {
		from, to := numberColumn("FIRST_LEVEL"), numberColumn("LAST_LEVEL")
		if width == 1 {
			from = h.level
		}
		node = &plan.Unnest{Input: node, Fn: splitRange(width), Args: []plan.Expr{first, last}, Columns: []*plan.Column{from, to}}
		first, last = from, to
	}
	return node, l.err
}

func (k *block) isOverDual() bool {
	if len(k.from) != 1 {
		return false
	}
	values, ok := k.from[0].node.(*plan.Values)
	return ok && len(values.Columns) == 1 && plan.Identical(values.Tuples[0][0], text(dualValue))
}

// A range is split in stages, so that no batch of rows gives more than fanOut times as many.
const (
	fanOut   = 256
	maxCount = fanOut * fanOut * fanOut * fanOut
)

// splitRange divides a range of whole numbers, given by its ends, into ranges of some width.
func splitRange(width int64) *function.RowSource {
	kernel := func(args []*vector.Vector, rows int, out []*vector.Vector) (parents []uint32, err error) {
		out[0].Reset(vector.Ints)
		out[1].Reset(vector.Ints)
		for row := range rows {
			first, last := wholeRows(args[0].Decimal(row)), wholeRows(args[1].Decimal(row))
			if last > maxCount {
				return nil, sqlerr.New(sqlerr.ArgumentOutOfRange, "CONNECT BY can count to at most %d", int64(maxCount))
			}
			for ; first <= last; first += width {
				out[0].AppendInt(first, 0)
				out[1].AppendInt(min(first+width-1, last), 0)
				parents = append(parents, uint32(row))
			}
		}
		return parents, nil
	}
	number := types.Of(types.Number)
	return &function.RowSource{Name: "CONNECT BY LEVEL", Columns: []types.Type{number, number}, NewKernel: func() function.RowsKernel { return kernel }}
}
