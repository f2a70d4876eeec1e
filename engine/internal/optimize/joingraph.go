package optimize

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/plan"
)

// relationSet has a bit for each relation of a joinGraph.
type relationSet uint64

const mostRelations = 64

func (s relationSet) has(other relationSet) bool { return other&^s == 0 }

// joinGraph is a region of a plan whose joins may be done in any order: inner joins, and those
// that only test or pad the rows of their left side.
type joinGraph struct {
	*optimizer
	relations  []*relation
	owners     map[*plan.Column]relationSet
	classes    [][]operand // Columns that are all equal, at most one of each relation.
	predicates []predicate
	computed   []plan.Assignment // Of views in the region, put off until after the joins.
	inlined    plan.Substitution // The same, by column.

	scratch connection // Of connect.
}

// relation is an input of the region.
type relation struct {
	node plan.Node
	set  relationSet

	// A relation that is the right side of a semi, anti, mark or outer join is attached: it can
	// only be joined by that join, to a side that has all that the join needs.
	attachment *plan.Join
	needs      relationSet
	keys       []plan.JoinKey
	keyPairs   []keyPair
	share      float64 // Of the join's other conditions.
}

// operand is an expression, and the relations whose columns it uses.
type operand struct {
	expr    plan.Expr
	set     relationSet
	profile *profile
}

// predicate is a conjunct that is in no class.
type predicate struct {
	expr  plan.Expr
	set   relationSet
	share float64
	sides []operand // If it is an equality, and so may serve as a key.
}

// isReorderable reports whether n is a join of a region, or filters or extends the rows of one.
func isReorderable(n plan.Node) bool {
	switch n := n.(type) {
	case *plan.Join:
		return (n.Kind == plan.Inner || n.Kind == plan.LeftOuter || testsLeftRows(n.Kind)) && !anyExpr(n, plan.IsVolatile)
	case *plan.Filter, *plan.Project:
		return isReorderable(*plan.Inputs(n)[0]) && !anyExpr(n, plan.IsVolatile)
	}
	return false
}

// gather takes the region under n apart into at most room relations, and returns its conjuncts.
func (g *joinGraph) gather(n plan.Node, room int) (conjuncts []plan.Expr) {
	if room < 2 || !isReorderable(n) || is[*plan.Project](n) && !isSmallWhenInlined(n) {
		g.add(n)
		return nil
	}
	switch n := n.(type) {
	case *plan.Filter:
		conjuncts = g.gather(n.Input, room)
		return append(conjuncts, mapped(n.Conjuncts, g.inlined.In)...)
	case *plan.Project:
		conjuncts = g.gather(n.Input, room)
		for _, a := range n.Assignments {
			if !isPassedOn(a) {
				a.Expr = g.inlined.In(a.Expr)
				g.computed, g.inlined[a.Column] = append(g.computed, a), a.Expr
			}
		}
	case *plan.Join:
		before := len(g.relations)
		conjuncts = g.gather(n.Left, room-1)
		if n.Kind == plan.Inner {
			conjuncts = append(conjuncts, g.gather(n.Right, room-(len(g.relations)-before))...)
			return append(conjuncts, mapped(n.On, g.inlined.In)...)
		}
		g.inlined.InNode(n)
		g.add(n.Right).attachment = n
	}
	return conjuncts
}

// isSmallWhenInlined reports whether so few Projects lie on the way down from n that their
// expressions, written into each other, stay of a modest size.
func isSmallWhenInlined(n plan.Node) bool {
	const mostProjects = 4
	projects := 0
	var count func(plan.Node)
	count = func(n plan.Node) {
		if is[*plan.Project](n) {
			projects++
		}
		for _, input := range plan.Inputs(n) {
			if isReorderable(*input) {
				count(*input)
			}
		}
	}
	count(n)
	return projects <= mostProjects
}

func (g *joinGraph) add(n plan.Node) *relation {
	r := &relation{node: n, set: 1 << len(g.relations)}
	g.relations = append(g.relations, r)
	return r
}

func (g *joinGraph) setOf(e plan.Expr) (set relationSet) {
	for _, column := range plan.AddColumns(nil, e) {
		set |= g.owners[column]
	}
	return set
}

func (g *joinGraph) operand(e plan.Expr) operand { return operand{e, g.setOf(e), g.profileOf(e)} }

// link records how the relations, which have their estimates by now, are connected.
func (g *joinGraph) link(conjuncts []plan.Expr) {
	var free relationSet
	var columns []*plan.Column
	for _, r := range g.relations {
		own := r.node.Output()
		for _, column := range own {
			g.owners[column] = r.set
		}
		if r.attachment == nil {
			free |= r.set
		} else {
			g.linkAttachment(r, columns)
		}
		if columns = append(columns, own...); r.attachment != nil && r.attachment.Mark != nil {
			g.owners[r.attachment.Mark], columns = r.set, append(columns, r.attachment.Mark)
		}
	}
	for _, conjunct := range conjuncts {
		p := predicate{expr: conjunct, set: g.setOf(conjunct), share: g.share([]plan.Expr{conjunct})}
		if sides := equatedSides(conjunct); sides != nil {
			p.sides = []operand{g.operand(sides[0][0]), g.operand(sides[0][1])}
			plain := is[*plan.Column](sides[0][0]) && is[*plan.Column](sides[0][1]) && conjunct.(*plan.Compare).Op == plan.Equal
			if plain && free.has(p.set) && g.equate(p.sides[0], p.sides[1]) {
				continue
			}
		}
		g.predicates = append(g.predicates, p)
	}
	// A class is represented by its first member on each side. Preferring the relations that are
	// in most classes keeps the parts of a composite key together.
	classesOf := map[relationSet]int{}
	for _, member := range slices.Concat(g.classes...) {
		classesOf[member.set]++
	}
	for _, class := range g.classes {
		slices.SortStableFunc(class, func(a, b operand) int { return classesOf[b.set] - classesOf[a.set] })
	}
}

func (g *joinGraph) linkAttachment(r *relation, earlier []*plan.Column) {
	j := r.attachment
	for _, e := range plan.Exprs(j) {
		r.needs |= g.setOf(*e) &^ r.set
	}
	var rest []plan.Expr
	for _, conjunct := range j.On {
		if key, ok := asKey(conjunct, earlier, r.node.Output()); ok {
			r.keys = append(r.keys, key)
		} else {
			rest = append(rest, conjunct)
		}
	}
	r.keyPairs, r.share = g.pairs(r.keys), g.share(rest)
}

// equate merges the classes of two columns, unless that would put two columns of one relation in
// a class: no join would then compare those.
func (g *joinGraph) equate(a, b operand) bool {
	find := func(member operand) int {
		return slices.IndexFunc(g.classes, func(class []operand) bool {
			return slices.ContainsFunc(class, func(other operand) bool { return other.expr == member.expr })
		})
	}
	i, j := find(a), find(b)
	if i >= 0 && i == j {
		return true
	}
	first, second := []operand{a}, []operand{b}
	if i >= 0 {
		first = g.classes[i]
	}
	if j >= 0 {
		second = g.classes[j]
	}
	if slices.ContainsFunc(first, func(member operand) bool { return firstIn(second, member.set) != nil }) {
		return false
	}
	for _, merged := range []int{max(i, j), min(i, j)} {
		if merged >= 0 {
			g.classes = slices.Delete(g.classes, merged, merged+1)
		}
	}
	g.classes = append(g.classes, slices.Concat(first, second))
	return true
}

func firstIn(class []operand, set relationSet) *operand {
	for i := range class {
		if set.has(class[i].set) {
			return &class[i]
		}
	}
	return nil
}
