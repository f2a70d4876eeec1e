package join

import (
	"github.com/lakebook/lakebook/engine/internal/exec/sort"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// A join with no keys may have bounds. Its right rows are listed in the order of the first, so
// that those which a left row satisfies come first. Along that list runs the loosest value so far
// of the second, and the rows before the first place where that is satisfied cannot match either.
// For intervals that do not nest, and for a band around one value, what is left is just the matches.

// bound is a plan.JoinBound, with the places of its sides among the inputs.
type bound struct {
	left, right int
	edges       vector.Vector // A value for each place in the list. They never turn back.
}

// listByBounds lists the right rows that have a value for every bound, and fills in the edges.
func (j *Join) listByBounds(t *table) error {
	first := t.rows.Columns[j.bounds[0].right]
	order, err := sort.Batch(j.ctx, t.rows, []sort.Key{{Column: j.bounds[0].right, Descending: j.direction() < 0}}, j.settings.WorkerCount())
	if err != nil {
		return err
	}
	last := t.rows.Columns[j.bounds[len(j.bounds)-1].right]
	var loosest []uint32
	for _, row := range order {
		if first.IsNull(int(row)) || last.IsNull(int(row)) {
			continue
		}
		t.byKey = append(t.byKey, row)
		if n := len(loosest); n > 0 && j.direction()*vector.Compare(last, int(row), last, int(loosest[n-1])) < 0 {
			row = loosest[n-1]
		}
		loosest = append(loosest, row)
	}
	vector.Gather(&j.bounds[len(j.bounds)-1].edges, last, loosest)
	vector.Gather(&j.bounds[0].edges, first, t.byKey)
	return nil
}

// direction is 1 if the list ascends, and -1 if it descends.
func (j *Join) direction() int { return 2*mem.Bit(j.node.Bounds[0].Op >= plan.Greater) - 1 }

// Loosest returns the test that a filter's column must pass to satisfy its bound for any right row.
func (j *Join) Loosest(filter *plan.JoinFilter) plan.Expr {
	planned, edges := j.node.Bounds[filter.Key], &j.bounds[filter.Key].edges
	limit := &plan.Const{Typ: planned.Right.Type()}
	if edges.Len() > 0 {
		limit.Value = edges.Value(filter.Key*(edges.Len()-1), limit.Typ.Kind)
	}
	return &plan.Compare{Op: planned.Op, Left: filter.Column, Right: limit}
}

// searcher finds one worker's left values among the edges of a bound.
type searcher struct {
	places             []uint32
	flat, scaled, wide vector.Vector
	edges              *vector.Vector // Nil, or the edges as Ints at the scale last needed.
}

// searchBounds considers, for each left row, the stretch of the list that its bounds leave.
func (p *Prober) searchBounds() error {
	rows := vector.All(p.left.Rows)
	ids := mem.Resize(p.ids, len(rows))
	for row := range ids {
		ids[row] = uint32(row)
	}
	p.ids = ids
	ends := p.searchers[0].search(p.left.Columns[p.bounds[0].left], &p.bounds[0].edges, p.direction(), 1)
	starts := mem.ZeroExtend(p.searchers[1].places[:0], len(rows))
	if p.searchers[1].places = starts; len(p.bounds) > 1 {
		starts = p.searchers[1].search(p.left.Columns[p.bounds[1].left], &p.bounds[1].edges, p.direction(), 0)
	}
	for row, end := range ends {
		if starts[row] > end || p.left.Columns[p.bounds[0].left].IsNull(row) {
			starts[row] = end
		}
	}
	return p.enumerate(rows, ids, starts, ends)
}

// search returns, for each value, how many edges come before it; with ties at 1, or equal it.
func (s *searcher) search(values, edges *vector.Vector, direction, ties int) []uint32 {
	values, s.places = values.Flat(&s.flat), mem.Resize(s.places, values.Len())
	if values.Form == vector.Ints && edges.Form == vector.Ints {
		scale := max(values.Scale, edges.Scale)
		if s.edges == nil || s.edges.Scale != scale {
			s.edges = edges.AtScale(scale, &s.wide)
		}
		if scaled := values.AtScale(scale, &s.scaled); scaled != nil && s.edges != nil {
			searchInts(s.places, scaled.Ints, s.edges.Ints, direction, ties)
			return s.places
		}
	}
	for row := range s.places {
		low, high := 0, edges.Len()
		for low < high {
			if middle := (low + high) / 2; direction*vector.Compare(edges, middle, values, row) < ties {
				low = middle + 1
			} else {
				high = middle
			}
		}
		s.places[row] = uint32(low)
	}
	return s.places
}

// searchInts halves the ranges of all the values in step, so that no load waits for another and
// no branch depends on the data.
func searchInts(places []uint32, values, edges []int64, direction, ties int) {
	clear(places)
	mirror := int64(direction >> 1) // Flipping every bit reverses the order.
	for size := len(edges); size > 0; size /= 2 {
		step := (size + 1) / 2
		for row, value := range values[:len(places)] {
			edge := edges[int(places[row])+step-1] ^ mirror
			value ^= mirror
			places[row] += uint32(step * (mem.Bit(edge < value) | ties&mem.Bit(edge == value)))
		}
	}
}
