package bind

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/function"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// walk builds the plan of a CONNECT BY.
//
// A Recursive finds the rows level by level. To put them in depth-first order, the candidates
// are numbered in the order of siblings, and each row carries its ancestors' numbers as text
// that sorts as they do. To find loops, it also carries its ancestors' PRIOR values, as ranks.
type walk struct {
	*hierarchy
	*lowering
	candidates *relation // The rows of FROM, then their number and rank if those are needed.
	named      []field   // What each of those columns is in the finished hierarchy.
	order      *plan.Column
	looped     *plan.Column // True in a row that would start a loop; nil without NOCYCLE.
	// repeats gives the test for a loop, if there can be one.
	repeats func(parent, row plan.Substitution) plan.Expr
}

// assemble returns the hierarchy's rows, and the conditions of WHERE that are left. As in
// Oracle, those that join tables apply before the hierarchy is built, and the rest after.
func (h *hierarchy) assemble() (plan.Node, []condition, error) {
	source, where, err := h.joinSource()
	if err != nil {
		return nil, nil, err
	}
	if op, bound, ok := h.onlyCounts(); ok {
		series, err := h.count(source, op, bound)
		return series, where, err
	}
	w := &walk{
		hierarchy: h, lowering: h.block.lowering(h.block.written.ConnectBy.Condition.Span()),
		candidates: &relation{source, slices.Clip(h.source)}, named: slices.Clip(h.fields), order: h.level,
	}
	w.trackLoops()
	if !h.isOverOneRow() {
		w.trackOrder()
	}
	node, err := w.recursive()
	if err != nil {
		return nil, nil, err
	}
	return w.finish(node), where, w.err
}

func (h *hierarchy) joinSource() (plan.Node, []condition, error) {
	var joins, rest []condition
	toSource := plan.Substituting(columnsOf(h.fields), columnsOf(h.source))
	for _, c := range h.block.where {
		joinsTables := len(h.block.from.usedBy(toSource.In(c.expr))) > 1 && !c.uses(append(h.pseudoColumns(), h.block.rownum))
		if joinsTables || len(c.optional) > 0 {
			joins = append(joins, c)
		} else {
			rest = append(rest, c)
		}
	}
	eachConditionExpr(joins, toSource.InPlace)
	node, joins, err := h.block.from.joinAll(joins)
	return filterBy(node, joins), rest, err
}

// addRank gives each candidate its place by keys, and returns that column of the hierarchy.
func (w *walk) addRank(name string, keys []plan.SortKey) *plan.Column {
	toSource := plan.Substituting(columnsOf(w.fields), columnsOf(w.source))
	toSource[w.level] = integer(1)
	for i := range keys {
		if toSource.InPlace(&keys[i].Expr); !plan.UsesOnly(keys[i].Expr, columnsOf(w.source)) {
			w.err = unimplemented(w.at, "an outer query's column in PRIOR or ORDER SIBLINGS BY")
		}
	}
	rank := windowCall(name)
	if len(keys) == 0 {
		w.candidates.node = &plan.RowNumber{Input: w.candidates.node, Column: rank.Column}
	} else {
		w.candidates.node = &plan.Window{Input: w.candidates.node, Order: keys, Calls: []plan.WindowCall{rank}}
	}
	added := []field{{name: name, column: rank.Column}}
	w.candidates.fields, w.named = append(w.candidates.fields, added...), append(w.named, renewed(added)...)
	return w.named[len(w.named)-1].column
}

// trackLoops finds rows whose PRIOR values are an ancestor's. A volatile one is never the same
// twice, which is how PRIOR SYS_GUID() IS NOT NULL turns the check off.
func (w *walk) trackLoops() {
	var keys []plan.SortKey
	for _, prior := range w.priors {
		if plan.IsVolatile(prior.Expr) || plan.Uses(prior.Expr, w.level) {
			return
		}
		keys = append(keys, plan.SortKey{Expr: prior.Expr})
	}
	if len(keys) == 0 {
		return
	}
	mark := w.call("||", text("<"), w.addRank("DENSE_RANK", keys), text(">"))
	ancestors := appending(w.lowering, "ANCESTORS", mark)
	w.inherited = append(w.inherited, ancestors)
	w.repeats = func(parent, row plan.Substitution) plan.Expr {
		return w.contains(parent[ancestors.column], row.In(mark))
	}
	if w.block.written.ConnectBy.NoCycle && w.isCycle != nil {
		w.looped = newColumn("LOOPED", types.Of(types.Boolean))
		w.inherited = append(w.inherited, inherited{w.looped, boolean(false), w.repeats})
	}
}

// sortable writes a number after a letter for its length, so that text order is numeric order.
func (l *lowering) sortable(number plan.Expr) plan.Expr {
	digits := l.call("TO_CHAR", number)
	return l.call("||", l.call("CHR", l.call("+", l.call("LENGTH", digits), integer('@'))), digits)
}

// contains tests whether part is in whole, which may be NULL.
func (l *lowering) contains(whole, part plan.Expr) plan.Expr {
	return choose(&plan.Compare{Op: plan.Greater, Left: l.call("INSTR", whole, part), Right: integer(0)}, boolean(true), boolean(false))
}

