package bind

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

func (b *binder) join(j *syntax.Join, outer *scope, before []field) (*fromItem, error) {
	if sparse, dense, ok := partitionedSides(j); ok {
		return b.partitionedJoin(j, sparse, dense, outer)
	}
	left, err := b.fromItem(j.Left, outer, before)
	if err != nil {
		return nil, err
	}
	visible, rightOuter := slices.Concat(before, left.fields), outer
	if j.Apply {
		rightOuter = outer.inner(visible)
	}
	right, err := b.fromItem(j.Right, rightOuter, visible)
	if err != nil {
		return nil, err
	}
	right.lateral = right.lateral || j.Apply

	joined := &fromItem{lateral: left.lateral || right.lateral, joins: left.joins + right.joins + 1}
	if joined.joins > maxJoins {
		return nil, tooManyJoins(j.Right.Span())
	}
	joined.fields = slices.Concat(left.fields, right.fields)
	var on []condition
	var merging steps
	if j.Natural || j.Using != nil {
		on, merging, err = b.using(j, &joined.relation, len(left.fields))
	} else {
		on, err = (&clause{binder: b, name: "ON", scope: outer.inner(joined.fields)}).conditions(j.On)
	}
	if err != nil {
		return nil, err
	}
	kinds := [...]plan.JoinKind{plan.Inner, plan.LeftOuter, plan.RightOuter, plan.FullOuter}
	node, err := joinOn(kinds[j.Kind], left.rows().node, right, on)
	joined.node = merging.over(node)
	return joined, err
}

func tooManyJoins(at sqlerr.Span) error {
	return sqlerr.At(at, tooComplex, "a query block can have at most %d joins, and as many subqueries", maxJoins)
}

// using equates the columns that a USING or NATURAL join shares, and puts one field for each
// pair at the front of joined. The first leftCount of joined's fields are the left side's.
func (b *binder) using(j *syntax.Join, joined *relation, leftCount int) (on []condition, merging steps, err error) {
	left, right := &relation{fields: joined.fields[:leftCount]}, &relation{fields: joined.fields[leftCount:]}
	names := j.Using
	if j.Natural {
		names = sharedNames(left, right, j.Place)
	}
	var shared []field
	for _, name := range names {
		l, err := left.field(name)
		if err != nil {
			return nil, nil, err
		}
		r, err := right.field(name)
		if err != nil {
			return nil, nil, err
		}
		same, err := b.compare(plan.Equal, l.column, r.column, name.At)
		if err != nil {
			return nil, nil, err
		}
		on = append(on, condition{expr: same})
		l.merged, r.merged = true, true
		column := l.column
		switch j.Kind {
		case syntax.RightJoin:
			column = r.column
		case syntax.FullJoin:
			either, err := b.caseOf([]plan.When{{Condition: isNotNull(l.column), Result: l.column}}, r.column, name.At)
			if err != nil {
				return nil, nil, err
			}
			column = merging.compute(name.Name, either)
		}
		shared = append(shared, field{name: name.Name, column: column})
	}
	joined.fields = append(shared, joined.fields...)
	return on, merging, nil
}

func sharedNames(left, right *relation, at syntax.Place) (names []syntax.Ident) {
	for _, l := range left.fields {
		if l.inStar() && slices.ContainsFunc(right.fields, func(r field) bool { return r.inStar() && r.name == l.name }) {
			names = append(names, syntax.Ident{Place: at, Name: l.name})
		}
	}
	return names
}

