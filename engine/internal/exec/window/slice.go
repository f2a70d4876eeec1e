package window

import (
	"github.com/lakebook/lakebook/engine/internal/compute"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/parallel"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// slice is some whole partitions, in order. Positions count from its start.
type slice struct {
	*scan
	rows []uint32 // In the stored batch.

	gathered   []vector.Vector
	isGathered []bool
	differs    []bool // From the row before.
	partitions []int  // The start of each, and the end.
	peerStarts []int  // Likewise, of runs that tie in the order; empty until asked for.
}

func (s *slice) start(rows []uint32) error {
	s.rows, s.peerStarts = rows, s.peerStarts[:0]
	clear(s.isGathered)
	if len(rows) > parallel.StepRows { // Gathering may be cut short, so it cannot wait for a function to ask.
		for input := range s.operands {
			if s.column(input); s.ctx.Err() != nil {
				return s.ctx.Err()
			}
		}
	}
	s.differs = mem.ZeroExtend(s.differs[:0], len(rows))
	s.differs[0] = true
	s.partitions = s.boundaries(s.partitions[:0], s.Order[:len(s.node.Partition)])
	return nil
}

// column returns an input in the slice's order.
func (s *slice) column(input int) *vector.Vector {
	if !s.isGathered[input] {
		s.gathered[input].Reset(vector.Ints)
		for from, to := range parallel.Steps(s.ctx, 0, len(s.rows)) {
			vector.AppendRows(&s.gathered[input], s.stored.Columns[input], s.rows[from:to])
		}
		s.isGathered[input] = true
	}
	return &s.gathered[input]
}

func (s *slice) peers() []int {
	if len(s.peerStarts) == 0 {
		s.peerStarts = s.boundaries(s.peerStarts, s.node.Order)
	}
	return s.peerStarts
}

// boundaries adds the changes in some keys to those known, and lists them all.
func (s *slice) boundaries(starts []int, keys []plan.SortKey) []int {
	differs := s.differs
	for _, key := range keys {
		v := s.column(s.Inputs.Place(key.Expr))
		if v.Form == vector.Ints && !compute.AnyNull(v) {
			for i := 1; i < len(differs); i++ {
				differs[i] = mem.Bit(differs[i])|mem.Bit(v.Ints[i] != v.Ints[i-1]) != 0
			}
			continue
		}
		for from, to := range parallel.Steps(s.ctx, 1, len(differs)) {
			for i := from; i < to; i++ {
				differs[i] = differs[i] || vector.Compare(v, i, v, i-1) != 0
			}
		}
	}
	starts = mem.Resize(starts, len(differs)+1)
	n := 0
	for i, isStart := range differs {
		starts[n] = i
		n += mem.Bit(isStart)
	}
	return append(starts[:n], len(differs))
}

// interruptedAt lets a loop ask at every turn, and looks once in a step.
func (s *slice) interruptedAt(turn int) bool {
	return turn%parallel.StepRows == parallel.StepRows-1 && s.ctx.Err() != nil
}

// inSteps makes a value for each of n rows, a step at a time.
func (s *slice) inSteps(n int, out *vector.Vector, step func(from, to int, out *vector.Vector) (*vector.Vector, error)) (*vector.Vector, error) {
	if n <= parallel.StepRows {
		return step(0, n, out)
	}
	out.Reset(vector.Ints)
	var scratch vector.Vector
	for from, to := range parallel.Steps(s.ctx, 0, n) {
		values, err := step(from, to, &scratch)
		if err != nil {
			return nil, err
		}
		out.Append(values)
	}
	return out, s.ctx.Err()
}

// eachPartition yields where each partition starts and ends.
func (s *slice) eachPartition(yield func(from, to int) bool) {
	for p := 1; p < len(s.partitions) && yield(s.partitions[p-1], s.partitions[p]); p++ {
	}
}

// eachPeerRun yields each partition's start, and the starts and the end of its runs of peers.
func (s *slice) eachPeerRun(yield func(from int, starts []int) bool) {
	peers := s.peers()
	for from, to := range s.eachPartition {
		last := 0
		for peers[last] < to {
			last++
		}
		if !yield(from, peers[:last+1]) {
			return
		}
		peers = peers[last:]
	}
}

// needed lists the positions to output: all, or those that rank high enough.
func (s *slice) needed(positions []uint32) []uint32 {
	top := int(s.node.Top)
	for from, to := range s.eachPartition {
		end := to
		if top > 0 && from+top < to {
			s.peers()
			for end = from + top; end < to && !s.differs[end]; end++ {
			}
		}
		for i := from; i < end; i++ {
			positions = append(positions, uint32(i))
		}
	}
	return positions
}
