package bind

import (
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// recursion binds the operands of a set operation that may read the WITH query that it defines.
type recursion struct {
	*binder
	def    syntax.CTE
	op     *syntax.SetOp
	outer  *scope
	node   *plan.Recursive
	fields []field           // Of node.
	reads  []*plan.WorkTable // One for each operand that recurses.
}

// maybeRecursive binds op, the body of def. It is recursive if an operand after the first
// names def. In the first, that name can only be a table's, and then it is so throughout.
func (b *binder) maybeRecursive(def syntax.CTE, op *syntax.SetOp, outer *scope) (*relation, error) {
	shadows := false
	first, err := b.body(op.Operands[0], outer.withCTE(def.Name.Name, func(sqlerr.Span) (*relation, error) {
		shadows = true
		return nil, nil
	}))
	if shadows && sqlerr.Is(err, sqlerr.NoSuchTable) {
		return nil, sqlerr.From(err).WithHint("A recursive query starts with a branch that does not read it.")
	}
	if err != nil {
		return nil, err
	}
	if err := rename(first, def.Columns, cteColumnsDiffer); err != nil {
		return nil, err
	}
	r := &recursion{binder: b, def: def, op: op, outer: outer, fields: renewed(first.fields)}
	for _, f := range r.fields {
		f.column.Typ = unsized(f.column.Typ)
	}
	// A step may widen a column's kind, as from NULL to NUMBER. Then it must be bound again.
	for {
		r.node, r.reads = &plan.Recursive{Name: def.Name.Name}, nil
		anchors, steps, all, err := r.operands(first, shadows)
		if err != nil {
			return nil, err
		}
		if len(steps) == 0 {
			if err := refuseSearch(def); err != nil {
				return nil, err
			}
			return b.combine(op, all)
		}
		if widened, err := r.widen(all); err != nil {
			return nil, err
		} else if !widened {
			return r.assemble(anchors, steps)
		}
	}
}

// operands binds the operands after the first, and tells those that recurse from the rest.
func (r *recursion) operands(first *relation, shadows bool) (anchors, steps, all []*relation, err error) {
	anchors, all = []*relation{first}, []*relation{first}
	for _, body := range r.op.Operands[1:] {
		inner, reads := r.outer, 0
		if !shadows {
			inner = r.outer.withCTE(r.def.Name.Name, func(at sqlerr.Span) (*relation, error) {
				inner.uses++ // Like an outer column, the work table keeps a plan from being shared.
				if reads++; reads > 1 {
					return nil, sqlerr.At(at, recursesTwice, "a branch of a recursive query can read it only once")
				}
				return r.read(at)
			})
		}
		operand, err := r.body(body, inner)
		if err != nil {
			return nil, nil, nil, err
		}
		if all = append(all, operand); reads > 0 {
			steps = append(steps, operand)
		} else {
			anchors = append(anchors, operand)
		}
	}
	return anchors, steps, all, nil
}

func (r *recursion) read(at sqlerr.Span) (*relation, error) {
	if r.op.Op != "UNION" || !r.op.All {
		return nil, sqlerr.At(at, recursionNeedsUnionAll, "recursive WITH clause must use a UNION ALL operation")
	}
	rows := readWorkTable(r.node, r.fields)
	r.reads = append(r.reads, rows.node.(*plan.WorkTable))
	return rows, nil
}

// widen fits the columns' types to the operands, and reports whether any kind changed.
func (r *recursion) widen(operands []*relation) (changed bool, err error) {
	fields := renewed(r.fields)
	if err := widen(fields, operands, r.op.Operands); err != nil {
		return false, err
	}
	for i, f := range fields {
		f.column.Typ = unsized(f.column.Typ)
		changed = changed || f.column.Typ.Kind != r.fields[i].column.Typ.Kind
	}
	r.fields = fields
	return changed, nil
}

func (r *recursion) assemble(anchors, steps []*relation) (*relation, error) {
	if r.def.Search != nil || r.def.Cycle != nil {
		return r.assembleSearch(anchors, steps)
	}
	return r.link(anchors, steps, r.fields)
}

// link makes the operands the branches of the Recursive, whose columns are those of fields.
func (r *recursion) link(anchors, steps []*relation, fields []field) (*relation, error) {
	branches, err := mapAll([][]*relation{anchors, steps}, func(operands []*relation) (plan.Branch, error) {
		operands, err := r.conform(operands, fields, r.op.At)
		if err != nil {
			return plan.Branch{}, err
		}
		if len(operands) == 1 {
			return operands[0].branch(), nil
		}
		return unionAll(operands, fields).branch(), nil
	})
	if err != nil {
		return nil, err
	}
	r.node.Columns, r.node.Anchor, r.node.Step = columnsOf(fields), branches[0], branches[1]
	return &relation{r.node, fields}, nil
}
