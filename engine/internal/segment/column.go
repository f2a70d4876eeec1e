// Package segment holds the one encoding in which columns are kept: by the Lake Cache, and by
// internal tables, in memory and on disk.
//
// A Column is an immutable run of one column's values, safe for concurrent use. It is laid out
// for reading, not for size alone: any row is found without decoding another, and values that
// are as wide as a vector's are lent without a copy.
package segment

import (
	"sync"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/simd"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// encoding says how a column's rows are held. Databases store these numbers.
type encoding uint8

const (
	plain  encoding = iota // Row i is row i of values.
	offset                 // Row i is base + packed[i], with the scale and the nulls of values.
	coded                  // Row i is row packed[i] of values. With a width of 0, it is row 0.
)

// Column is some rows of one column.
type Column struct {
	kind     types.Kind
	encoding encoding
	rows     int
	values   vector.Vector
	packed   []byte
	width    int // Bytes of each number in packed.
	base     int64

	findBounds sync.Once
	bounds     source.Bounds
}

// Rows returns the number of rows.
func (c *Column) Rows() int { return c.rows }

// Kind returns the kind of the values.
func (c *Column) Kind() types.Kind { return c.kind }

// Size returns the bytes of memory that the column holds.
func (c *Column) Size() int64 {
	const fixed = 512
	return fixed + c.values.Size() + int64(cap(c.packed))
}

// Buffer is where one reader's rows are put. The zero Buffer is ready for use.
type Buffer struct{ view, owned vector.Vector }

// Read returns rows [from, to), or just those of them that selection lists, counting from
// from. The vector is valid until the buffer is next used.
func (c *Column) Read(buffer *Buffer, from, to int, selection vector.Selection) *vector.Vector {
	n, dst := to-from, &buffer.owned
	switch {
	case selection != nil:
		return gather(c, buffer, from, to, selection)
	case c.encoding == plain:
		buffer.view.View(&c.values, from, to)
		return &buffer.view
	case c.encoding == offset:
		c.widenInts(dst.MakeInts(n, c.values.Scale), from, to)
		if c.values.HasNulls() {
			dst.Nulls = append(dst.Nulls, c.values.Nulls[from:to]...)
		}
	case c.width == 0:
		dst.MakeConstant(n, &c.values)
	case c.width == 1:
		simd.WidenCodes(dst.MakeCodes(n, &c.values), c.packed[from:to])
	case c.width == 2:
		simd.WidenCodes(dst.MakeCodes(n, &c.values), mem.Cast[uint16](c.packed)[from:to])
	default:
		buffer.view.ViewCodes(mem.Cast[uint32](c.packed)[from:to:to], &c.values)
		return &buffer.view
	}
	return dst
}

// Rowset returns the given rows, in any order. The vector is valid until the buffer is next used.
func (c *Column) Rowset(buffer *Buffer, rows []uint32) *vector.Vector {
	return gather(c, buffer, 0, c.rows, rows)
}

func (c *Column) widenInts(dst []int64, from, to int) {
	switch c.width {
	case 1:
		simd.WidenInts(dst, c.packed[from:to], c.base)
	case 2:
		simd.WidenInts(dst, mem.Cast[uint16](c.packed)[from:to], c.base)
	default:
		simd.WidenInts(dst, mem.Cast[uint32](c.packed)[from:to], c.base)
	}
}

func gather[P vector.Position](c *Column, buffer *Buffer, from, to int, rows []P) *vector.Vector {
	dst := &buffer.owned
	switch c.encoding {
	case plain:
		buffer.view.View(&c.values, from, to)
		vector.Gather(dst, &buffer.view, rows)
	case coded:
		pickPacked(dst.MakeCodes(len(rows), &c.values), c, from, rows, 0)
	case offset:
		pickPacked(dst.MakeInts(len(rows), c.values.Scale), c, from, rows, c.base)
		if c.values.HasNulls() {
			dst.Nulls = mem.Resize(dst.Nulls, len(rows))
			vector.Pick(dst.Nulls, c.values.Nulls[from:], rows)
		}
	}
	return dst
}

func pickPacked[W int64 | uint32, P vector.Position](dst []W, c *Column, from int, rows []P, base W) {
	switch c.width {
	case 0:
		clear(dst)
	case 1:
		pickWider(dst, c.packed[from:], rows, base)
	case 2:
		pickWider(dst, mem.Cast[uint16](c.packed)[from:], rows, base)
	default:
		pickWider(dst, mem.Cast[uint32](c.packed)[from:], rows, base)
	}
}

func pickWider[W int64 | uint32, T simd.Narrower, P vector.Position](dst []W, src []T, rows []P, base W) {
	dst = dst[:len(rows)]
	for i, row := range rows {
		dst[i] = base + W(src[row])
	}
}
