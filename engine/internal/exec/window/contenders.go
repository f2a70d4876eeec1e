package window

import (
	"math"

	"github.com/lakebook/lakebook/engine/internal/compute"
	"github.com/lakebook/lakebook/engine/internal/hashtab"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

const (
	maxContenders     = 16        // For each partition.
	maxContenderBytes = 256 << 10 // With more partitions, it drops too few rows to pay.
)

// contenders drops rows before they are stored and sorted, when only the first few of each
// partition are wanted. One worker notes the best first keys that it has seen in each
// partition; a row that is behind all of them cannot rank high enough.
type contenders struct {
	*Window
	partitions *hashtab.Table
	best       []int64 // Top for each partition, ascending.
	scale      int

	keys   []*vector.Vector
	flat   vector.Vector
	ranks  []int64
	ids    []uint32
	sel    vector.Selection
	passed *vector.Batch
}

// Prefilter returns one worker's stage for batches of the inputs, which passes on at least
// the rows that will be output.
func (w *Window) Prefilter(next func(*vector.Batch) error) func(*vector.Batch) error {
	if w.node.Top == 0 || w.node.Top > maxContenders || len(w.node.Order) == 0 || w.settings.NoFastPaths {
		return next
	}
	c := &contenders{Window: w, partitions: hashtab.New(len(w.node.Partition), w.settings), passed: vector.NewBatch(len(w.Inputs))}
	return func(in *vector.Batch) error {
		if !c.rank(in) {
			return next(in)
		}
		if c.choose(in); len(c.sel) == 0 {
			return nil
		}
		vector.GatherBatch(c.passed, in, c.sel)
		return next(c.passed)
	}
}

// rank gives each row an integer that is lower the earlier it sorts, if the key allows that.
func (c *contenders) rank(in *vector.Batch) bool {
	order := c.node.Order[0]
	v := in.Columns[c.Inputs.Place(order.Expr)].Flat(&c.flat)
	switch {
	case mem.SizeOf(c.best) > maxContenderBytes:
		return false
	case v.Form == vector.Floats:
		c.ranks = compute.FloatKeys(c.ranks, v.Floats)
	case v.Form == vector.Ints && (v.Scale == c.scale || c.best == nil):
		c.ranks, c.scale = append(c.ranks[:0], v.Ints...), v.Scale
	default:
		return false
	}
	if order.Descending {
		for i := range c.ranks {
			c.ranks[i] = ^c.ranks[i]
		}
	}
	for i, null := range v.Nulls {
		if null {
			c.ranks[i] = math.MaxInt64 ^ -int64(mem.Bit(order.NullsFirst))
		}
	}
	return true
}

func (c *contenders) choose(in *vector.Batch) {
	top := int(c.node.Top)
	var ids []uint32
	if c.keys = c.keys[:0]; len(c.node.Partition) == 0 {
		c.ids = mem.ZeroExtend(c.ids, in.Rows)
		ids = c.ids[:in.Rows]
	} else {
		for _, e := range c.node.Partition {
			c.keys = append(c.keys, in.Columns[c.Inputs.Place(e)])
		}
		ids = c.partitions.Assign(c.keys, in.Rows)
	}
	for len(c.best) < top*max(1, c.partitions.Len()) {
		c.best = append(c.best, math.MaxInt64)
	}
	c.sel = c.sel[:0]
	for row, id := range ids {
		rank, at := c.ranks[row], (int(id)+1)*top-1
		if rank > c.best[at] {
			continue
		}
		for ; at%top > 0 && c.best[at-1] > rank; at-- {
			c.best[at] = c.best[at-1]
		}
		c.best[at], c.sel = rank, append(c.sel, uint16(row))
	}
}
