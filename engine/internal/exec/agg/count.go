package agg

import (
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/simd"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

type rowCount struct{ counts []int64 }

func (c *rowCount) grow(groups int) { c.counts = mem.ZeroExtend(c.counts, groups) }
func (c *rowCount) size() int64     { return mem.SizeOf(c.counts) }

func (c *rowCount) update(ids []uint32, rows int) {
	if ids == nil {
		c.counts[0] += int64(rows)
		return
	}
	simd.CountByGroup(c.counts, ids)
}

func (c *rowCount) merge(ids []uint32, other state, first int) {
	addCounts(c.counts, ids, other.(*rowCount).counts[first:])
}

func addCounts(counts []int64, ids []uint32, more []int64) {
	for i, id := range ids {
		counts[id] += more[i]
	}
}

func (c *rowCount) read(ids []uint32, into *Measured) {
	vector.Pick(into.Values.MakeInts(len(ids), 0), c.counts, ids)
}

// valueCount counts NULLs, and takes them from the rows. A column with none then costs nothing.
type valueCount struct {
	arg    *argument
	rows   *rowCount
	nulls  []int64 // Nil until there is one.
	groups int
}

func (c *valueCount) size() int64 { return mem.SizeOf(c.nulls) }

func (c *valueCount) grow(groups int) {
	if c.groups = groups; c.nulls != nil {
		c.nulls = mem.ZeroExtend(c.nulls, groups)
	}
}

func (c *valueCount) update(ids []uint32, _ int) {
	rows := c.arg.nullRows()
	if len(rows) == 0 {
		return
	}
	if c.nulls = mem.ZeroExtend(c.nulls, c.groups); ids == nil {
		c.nulls[0] += int64(len(rows))
		return
	}
	for _, row := range rows {
		c.nulls[ids[row]]++
	}
}

func (c *valueCount) merge(ids []uint32, other state, first int) {
	if nulls := other.(*valueCount).nulls; nulls != nil {
		c.nulls = mem.ZeroExtend(c.nulls, c.groups)
		addCounts(c.nulls, ids, nulls[first:])
	}
}

func (c *valueCount) read(ids []uint32, into *Measured) {
	if c.rows.read(ids, into); c.nulls != nil {
		for i, id := range ids {
			into.Values.Ints[i] -= c.nulls[id]
		}
	}
}
