package optimize

import (
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
)

// candidate is a way to join some relations of a graph.
type candidate struct {
	set               relationSet
	rows, width, cost float64

	driver *relation // The relation whose rows stream through all the joins.
	flow   float64   // The part of the cost that falls with the driver's rows.

	left, right *candidate // Nil for a single relation.
	kind        plan.JoinKind
	attached    *relation // Whose join this is; nil for an inner join.
	index       source.Index
}

func (g *joinGraph) single(r *relation) *candidate {
	f := r.node.Stats()
	c := &candidate{set: r.set, rows: f.EstimatedRows, width: g.width(r.node.Output()), cost: f.Cost, driver: r, flow: f.Cost * filteredPart}
	if g.demandsIndexJoin(r.node) {
		c.cost += prohibitive // Which only a probe of its index avoids.
	}
	return c
}

const prohibitive = 1e13

// pending reports whether c is an attached relation that still awaits its join.
func (c *candidate) pending() bool { return c.left == nil && c.driver.attachment != nil }

// connection is the conditions that joining two sets of relations brings into force.
type connection struct {
	keys      []plan.JoinKey
	pairs     []keyPair
	others    []plan.Expr
	share     float64 // That the others pass.
	passed    float64 // Of the left driver's rows, the part that join filters would pass.
	connected bool
}

// connect finds what links two candidates by an inner join. The result is valid until the next call.
func (g *joinGraph) connect(left, right *candidate) connection {
	c := connection{keys: g.scratch.keys[:0], pairs: g.scratch.pairs[:0], others: g.scratch.others[:0], share: 1, passed: 1}
	for _, class := range g.classes {
		l, r := firstIn(class, left.set), firstIn(class, right.set)
		if l == nil || r == nil {
			continue
		}
		pair := keyPair{l.profile, r.profile}
		c.keys, c.pairs = append(c.keys, plan.JoinKey{Left: l.expr, Right: r.expr}), append(c.pairs, pair)
		if driving := firstIn(class, left.driver.set); driving != nil && driving.profile.table != nil {
			values := right.rows
			for _, member := range class {
				if right.set.has(member.set) {
					values = min(values, member.profile.Distinct)
				}
			}
			c.passed *= pair.matchedShare(values)
		}
	}
	for i := range g.predicates {
		p := &g.predicates[i]
		if !p.startsAt(left, right) {
			continue
		}
		c.connected = true
		if l, r := firstIn(p.sides, left.set), firstIn(p.sides, right.set); l != nil && r != nil && l.set != 0 && r.set != 0 {
			key := plan.JoinKey{Left: l.expr, Right: r.expr, NullsMatch: p.expr.(*plan.Compare).Op == plan.Same}
			c.keys, c.pairs = append(c.keys, key), append(c.pairs, keyPair{l.profile, r.profile})
		} else {
			c.others, c.share = append(c.others, p.expr), c.share*p.share
		}
	}
	g.scratch = c
	c.connected = c.connected || len(c.keys) > 0
	return c
}

// startsAt reports whether joining two candidates first brings together all that p uses.
func (p *predicate) startsAt(a, b *candidate) bool {
	return (a.set | b.set).has(p.set) && (a.pending() || !a.set.has(p.set)) && (b.pending() || !b.set.has(p.set))
}

// join returns the cheapest way to stream left past right, if that is legal. Unless products are
// allowed, something must connect them.
func (g *joinGraph) join(left, right *candidate, products bool) (joined candidate, ok bool) {
	if left.pending() || right.pending() {
		return g.attach(left, right)
	}
	c := g.connect(left, right)
	if !c.connected && !products && min(left.rows, right.rows) > 1 {
		return joined, false
	}
	return g.priced(plan.Inner, left, right, c, joinRows(plan.Inner, left.rows, right.rows, c.pairs, c.share)), true
}

func (g *joinGraph) attach(left, right *candidate) (joined candidate, ok bool) {
	rows, attached := left, right
	if left.pending() {
		rows, attached = right, left
	}
	r := attached.driver
	kind := r.attachment.Kind
	if rows.pending() || !rows.set.has(r.needs) || attached == left && kind == plan.Mark {
		return joined, false
	}
	result := joinRows(kind, rows.rows, attached.rows, r.keyPairs, r.share)
	c := connection{keys: r.keys, others: r.attachment.On, passed: 1}
	if attached == left {
		kind = swapped(kind)
	}
	for i, pair := range r.keyPairs {
		filtered := r.keys[i].Left
		if attached == left {
			pair, filtered = keyPair{pair.right, pair.left}, r.keys[i].Right
		}
		if column, _ := filtered.(*plan.Column); needsLeftMatch(kind) && g.owners[column] == left.driver.set && pair.left.table != nil {
			c.passed *= pair.matchedShare(right.rows)
		}
	}
	joined = g.priced(kind, left, right, c, result)
	if joined.attached = r; testsLeftRows(r.attachment.Kind) {
		joined.width = rows.width
	}
	for i := range g.predicates {
		if p := &g.predicates[i]; p.startsAt(left, right) {
			joined.rows = max(joined.rows*p.share, 1)
		}
	}
	return joined, true
}

// priced returns a join by hashing or through an index, whichever costs less.
func (g *joinGraph) priced(kind plan.JoinKind, left, right *candidate, c connection, rows float64) candidate {
	joined := candidate{
		set: left.set | right.set, rows: rows, width: left.width + right.width,
		driver: left.driver, left: left, right: right, kind: kind,
	}
	const filterTest = 0.02 // A filter's own cost, and the false matches that it lets by.
	passed := min(c.passed+filterTest, 1)
	m := methodFor(len(c.keys) > 0 || kind == plan.Mark, c.others)
	probe := probeCost(m, left.rows*passed, right.rows, rows, left.width)
	joined.flow = left.flow*passed + probe
	joined.cost = left.cost - left.flow + joined.flow + right.cost + buildCost(m, right.rows, right.width)

	if right.left == nil {
		if index := g.probedIndex(kind, right.driver.node, c.keys); index != nil {
			scan := right.driver.node.(*plan.Scan)
			probe = indexCost(left.rows, rows*max(scan.Estimate.Rows/right.rows, 1), scan)
			if left.cost+probe < joined.cost {
				joined.index, joined.cost, joined.flow = index, left.cost+probe, left.flow+probe
			}
		}
	}
	return joined
}
