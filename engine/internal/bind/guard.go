package bind

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// guarding binds a CASE, and has each scalar subquery in it joined only to the rows that reach
// it. For the other rows, it is no error that the subquery would give several.
func (c *clause) guarding(at sqlerr.Span, bind func() (plan.Expr, error)) (plan.Expr, error) {
	if c.steps == nil {
		return bind()
	}
	first := len(*c.steps)
	e, err := bind()
	choice, ok := e.(*plan.Case)
	if !ok || err != nil {
		return e, err
	}
	added := (*c.steps)[first:]
	for i, step := range added {
		join, ok := step.(*plan.Join)
		if !ok || join.Kind != plan.Single || hasOneRow(join.Right) {
			continue
		}
		columns := join.Right.Output()
		part := slices.IndexFunc(plan.Operands(choice), func(operand plan.Expr) bool { return plan.Uses(operand, columns...) })
		if part < 1 {
			continue
		}
		guard := reaches(choice, part)
		if plan.IsVolatile(guard) || slices.ContainsFunc(added[i:], func(later plan.Node) bool { return computes(later, guard) }) {
			continue
		}
		if len(join.On) > 0 { // That of a CASE within this one.
			guard = choose(guard, join.On[0], boolean(false))
		}
		join.On = []plan.Expr{guard}
		if err := c.spend(plan.Size(guard), at); err != nil {
			return nil, err
		}
	}
	return e, nil
}

// reaches is true of the rows for which a CASE evaluates the operand with the given position.
func reaches(choice *plan.Case, part int) plan.Expr {
	branch, isResult := part/2, part%2 == 1
	guard := &plan.Case{Else: boolean(!isResult), Typ: boolean(true).Typ}
	for _, when := range choice.Whens[:branch] {
		guard.Whens = append(guard.Whens, plan.When{Condition: when.Condition, Result: boolean(false)})
	}
	if isResult {
		guard.Whens = append(guard.Whens, plan.When{Condition: choice.Whens[branch].Condition, Result: boolean(true)})
	}
	return guard
}

// computes reports whether step is the Project that gives a column of e.
func computes(step plan.Node, e plan.Expr) bool {
	project, ok := step.(*plan.Project)
	return ok && plan.Uses(e, project.Output()...)
}

// hasOneRow reports whether n plainly gives exactly one row.
func hasOneRow(n plan.Node) bool {
	switch n := n.(type) {
	case *plan.Project:
		return hasOneRow(n.Input)
	case *plan.SharedScan:
		return hasOneRow(n.Shared.Plan)
	case *plan.Aggregate:
		return len(n.Keys) == 0
	case *plan.Values:
		return len(n.Tuples) == 1
	}
	return false
}
