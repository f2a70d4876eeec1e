package optimize

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// domain decorrelates any subquery, by the method of Neumann and Kemper's "Unnesting Arbitrary
// Queries". The distinct values of the outer columns are joined in at the bottom of the subquery
// and carried up as extra keys of every grouping, window and join. The subquery then answers for
// all of them at once, and the dependent join need only match each outer row with its values.
type domain struct {
	*optimizer
	join  *plan.Join
	outer []*plan.Column // The columns of the join's left side that its right side uses.

	// Whether the subquery's own columns may stand for outer ones that they are equated with.
	// That saves reading the outer rows twice, but answers for values that nobody asked about.
	substitutes bool
	recursions  []*plan.Recursive // Those whose rounds carry the outer values.
}

// outerRows is what a plan calls the rows of a query that are kept for the sake of its subquery.
const outerRows = "OUTER_ROWS"

// binding is the columns that hold the outer values in a rewritten part of the subquery.
type binding = []*plan.Column

func (o *optimizer) newDomain(j *plan.Join) *domain {
	var used []*plan.Column
	walk(j.Right, func(n plan.Node) {
		for _, e := range plan.Exprs(n) {
			used = plan.AddColumns(used, *e)
		}
	})
	outer, _ := partition(j.Left.Output(), func(c *plan.Column) bool { return slices.Contains(used, c) })
	return &domain{optimizer: o, join: j, outer: outer, substitutes: !o.settings.NoRewrites && isSafeForAllRows(j.Right)}
}

// connect makes the rewritten subquery the join's right side.
func (d *domain) connect(right plan.Node, bound binding) {
	d.join.Right, d.join.On = right, append(agree(d.outer, bound, right), d.join.On...)
}

// agree returns the conditions that a binding holds the same values as the one of a right side.
func agree(left, right binding, rightSide plan.Node) []plan.Expr {
	conditions := make([]plan.Expr, len(left))
	for i := range left {
		op := plan.Same
		if neverNull(rightSide, right[i]) {
			op = plan.Equal
		}
		conditions[i] = compare(left[i], op, right[i])
	}
	return conditions
}

// values returns a new plan for the distinct outer values.
func (d *domain) values() (plan.Node, binding) {
	place := &d.join.Left
	for { // Earlier subqueries of the same rows neither add nor drop any.
		j, ok := (*place).(*plan.Join)
		if !ok || !keepsLeftRows(j.Kind) || !plan.UsesOnly(allOf(plan.AsExprs(d.outer)), j.Left.Output()) {
			break
		}
		place = &j.Left
	}
	if rows := *place; !is[*plan.SharedScan](rows) && !isCheapToRepeat(rows) && isSelfContained(rows) {
		shared := &plan.Shared{Name: outerRows, Branch: clone(plan.Branch{Plan: rows, Columns: rows.Output()})}
		*place = &plan.SharedScan{Shared: shared, Columns: rows.Output()}
	} else if anyNode(rows, func(n plan.Node) bool { return anyExpr(n, plan.IsVolatile) }) { // A copy would draw other values.
		d.err = sqlerr.New(sqlerr.Unimplemented, "unimplemented feature: a random value in a correlated subquery that has one of its own").
			WithHint("Draw the values first, in a WITH clause or a table.")
	}
	rows := clone(plan.Branch{Plan: *place, Columns: d.outer})
	return &plan.Aggregate{Input: rows.Plan, Keys: passOn(nil, rows.Columns...)}, rows.Columns
}

func keepsLeftRows(kind plan.JoinKind) bool {
	return kind == plan.LeftOuter || kind == plan.Single || kind == plan.Mark
}

// isSelfContained reports whether a plan uses nothing of the plans around it.
func isSelfContained(root plan.Node) bool {
	var made []*plan.Column
	var nodes []plan.Node
	walk(root, func(n plan.Node) { made, nodes = append(made, n.Output()...), append(nodes, n) })
	return all(nodes, func(n plan.Node) bool {
		if table, ok := n.(*plan.WorkTable); ok {
			return slices.Contains(nodes, plan.Node(table.Of))
		}
		return !anyExpr(n, func(e plan.Expr) bool { return !plan.UsesOnly(e, made) })
	})
}

func (d *domain) dependsOnOuter(root plan.Node) bool {
	return anyNode(root, func(n plan.Node) bool {
		table, ok := n.(*plan.WorkTable)
		return ok && slices.Contains(d.recursions, table.Of) || anyExpr(n, using(d.outer))
	})
}

