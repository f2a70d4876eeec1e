package optimize

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/plan"
)

// pruneColumns drops the columns that nothing uses, and then the nodes that make nothing else.
// Plans are visited readers first, and nodes top down, so a column's uses are all known by the
// time that its maker is reached.
func pruneColumns(o *optimizer) {
	p := pruner{used: map[*plan.Column]bool{}}
	for _, branch := range slices.Backward(o.plans) {
		if branch != o.main() && !p.trimShared(branch) {
			continue
		}
		p.use(plan.AsExprs(branch.Columns)...)
		branch.Plan = p.prune(branch.Plan)
	}
	if len(o.plans) > 1 {
		o.findPlans()
	}
}

type pruner struct {
	used    map[*plan.Column]bool
	readers []*plan.SharedScan
}

func (p *pruner) use(exprs ...plan.Expr) {
	for _, e := range exprs {
		if column, ok := e.(*plan.Column); ok {
			p.used[column] = true
		}
		p.use(plan.Operands(e)...)
	}
}

func (p *pruner) usage(columns []*plan.Column) []bool {
	return mapped(columns, func(column *plan.Column) bool { return p.used[column] })
}

func only[T any](items []T, wanted []bool) []T {
	kept := make([]T, 0, len(items))
	for i, item := range items {
		if wanted[i] {
			kept = append(kept, item)
		}
	}
	return kept
}

// trimShared drops the columns that no reader of a Shared uses, and reports whether it has any reader.
func (p *pruner) trimShared(branch *plan.Branch) bool {
	readers, _ := partition(p.readers, func(scan *plan.SharedScan) bool { return &scan.Shared.Branch == branch })
	wanted := make([]bool, len(branch.Columns))
	for i := range wanted {
		wanted[i] = slices.ContainsFunc(readers, func(scan *plan.SharedScan) bool { return p.used[scan.Columns[i]] })
	}
	for _, scan := range readers {
		scan.Columns = only(scan.Columns, wanted)
	}
	branch.Columns = only(branch.Columns, wanted)
	return len(readers) > 0
}

func (p *pruner) prune(n plan.Node) plan.Node {
	if simpler := p.trim(n); simpler != n {
		return p.prune(simpler)
	}
	for _, e := range plan.Exprs(n) {
		p.use(*e)
	}
	for _, branch := range branchesOf(n) {
		p.use(plan.AsExprs(branch.Columns)...)
	}
	for _, input := range plan.Inputs(n) {
		*input = p.prune(*input)
	}
	return n
}

// trim drops the unused columns that n makes, and returns what is left of it.
func (p *pruner) trim(n plan.Node) plan.Node {
	switch n := n.(type) {
	case *plan.Scan:
		p.use(n.Filter...)
		wanted := p.usage(n.Columns)
		n.Columns, n.Positions = only(n.Columns, wanted), only(n.Positions, wanted)
	case *plan.Values:
		n.Columns, n.Tuples = p.trimTuples(n.Columns, n.Tuples)
	case *plan.Expand:
		n.Columns, n.Tuples = p.trimTuples(n.Columns, n.Tuples)
	case *plan.SharedScan:
		p.readers = append(p.readers, n)
	case *plan.Project:
		if n.Assignments = only(n.Assignments, p.usage(n.Output())); all(n.Assignments, isPassedOn) {
			return n.Input
		}
	case *plan.RowNumber:
		if !p.used[n.Column] && len(n.Conjuncts) == 0 {
			return n.Input
		}
	case *plan.Window:
		if n.Calls, _ = partition(n.Calls, func(call plan.WindowCall) bool { return p.used[call.Column] }); len(n.Calls) == 0 {
			return n.Input
		}
	case *plan.Aggregate:
		if n.Calls, _ = partition(n.Calls, func(call plan.AggregateCall) bool { return p.used[call.Column] }); len(n.Calls)+len(n.Keys) == 0 {
			return &plan.Values{Tuples: [][]plan.Expr{{}}}
		}
	case *plan.UnionAll:
		wanted := p.usage(n.Columns)
		n.Columns = only(n.Columns, wanted)
		for _, branch := range branchesOf(n) {
			branch.Columns = only(branch.Columns, wanted)
		}
	case *plan.Recursive:
		p.trimRecursion(n)
	case *plan.Join:
		if p.addsNothing(n) {
			return n.Left
		}
	}
	return n
}

func (p *pruner) trimTuples(columns []*plan.Column, tuples [][]plan.Expr) ([]*plan.Column, [][]plan.Expr) {
	wanted := p.usage(columns)
	if !slices.Contains(wanted, false) {
		return columns, tuples
	}
	return only(columns, wanted), mapped(tuples, func(tuple []plan.Expr) []plan.Expr { return only(tuple, wanted) })
}

// trimRecursion drops the columns that are neither used above a recursion nor read by its step,
// other than to be handed to the next round in the same place.
func (p *pruner) trimRecursion(n *plan.Recursive) {
	var tables []*plan.WorkTable
	var read []*plan.Column
	walk(n.Step.Plan, func(step plan.Node) {
		if table, ok := step.(*plan.WorkTable); ok && table.Of == n {
			tables = append(tables, table)
		}
		for _, branch := range branchesOf(step) {
			read = append(read, branch.Columns...)
		}
		if project, ok := step.(*plan.Project); ok {
			_, computed := partition(project.Assignments, isPassedOn)
			step = &plan.Project{Assignments: computed}
		}
		for _, e := range plan.Exprs(step) {
			read = plan.AddColumns(read, *e)
		}
	})
	wanted := p.usage(n.Columns)
	for _, table := range tables {
		for i, column := range table.Columns {
			elsewhere := slices.Concat(read, n.Step.Columns[:i], n.Step.Columns[i+1:])
			wanted[i] = wanted[i] || slices.Contains(elsewhere, column)
		}
	}
	for _, table := range tables {
		table.Columns = only(table.Columns, wanted)
	}
	n.Columns, n.Anchor.Columns, n.Step.Columns = only(n.Columns, wanted), only(n.Anchor.Columns, wanted), only(n.Step.Columns, wanted)
}

// addsNothing reports whether a join gives each left row once, beside columns that nothing uses.
func (p *pruner) addsNothing(j *plan.Join) bool {
	if j.Kind == plan.Mark {
		return !p.used[j.Mark]
	}
	return keepsLeftRows(j.Kind) && !slices.Contains(p.usage(j.Right.Output()), true) && (j.Kind == plan.Single || matchesOnce(j, j.Right))
}
