package plan

import "slices"

// Output implements Node.
func (n *Scan) Output() []*Column { return n.Columns }

// Output implements Node.
func (n *Values) Output() []*Column { return n.Columns }

// Output implements Node.
func (n *Filter) Output() []*Column { return n.Input.Output() }

// Output implements Node.
func (n *Project) Output() []*Column { return assigned(n.Assignments) }

// Output implements Node.
func (n *Expand) Output() []*Column { return slices.Concat(n.Input.Output(), n.Columns) }

// Output implements Node.
func (n *Unnest) Output() []*Column { return slices.Concat(n.Input.Output(), n.Columns) }

// Output implements Node.
func (n *Sort) Output() []*Column { return n.Input.Output() }

// Output implements Node.
func (n *Limit) Output() []*Column { return n.Input.Output() }

// Output implements Node.
func (n *RowNumber) Output() []*Column { return append(slices.Clip(n.Input.Output()), n.Column) }

// Output implements Node.
func (n *UnionAll) Output() []*Column { return n.Columns }

// Output implements Node.
func (n *SharedScan) Output() []*Column { return n.Columns }

// Output implements Node.
func (n *Recursive) Output() []*Column { return n.Columns }

// Output implements Node.
func (n *WorkTable) Output() []*Column { return n.Columns }

// Output implements Node.
func (n *Join) Output() []*Column { return slices.Clip(appendOutput(nil, n)) }

// appendOutput copies each column once, however many joins it passes through.
func appendOutput(columns []*Column, n Node) []*Column {
	j, ok := n.(*Join)
	switch {
	case !ok:
		return append(columns, n.Output()...)
	case j.Kind == Semi || j.Kind == Anti:
		return appendOutput(columns, j.Left)
	case j.Kind == RightSemi || j.Kind == RightAnti:
		return appendOutput(columns, j.Right)
	case j.Kind == Mark:
		return append(appendOutput(columns, j.Left), j.Mark)
	}
	return appendOutput(appendOutput(columns, j.Left), j.Right)
}

// Output implements Node.
func (n *Aggregate) Output() []*Column {
	columns := assigned(n.Keys)
	for _, call := range n.Calls {
		columns = append(columns, call.Column)
	}
	return columns
}

// Output implements Node.
func (n *Window) Output() []*Column {
	columns := slices.Clip(n.Input.Output())
	for _, call := range n.Calls {
		columns = append(columns, call.Column)
	}
	return columns
}

func assigned(assignments []Assignment) []*Column {
	columns := make([]*Column, len(assignments))
	for i, a := range assignments {
		columns[i] = a.Column
	}
	return columns
}

// Inputs returns the places of a node's inputs, so that a rewrite can replace them. A
// SharedScan has none: its Shared is visited once, on its own.
func Inputs(n Node) []*Node {
	switch n := n.(type) {
	case *Filter:
		return []*Node{&n.Input}
	case *Project:
		return []*Node{&n.Input}
	case *Expand:
		return []*Node{&n.Input}
	case *Unnest:
		return []*Node{&n.Input}
	case *Sort:
		return []*Node{&n.Input}
	case *Limit:
		return []*Node{&n.Input}
	case *RowNumber:
		return []*Node{&n.Input}
	case *Aggregate:
		return []*Node{&n.Input}
	case *Window:
		return []*Node{&n.Input}
	case *Join:
		return []*Node{&n.Left, &n.Right}
	case *Recursive:
		return []*Node{&n.Anchor.Plan, &n.Step.Plan}
	case *UnionAll:
		inputs := make([]*Node, len(n.Branches))
		for i := range n.Branches {
			inputs[i] = &n.Branches[i].Plan
		}
		return inputs
	}
	return nil
}

// Walk visits n and every node beneath it, those of each Shared once.
func Walk(n Node, visit func(Node)) {
	seen := map[*Shared]bool{}
	var walk func(Node)
	walk = func(n Node) {
		visit(n)
		if scan, ok := n.(*SharedScan); ok && !seen[scan.Shared] {
			seen[scan.Shared] = true
			walk(scan.Shared.Plan)
		}
		for _, input := range Inputs(n) {
			walk(*input)
		}
	}
	walk(n)
}

// Exprs returns the places of a node's own expressions, so that a rewrite can replace them.
func Exprs(n Node) []*Expr {
	var p places
	switch n := n.(type) {
	case *Scan:
		p.list(n.Filter)
	case *Values:
		p.list(n.Tuples...)
	case *Filter:
		p.list(n.Conjuncts)
	case *Project:
		p.assignments(n.Assignments)
	case *Expand:
		p.list(n.Tuples...)
	case *Unnest:
		p.list(n.Args)
	case *Sort:
		p.keys(n.Keys)
	case *Limit:
		p.list(n.Ties)
	case *RowNumber:
		p.list(n.Conjuncts)
	case *Join:
		p.list(n.On)
		p.optional(&n.Test)
		for i := range n.Keys {
			p = append(p, &n.Keys[i].Left, &n.Keys[i].Right)
		}
		for i := range n.Bounds {
			p = append(p, &n.Bounds[i].Left, &n.Bounds[i].Right)
		}
	case *Aggregate:
		p.assignments(n.Keys)
		for _, call := range n.Calls {
			p.list(call.Args)
			p.keys(call.OrderBy)
		}
	case *Window:
		p.list(n.Partition)
		p.keys(n.Order)
		for i := range n.Calls {
			call := &n.Calls[i]
			p.list(call.Args)
			p.keys(call.OrderBy)
			p.optional(&call.Frame.Start.Offset)
			p.optional(&call.Frame.End.Offset)
		}
	}
	return p
}

type places []*Expr

func (p *places) list(lists ...[]Expr) {
	for _, exprs := range lists {
		for i := range exprs {
			*p = append(*p, &exprs[i])
		}
	}
}

func (p *places) assignments(assignments []Assignment) {
	for i := range assignments {
		*p = append(*p, &assignments[i].Expr)
	}
}

func (p *places) keys(keys []SortKey) {
	for i := range keys {
		*p = append(*p, &keys[i].Expr)
	}
}

func (p *places) optional(e *Expr) {
	if *e != nil {
		*p = append(*p, e)
	}
}

// PositionOf returns the place in the table's description of one of the scan's columns.
func (n *Scan) PositionOf(column *Column) int { return n.Positions[slices.Index(n.Columns, column)] }
