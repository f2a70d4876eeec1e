package optimize

import (
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
)

// streamsToLimit reports whether the query can stop after the first rows of its one lake table.
// Listing all of that table's files for an estimate could then take longer than the query.
func (o *optimizer) streamsToLimit() bool {
	root, lakeScans := o.main().Plan, 0
	for project, ok := root.(*plan.Project); ok; project, ok = root.(*plan.Project) {
		root = project.Input
	}
	_, streams := root.(*plan.Limit)
	o.eachNode(func(n plan.Node) {
		switch n := n.(type) {
		case *plan.Scan:
			if n.Table.Describe().Storage == source.External {
				lakeScans++
			}
		case *plan.Limit, *plan.Project, *plan.Filter, *plan.Join:
		default:
			streams = false
		}
	})
	return streams && lakeScans == 1
}
