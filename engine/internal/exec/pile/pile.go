// Package pile keeps the rows that an operator has collected, to be read again in any order.
//
// Fresh memory costs more than the work done in it. So rows are copied once, into blocks in which
// a value takes no more bytes than its column's range there needs, and are joined into one array
// only by Concat. A pile is a list of blocks, and is immutable.
package pile

import (
	"context"
	"math"
	"math/bits"

	"github.com/lakebook/lakebook/engine/internal/parallel"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// Place is where a row is in a pile: its block's number above its row's. Places ascend in the
// rows' order. The bits above a pile's PlaceBits are ignored, so a sort can keep a key there.
type Place = uint64

// Pile is the rows of some blocks.
type Pile struct {
	Rows      int
	PlaceBits int
	Columns   []*Column
	Blocks    []*Block

	rowBits uint
}

// New piles up blocks, which it takes over. There is at least one.
func New(ctx context.Context, blocks []*Block, workers int) (*Pile, error) {
	p := &Pile{Blocks: blocks, Columns: make([]*Column, len(blocks[0].chunks))}
	for _, b := range blocks {
		p.Rows, p.rowBits = p.Rows+b.Rows, max(p.rowBits, uint(bits.Len(uint(b.Rows-1))))
	}
	p.PlaceBits = int(p.rowBits) + bits.Len(uint(len(blocks)-1))
	return p, parallel.For(ctx, parallel.WorkersFor(len(blocks), workers), len(p.Columns), func(_, c int) (err error) {
		p.Columns[c], err = p.newColumn(ctx, c)
		return err
	})
}

// Of returns a pile of the rows of a flat batch that is not empty. A row's place is its number.
func Of(ctx context.Context, b *vector.Batch) (*Pile, error) {
	return New(ctx, []*Block{new(Packer).Pack(b)}, 1)
}

// First returns the place of a block's first row. The others follow it.
func (p *Pile) First(block int) Place { return Place(block) << p.rowBits }

// Bare returns a place without the bits that are ignored.
func (p *Pile) Bare(place Place) Place { return place & (1<<p.PlaceBits - 1) }

// newColumn gives a column's chunks one form and scale, and sums them up.
func (p *Pile) newColumn(ctx context.Context, index int) (*Column, error) {
	c := &Column{locator: locator{p.rowBits, 1<<p.PlaceBits - 1}, Least: math.MaxInt64, Greatest: math.MinInt64}
	for _, b := range p.Blocks {
		c.Form, c.Scale = max(c.Form, b.chunks[index].form), max(c.Scale, b.chunks[index].scale)
	}
	var packer Packer
	var v vector.Vector
	for at := 0; at < len(p.Blocks); at++ {
		b := p.Blocks[at]
		if chunk := &b.chunks[index]; chunk.form == c.Form && (c.Form != vector.Ints || chunk.scale == c.Scale) {
			continue
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		b.UnpackColumn(&v, index)
		if v.RaiseScale(c.Scale); c.Form == vector.Decimals {
			v.Widen()
		}
		if packer.Replace(b, index, &v); v.Form > c.Form { // It overflowed, so all must be wide.
			c.Form, at = v.Form, -1
		}
	}
	c.chunks = make([]chunk, len(p.Blocks))
	for at, b := range p.Blocks {
		chunk := &b.chunks[index]
		c.chunks[at], c.HasNulls = *chunk, c.HasNulls || chunk.hasNulls
		c.Least, c.Greatest = min(c.Least, chunk.least), max(c.Greatest, chunk.greatest)
	}
	return c, nil
}

// Concat joins blocks into one flat batch, with room for a row more in each column. The forms are
// those of the columns if there are no rows.
func Concat(ctx context.Context, forms []vector.Form, blocks []*Block, workers int) (*vector.Batch, error) {
	whole := vector.NewBatch(len(forms))
	for _, b := range blocks {
		whole.Rows += b.Rows
	}
	return whole, parallel.For(ctx, parallel.WorkersFor(whole.Rows, workers), len(forms), func(_, c int) error {
		v, bytes := whole.Columns[c], 0
		for _, b := range blocks {
			bytes += len(b.chunks[c].bytes)
		}
		v.Form = forms[c]
		v.Reserve(whole.Rows+1, bytes)
		var part vector.Vector
		for _, b := range blocks {
			if err := ctx.Err(); err != nil {
				return err
			}
			b.UnpackColumn(&part, c)
			v.AppendWhole(&part)
			b.chunks[c] = chunk{} // So that its memory can be collected.
		}
		return nil
	})
}
