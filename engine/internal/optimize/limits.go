package optimize

import (
	"cmp"

	"github.com/lakebook/lakebook/engine/internal/plan"
)

// pushLimits lets operators stop early. A bound on ROWNUM or on a rank becomes a Limit or a
// Window's Top; a Limit tells the Sort below it how many rows to keep; and both go below
// operators that give at least one row for each that they get.
func pushLimits(o *optimizer) {
	o.replaceNodes(func(n plan.Node) plan.Node {
		switch n := n.(type) {
		case *plan.Join: // One row settles an EXISTS that is the same for every outer row.
			if testsLeftRows(n.Kind) && len(n.On) == 0 && n.Test == nil {
				n.Right = pushLimit(&plan.Limit{Input: n.Right, Count: 1})
			}
		case *plan.Filter:
			boundNumbering(n.Input, n.Conjuncts)
		case *plan.RowNumber:
			boundNumbering(n, n.Conjuncts)
		case *plan.Limit:
			return pushLimit(n)
		}
		return n
	})
}

// boundNumbering stops a node that numbers rows where the conjuncts will pass no more.
func boundNumbering(n plan.Node, conjuncts []plan.Expr) {
	switch n := n.(type) {
	case *plan.RowNumber:
		// A conjunct on the row itself can keep a row from taking a number.
		if last := upperBound(conjuncts, n.Column); last > 0 && all(n.Conjuncts, isStableWithin([]*plan.Column{n.Column})) {
			n.Input = pushLimit(&plan.Limit{Input: n.Input, Count: last})
		}
	case *plan.Window:
		if all(n.Calls, func(call plan.WindowCall) bool { return call.Name == "ROW_NUMBER" || call.Name == "RANK" }) {
			for _, call := range n.Calls {
				n.Top = cmp.Or(upperBound(conjuncts, call.Column), n.Top)
			}
		}
	}
}

// upperBound returns a whole number that a conjunct keeps the column from exceeding, or 0.
func upperBound(conjuncts []plan.Expr, column *plan.Column) int64 {
	for _, conjunct := range conjuncts {
		subject, domain, ok := plan.DomainOf(conjunct)
		if len(domain.Values) > 0 {
			domain.High = domain.Values[len(domain.Values)-1]
		}
		if last, isWhole := domain.High.Exact.Int64(0); ok && subject == column && isWhole && last > 0 {
			if domain.HighOpen {
				last--
			}
			return last
		}
	}
	return 0
}

func pushLimit(n *plan.Limit) plan.Node {
	if n.Count <= 0 || len(n.Ties) > 0 {
		return n
	}
	first := func(input plan.Node) plan.Node { return pushLimit(&plan.Limit{Input: input, Count: lastRow(n)}) }
	switch input := n.Input.(type) {
	case *plan.Project:
		n.Input = input.Input
		input.Input = pushLimit(n)
		return input
	case *plan.UnionAll:
		for _, branch := range branchesOf(input) {
			branch.Plan = first(branch.Plan)
		}
	case *plan.Join:
		if keepsLeftRows(input.Kind) {
			input.Left = first(input.Left)
		}
	case *plan.Sort:
		return pushTop(n, input)
	}
	return n
}

func pushTop(n *plan.Limit, sort *plan.Sort) plan.Node {
	sort.Top = lastRow(n)
	sortsBy := func(columns []*plan.Column) bool {
		return all(sort.Keys, func(key plan.SortKey) bool { return isStableWithin(columns)(key.Expr) })
	}
	first := func(input plan.Node, keys []plan.SortKey) plan.Node {
		return pushLimit(&plan.Limit{Input: sorted(input, keys), Count: sort.Top})
	}
	switch input := sort.Input.(type) {
	case *plan.Project: // Compute the select list for the winners alone.
		if sortsBy(input.Input.Output()) {
			sort.Input = input.Input
			input.Input = pushLimit(n)
			return input
		}
	case *plan.Join:
		if keepsLeftRows(input.Kind) && sortsBy(input.Left.Output()) {
			input.Left = first(input.Left, sort.Keys)
		}
	}
	return n
}