// bind returns a plan that gives n's rows for each of the outer values, beside those values.
func (d *domain) bind(n plan.Node) (plan.Node, binding) {
	if !d.dependsOnOuter(n) {
		values, bound := d.values()
		return &plan.Join{Left: n, Right: values}, bound
	}
	switch n := n.(type) {
	case *plan.Filter:
		if !d.dependsOnOuter(n.Input) {
			return d.bindFilter(n)
		}
	case *plan.Values:
		values, _ := d.values()
		expand, bound := &plan.Expand{Input: values, Columns: n.Columns, Tuples: n.Tuples}, values.Output()
		plan.Substituting(d.outer, bound).InNode(expand)
		return expand, bound
	case *plan.Aggregate:
		return d.bindAggregate(n)
	case *plan.Join:
		return d.bindJoin(n)
	case *plan.Limit:
		return d.bind(limitAsWindow(n))
	case *plan.RowNumber:
		if slices.ContainsFunc(n.Conjuncts, using(n.Input.Output())) {
			d.err = sqlerr.New(sqlerr.Unimplemented, "unimplemented feature: ROWNUM and a column in one condition of a correlated subquery").
				WithHint("Use ROW_NUMBER() or FETCH FIRST instead.")
		}
		return d.bind(rowNumberAsWindow(n))
	case *plan.UnionAll:
		bound := mapped(d.outer, twin)
		n.Columns = slices.Concat(n.Columns, bound)
		d.bindBranches(n)
		return n, bound
	case *plan.Recursive:
		bound := mapped(d.outer, twin)
		n.Columns, d.recursions = slices.Concat(n.Columns, bound), append(d.recursions, n)
		d.substitutes = false // A recursion might never end for some other value.
		d.bindBranches(n)
		return n, bound
	case *plan.WorkTable:
		bound := mapped(d.outer, twin)
		n.Columns = slices.Concat(n.Columns, bound)
		return n, bound
	}
	bound := d.bindInput(n)
	switch n := n.(type) {
	case *plan.Project:
		n.Assignments = passOn(n.Assignments, bound...)
	case *plan.Window:
		n.Partition = append(plan.AsExprs(bound), n.Partition...)
	}
	return n, bound
}

// bindInput binds the first input of n, and makes n use its binding.
func (d *domain) bindInput(n plan.Node) (bound binding) {
	input := plan.Inputs(n)[0]
	*input, bound = d.bind(*input)
	plan.Substituting(d.outer, bound).InNode(n)
	return bound
}

func (d *domain) bindBranches(n plan.Node) {
	for _, branch := range branchesOf(n) {
		rows, bound := d.bind(branch.Plan)
		branch.Plan, branch.Columns = rows, slices.Concat(branch.Columns, bound)
	}
}

// bindFilter binds a filter whose input uses no outer column.
func (d *domain) bindFilter(n *plan.Filter) (plan.Node, binding) {
	if d.substitutes {
		if equals, rest := equalsOf(d.outer, n); equals != nil {
			bound := mapped(equals, func(a plan.Assignment) *plan.Column { return a.Column })
			present := mapped(plan.AsExprs(bound), notNull)
			return withFilter(extended(n.Input, equals...), append(present, mapped(rest, plan.Substituting(d.outer, bound).In)...)), bound
		}
	}
	values, bound := d.values()
	correlated, own := partition(n.Conjuncts, using(d.outer))
	if slices.ContainsFunc(own, mayFail) {
		correlated, own = n.Conjuncts, nil
	}
	return &plan.Join{Left: withFilter(n.Input, own), Right: values, On: mapped(correlated, plan.Substituting(d.outer, bound).In)}, bound
}

// equalsOf returns a column for each outer one, of the value that the filter equates it with,
// and the filter's other conjuncts; or nil if some outer column is not equated with one.
func equalsOf(outer []*plan.Column, n *plan.Filter) (equals []plan.Assignment, rest []plan.Expr) {
	own := n.Input.Output()
	rest = slices.Clone(n.Conjuncts)
	for _, column := range outer {
		var value plan.Expr
		found := slices.IndexFunc(rest, func(conjunct plan.Expr) bool {
			return slices.ContainsFunc(equatedSides(conjunct), func(sides [2]plan.Expr) bool {
				value = sides[1]
				return conjunct.(*plan.Compare).Op == plan.Equal && sides[0] == plan.Expr(column) && plan.UsesOnly(value, own) && !mayFail(value)
			})
		})
		if found < 0 {
			return nil, nil
		}
		equals, rest = append(equals, plan.Assignment{Column: twin(column), Expr: value}), slices.Delete(rest, found, found+1)
	}
	return equals, rest
}

// group makes an aggregate give its groups for each outer value that has any rows.
func (d *domain) group(n *plan.Aggregate) (plan.Node, binding) {
	bound := d.bindInput(n)
	n.Keys = passOn(n.Keys, bound...)
	return n, bound
}

func (d *domain) bindAggregate(n *plan.Aggregate) (plan.Node, binding) {
	if len(n.Keys) > 0 {
		return d.group(n)
	}
	groups, keys := d.group(n)
	values, bound := d.values()
	return withEmptyCounts(&plan.Join{Kind: plan.LeftOuter, Left: values, Right: groups, On: agree(bound, keys, groups)}, n), bound
}

func (d *domain) bindJoin(j *plan.Join) (plan.Node, binding) {
	if j.Kind == plan.Inner && anyExpr(j, using(d.outer)) && !d.dependsOnOuter(j.Left) && !d.dependsOnOuter(j.Right) {
		filter := &plan.Filter{Input: j}
		filter.Conjuncts, j.On = partition(j.On, using(d.outer))
		return d.bindFilter(filter)
	}
	if j.Kind == plan.RightOuter || j.Kind == plan.Inner && !d.dependsOnOuter(j.Left) {
		swapSides(j)
	}
	left := d.bindInput(j)
	if j.Kind != plan.FullOuter && !d.dependsOnOuter(j.Right) {
		return j, left
	}
	var right binding
	j.Right, right = d.bind(j.Right)
	j.On = append(agree(left, right, j.Right), j.On...)
	if j.Kind != plan.FullOuter {
		return j, left
	}
	bound, either := mapped(d.outer, twin), make([]plan.Assignment, len(d.outer))
	for i := range either {
		either[i] = plan.Assignment{Column: bound[i], Expr: coalesce(left[i], right[i])}
	}
	return extended(j, either...), bound
}
