package join

import (
	"math/bits"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/compute"
	"github.com/lakebook/lakebook/engine/internal/exec/sort"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// A join may have bounds. The right rows of each key are then listed in the order of the first, so
// that those which a left row satisfies come first. Along that list runs the loosest value so far
// of the second, and the rows before the first place where that is satisfied cannot match either.
// For intervals that do not nest, and for a band around one value, what is left is just the matches.

// bound is a plan.JoinBound, with the places of its sides among the inputs.
type bound struct {
	left, right int
	edges       vector.Vector // A value for each place in the list. Within a key, they never turn back.
}

// hasLongLists reports whether rows share their keys with so many that a search beats trying them all.
func (t *table) hasLongLists() bool {
	const longList = 32
	pairs := 0
	for key := 1; key < len(t.starts); key++ {
		rows := int(t.starts[key] - t.starts[key-1])
		pairs += rows * rows
	}
	return pairs > longList*t.rows.Rows
}

// listByBounds lists the right rows that have a value for every bound, and fills in the edges.
func (j *Join) listByBounds(t *table, ids []uint32) error {
	first, last := t.rows.Columns[j.bounds[0].right], t.rows.Columns[j.bounds[len(j.bounds)-1].right]
	order, err := sort.Batch(j.ctx, t.rows, []sort.Key{{Column: j.bounds[0].right, Descending: j.direction() < 0}}, j.settings.WorkerCount())
	if err != nil {
		return err
	}
	order = slices.DeleteFunc(order, func(row uint32) bool { return first.IsNull(int(row)) || last.IsNull(int(row)) })
	idsInOrder := make([]uint32, len(order))
	vector.Pick(idsInOrder, ids, order)
	t.listByKey(idsInOrder, len(t.starts)-1)
	vector.Pick(t.byKey, order, t.byKey)
	loosest := slices.Clone(t.byKey)
	for key, end := range t.starts[1:] {
		for at := t.starts[key] + 1; at < end; at++ {
			if j.direction()*vector.Compare(last, int(loosest[at]), last, int(loosest[at-1])) < 0 {
				loosest[at] = loosest[at-1]
			}
		}
	}
	vector.Gather(&j.bounds[len(j.bounds)-1].edges, last, loosest)
	vector.Gather(&j.bounds[0].edges, first, t.byKey)
	t.sorted = true
	return nil
}

// direction is 1 if the list ascends, and -1 if it descends.
func (j *Join) direction() int { return 2*mem.Bit(j.node.Bounds[0].Op >= plan.Greater) - 1 }

// Loosest returns the test that a filter's column must pass to satisfy its bound for any right row.
// It is for a join with no keys.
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
	places, ends               []uint32 // The list that each value is sought in. A search leaves its result in places.
	picked, flat, scaled, wide vector.Vector
	edges                      *vector.Vector // Nil, or the edges as Ints at the scale last needed.
}

// searchBounds considers, for some left rows, the stretch of their keys' lists that the bounds leave.
func (p *Prober) searchBounds(rows vector.Selection, ids []uint32) error {
	for i := range p.searchers {
		s := &p.searchers[i]
		s.places, s.ends = mem.Resize(s.places, len(ids)), mem.Resize(s.ends, len(ids))
		vector.Pick(s.places, p.table.starts, ids)
		vector.Pick(s.ends, p.table.starts[1:], ids)
		if i < len(p.bounds) && len(p.table.byKey) > 0 {
			vector.Gather(&s.picked, p.left.Columns[p.bounds[i].left], rows)
			s.search(s.picked.Flat(&s.flat), &p.bounds[i].edges, p.direction(), 1-i)
		}
	}
	starts, ends, values := p.searchers[1].places, p.searchers[0].places, p.left.Columns[p.bounds[0].left]
	p.identity = mem.Resize(p.identity, len(rows))
	for i, row := range rows {
		p.identity[i] = uint32(i)
		if starts[i] > ends[i] || values.IsNull(int(row)) {
			starts[i] = ends[i]
		}
	}
	return p.enumerate(rows, p.identity, starts, ends)
}

// search moves each value's place past the edges that come before it; with ties at 1, or equal it.
func (s *searcher) search(values, edges *vector.Vector, direction, ties int) {
	if ints := s.asInts(values, edges); ints != nil {
		s.searchInts(ints, direction, ties)
		return
	}
	for i, low := range s.places {
		for high := s.ends[i]; low < high; {
			if middle := low + (high-low)/2; direction*vector.Compare(edges, int(middle), values, i) < ties {
				low = middle + 1
			} else {
				high = middle
			}
		}
		s.places[i] = low
	}
}

// asInts returns the values as integers that compare with s.edges, or nil if it cannot.
func (s *searcher) asInts(values, edges *vector.Vector) []int64 {
	switch {
	case values.Form == vector.Floats:
		if s.edges == nil {
			s.edges = &vector.Vector{Ints: compute.FloatKeys(nil, edges.Floats)}
		}
		s.wide.Ints = compute.FloatKeys(s.wide.Ints, values.Floats)
		return s.wide.Ints
	case values.Form == vector.Ints && edges.Form == vector.Ints:
		scale := max(values.Scale, edges.Scale)
		if s.edges == nil || s.edges.Scale != scale {
			s.edges = edges.AtScale(scale, &s.wide)
		}
		if scaled := values.AtScale(scale, &s.scaled); scaled != nil && s.edges != nil {
			return scaled.Ints
		}
	}
	return nil
}

// searchInts halves the steps of all the values together, so that no load waits for another and
// no branch depends on the data.
func (s *searcher) searchInts(values []int64, direction, ties int) {
	places, ends, edges, longest := s.places, s.ends[:len(s.places)], s.edges.Ints, uint32(0)
	for i, end := range ends {
		longest = max(longest, end-places[i])
	}
	mirror := int64(direction >> 1) // Flipping every bit reverses the order.
	for step := uint32(1) << bits.Len32(longest) / 2; step > 0; step /= 2 {
		for i, value := range values[:len(places)] {
			next := places[i] + step
			edge := edges[min(int(next), len(edges))-1] ^ mirror
			value ^= mirror
			places[i] += step * uint32(mem.Bit(next <= ends[i])&(mem.Bit(edge < value)|ties&mem.Bit(edge == value)))
		}
	}
}
