package explain

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/lakebook/lakebook/engine/internal/plan"
)

// describer turns nodes into steps.
type describer struct {
	printer
	steps   []Step
	shared  []*plan.Shared     // Each after those that it reads.
	filters []*plan.JoinFilter // Numbered by their place here.
}

func newDescriber(query *plan.Query) *describer {
	d := &describer{printer: printer{definitions: map[*plan.Column]definition{}}}
	d.survey(query.Root)
	return d
}

func (d *describer) survey(n plan.Node) {
	for _, input := range plan.Inputs(n) {
		d.survey(*input)
	}
	d.define(n)
	switch n := n.(type) {
	case *plan.SharedScan:
		if !slices.Contains(d.shared, n.Shared) {
			d.survey(n.Shared.Plan)
			d.shared = append(d.shared, n.Shared)
		}
	case *plan.Join:
		d.filters = append(d.filters, n.Filters...)
	}
}

func (d *describer) statement(verb string, query *plan.Query) {
	top := measure(query.Root)
	top.Operation, top.Time, top.Memory, top.Spilled = verb+" STATEMENT", 0, 0, 0
	top.Projection = d.list(plan.AsExprs(query.Columns))
	d.add(top, 0)
	for _, shared := range d.shared {
		load := measure(shared.Plan)
		load.Operation, load.Name = "LOAD AS SELECT (CURSOR DURATION MEMORY)", shared.Name
		load.Time, load.Memory, load.Spilled = 0, 0, 0
		d.add(load, 1)
		d.node(shared.Plan, 2)
	}
	d.node(query.Root, 1)
}

func (d *describer) add(step Step, depth int) {
	step.ID, step.Depth = len(d.steps), depth
	d.steps = append(d.steps, step)
}

func measure(n plan.Node) Step {
	f := n.Stats()
	return Step{Rows: f.EstimatedRows, Bytes: f.EstimatedBytes, Cost: time.Duration(min(f.Cost, 1e18)), Actual: Actual{
		Ran: f.Starts.Load() > 0 || f.Rows.Load() > 0, Starts: f.Starts.Load(), ActualRows: f.Rows.Load(),
		Time: time.Duration(f.Nanoseconds.Load()), Memory: f.Memory.Load(), Spilled: f.Spilled.Load(),
	}}
}

func (d *describer) node(n plan.Node, depth int) {
	step := measure(n)
	step.Projection = d.list(plan.AsExprs(n.Output()))
	switch n := n.(type) {
	case *plan.Project:
		below := len(d.steps)
		d.node(n.Input, depth)
		d.steps[below].Time += step.Time
		d.steps[below].Projection = step.Projection
		return
	case *plan.Scan:
		d.scan(n, step, depth)
		return
	case *plan.Join:
		d.join(n, step, depth)
		return
	}
	d.name(n, &step)
	d.add(step, depth)
	for _, input := range plan.Inputs(n) {
		d.node(*input, depth+1)
	}
}

// name fills in the operation and the predicates of a node that is one step.
func (d *describer) name(n plan.Node, step *Step) {
	switch n := n.(type) {
	case *plan.Values:
		step.Operation = []string{"EMPTY RESULT", "FAST DUAL", "VALUES SCAN"}[min(len(n.Tuples), 2)]
	case *plan.Filter:
		step.Operation, step.Filter = "FILTER", d.conjuncts(n.Conjuncts)
	case *plan.Expand:
		step.Operation = "GENERATE CUBE"
	case *plan.Unnest:
		step.Operation = strings.ReplaceAll(n.Fn.Name, "_", "") + " EVALUATION"
	case *plan.Sort:
		step.Operation = "SORT ORDER BY"
		if n.Top > 0 {
			step.Operation, step.Filter = "SORT ORDER BY STOPKEY", fmt.Sprintf("ROWNUM<=%d", n.Top)
		}
	case *plan.Limit:
		step.Operation, step.Filter = "COUNT STOPKEY", d.limit(n)
	case *plan.RowNumber:
		step.Operation, step.Filter = "COUNT", d.conjuncts(n.Conjuncts)
	case *plan.Aggregate:
		step.Operation = aggregateName(n)
	case *plan.Window:
		step.Operation = "WINDOW SORT"
		if n.Top > 0 {
			step.Operation, step.Filter = "WINDOW SORT PUSHED RANK", fmt.Sprintf("RANK() %s<=%d", d.over(n), n.Top)
		} else if len(n.Partition)+len(n.Order) == 0 {
			step.Operation = "WINDOW BUFFER"
		}
	case *plan.UnionAll:
		step.Operation = "UNION-ALL"
	case *plan.SharedScan:
		step.Operation, step.Name = "TABLE ACCESS FULL", n.Shared.Name
	case *plan.Recursive:
		step.Operation, step.Name = "UNION ALL (RECURSIVE WITH) BREADTH FIRST", n.Name
	case *plan.WorkTable:
		step.Operation, step.Name = "RECURSIVE WITH PUMP", n.Of.Name
	}
}

