package optimize

import (
	"cmp"

	"github.com/lakebook/lakebook/engine/internal/eval"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
)

// division is a scan's files in two parts: those that the accelerator can read, and those that
// have deleted rows, which it would not leave out.
type division struct {
	*acceleration
	intact, rest source.Table
}

// divide returns nil unless n works on the rows of one scan, which has files of both kinds.
func (a *acceleration) divide(n plan.Node) *division {
	scan := scanBelow(n)
	if scan == nil || scan.Sample != nil {
		return nil
	}
	exposer, ok := scan.Table.(source.Exposer)
	if !ok {
		return nil
	}
	intact, rest, err := exposer.Divide(a.ctx, eval.SourceFilter(scan))
	if a.err = cmp.Or(a.err, err); intact == nil {
		return nil
	}
	a.stay("the files of " + scan.Table.Describe().Name + " that have deleted rows")
	return &division{a, intact, rest}
}

// scanBelow returns the scan whose rows reach n through nothing but filters and projections.
func scanBelow(n plan.Node) *plan.Scan {
	switch n := n.(type) {
	case *plan.Scan:
		return n
	case *plan.Join:
		return nil
	}
	input := *plan.Inputs(n)[0]
	if is[*plan.Aggregate](input) {
		return nil
	}
	return scanBelow(input)
}

// send returns what stands for n, or nil. Groups and top rows are found in each part, and then
// among the results of both.
func (d *division) send(n plan.Node, wanted []*plan.Column) plan.Node {
	switch n := n.(type) {
	case *plan.Sort:
		if both := d.union(n, wanted); both != nil {
			n.Input = both
			return n
		}
		return nil
	case *plan.Aggregate:
		if s := d.splitGroups(n, func(s *split, key plan.Expr) plan.Expr { return s.key(key) }); s != nil {
			return s.finish(d.union(s.partial, s.partial.Output()))
		}
		return nil
	}
	return d.union(n, wanted)
}

// union runs a copy of n on each part. It returns nil if nothing of the first can be sent.
func (d *division) union(n plan.Node, wanted []*plan.Column) plan.Node {
	both := &plan.UnionAll{Columns: offered(n, wanted)}
	for _, table := range []source.Table{d.intact, d.rest} {
		part := clone(plan.Branch{Plan: n, Columns: both.Columns})
		if sort, ok := part.Plan.(*plan.Sort); ok {
			sort.Top = n.(*plan.Sort).Top
		}
		scan := scanBelow(part.Plan)
		scan.Table = table
		if d.estimateScans([]*plan.Scan{scan}); d.err != nil {
			return nil
		}
		walk(part.Plan, d.estimate)
		both.Branches = append(both.Branches, part)
	}
	first := &both.Branches[0]
	if !d.isCandidate(first.Plan) {
		return nil
	}
	if first.Plan = d.acceleration.send(first.Plan, first.Columns); first.Plan == nil {
		return nil
	}
	return both
}
