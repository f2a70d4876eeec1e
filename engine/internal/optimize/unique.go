package optimize

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
)

// isUnique reports whether no two rows of n agree on the columns; with none, whether n has at
// most one row. Only enforced keys count: nothing declared about lake files proves anything.
// Rows with a NULL there are counted as agreeing only if nullsMatch.
func isUnique(n plan.Node, columns []*plan.Column, nullsMatch bool) bool {
	switch n := n.(type) {
	case *plan.Scan:
		return enforcedKey(n, withFixed(columns, n.Filter, n.Columns), nullsMatch) != nil
	case *plan.Values:
		return len(n.Tuples) <= 1
	case *plan.Filter:
		return isUnique(n.Input, withFixed(columns, n.Conjuncts, n.Output()), nullsMatch)
	case *plan.Project:
		var sources []*plan.Column
		for _, column := range columns {
			if input, same := sourceOf(n, column); input != nil {
				sources = append(sources, same)
			}
		}
		return isUnique(n.Input, sources, nullsMatch)
	case *plan.Limit:
		return n.Count >= 0 && n.Count <= 1 && len(n.Ties) == 0 || isUnique(n.Input, columns, nullsMatch)
	case *plan.Sort, *plan.Window, *plan.RowNumber:
		return isUnique(*plan.Inputs(n)[0], columns, nullsMatch)
	case *plan.Aggregate:
		return all(n.Keys, func(key plan.Assignment) bool { return slices.Contains(columns, key.Column) })
	case *plan.SharedScan:
		own, _ := partition(columns, func(c *plan.Column) bool { return offers(n, c) })
		// Looking further would take time exponential in the depth of WITH queries.
		return is[*plan.Aggregate](n.Shared.Plan) && isUnique(n.Shared.Plan, plan.Substituting(n.Columns, n.Shared.Columns).Columns(own), nullsMatch)
	case *plan.Join:
		return isJoinUnique(n, columns, nullsMatch)
	}
	return false
}

func isJoinUnique(j *plan.Join, columns []*plan.Column, nullsMatch bool) bool {
	switch j.Kind {
	case plan.Semi, plan.Anti, plan.Mark, plan.Single:
		return isUnique(j.Left, columns, nullsMatch)
	case plan.RightSemi, plan.RightAnti:
		return isUnique(j.Right, columns, nullsMatch)
	case plan.LeftOuter:
		return matchesOnce(j, j.Right) && isUnique(j.Left, columns, nullsMatch)
	case plan.RightOuter:
		return matchesOnce(j, j.Left) && isUnique(j.Right, columns, nullsMatch)
	case plan.Inner:
		columns = slices.Clip(columns)
		for _, column := range columns {
			columns = append(columns, equalColumns(j.On, column)...)
		}
		return matchesOnce(j, j.Right) && isUnique(j.Left, columns, nullsMatch) ||
			!j.Dependent && isUnique(j.Right, columns, nullsMatch) && matchesOnce(j, j.Left)
	}
	return false
}

// matchesOnce reports whether at most one row of a join's side can match a row of the other.
func matchesOnce(j *plan.Join, side plan.Node) bool {
	nullsMatch := slices.ContainsFunc(j.On, func(e plan.Expr) bool {
		c, ok := e.(*plan.Compare)
		return ok && c.Op == plan.Same
	})
	return isUnique(side, withFixed(nil, j.On, side.Output()), nullsMatch)
}

// withFixed adds those of some own columns that a conjunct equates with a value from elsewhere.
func withFixed(columns []*plan.Column, conjuncts []plan.Expr, own []*plan.Column) []*plan.Column {
	columns = slices.Clip(columns)
	for _, conjunct := range conjuncts {
		for _, sides := range equatedSides(conjunct) {
			if column, ok := sides[0].(*plan.Column); ok && slices.Contains(own, column) && !plan.Uses(sides[1], own...) {
				columns = append(columns, column)
			}
		}
	}
	return columns
}

// equatedSides returns the operands of = or IS NOT DISTINCT FROM, both ways round.
func equatedSides(e plan.Expr) [][2]plan.Expr {
	c, ok := e.(*plan.Compare)
	if !ok || c.Op != plan.Equal && c.Op != plan.Same || plan.IsVolatile(e) {
		return nil
	}
	return [][2]plan.Expr{{c.Left, c.Right}, {c.Right, c.Left}}
}

// equalColumns returns the columns that a conjunct directly equates with the given one.
func equalColumns(conjuncts []plan.Expr, column *plan.Column) (equal []*plan.Column) {
	for _, conjunct := range conjuncts {
		for _, sides := range equatedSides(conjunct) {
			if other, ok := sides[1].(*plan.Column); ok && sides[0] == plan.Expr(column) {
				equal = append(equal, other)
			}
		}
	}
	return equal
}

// enforcedKey returns those of the columns that make up a unique index of the scan's table, or nil.
func enforcedKey(scan *plan.Scan, columns []*plan.Column, nullsMatch bool) []*plan.Column {
	for _, index := range scan.Table.Describe().Indexes {
		key := indexColumns(scan, index)
		if index.Unique() && all(key, func(column *plan.Column) bool {
			return column != nil && slices.Contains(columns, column) && (!nullsMatch || neverNull(scan, column))
		}) {
			return key
		}
	}
	return nil
}

// indexColumns returns the scan's column for each of an index's, or nil for one that it does not read.
func indexColumns(scan *plan.Scan, index source.Index) []*plan.Column {
	return mapped(index.Columns(), func(position int) *plan.Column {
		if i := slices.Index(scan.Positions, position); i >= 0 {
			return scan.Columns[i]
		}
		return nil
	})
}

func hasExactlyOneRow(n plan.Node) bool {
	switch n := n.(type) {
	case *plan.Project:
		return hasExactlyOneRow(n.Input)
	case *plan.Aggregate:
		return len(n.Keys) == 0
	case *plan.Values:
		return len(n.Tuples) == 1
	}
	return false
}
