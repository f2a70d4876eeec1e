package exec

import "github.com/lakebook/lakebook/engine/internal/plan"

func (x *execution) sharedScan(n *plan.SharedScan, want []*plan.Column, to consumer) error {
	rows := x.shared[n.Shared]
	if rows == nil {
		var err error
		if rows, err = x.collect(n.Shared.Plan, plan.AsExprs(n.Shared.Columns)); err != nil {
			rows.close()
			return err
		}
		x.shared[n.Shared] = rows
	}
	return x.replay(rows, n.Columns, want, to)
}

func (x *execution) recursive(n *plan.Recursive, want []*plan.Column, to consumer) error {
	perRound := sharedReaders(n)
	round, err := x.collect(n.Anchor.Plan, plan.AsExprs(n.Anchor.Columns))
	defer func() { round.close() }()
	for watch := (cycleWatch{step: n.Step.Plan}); err == nil && round.rows > 0; {
		if err := watch.next(round); err != nil {
			return err
		}
		if err := x.replay(round, n.Columns, want, to); err != nil {
			return err
		}
		x.workTables[n] = round
		round, err = x.collect(n.Step.Plan, plan.AsExprs(n.Step.Columns))
		x.workTables[n].close()
		for _, shared := range perRound {
			if rows := x.shared[shared]; rows != nil {
				rows.close()
				delete(x.shared, shared)
			}
		}
	}
	return err
}

// sharedReaders returns the shared plans that read a recursion's work table, and so hold
// for only one round.
func sharedReaders(n *plan.Recursive) (readers []*plan.Shared) {
	plan.Walk(n.Step.Plan, func(node plan.Node) {
		if scan, ok := node.(*plan.SharedScan); ok {
			plan.Walk(scan.Shared.Plan, func(inner plan.Node) {
				if table, ok := inner.(*plan.WorkTable); ok && table.Of == n {
					readers = append(readers, scan.Shared)
				}
			})
		}
	})
	return readers
}
