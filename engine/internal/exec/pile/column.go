package pile

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/parallel"
	"github.com/lakebook/lakebook/engine/internal/simd"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// Column is one column of a pile, all in one form.
type Column struct {
	Form            vector.Form
	Scale           int
	HasNulls        bool
	Least, Greatest int64 // Of Ints: no value lies outside them.

	locator
	chunks []chunk // Copies of the blocks', close together.
}

type locator struct {
	rowBits   uint
	placeMask uint64
}

func (l locator) block(place Place) uint64 { return place & l.placeMask >> (l.rowBits & 63) }
func (l locator) row(place Place) uint     { return uint(place & (1<<(l.rowBits&63) - 1)) }

// isScattered guesses whether places are too far apart for the processor to foresee them.
func (l locator) isScattered(places []Place) bool {
	const cachedRows, nearRows = 1 << 14, 8
	return len(places) > 0 && l.placeMask >= cachedRows && (places[len(places)-1]-places[0])&l.placeMask > nearRows*uint64(len(places))
}

// Gather resets dst to the values at some places. It owns their bytes.
func (c *Column) Gather(dst *vector.Vector, places []Place) {
	values := makeWords(dst, c.Form, c.Scale, len(places), nil)
	c.load(values, places)
	if c.HasNulls {
		dst.Nulls = mem.Resize(dst.Nulls, len(places))
		c.findNulls(dst.Nulls, values, places)
	}
	switch c.Form {
	case vector.Texts:
		c.copyTexts(dst, places)
	case vector.Decimals:
		dst.Form, dst.Scale, dst.Ints, dst.Decimals = vector.Decimals, 0, dst.Ints[:0], mem.Resize(dst.Decimals, len(places))
		for i, place := range places {
			dst.Decimals[i] = c.chunks[c.block(place)].decimals[c.row(place)]
		}
	}
}

// load fetches the words at some places.
func (c *Column) load(values []int64, places []Place) {
	values, l, chunks := values[:len(places)], c.locator, c.chunks
	if l.isScattered(places) {
		for i, place := range places {
			w := &chunks[l.block(place)].words
			values[i] = int64(mem.AddressOf(w.packed) + uint64(l.row(place)*w.width))
		}
		simd.PrefetchAt(mem.Cast[uint64](values), 8)
	}
	for i, place := range places {
		values[i] = chunks[l.block(place)].at(l.row(place))
	}
}

// locateTexts turns the words of some places into spans of their chunks, and starts to fetch those.
func (c *Column) locateTexts(spans []vector.Span, places []Place, offset int) {
	var addresses [256]uint64
	l, chunks, isScattered := c.locator, c.chunks, c.isScattered(places)
	for from := 0; from < len(places); from += len(addresses) {
		part := places[from:min(len(places), from+len(addresses))]
		for i, place := range part {
			chunk := &chunks[l.block(place)]
			span := chunk.span(int64(spans[from+i]))
			spans[from+i], addresses[i] = span, mem.AddressOf(chunk.bytes)+uint64(span.Offset()+offset)
		}
		if isScattered {
			simd.PrefetchAt(addresses[:len(part)], slack)
		}
	}
}

func (c *Column) findNulls(nulls []bool, values []int64, places []Place) {
	for i, place := range places {
		w := &c.chunks[c.block(place)].words
		nulls[i] = mem.Bit(values[i] == w.null)&mem.Bit(w.hasNulls) != 0
	}
}

// copyTexts turns the words in dst's spans into spans of its own bytes.
func (c *Column) copyTexts(dst *vector.Vector, places []Place) {
	spans, total := dst.Spans[:len(places)], 0
	c.locateTexts(spans, places, 0)
	for _, span := range spans {
		total += span.Len()
	}
	own, at := mem.Resize(dst.Bytes, total+slack), 0
	for i, place := range places {
		vector.CopyText(own[at:], c.chunks[c.block(place)].bytes[spans[i].Offset():], spans[i].Len())
		spans[i] = vector.NewSpan(at, spans[i].Len())
		at += spans[i].Len()
	}
	dst.Bytes = own[:total]
}

// Peek gives, for the texts at some places, the length of each and its eight bytes from an offset
// on, as a number with the first byte highest. Bytes past its end are 0, and NULL is empty.
func (c *Column) Peek(bytes []uint64, lengths []int64, places []Place, offset int) {
	c.load(lengths, places)
	bytes, spans := bytes[:len(places)], mem.Cast[vector.Span](lengths[:len(places)])
	c.locateTexts(spans, places, offset)
	for i, place := range places {
		span := spans[i]
		skipped := min(offset, span.Len())
		word := binary.BigEndian.Uint64(c.chunks[c.block(place)].bytes[span.Offset()+skipped:])
		bytes[i], lengths[i] = word&^(^uint64(0)>>(8*uint(span.Len()-skipped))), int64(span.Len())
	}
}

// GatherMany is Gather for any number of places.
func (c *Column) GatherMany(ctx context.Context, dst *vector.Vector, places []Place, workers int) error {
	if len(places) <= parallel.StepRows {
		c.Gather(dst, places)
		return nil
	}
	steps, scratch := slices.Collect(slices.Chunk(places, config.MaxBatchRows)), make([]vector.Vector, workers)
	if c.Form == vector.Texts || c.Form == vector.Decimals {
		dst.Reset(c.Form)
		dst.Reserve(len(places), 0)
		return parallel.For(ctx, 1, len(steps), func(_, i int) error {
			c.Gather(&scratch[0], steps[i])
			dst.Append(&scratch[0])
			return nil
		})
	}
	values := makeWords(dst, c.Form, c.Scale, len(places), nil)
	dst.Nulls = mem.Resize(dst.Nulls, len(places)*mem.Bit(c.HasNulls))
	return parallel.For(ctx, workers, len(steps), func(_, i int) error {
		if c.load(values[i*config.MaxBatchRows:], steps[i]); c.HasNulls {
			c.findNulls(dst.Nulls[i*config.MaxBatchRows:], values[i*config.MaxBatchRows:], steps[i])
		}
		return nil
	})
}
