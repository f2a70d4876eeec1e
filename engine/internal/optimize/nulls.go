package optimize

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/plan"
)

// ifNull returns e, simplified for rows in which all the given columns are NULL.
func ifNull(e plan.Expr, columns []*plan.Column) plan.Expr {
	return plan.Rewrite(e, func(part plan.Expr) plan.Expr {
		if column, ok := part.(*plan.Column); ok && slices.Contains(columns, column) {
			return null(column.Typ)
		}
		return simplifyPart(part)
	})
}

// rejectsNulls reports whether some predicate drops each row in which all the columns are NULL.
func rejectsNulls(predicates []plan.Expr, columns ...*plan.Column) bool {
	return slices.ContainsFunc(predicates, func(p plan.Expr) bool { return plan.Uses(p, columns...) && neverTrue(ifNull(p, columns)) })
}

// neverNull reports whether e has a value in each row of n.
func neverNull(n plan.Node, e plan.Expr) bool {
	column, ok := e.(*plan.Column)
	if !ok {
		return is[*plan.Const](e) && !isNull(e)
	}
	if rejectsNulls(ownPredicates(n), column) {
		return true
	}
	if scan, ok := n.(*plan.Scan); ok && offers(scan, column) {
		return scan.Table.Describe().Columns[scan.PositionOf(column)].NotNull
	}
	input, same := sourceOf(n, column)
	return input != nil && neverNull(input, same)
}
