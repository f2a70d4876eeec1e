package agg

import (
	"slices"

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

// presence knows which groups have a value. Until it meets a NULL they all do, at no cost.
type presence struct {
	arg           *argument
	seen          []bool // Nil while all are.
	groups, known int    // Those from known on are new in this batch.
}

func (p *presence) size() int64     { return mem.SizeOf(p.seen) }
func (p *presence) grow(groups int) { p.groups = groups }

func (p *presence) update(ids []uint32, _ int) {
	known := p.known
	if p.known = p.groups; p.seen == nil && len(p.arg.nullRows()) == 0 {
		return
	}
	if p.seen == nil {
		p.seen = slices.Repeat([]bool{true}, known)
	}
	p.seen = mem.ZeroExtend(p.seen, p.groups)
	nulls := p.arg.flat().Nulls
	for row, id := range ids {
		p.seen[id] = mem.Bit(p.seen[id])|mem.Bit(len(nulls) == 0 || !nulls[row]) != 0
	}
}

func (p *presence) merge(ids []uint32, other state, first int) {
	p.seen = mem.ZeroExtend(p.seen, p.groups)
	theirs := other.(*presence).seen
	for i, id := range ids {
		if theirs == nil || theirs[first+i] {
			p.seen[id] = true
		}
	}
}

func (p *presence) read(ids []uint32, into *Measured) {
	counts := into.Values.MakeInts(len(ids), 0)
	for i, id := range ids {
		counts[i] = int64(mem.Bit(p.seen == nil || p.seen[id]))
	}
}
