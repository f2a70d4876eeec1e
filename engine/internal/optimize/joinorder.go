package optimize

import (
	"math/bits"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/plan"
)

// orderJoins chooses by cost the order of each region's joins, the side that each builds its
// table from, and where an index is probed instead. Small regions try every bushy tree.
func orderJoins(o *optimizer) {
	if !o.hasJoinToChoose() {
		return
	}
	o.firstRows = o.streamsToLimit()
	if o.estimateScans(o.scans()); o.err != nil {
		return
	}
	for _, branch := range o.plans {
		branch.Plan = o.order(branch.Plan, true)
	}
	o.estimated = true
}

func (o *optimizer) hasJoinToChoose() bool {
	return slices.ContainsFunc(o.plans, func(branch *plan.Branch) bool {
		return anyNode(branch.Plan, func(n plan.Node) bool {
			j, ok := n.(*plan.Join)
			return ok && (len(o.hints) > 0 || !hasExactlyOneRow(j.Right) || indexedScan(j.Left) != nil)
		})
	})
}

// order orders the joins under n, and estimates every node. If the order of n's rows can be
// seen, and an ORDER BY has set it, it is kept.
func (o *optimizer) order(n plan.Node, seen bool) plan.Node {
	j, isJoin := n.(*plan.Join)
	if isJoin && isReorderable(n) || is[*plan.Filter](n) && isReorderable(n) {
		return o.orderRegion(n, seen)
	}
	switch n.(type) {
	case *plan.Limit, *plan.RowNumber:
		seen = true
	case *plan.Sort, *plan.Window:
		seen = false
	}
	for _, input := range plan.Inputs(n) {
		*input = o.order(*input, seen)
	}
	if isJoin && j.Kind == plan.FullOuter && j.Left.Stats().EstimatedBytes < j.Right.Stats().EstimatedBytes {
		swapSides(j)
	}
	o.estimate(n)
	return n
}

func (o *optimizer) orderRegion(root plan.Node, seen bool) plan.Node {
	g := &joinGraph{optimizer: o, owners: map[*plan.Column]relationSet{}, inlined: plan.Substitution{}}
	keepsOrder := seen && isSorted(root)
	conjuncts := g.gather(root, mostRelations)
	if len(g.relations) == 1 { // Only a Filter, over a view that is too deep to merge.
		filter := root.(*plan.Filter)
		filter.Input = o.order(filter.Input, seen)
		o.estimate(filter)
		return filter
	}
	for i, r := range g.relations {
		r.node = o.order(r.node, keepsOrder && i == 0)
	}
	g.link(conjuncts)

	s := search{g: g, singles: mapped(g.relations, g.single)}
	if keepsOrder {
		s.driver = g.relations[0]
	}
	n := g.build(s.best())
	var rest []plan.Expr
	for _, p := range g.predicates {
		if p.set&(p.set-1) == 0 && (p.set == 0 || g.relations[bits.TrailingZeros64(uint64(p.set))].attachment == nil) {
			rest = append(rest, p.expr) // No join brings it into force.
		}
	}
	if n = o.filtered(n, rest); len(g.computed) > 0 {
		n = extended(n, g.computed...)
		o.estimate(n)
	}
	return n
}

// isSorted reports whether a plan's rows are in the order of an ORDER BY. A join with another
// table promises none, but a subquery must not disturb it.
func isSorted(n plan.Node) bool {
	switch n := n.(type) {
	case *plan.Sort:
		return true
	case *plan.Filter, *plan.Project, *plan.Limit, *plan.RowNumber, *plan.Unnest, *plan.Expand:
		return isSorted(*plan.Inputs(n)[0])
	case *plan.SharedScan:
		return isSorted(n.Shared.Plan)
	case *plan.Join:
		return (keepsLeftRows(n.Kind) || testsLeftRows(n.Kind) || n.Kind == plan.Inner && hasExactlyOneRow(n.Right)) && isSorted(n.Left)
	}
	return false
}