func aggregateName(n *plan.Aggregate) string {
	switch {
	case len(n.Keys) == 0:
		return "SORT AGGREGATE"
	case len(n.Calls) == 0:
		return "HASH UNIQUE"
	}
	return "HASH GROUP BY"
}

func (d *describer) limit(n *plan.Limit) string {
	var terms []string
	if n.Offset > 0 {
		terms = append(terms, fmt.Sprintf("ROWNUM>%d", n.Offset))
	}
	if n.Count >= 0 {
		terms = append(terms, fmt.Sprintf("ROWNUM<=%d", uint64(n.Offset)+uint64(n.Count)))
	}
	text := strings.Join(terms, " AND ")
	if len(n.Ties) > 0 {
		text += " WITH TIES ON " + d.list(n.Ties)
	}
	return text
}

func (d *describer) join(n *plan.Join, step Step, depth int) {
	var keys []plan.Expr
	for _, key := range n.Keys {
		op := plan.Equal
		if key.NullsMatch {
			op = plan.Same
		}
		keys = append(keys, &plan.Compare{Op: op, Left: key.Left, Right: key.Right})
	}
	filter := n.On
	if n.Test != nil {
		filter = append(slices.Clip(filter), n.Test)
	}
	if n.HashesTest() {
		keys, filter = filter, nil
	}
	step.Filter = d.conjuncts(filter)

	// Oracle says RIGHT when the rows that are kept are those of its second input.
	loops := [...]string{"", " OUTER", " RIGHT OUTER", " FULL OUTER", " OUTER SINGLE", " SEMI", " ANTI", " MARK", " RIGHT SEMI", " RIGHT ANTI"}
	hash := [...]string{"", " RIGHT OUTER", " OUTER", " FULL OUTER", " RIGHT OUTER SINGLE", " RIGHT SEMI", " RIGHT ANTI", " RIGHT MARK", " SEMI", " ANTI"}
	switch {
	case len(n.Bounds) > 0 && len(n.Keys) == 0:
		for _, bound := range n.Bounds {
			keys = append(keys, &plan.Compare{Op: bound.Op, Left: bound.Left, Right: bound.Right})
		}
		step.Operation, step.Access = "MERGE JOIN"+hash[n.Kind], d.conjuncts(keys)
		d.add(step, depth)
		d.buildSide(n, depth+1)
		d.node(n.Left, depth+1)
	case n.Index != nil:
		step.Operation = "NESTED LOOPS" + loops[n.Kind]
		d.add(step, depth)
		d.node(n.Left, depth+1)
		d.probe(n, d.conjuncts(keys), depth+1)
	case len(keys) == 0:
		step.Operation = "NESTED LOOPS" + loops[n.Kind]
		d.add(step, depth)
		d.node(n.Left, depth+1)
		d.node(n.Right, depth+1)
	default:
		step.Operation, step.Access = "HASH JOIN"+hash[n.Kind], d.conjuncts(keys)
		d.add(step, depth)
		d.buildSide(n, depth+1)
		d.node(n.Left, depth+1)
	}
}

func (d *describer) buildSide(n *plan.Join, depth int) {
	if len(n.Filters) > 0 {
		names := make([]string, len(n.Filters))
		for i, filter := range n.Filters {
			names[i] = d.filterName(filter)
		}
		create := measure(n.Right)
		create.Operation, create.Name = "JOIN FILTER CREATE", strings.Join(names, ",")
		create.Time, create.Memory, create.Spilled = 0, 0, 0
		d.add(create, depth)
		depth++
	}
	d.node(n.Right, depth)
}

func (d *describer) filterName(filter *plan.JoinFilter) string {
	return fmt.Sprintf(":BF%04d", slices.Index(d.filters, filter))
}
