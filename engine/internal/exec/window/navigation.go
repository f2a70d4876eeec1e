package window

import (
	"math"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// none is the position of a row that does not exist.
const none = math.MaxUint32

// candidates is the rows that a function may take its value from: all, or those not NULL.
type candidates struct {
	before, positions []uint32 // How many lie before each position, and where each is; nil for all.
}

func newCandidates(values *vector.Vector, ignoreNulls bool) (c candidates) {
	if !ignoreNulls || !values.HasNulls() {
		return c
	}
	c.before, c.positions = make([]uint32, len(values.Nulls)+1), make([]uint32, len(values.Nulls))
	for i, null := range values.Nulls {
		c.positions[c.before[i]], c.before[i+1] = uint32(i), c.before[i]+uint32(mem.Bit(!null))
	}
	return c
}

// nth returns the position of the nth candidate in a range, counting from 1 at either end.
func (c *candidates) nth(from, to, n int, fromLast bool) uint32 {
	if c.before != nil {
		from, to = int(c.before[from]), int(c.before[to])
	}
	at := from + n - 1
	if fromLast {
		at = to - n
	}
	switch {
	case n > to-from:
		return none
	case c.before != nil:
		return c.positions[at]
	}
	return uint32(at)
}

// pick returns the values at the piece's picks, with NULL for none.
func (p *piece) pick(values *vector.Vector) *vector.Vector {
	missing := mem.Resize(p.fallback.Nulls, len(p.picks))
	for i, position := range p.picks {
		missing[i] = position == none
		p.picks[i] = position & uint32(mem.Bit(position == none)-1)
	}
	p.fallback.Nulls = missing
	vector.Gather(&p.out, values, p.picks)
	p.out.InheritNulls(&p.fallback)
	return &p.out
}

// pickOr is pick, with a fallback's value for none.
func (p *piece) pickOr(values *vector.Vector, fallback operand) *vector.Vector {
	if p.pick(values); fallback.stride == 0 && fallback.IsNull(0) {
		return &p.out
	}
	var pool, own vector.Vector
	own.View(fallback.Vector, p.from*fallback.stride, max(1, p.to*fallback.stride))
	pool.Append(&p.out)
	pool.Append(&own)
	for i, missing := range p.fallback.Nulls {
		p.picks[i] = uint32(i + mem.Bit(missing)*(len(p.picks)+i*(fallback.stride-1)))
	}
	vector.Gather(&p.out, &pool, p.picks)
	return &p.out
}

func argumentOr(call plan.WindowCall, place int, otherwise *plan.Const) plan.Expr {
	if place < len(call.Args) {
		return call.Args[place]
	}
	return otherwise
}

// neighbour prepares LAG or LEAD.
func (w *Window) neighbour(call plan.WindowCall) function {
	input, back := w.Inputs.Place(call.Args[0]), call.Name == "LAG"
	offset := w.argument(argumentOr(call, 1, plan.NewConst(types.NewInt(1))))
	fallback := w.argument(argumentOr(call, 2, &plan.Const{Typ: call.Column.Typ}))
	return func(s *slice) (evaluator, error) {
		values, offsets, fallbacks := s.column(input), offset.in(s), fallback.in(s)
		c := newCandidates(values, call.IgnoreNulls)
		return func(p *piece) (*vector.Vector, error) {
			counts, err := offsets.counts(p, 0)
			if err != nil {
				return nil, err
			}
			p.picks = mem.Resize(p.picks, p.size())
			for o := range p.eachPartition {
				for i := o.from; i < o.to; i++ {
					switch n, pick := counts[i-p.from], &p.picks[i-p.from]; {
					case n == 0:
						*pick = uint32(i)
					case back:
						*pick = c.nth(o.start, i, n, true)
					default:
						*pick = c.nth(i+1, o.end, n, false)
					}
				}
			}
			if p.isPadded() && slices.ContainsFunc(p.picks, func(pick uint32) bool { return p.mayLieBeyond(pick, back) }) {
				return nil, ErrNarrowMargin
			}
			return p.pickOr(values, fallbacks), nil
		}, nil
	}
}

// mayLieBeyond reports whether a search from a real row has run into the padding.
func (s *slice) mayLieBeyond(pick uint32, backward bool) bool {
	if backward {
		return s.front > 0 && (pick == none || int(pick) < s.front)
	}
	return s.back > 0 && int(pick) >= s.rows()-s.back
}

// nthValue prepares FIRST_VALUE, LAST_VALUE or NTH_VALUE.
func (w *Window) nthValue(call plan.WindowCall) function {
	input, frame := w.Inputs.Place(call.Args[0]), w.frame(call.Frame)
	nth, fromLast := w.argument(argumentOr(call, 1, plan.NewConst(types.NewInt(1)))), call.FromLast || call.Name == "LAST_VALUE"
	digest := -1
	if frame.isUnbounded() {
		w.NeedsWholePartitions = w.NeedsWholePartitions || len(call.Args) > 1
		digest = w.digest(firstOfBlocks(input, call.IgnoreNulls, fromLast))
	}
	return func(s *slice) (evaluator, error) {
		values, places, framer := s.column(input), nth.in(s), frame.in(s)
		if s.isPadded() && digest >= 0 && s.err == nil {
			values = s.withDigests(values, &s.digests[digest])
		}
		c := newCandidates(values, call.IgnoreNulls)
		return func(p *piece) (*vector.Vector, error) {
			if err := framer.find(p); err != nil {
				return nil, err
			}
			counts, err := places.counts(p, 1)
			if err != nil {
				return nil, err
			}
			p.picks = mem.Resize(p.picks, p.size())
			for i, n := range counts {
				p.picks[i] = c.nth(int(p.frames.starts[i]), int(p.frames.ends[i]), n, fromLast)
			}
			return p.pick(values), nil
		}, nil
	}
}

// firstOfBlocks digests a block as its first candidate from one end.
func firstOfBlocks(input int, ignoreNulls, fromLast bool) digester {
	return func(s *slice, starts []uint32) (*vector.Vector, error) {
		values, p := s.column(input), new(piece)
		if s.err != nil {
			return nil, s.err
		}
		c := newCandidates(values, ignoreNulls)
		for i, end := range starts[1:] {
			first := c.nth(int(starts[i]), int(end), 1, fromLast)
			p.picks = append(p.picks, first, first)
		}
		return p.pick(values), nil
	}
}
