package bind

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

func (b *binder) setOperation(op *syntax.SetOp, outer *scope) (*relation, error) {
	operands, err := mapAll(op.Operands, func(body syntax.QueryBody) (*relation, error) { return b.body(body, outer) })
	if err != nil {
		return nil, err
	}
	return b.combine(op, operands)
}

// combine applies a set operator to its bound operands.
func (b *binder) combine(op *syntax.SetOp, operands []*relation) (*relation, error) {
	fields := renewed(operands[0].fields)
	if err := widen(fields, operands, op.Operands); err != nil {
		return nil, err
	}
	operands, err := b.conform(operands, fields, op.At)
	if err != nil {
		return nil, err
	}
	if op.Op == "UNION" {
		union := unionAll(operands, fields)
		if op.All {
			return union, nil
		}
		return distinct(union), nil
	}
	kind, result := plan.Semi, operands[0]
	if op.Op == "MINUS" {
		kind = plan.Anti
	}
	if !op.All {
		result = distinct(result)
	}
	for _, right := range operands[1:] {
		result = matchRows(kind, result, right, op.All)
	}
	return result, nil
}

// widen gives the columns of fields the types that hold those of every operand too.
func widen(fields []field, operands []*relation, written []syntax.QueryBody) (err error) {
	for i, operand := range operands {
		if len(operand.fields) != len(fields) {
			return sqlerr.At(written[i].Span(), columnCountDiffers,
				"query block has incorrect number of result columns: %d, where the first has %d", len(operand.fields), len(fields))
		}
		for j, f := range operand.fields {
			column := fields[j].column
			if column.Typ, err = unionType(column.Typ, f.column.Typ, itemSpan(written[i], j)); err != nil {
				return err
			}
		}
	}
	return nil
}

// itemSpan is the place of a body's column i, as nearly as it can be told.
func itemSpan(body syntax.QueryBody, i int) sqlerr.Span {
	s, ok := body.(*syntax.Select)
	if !ok || slices.ContainsFunc(s.Items, func(item syntax.SelectItem) bool { return item.Expr == nil }) {
		return body.Span()
	}
	return s.Items[i].At
}

func unionType(a, b types.Type, at sqlerr.Span) (types.Type, error) {
	t, ok := commonType(a, b)
	if !ok {
		return t, sqlerr.At(at, operandTypesDiffer,
			"expression must have same datatype as corresponding expression: %s is not %s", b.Kind, a.Kind).
			WithHint("Convert one of them with CAST or TO_CHAR.")
	}
	return t, nil
}

// conform converts the columns of each operand to the types of fields.
func (b *binder) conform(operands []*relation, fields []field, at sqlerr.Span) ([]*relation, error) {
	return mapAll(operands, func(r *relation) (*relation, error) {
		names, exprs, changed := make([]string, len(fields)), make([]plan.Expr, len(fields)), false
		for i, f := range r.fields {
			e, err := b.convert(f.column, fields[i].column.Typ, at)
			if err != nil {
				return nil, err
			}
			names[i], exprs[i], changed = fields[i].name, e, changed || e != plan.Expr(f.column)
		}
		if !changed {
			return r, nil
		}
		return project(r.node, names, exprs), nil
	})
}

func unionAll(operands []*relation, fields []field) *relation {
	union := &plan.UnionAll{}
	r := &relation{union, renewed(fields)}
	union.Columns = r.columns()
	for _, operand := range operands {
		union.Branches = append(union.Branches, operand.branch())
	}
	return r
}

// matchRows keeps the rows of left that are, or are not, in right. When duplicates count, the
// nth copy of a row matches only the nth copy.
func matchRows(kind plan.JoinKind, left, right *relation, duplicates bool) *relation {
	l, r := left.branch(), right.branch()
	if duplicates {
		l, r = numberCopies(l), numberCopies(r)
	}
	join := &plan.Join{Kind: kind, Left: l.Plan, Right: r.Plan}
	for i := range l.Columns {
		join.On = append(join.On, &plan.Compare{Op: plan.Same, Left: instant(l.Columns[i]), Right: instant(r.Columns[i])})
	}
	return &relation{join, left.fields}
}

func numberCopies(rows plan.Branch) plan.Branch {
	number := windowCall("ROW_NUMBER")
	window := &plan.Window{Input: rows.Plan, Partition: instants(plan.AsExprs(rows.Columns)), Calls: []plan.WindowCall{number}}
	return plan.Branch{Plan: window, Columns: append(rows.Columns, number.Column)}
}
