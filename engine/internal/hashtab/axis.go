package hashtab

import (
	"math"
	"math/bits"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/compute"
	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/simd"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// axis gives each value of one key a position in a memo.
type axis struct {
	size   int
	dict   *vector.Vector
	base   int64 // Of a window, in which position 0 is NULL.
	stride uint64
	scale  int
	wide   bool // No window will do.
	isSole bool

	interned *Table   // If set, it numbers the entries of one dictionary after another alike,
	numbers  []uint32 // and these are the current one's, plus one.

	positions, buffer []uint32 // Of the current rows.
}

// fit finds the position of each row, if the key allows that. Earlier positions may have changed
// their meaning. To intern is to spend a little on each row, so that a new dictionary changes none.
func (a *axis) fit(key *vector.Vector, intern bool) (fits, changed bool) {
	if key.Form == vector.Coded {
		return true, a.fitCodes(key, intern)
	}
	if key.Form != vector.Ints || a.wide {
		return false, false
	}
	hasWindow := a.dict == nil && a.size > 0 && a.scale == key.Scale
	if hasWindow && a.locate(key) {
		return true, false
	}
	first := max(0, slices.Index(key.Nulls, false))
	least, greatest, stride := key.Ints[first], key.Ints[first], uint64(0)
	include := func(n int64) {
		least, greatest, stride = min(least, n), max(greatest, n), commonDivisor(uint64(max(n, least)-min(n, least)), stride)
	}
	for row, n := range key.Ints {
		if !key.IsNull(row) {
			include(n)
		}
	}
	if hasWindow && a.size > 2 { // One value alone tells nothing of the spacing.
		include(a.base + int64(a.stride))
		include(a.base + int64(a.stride)*int64(a.size-1))
		stride = commonDivisor(stride, a.stride)
	} else if hasWindow {
		include(a.base + 1)
	}
	stride = max(stride, 1)
	span := uint64(greatest-least) / stride
	if a.wide = span > maxSoleWindow || span > maxWindow && !a.isSole || least < math.MinInt64/8 || greatest > math.MaxInt64/8; a.wide {
		return false, false
	}
	margin := span / 8
	*a = axis{base: least - int64((margin+1)*stride), stride: stride, size: int(span + 2*margin + 2), scale: key.Scale, isSole: a.isSole, buffer: a.buffer}
	return a.locate(key), true
}

func (a *axis) fitCodes(key *vector.Vector, intern bool) (changed bool) {
	if a.dict != key.Dict {
		entries := key.Dict.Len()
		if changed = a.interned == nil || entries > internedEntries || a.interned.Len() > 2*entries+8; changed {
			a.interned, a.size = nil, entries
		}
		if a.dict = key.Dict; a.interned == nil && intern && entries <= internedEntries {
			a.interned = New(1, config.Settings{NoFastPaths: true})
		}
		if a.interned != nil {
			changed = a.internEntries() || changed
		}
	}
	if a.positions = key.Codes; a.interned != nil {
		a.buffer = mem.Resize(a.buffer, len(key.Codes))
		a.positions = a.buffer
		simd.LookUpCodes(a.positions, a.numbers, key.Codes)
	}
	return changed
}

func (a *axis) internEntries() (grew bool) {
	a.numbers = a.numbers[:0]
	for _, part := range parts(&vector.Batch{Columns: []*vector.Vector{a.dict}}, 0, a.dict.Len()) {
		for _, id := range a.interned.Assign(part.Columns, part.Rows) {
			a.numbers = append(a.numbers, id+1)
		}
	}
	if grew = a.interned.Len() > a.size; grew {
		a.size = a.interned.Len() + a.interned.Len()/8
	}
	return grew
}

func commonDivisor(a, b uint64) uint64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// locate finds each row's position, and reports whether all have one. It divides by multiplying
// with the stride's inverse, which sends whatever is not a multiple far out of the window.
func (a *axis) locate(key *vector.Vector) bool {
	twos := bits.TrailingZeros64(a.stride)
	odd := a.stride >> twos
	inverse := odd
	for range 5 { // Each step of Newton's method doubles the bits that are right.
		inverse *= 2 - odd*inverse
	}
	a.buffer = mem.Resize(a.buffer, len(key.Ints))
	a.positions = a.buffer
	positions, first, farthest := a.positions, a.base+int64(a.stride), uint64(0)
	if !compute.AnyNull(key) {
		for i, n := range key.Ints {
			steps := bits.RotateLeft64(uint64(n-first)*inverse, -twos)
			positions[i], farthest = uint32(steps)+1, max(farthest, steps)
		}
	} else {
		for i, n := range key.Ints {
			steps, present := bits.RotateLeft64(uint64(n-first)*inverse, -twos), uint64(mem.Bit(key.Nulls[i])-1)
			positions[i], farthest = uint32((steps+1)&present), max(farthest, steps&present)
		}
	}
	return farthest < uint64(a.size-1)
}
