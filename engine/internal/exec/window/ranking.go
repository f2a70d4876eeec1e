package window

import (
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

func rowNumber(p *piece) (*vector.Vector, error) {
	numbers := p.out.MakeInts(p.size(), 0)
	for o := range p.eachPartition {
		for i := o.from; i < o.to; i++ {
			numbers[i-p.from] = int64(p.rowsBefore + i - o.start + 1)
		}
	}
	return &p.out, nil
}

// ranking prepares a function whose value is the same for all peers.
func ranking(name string) function {
	return func(s *slice) (evaluator, error) {
		s.peers()
		return func(p *piece) (*vector.Vector, error) {
			if name == "DENSE_RANK" {
				return ranks(p, true), nil
			}
			if err := p.checkMargin(p.peerStarts[runAt(p.peerStarts, p.from)], p.peerStarts[runAt(p.peerStarts, p.to-1)+1]); err != nil {
				return nil, err
			}
			if name == "RANK" {
				return ranks(p, false), nil
			}
			return shares(p, name == "CUME_DIST"), nil
		}, nil
	}
}

func ranks(p *piece, dense bool) *vector.Vector {
	numbers, starts := p.out.MakeInts(p.size(), 0), p.peerStarts
	for o, runs := range p.eachPeerRun {
		for i, run := o.from, runs.current; i < o.to; i++ {
			if int(starts[run+1]) == i {
				run++
			}
			if numbers[i-p.from] = int64(p.rowsBefore + int(starts[run]) - o.start + 1); dense {
				numbers[i-p.from] = int64(p.runsBefore + run - runs.first + 1)
			}
		}
	}
	return &p.out
}

// shares gives the fraction of the partition up to the end of each row's peers or, if not
// cumulative, the fraction of the other rows that is before them.
func shares(p *piece, cumulative bool) *vector.Vector {
	p.out.Reset(vector.Ints)
	for o, runs := range p.eachPeerRun {
		o.start, o.end = p.outerBounds(o)
		for i, run := o.from, runs.current; i < o.to; run++ {
			start, end := int(p.peerStarts[run]), int(p.peerStarts[run+1])
			above, below := start-o.start, max(o.end-o.start-1, 1)
			if cumulative {
				above, below = end-o.start, o.end-o.start
			}
			share := types.NewDecimal(int64(above), 0).Quo(types.NewDecimal(int64(below), 0))
			for ; i < min(end, o.to); i++ {
				p.out.AppendDecimal(share)
			}
		}
	}
	return &p.out
}

func ntile(buckets argument) function {
	return func(s *slice) (evaluator, error) {
		counts := buckets.in(s)
		return func(p *piece) (*vector.Vector, error) {
			tiles := p.out.MakeInts(p.size(), 0)
			for o := range p.eachPartition {
				n, err := counts.count(o.start, 1)
				if err != nil {
					return nil, err
				}
				o.start, o.end = p.outerBounds(o)
				size, larger := (o.end-o.start)/n, (o.end-o.start)%n // The first so many tiles have a row more.
				tile := (o.from - o.start) / (size + 1)
				if tile >= larger {
					tile = (o.from - o.start - larger) / size
				}
				for i := o.from; i < o.to; {
					tile++
					for end := min(o.to, o.start+tile*size+min(tile, larger)); i < end; i++ {
						tiles[i-p.from] = int64(tile)
					}
				}
			}
			return &p.out, nil
		}, nil
	}
}
