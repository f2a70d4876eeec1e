package sort

import (
	"math"

	"github.com/lakebook/lakebook/engine/internal/compute"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// Contest drops rows before they are stored and sorted, when only the first few of each group are
// wanted. One worker notes the best first keys that it has seen in each group; a row that is behind
// all of them cannot rank high enough.
type Contest struct {
	Key Key
	Top int

	best  []int64 // Top for each group, ascending.
	scale int
	ranks []int64
	flat  vector.Vector
	sel   vector.Selection
}

// Size returns the bytes held.
func (c *Contest) Size() int64 { return mem.SizeOf(c.best) }

// Choose returns at least the rows of a batch that can be among the first. ids are their groups.
func (c *Contest) Choose(in *vector.Batch, ids []uint32, groups int) vector.Selection {
	if !c.rank(in.Columns[c.Key.Column].Flat(&c.flat)) {
		return vector.All(in.Rows)
	}
	known := len(c.best)
	for c.best = mem.Extend(c.best, c.Top*groups-known); known < len(c.best); known++ {
		c.best[known] = math.MaxInt64
	}
	sel, n, best, top, ranks := mem.Resize(c.sel, len(ids)), 0, c.best, c.Top, c.ranks[:len(ids)]
	for row, id := range ids {
		sel[n] = uint16(row)
		n += mem.Bit(ranks[row] <= best[(int(id)+1)*top-1])
	}
	c.sel = sel[:0]
	for _, row := range sel[:n] {
		leaders, rank := best[int(ids[row])*top:][:top], ranks[row]
		if rank > leaders[top-1] {
			continue
		}
		for i, leader := range leaders {
			leaders[i], rank = min(leader, rank), max(leader, rank)
		}
		c.sel = append(c.sel, row)
	}
	return c.sel
}

// rank gives each row an integer that is lower the earlier it sorts, if the key allows that.
func (c *Contest) rank(v *vector.Vector) bool {
	switch {
	case v.Form == vector.Floats:
		c.ranks = compute.FloatKeys(c.ranks, v.Floats)
	case v.Form == vector.Ints && (v.Scale == c.scale || c.best == nil):
		c.ranks, c.scale = append(c.ranks[:0], v.Ints...), v.Scale
	default:
		return false
	}
	if c.Key.Descending {
		for i := range c.ranks {
			c.ranks[i] = ^c.ranks[i]
		}
	}
	for i, null := range v.Nulls {
		if null {
			c.ranks[i] = math.MaxInt64 ^ -int64(mem.Bit(c.Key.NullsFirst))
		}
	}
	return true
}