// search looks for the cheapest candidate that has all the relations.
type search struct {
	g       *joinGraph
	singles []*candidate
	driver  *relation // If set, the relation that must stream.
}

func (s *search) best() *candidate {
	const mostForEveryTree = 10 // There are 3^n ways to split the subsets.
	if start := s.leading(); start != nil {
		return s.greedy(start)
	}
	if len(s.singles) <= mostForEveryTree {
		if best := s.everyTree(); best != nil {
			return best
		}
	}
	return s.greedy(nil)
}

func (s *search) join(left, right *candidate, products bool) (candidate, bool) {
	if s.driver != nil && right.set.has(s.driver.set) {
		return candidate{}, false
	}
	return s.g.join(left, right, products)
}

// everyTree finds the best plan of each connected subset from those of its parts. It returns nil
// if the relations cannot be joined without a product.
func (s *search) everyTree() *candidate {
	best := make([]*candidate, 1<<len(s.singles))
	for _, single := range s.singles {
		best[single.set] = single
	}
	for set := 1; set < len(best); set++ {
		for part := -set & set; part != set; part = (part - set) & set {
			left, right := best[part], best[set^part]
			if left == nil || right == nil {
				continue
			}
			switch joined, ok := s.join(left, right, false); {
			case !ok:
			case best[set] == nil:
				best[set] = new(joined)
			case joined.cost < best[set].cost:
				joined.rows = best[set].rows // Or a plan could win by its estimate alone.
				*best[set] = joined
			}
		}
	}
	return best[len(best)-1]
}

// greedy joins, again and again, the two parts that give the fewest rows. Given a start, it only
// adds to that.
func (s *search) greedy(start *candidate) *candidate {
	parts := slices.Clone(s.singles)
	for next := start; ; {
		if next != nil {
			parts = append(slices.DeleteFunc(parts, func(part *candidate) bool { return next.set.has(part.set) }), next)
		}
		if len(parts) == 1 {
			return parts[0]
		}
		var required relationSet
		if start != nil {
			required = start.set
		}
		if next = s.smallest(parts, required, false); next == nil {
			next = s.smallest(parts, required, true)
		}
	}
}

func (s *search) smallest(parts []*candidate, required relationSet, products bool) (best *candidate) {
	for _, left := range parts {
		for _, right := range parts {
			if left == right || !(left.set | right.set).has(required) {
				continue
			}
			joined, ok := s.join(left, right, products)
			if ok && (best == nil || joined.set != best.set && joined.rows < best.rows || joined.set == best.set && joined.cost < best.cost) {
				best = new(joined)
			}
		}
	}
	return best
}

// build makes the nodes of a candidate.
func (g *joinGraph) build(c *candidate) plan.Node {
	if c.left == nil {
		return c.driver.node
	}
	j := &plan.Join{Kind: c.kind, Left: g.build(c.left), Right: g.build(c.right), Index: c.index}
	var conjuncts []plan.Expr
	for _, p := range g.predicates {
		if p.startsAt(c.left, c.right) {
			conjuncts = append(conjuncts, p.expr)
		}
	}
	if c.attached != nil {
		j.On, j.Mark, j.Test = c.attached.attachment.On, c.attached.attachment.Mark, c.attached.attachment.Test
		g.estimate(j)
		return g.filtered(j, conjuncts)
	}
	for _, class := range g.classes {
		if left, right := firstIn(class, c.left.set), firstIn(class, c.right.set); left != nil && right != nil {
			j.On = append(j.On, compare(left.expr, plan.Equal, right.expr))
		}
	}
	j.On = append(j.On, conjuncts...)
	g.estimate(j)
	return j
}

// filtered is withFilter, for a node that has its estimate.
func (o *optimizer) filtered(n plan.Node, conjuncts []plan.Expr) plan.Node {
	if len(conjuncts) > 0 {
		n = withFilter(n, conjuncts)
		o.estimate(n)
	}
	return n
}
