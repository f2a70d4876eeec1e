package window

import (
	stdsort "sort"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// frames is ranges of a slice: each from a start up to an end that is not before it.
type frames struct{ starts, ends []uint32 }

// framer is a frame's two edges.
type framer [2]edge

// edge is one end of a frame, as a way to find it.
type edge struct {
	unit   plan.FrameUnit
	kind   plan.BoundKind
	offset argument
	past   int // 1 for the end, which lies past the frame's last row.

	// In a slice:
	offsets operand
	ordered *vector.Vector // The values of the order's key, if the edge is found by them.
}

func (w *Window) frame(f plan.Frame) (edges framer) {
	for past, bound := range [...]plan.FrameBound{f.Start, f.End} {
		offset := argument{constant: &vector.Vector{Ints: []int64{0}}}
		if bound.Offset != nil {
			offset = w.argument(bound.Offset)
		}
		edges[past] = edge{unit: f.Unit, kind: bound.Kind, offset: offset, past: past}
	}
	return edges
}

func (f framer) isUnbounded() bool { return f[0].kind == plan.Unbounded || f[1].kind == plan.Unbounded }

// in returns the framer of a slice.
func (f framer) in(s *slice) *framer {
	for i := range f {
		switch e := &f[i]; {
		case e.kind == plan.Unbounded || e.unit == plan.Rows:
		case e.unit == plan.Groups || e.kind == plan.CurrentRow:
			s.peers()
		default:
			e.ordered = s.column(s.Keys[len(s.node.Partition)].Column)
		}
		f[i].offsets = f[i].offset.in(s)
	}
	return &f
}

// find gives a piece the frame of each of its rows.
func (f *framer) find(p *piece) error {
	p.frames = frames{mem.Resize(p.frames.starts, p.size()), mem.Resize(p.frames.ends, p.size())}
	for past, into := range [...][]uint32{p.frames.starts, p.frames.ends} {
		err := f[past].find(p, into)
		if err == nil && f[past].kind != plan.Unbounded {
			err = p.checkMargin(into...)
		}
		if err != nil {
			return err
		}
	}
	for i, start := range p.frames.starts {
		p.frames.ends[i] = max(p.frames.ends[i], start)
	}
	return nil
}

func (e *edge) find(p *piece, into []uint32) error {
	if e.kind == plan.Unbounded {
		for o := range p.eachPartition {
			for i := o.from; i < o.to; i++ {
				into[i-p.from] = uint32(o.start + e.past*(o.end-o.start))
			}
		}
		return nil
	}
	if e.ordered != nil {
		e.findByValue(p, into)
		return nil
	}
	distances, err := e.offsets.counts(p, 0)
	if err != nil {
		return err
	}
	sign := 1 - 2*mem.Bit(e.kind == plan.Preceding)
	if e.unit == plan.Rows {
		for o := range p.eachPartition {
			for i := o.from; i < o.to; i++ {
				into[i-p.from] = uint32(min(max(i+sign*distances[i-p.from]+e.past, o.start), o.end))
			}
		}
		return nil
	}
	for o, runs := range p.eachPeerRun {
		for i, run := o.from, runs.current; i < o.to; i++ {
			run += mem.Bit(int(p.peerStarts[run+1]) == i)
			into[i-p.from] = p.peerStarts[min(max(run+sign*distances[i-p.from]+e.past, runs.first), runs.end)]
		}
	}
	return nil
}

// findByValue walks a few rows on from the previous row's edge, and searches if that is not enough.
func (e *edge) findByValue(p *piece, into []uint32) {
	const walk = 8
	key, row := p.Keys[len(p.node.Partition)], 0
	reached := func(position int) bool { return key.Compare(e.ordered, position, e.offsets.Vector, row) >= e.past }
	search := func(from, to int) int {
		return from + stdsort.Search(to-from, func(n int) bool { return reached(from + n) })
	}
	for o := range p.eachPartition {
		for i, at := o.from, o.start; i < o.to; i++ {
			if row = i * e.offsets.stride; at > o.start && reached(at-1) {
				at = search(o.start, at)
			}
			for steps := 0; at < o.end && !reached(at); steps++ {
				if at++; steps == walk {
					at = search(at, o.end)
				}
			}
			into[i-p.from] = uint32(at)
		}
	}
}