func (w *walk) trackOrder() {
	path := appending(w.lowering, "PATH", w.sortable(w.addRank("ROW_NUMBER", w.siblings)))
	if longer := path.child; w.looped != nil { // A row that would loop stands beside its parent.
		path.child = func(parent, row plan.Substitution) plan.Expr {
			return choose(w.repeats(parent, row), parent[path.column], longer(parent, row))
		}
	}
	w.inherited, w.order = append(w.inherited, path), path.column
}

func (w *walk) recursive() (plan.Node, error) {
	fields := append(slices.Clip(w.named), field{name: w.level.Name, column: w.level})
	for _, value := range w.inherited {
		fields = append(fields, field{name: value.column.Name, column: value.column})
	}
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.name
	}
	node := &plan.Recursive{Name: "CONNECT BY", Columns: columnsOf(fields)}
	shared := &plan.Shared{Name: "CONNECT BY", Branch: w.candidates.branch()}

	roots := readShared(shared, w.candidates.fields)
	root := plan.Substituting(columnsOf(w.named), roots.columns())
	root[w.level] = integer(1)
	values := append(plan.AsExprs(roots.columns()), root[w.level])
	for _, value := range w.inherited {
		values = append(values, root.In(value.root))
	}
	eachConditionExpr(w.startWith, root.InPlace)
	node.Anchor = project(filterBy(roots.node, w.startWith), names, values).branch()

	parents, children := readWorkTable(node, fields), readShared(shared, w.candidates.fields)
	parent, row := plan.Substituting(node.Columns, parents.columns()), plan.Substituting(columnsOf(w.named), children.columns())
	row[w.level] = w.call("+", parent[w.level], integer(1))
	values = append(plan.AsExprs(children.columns()), row[w.level])
	for _, value := range w.inherited {
		values = append(values, value.child(parent, row))
	}
	pairs, err := w.connect(parents.node, children, parent, row)
	node.Step = project(pairs, names, values).branch()
	return node, err
}

// connect joins each parent to its children.
func (w *walk) connect(parents plan.Node, children *relation, parent, row plan.Substitution) (plan.Node, error) {
	for _, prior := range w.priors {
		row[prior.Column] = parent.In(prior.Expr)
	}
	eachConditionExpr(w.connectBy, row.InPlace)
	if w.looped != nil {
		parents = filter(parents, &plan.Not{Arg: parent[w.looped]})
	}
	pairs, err := joinOn(plan.Inner, parents, &fromItem{relation: *children}, w.connectBy)
	switch {
	case w.repeats == nil || w.looped != nil:
		return pairs, err
	case w.block.written.ConnectBy.NoCycle:
		return filter(pairs, &plan.Not{Arg: w.repeats(parent, row)}), err
	}
	return filter(pairs, w.binder.invoke(w.at, refuseLoops(), w.repeats(parent, row))), err
}

// refuseLoops is true where its argument is false, and otherwise fails. It is volatile so that
// it stays above the join, and sees only true children.
func refuseLoops() *function.Scalar {
	kernel := func(args []*vector.Vector, rows int, out *vector.Vector) error {
		if slices.Contains(args[0].Ints, 1) {
			return sqlerr.New(hierarchyLoop, "CONNECT BY loop in user data").WithHint("To stop where a loop would start, write CONNECT BY NOCYCLE.")
		}
		results := out.MakeInts(rows, 0)
		for i := range results {
			results[i] = 1
		}
		return nil
	}
	truth := types.Of(types.Boolean)
	return &function.Scalar{
		Name: "NO_LOOP", Args: []types.Type{truth}, Result: truth, Volatile: true,
		NewKernel: func() function.Kernel { return kernel },
	}
}

// finish adds CONNECT_BY_ISCYCLE and CONNECT_BY_ISLEAF, and puts the rows in order.
func (w *walk) finish(node plan.Node) plan.Node {
	flag := func(condition plan.Expr) plan.Expr { return choose(condition, integer(1), integer(0)) }
	add := func(column *plan.Column, value plan.Expr) {
		node = steps{&plan.Project{Assignments: []plan.Assignment{{Column: column, Expr: value}}}}.over(node)
	}
	order := func() []plan.SortKey { return []plan.SortKey{{Expr: w.order}} }
	switch {
	case w.looped != nil:
		loops, family := windowCall("MAX", flag(w.looped)), []plan.Expr{w.order}
		if loops.Column = w.isCycle; w.order == w.level {
			family = nil
		}
		node = filter(&plan.Window{Input: node, Partition: family, Calls: []plan.WindowCall{loops}}, &plan.Not{Arg: w.looped})
	case w.isCycle != nil:
		add(w.isCycle, integer(0))
	}
	if w.isLeaf != nil {
		next := windowCall("LEAD", w.level)
		node = &plan.Window{Input: node, Order: order(), Calls: []plan.WindowCall{next}}
		add(w.isLeaf, choose(&plan.Compare{Op: plan.Greater, Left: next.Column, Right: w.level}, integer(0), integer(1)))
	}
	if _, bare := node.(*plan.Recursive); bare && w.order == w.level {
		return node // Its rounds are the levels.
	}
	return &plan.Sort{Input: node, Keys: order()}
}
