package window

import (
	stdsort "sort"

	"github.com/lakebook/lakebook/engine/internal/exec/sort"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// frames is ranges of a slice: each from a start up to an end that is not before it.
type frames struct {
	of           *slice
	starts, ends []uint32
}

// edge is one end of a frame, as a way to find it.
type edge struct {
	unit   plan.FrameUnit
	kind   plan.BoundKind
	offset argument
	past   int // 1 for the end, which lies past the frame's last row.
}

// argument is an input of a function. A constant is not stored with every row.
type argument struct {
	input    int
	constant *vector.Vector
}

func (w *Window) argument(e plan.Expr) argument {
	if c, ok := e.(*plan.Const); ok {
		return argument{constant: vector.FromValues(c.Typ.Kind, c.Value)}
	}
	return argument{input: w.Inputs.Place(e)}
}

// at returns the vector and the row that hold the argument for a position.
func (a argument) at(s *slice, position int) (*vector.Vector, int) {
	if a.constant != nil {
		return a.constant, 0
	}
	return s.column(a.input), position
}

func (a argument) count(s *slice, position, least int) (int, error) {
	v, row := a.at(s, position)
	return count(v, row, least)
}

// framer returns a function that finds every row's frame.
func (w *Window) framer(f plan.Frame) func(*slice) (frames, error) {
	var edges [2]edge
	for past, bound := range [...]plan.FrameBound{f.Start, f.End} {
		if edges[past] = (edge{unit: f.Unit, kind: bound.Kind, past: past}); bound.Offset != nil {
			edges[past].offset = w.argument(bound.Offset)
		}
	}
	return func(s *slice) (frames, error) {
		found := frames{s, make([]uint32, len(s.rows)), make([]uint32, len(s.rows))}
		for past, into := range [...][]uint32{found.starts, found.ends} {
			if err := edges[past].find(s, into); err != nil {
				return frames{}, err
			}
		}
		for i, start := range found.starts {
			found.ends[i] = max(found.ends[i], start)
		}
		return found, s.ctx.Err()
	}
}

func (e edge) find(s *slice, into []uint32) error {
	switch {
	case e.kind == plan.Unbounded:
		for from, to := range s.eachPartition {
			for i := from; i < to; i++ {
				into[i] = uint32(from + e.past*(to-from))
			}
		}
		return nil
	case e.unit == plan.Rows:
		return e.findByRows(s, into)
	case e.unit == plan.Groups || e.kind == plan.CurrentRow:
		return e.findByPeers(s, into)
	}
	e.findByValue(s, into)
	return nil
}

// distance returns how many rows or groups ahead of a position the edge lies.
func (e edge) distance(s *slice, position int) (int, error) {
	if e.kind == plan.CurrentRow {
		return e.past, nil
	}
	n, err := e.offset.count(s, position, 0)
	if e.kind == plan.Preceding {
		n = -n
	}
	return n + e.past, err
}

func (e edge) findByRows(s *slice, into []uint32) error {
	varies := e.kind != plan.CurrentRow && e.offset.constant == nil
	distance, err := e.distance(s, 0)
	for from, to := range s.eachPartition {
		for i := from; i < to && err == nil; i++ {
			if varies {
				distance, err = e.distance(s, i)
			}
			into[i] = uint32(min(max(i+distance, from), to))
		}
	}
	return err
}

func (e edge) findByPeers(s *slice, into []uint32) error {
	for _, starts := range s.eachPeerRun {
		for run := range len(starts) - 1 {
			for i := starts[run]; i < starts[run+1]; i++ {
				distance, err := e.distance(s, i)
				if err != nil {
					return err
				}
				into[i] = uint32(starts[min(max(run+distance, 0), len(starts)-1)])
			}
		}
	}
	return nil
}

// findByValue walks forward from the previous row's edge, and searches only if it must go back.
func (e edge) findByValue(s *slice, into []uint32) {
	order := s.node.Order[0]
	keys := []sort.Key{{Values: s.column(s.Inputs.Place(order.Expr)), Descending: order.Descending, NullsFirst: order.NullsFirst}}
	bounds := make([]sort.Key, 1)
	for from, to := range s.eachPartition {
		at, row := from, 0
		reached := func(position int) bool { return sort.Compare(keys, position, bounds, row) >= e.past }
		for i := from; i < to; i++ {
			if s.interruptedAt(i) {
				return
			}
			bounds[0].Values, row = e.offset.at(s, i)
			if at > from && reached(at-1) {
				at = from + stdsort.Search(at-from, func(n int) bool { return reached(from + n) })
			}
			for at < to && !reached(at) {
				at++
			}
			into[i] = uint32(at)
		}
	}
}
