package optimize

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/plan"
)

func (o *optimizer) main() *plan.Branch { return o.plans[len(o.plans)-1] }

// findPlans lists the plans afresh, after SharedScans have come or gone.
func (o *optimizer) findPlans() {
	var plans []*plan.Branch
	var visit func(*plan.Branch)
	visit = func(branch *plan.Branch) {
		walk(branch.Plan, func(n plan.Node) {
			if scan, ok := n.(*plan.SharedScan); ok && !slices.Contains(plans, &scan.Shared.Branch) {
				visit(&scan.Shared.Branch)
			}
		})
		plans = append(plans, branch)
	}
	visit(o.main())
	o.plans = plans
}

// eachNode visits every node of the query, inputs first.
func (o *optimizer) eachNode(visit func(plan.Node)) {
	for _, branch := range o.plans {
		walk(branch.Plan, visit)
	}
}

// replaceNodes replaces every node of the query, inputs first, by what change returns.
func (o *optimizer) replaceNodes(change func(plan.Node) plan.Node) {
	for _, branch := range o.plans {
		branch.Plan = replace(branch.Plan, change)
	}
}

func (o *optimizer) scans() (scans []*plan.Scan) {
	o.eachNode(func(n plan.Node) {
		if scan, ok := n.(*plan.Scan); ok {
			scans = append(scans, scan)
		}
	})
	return scans
}

// walk visits the nodes under n and then n, but not the plans of Shareds.
func walk(n plan.Node, visit func(plan.Node)) {
	for _, input := range plan.Inputs(n) {
		walk(*input, visit)
	}
	visit(n)
}

func replace(n plan.Node, change func(plan.Node) plan.Node) plan.Node {
	for _, input := range plan.Inputs(n) {
		*input = replace(*input, change)
	}
	return change(n)
}

// anyNode reports whether n or a node under it passes the test.
func anyNode(n plan.Node, test func(plan.Node) bool) bool {
	return test(n) || slices.ContainsFunc(plan.Inputs(n), func(input *plan.Node) bool { return anyNode(*input, test) })
}

// anyExpr reports whether one of n's own expressions passes the test.
func anyExpr(n plan.Node, test func(plan.Expr) bool) bool {
	return slices.ContainsFunc(plan.Exprs(n), func(e *plan.Expr) bool { return test(*e) })
}

func is[T any](value any) bool {
	_, ok := value.(T)
	return ok
}

// branchesOf returns the inputs whose columns a node takes by position.
func branchesOf(n plan.Node) []*plan.Branch {
	switch n := n.(type) {
	case *plan.Recursive:
		return []*plan.Branch{&n.Anchor, &n.Step}
	case *plan.UnionAll:
		branches := make([]*plan.Branch, len(n.Branches))
		for i := range branches {
			branches[i] = &n.Branches[i]
		}
		return branches
	}
	return nil
}

func offers(n plan.Node, column *plan.Column) bool { return slices.Contains(n.Output(), column) }

func withFilter(n plan.Node, conjuncts []plan.Expr) plan.Node {
	if len(conjuncts) == 0 {
		return n
	}
	return &plan.Filter{Input: n, Conjuncts: conjuncts}
}

// extended returns a node that offers the columns of n, and the given ones.
func extended(n plan.Node, assignments ...plan.Assignment) plan.Node {
	if len(assignments) == 0 {
		return n
	}
	return &plan.Project{Input: n, Assignments: append(passOn(nil, n.Output()...), assignments...)}
}

// passOn appends an assignment of each column to itself, unless the column is assigned already.
func passOn(assignments []plan.Assignment, columns ...*plan.Column) []plan.Assignment {
	for _, column := range columns {
		if definition(assignments, column) == nil {
			assignments = append(assignments, plan.Assignment{Column: column, Expr: column})
		}
	}
	return assignments
}

// definition returns what is assigned to a column, or nil.
func definition(assignments []plan.Assignment, column *plan.Column) plan.Expr {
	for _, a := range assignments {
		if a.Column == column {
			return a.Expr
		}
	}
	return nil
}

func isPassedOn(a plan.Assignment) bool { return a.Expr == plan.Expr(a.Column) }

func twin(column *plan.Column) *plan.Column {
	other := *column
	return &other
}

func swapSides(j *plan.Join) {
	j.Left, j.Right, j.Kind = j.Right, j.Left, swapped(j.Kind)
}

// swapped returns the kind that gives the same rows when the sides change places.
func swapped(kind plan.JoinKind) plan.JoinKind {
	return [...]plan.JoinKind{
		plan.Inner: plan.Inner, plan.FullOuter: plan.FullOuter,
		plan.LeftOuter: plan.RightOuter, plan.RightOuter: plan.LeftOuter,
		plan.Semi: plan.RightSemi, plan.RightSemi: plan.Semi,
		plan.Anti: plan.RightAnti, plan.RightAnti: plan.Anti,
	}[kind]
}

// needsLeftMatch reports whether a left row that matches nothing leaves no trace.
func needsLeftMatch(kind plan.JoinKind) bool {
	return kind == plan.Inner || kind == plan.Semi || kind == plan.RightOuter || kind == plan.RightSemi || kind == plan.RightAnti
}

// testsLeftRows reports whether a join only decides about each left row, and offers no right column.
func testsLeftRows(kind plan.JoinKind) bool {
	return kind == plan.Semi || kind == plan.Anti || kind == plan.Mark
}

// sideOf returns the input of a join that offers a column, or nil, and whether the join may
// put NULL in its place.
func sideOf(j *plan.Join, column *plan.Column) (side plan.Node, padded bool) {
	switch {
	case offers(j.Left, column):
		return j.Left, j.Kind == plan.RightOuter || j.Kind == plan.FullOuter
	case offers(j.Right, column):
		return j.Right, j.Kind == plan.LeftOuter || j.Kind == plan.Single || j.Kind == plan.FullOuter
	}
	return nil, false
}

// sourceOf follows a column one step down, through a node that gives only values that its
// input has. It returns nil for a column that the node makes.
func sourceOf(n plan.Node, column *plan.Column) (input plan.Node, same *plan.Column) {
	switch n := n.(type) {
	case *plan.Project:
		input = n.Input
		same, _ = definition(n.Assignments, column).(*plan.Column)
	case *plan.Aggregate:
		input = n.Input
		same, _ = definition(n.Keys, column).(*plan.Column)
	case *plan.Join:
		if side, padded := sideOf(n, column); !padded {
			input, same = side, column
		}
	case *plan.Filter, *plan.Sort, *plan.Limit, *plan.RowNumber, *plan.Window, *plan.Expand, *plan.Unnest:
		input, same = *plan.Inputs(n)[0], column
	}
	if input == nil || same == nil || !offers(input, same) {
		return nil, nil
	}
	return input, same
}

// ownPredicates returns the conjuncts that n itself makes true of each row that it gives.
func ownPredicates(n plan.Node) []plan.Expr {
	switch n := n.(type) {
	case *plan.Scan:
		return n.Filter
	case *plan.Filter:
		return n.Conjuncts
	case *plan.Join:
		if n.Kind == plan.Inner || n.Kind == plan.Semi || n.Kind == plan.RightSemi {
			return n.On
		}
	}
	return nil
}