// joinOn joins two plans by conditions, which may have subqueries.
func joinOn(kind plan.JoinKind, left plan.Node, right *fromItem, on []condition) (plan.Node, error) {
	on = slices.DeleteFunc(slices.Clone(on), condition.isTrue)
	if right.node == nil && (kind == plan.Inner || kind == plan.LeftOuter && len(on) == 0) {
		return filterBy(right.unnestOver(left, kind == plan.LeftOuter), on), nil
	}
	var leftColumns []*plan.Column // Slow to list above many joins, and seldom needed.
	if right.lateral || slices.ContainsFunc(on, func(c condition) bool { return len(c.steps) > 0 }) {
		leftColumns = left.Output()
	}
	join := &plan.Join{Kind: kind, Left: left, Right: right.rows().node, Dependent: right.needs(leftColumns)}
	if join.Dependent && kind != plan.Inner && kind != plan.LeftOuter {
		return nil, sqlerr.New(sqlerr.InvalidIdentifier, "the right side of a RIGHT or FULL join cannot use the left side's columns")
	}
	var bothSides []condition // Those whose subqueries need a row of each side.
	for _, c := range on {
		switch {
		case len(c.steps) == 0:
		case c.steps.uses(leftColumns) && c.steps.uses(join.Right.Output()):
			bothSides = append(bothSides, c)
			continue
		case c.steps.uses(leftColumns):
			join.Left = c.steps.over(join.Left)
		default:
			join.Right = c.steps.over(join.Right)
		}
		join.On = append(join.On, plan.Conjuncts(c.expr)...)
	}
	switch {
	case kind == plan.Inner || len(bothSides) == 0:
		return filterBy(join, bothSides), nil
	case kind == plan.FullOuter:
		return nil, unimplemented(bothSides[0].at, "a subquery that uses both sides of a FULL join")
	case kind == plan.RightOuter:
		join.Kind, join.Left, join.Right = plan.LeftOuter, join.Right, join.Left
	}
	join.Right, join.On, join.Dependent = filterBy(filter(join.Right, join.On...), bothSides), nil, true
	return join, nil
}

// fromList is the items between the commas of a FROM clause.
type fromList []*fromItem

func (b *binder) fromList(tables []syntax.TableExpr, outer *scope) (items fromList, fields []field, err error) {
	joins := 0
	for i, t := range tables {
		item, err := b.fromItem(t, outer, fields)
		if err != nil {
			return nil, nil, err
		}
		if joins += item.joins; joins+i > maxJoins {
			return nil, nil, tooManyJoins(t.Span())
		}
		items, fields = append(items, item), append(fields, item.fields...)
	}
	return items, slices.Clip(fields), nil
}

// usedBy returns the positions of the items whose columns e uses.
func (items fromList) usedBy(e plan.Expr) (positions []int) {
	columns := plan.AddColumns(nil, e)
	for i, item := range items {
		if slices.ContainsFunc(item.fields, func(f field) bool { return slices.Contains(columns, f.column) }) {
			positions = append(positions, i)
		}
	}
	return positions
}

// joinAll joins the items. Those of the WHERE clause's conditions that have (+) become outer
// joins; it returns the rest.
func (items fromList) joinAll(where []condition) (node plan.Node, rest []condition, err error) {
	on, after, rest, err := items.outerJoins(where)
	if err != nil || len(items) == 0 {
		return oneRow(), rest, err
	}
	for i, item := range items {
		for j, earlier := range items[:i] {
			if item.lateral && item.needs(earlier.columns()) {
				after[i] = append(after[i], j)
			}
		}
	}
	joined := make([]bool, len(items))
	for range items {
		next := nextToJoin(joined, after)
		if next < 0 {
			return nil, nil, sqlerr.At(slices.Concat(on...)[0].at, outerJoinCycle, "two tables cannot be outer-joined to each other").
				WithHint("Write FULL OUTER JOIN.")
		}
		joined[next] = true
		switch {
		case node == nil:
			node = filterBy(items[next].rows().node, on[next])
		case len(on[next]) > 0 && len(after[next]) > 0:
			node, err = joinOn(plan.LeftOuter, node, items[next], on[next])
		default: // A (+) that joins nothing to the table is an ordinary condition.
			node, err = joinOn(plan.Inner, node, items[next], on[next])
		}
		if err != nil {
			return nil, nil, err
		}
	}
	return node, rest, nil
}

// outerJoins gives for each item the conditions that mark it with (+), and the other items
// that those conditions use.
func (items fromList) outerJoins(where []condition) (on [][]condition, after [][]int, rest []condition, err error) {
	on, after = make([][]condition, len(items)), make([][]int, len(items))
	for _, c := range where {
		if len(c.optional) == 0 {
			rest = append(rest, c)
			continue
		}
		marked := items.usedBy(&plan.And{Terms: c.optional})
		if len(marked) != 1 {
			return nil, nil, nil, sqlerr.At(c.at, twoOuterJoined, "a predicate may reference only one outer-joined table")
		}
		i := marked[0]
		on[i] = append(on[i], c)
		for j, item := range items {
			if j != i && c.uses(item.columns()) {
				after[i] = append(after[i], j)
			}
		}
	}
	return on, after, rest, nil
}

// nextToJoin returns the first item that waits for no other, or -1.
func nextToJoin(joined []bool, after [][]int) int {
	for i := range joined {
		if !joined[i] && !slices.ContainsFunc(after[i], func(j int) bool { return !joined[j] }) {
			return i
		}
	}
	return -1
}
