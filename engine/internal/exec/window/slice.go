package window

import (
	"cmp"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/exec/agg"
	"github.com/lakebook/lakebook/engine/internal/exec/sort"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// slice is some whole partitions, or a stretch of one, in order. Positions count from its start. Once started it is read-only.
type slice struct {
	*scan
	sort.Order
	stretch
	evaluators []evaluator // For each output.
	partitions []uint32    // The start of each, and the end.
	peerStarts []uint32    // Likewise, of runs that tie in the order; empty unless asked for.

	gathered   []vector.Vector
	isGathered []bool
	totals     [][]int64 // Memory for the functions, kept from slice to slice,
	taken      int       // and how much of it they have taken.
	err        error
}

func (s *scan) newSlice() *slice {
	n := len(s.Inputs)
	return &slice{scan: s, evaluators: make([]evaluator, len(s.outputs)), gathered: make([]vector.Vector, n), isGathered: make([]bool, n)}
}

func (s *slice) start(order sort.Order) (err error) {
	s.Order, s.peerStarts, s.taken = order, s.peerStarts[:0], 0
	clear(s.isGathered)
	if s.partitions = s.boundaries(s.partitions, len(s.node.Partition)); s.node.Top > 0 {
		s.peers()
	}
	for i, o := range s.outputs {
		if o.prepare != nil && err == nil {
			s.evaluators[i], err = o.prepare(s)
		}
	}
	return cmp.Or(s.err, s.ctx.Err(), err)
}

func (s *slice) rows() int { return len(s.Places) }

// column returns an input in the slice's order. Only a function that is preparing may ask.
func (s *slice) column(input int) *vector.Vector {
	v := &s.gathered[input]
	if !s.isGathered[input] {
		s.isGathered[input] = true
		s.err = cmp.Or(s.err, s.stored.Columns[input].GatherMany(s.ctx, v, s.Places, s.settings.WorkerCount()))
	}
	return v
}

// newTotals returns memory for a running total before each row, and after the last.
func (s *slice) newTotals() []int64 {
	s.taken++
	s.totals = mem.ZeroExtend(s.totals, s.taken)
	totals := &s.totals[s.taken-1]
	*totals = mem.Resize(*totals, s.rows()+1)
	(*totals)[0] = 0
	return *totals
}

// peers returns where runs of peers start. Only what prepares the slice may ask first.
func (s *slice) peers() []uint32 {
	if len(s.peerStarts) == 0 {
		s.peerStarts = s.boundaries(s.peerStarts, len(s.Keys))
	}
	return s.peerStarts
}

// boundaries lists the positions at which any of the first so many keys changes, and the end.
func (s *slice) boundaries(starts []uint32, keys int) []uint32 {
	n := 1
	for _, shared := range s.Shared[1:] {
		n += mem.Bit(int(shared) < keys)
	}
	starts, n = mem.Resize(starts, n+1), 1
	for i, shared := range s.Shared[1:] {
		starts[n] = uint32(i + 1)
		n += mem.Bit(int(shared) < keys)
	}
	starts[0], starts[n] = 0, uint32(s.rows())
	return starts
}

// runAt returns which of some runs holds a position, given their starts.
func runAt(starts []uint32, position int) int {
	run, found := slices.BinarySearch(starts, uint32(position))
	return run - mem.Bit(!found)
}

// piece is positions [from, to) of a slice, with the working memory of one function.
type piece struct {
	*slice
	from, to int

	frames        frames
	measured      []agg.Measured
	counts        []int
	picks         []uint32
	out, fallback vector.Vector
}

func (p *piece) size() int { return p.to - p.from }

// overlap is a partition, and the part of it that is in a piece.
type overlap struct{ number, start, end, from, to int }

func (p *piece) eachPartition(yield func(overlap) bool) {
	for n := runAt(p.partitions, p.from); int(p.partitions[n]) < p.to; n++ {
		start, end := int(p.partitions[n]), int(p.partitions[n+1])
		if !yield(overlap{n, start, end, max(start, p.from), min(end, p.to)}) {
			return
		}
	}
}

// eachPeerRun yields each partition with the numbers of its runs of peers: the first, the first in
// the piece, and the one after the last.
func (p *piece) eachPeerRun(yield func(overlap, peerRuns) bool) {
	starts, runs := p.peerStarts, peerRuns{}
	for o := range p.eachPartition {
		if runs.first, runs.current = runs.end, runs.end; o.from == p.from {
			runs.first, runs.current = runAt(starts, o.start), runAt(starts, o.from)
		}
		if runs.end = runs.current; o.to < o.end {
			runs.end = runAt(starts, o.end)
		}
		for int(starts[runs.end]) < o.end {
			runs.end++
		}
		if !yield(o, runs) {
			return
		}
	}
}

type peerRuns struct{ first, current, end int }

// needed lists the rows of the piece to output: all, or those that rank high enough.
func (p *piece) needed(rows []uint32) []uint32 {
	add := func(from, to int) {
		for i := from; i < to; i++ {
			rows = append(rows, uint32(i-p.from))
		}
	}
	if p.node.Top == 0 || p.isPadded() {
		add(p.from, p.to)
		return rows
	}
	for o, runs := range p.eachPeerRun {
		run := runs.current
		for run < runs.end && int(p.peerStarts[run]) < o.to && int64(p.peerStarts[run])-int64(o.start) < p.node.Top {
			run++
		}
		add(o.from, min(o.to, int(p.peerStarts[run])))
	}
	return rows
}
