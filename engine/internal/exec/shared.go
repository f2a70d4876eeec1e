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
