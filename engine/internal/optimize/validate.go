package optimize

import (
	"fmt"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// check validates the plans, if the settings ask for it, and blames the step that has just run.
func (o *optimizer) check(step string) error {
	if !o.settings.CheckPlans || o.err != nil {
		return nil
	}
	v := validator{seen: map[plan.Node]bool{}}
	for _, branch := range o.plans {
		v.node(branch.Plan, nil)
		v.available(branch.Plan, plan.AsExprs(branch.Columns), branch.Plan.Output())
	}
	for _, filter := range v.applied {
		v.require(slices.Contains(v.created, filter), o.main().Plan, "a scan has a join filter that no join creates")
	}
	if v.fault != "" {
		return sqlerr.New(sqlerr.Internal, "internal error: the plan is unsound after the step %q: %s", step, v.fault)
	}
	return nil
}

// validator looks for breaches of what package plan promises.
type validator struct {
	seen             map[plan.Node]bool
	created, applied []*plan.JoinFilter
	fault            string
}

func (v *validator) require(holds bool, n plan.Node, fault string) {
	if !holds && v.fault == "" {
		v.fault = fmt.Sprintf("%T: %s", n, fault)
	}
}

func (v *validator) available(n plan.Node, exprs []plan.Expr, columns []*plan.Column) {
	for _, column := range plan.AddColumns(nil, exprs...) {
		v.require(slices.Contains(columns, column), n, "no input offers the column "+column.Name)
	}
}

// node checks n, which may use the outer columns of the dependent joins above it.
func (v *validator) node(n plan.Node, outer []*plan.Column) {
	v.require(!v.seen[n], n, "the node stands in two places")
	v.seen[n] = true
	visible := slices.Clone(outer)
	for i, input := range plan.Inputs(n) {
		if j, ok := n.(*plan.Join); ok && j.Dependent && i == 1 {
			v.node(*input, visible)
		} else {
			v.node(*input, outer)
		}
		visible = append(visible, (*input).Output()...)
	}
	for _, branch := range branchesOf(n) {
		v.require(len(branch.Columns) == len(n.Output()), n, "a branch has the wrong number of columns")
		v.available(n, plan.AsExprs(branch.Columns), branch.Plan.Output())
	}
	switch n := n.(type) {
	case *plan.Scan:
		visible = n.Columns
		v.scan(n)
	case *plan.RowNumber:
		visible = append(visible, n.Column)
	case *plan.Values:
		v.require(all(n.Tuples, func(t []plan.Expr) bool { return len(t) == len(n.Columns) }), n, "a tuple has the wrong length")
	case *plan.SharedScan:
		v.require(len(n.Columns) == len(n.Shared.Columns), n, "its columns do not match those of its plan")
	case *plan.WorkTable:
		v.require(v.seen[n.Of] && len(n.Columns) == len(n.Of.Columns), n, "it does not match its recursion")
	case *plan.Join:
		v.join(n)
	}
	for _, e := range plan.Exprs(n) {
		v.available(n, []plan.Expr{*e}, visible)
	}
	output := n.Output()
	v.require(len(plan.AddColumns(nil, plan.AsExprs(output)...)) == len(output), n, "it offers a column twice")
}

func (v *validator) scan(n *plan.Scan) {
	v.require(len(n.Positions) == len(n.Columns), n, "its positions do not match its columns")
	for _, filter := range n.JoinFilters {
		v.available(n, []plan.Expr{filter.Column}, n.Columns)
	}
	v.applied = append(v.applied, n.JoinFilters...)
}

func (v *validator) join(n *plan.Join) {
	v.require((n.Kind == plan.Mark) == (n.Mark != nil), n, "its kind and its mark disagree")
	v.require(n.Kind == plan.Mark || n.Test == nil, n, "it has a test but no mark")
	v.require(n.Index == nil || is[*plan.Scan](n.Right), n, "it probes an index of something other than a table")
	for _, key := range n.Keys {
		v.available(n, []plan.Expr{key.Left}, n.Left.Output())
		v.available(n, []plan.Expr{key.Right}, n.Right.Output())
	}
	for _, filter := range n.Filters {
		v.require(len(n.Keys) == 0 && filter.Key < len(n.Bounds) || filter.Key < len(n.Keys) && !n.Keys[filter.Key].NullsMatch, n, "a join filter has no proper key")
	}
	v.created = append(v.created, n.Filters...)
}
