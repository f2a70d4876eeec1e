package hashtab

import (
	"math/bits"

	"github.com/lakebook/lakebook/engine/internal/compute"
	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/simd"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

const (
	packedBits = 96
	misfit     = 1 << 63 // In the high word of a key that the packing cannot hold.

	internedBits    = 16
	internedEntries = 1 << 12 // A dictionary that is no larger suggests a column with few values.
	headroomBits    = 10      // What a range of integers gets to grow into, where there is room.
)

// packedKey is a key in full, in 96 bits. Keys are equal just when these are.
type packedKey struct{ low, high uint64 }

// packing is a place in a packedKey for each column.
type packing []packedField

type packedField struct {
	form     vector.Form // Coded for a column that is held as its number in a table of its own.
	at, bits uint
	base     int64 // Of Ints, whose lowest bit says that there is a value.
	scale    int
	interned *Table
}

// newPacking returns a packing that holds all the keys in some batches, or nil if there is none.
// The columns that old has interned, or that are first met with a small dictionary, are interned.
func newPacking(old packing, batches ...*vector.Batch) packing {
	p, used, ranges := make(packing, len(batches[0].Columns)), uint(0), uint(0)
	for c := range p {
		f, first := &p[c], batches[0].Columns[c]
		switch {
		case old == nil && len(p) > 1 && first.Form == vector.Coded && first.Dict.Form != vector.Ints && first.Dict.Len() <= internedEntries:
			*f = packedField{form: vector.Coded, bits: internedBits, interned: New(1, config.Settings{})}
		case old != nil && old[c].interned != nil && old[c].interned.Len() < 1<<internedBits:
			*f = old[c]
		case !f.fit(c, batches):
			return nil
		}
		used, ranges = used+f.bits, ranges+uint(mem.Bit(f.form == vector.Ints))
	}
	if used > packedBits {
		return nil
	}
	spare, at := min(headroomBits, (packedBits-used)/max(1, ranges)), uint(0)
	for c := range p {
		f := &p[c]
		if extra := min(spare, 64-min(64, f.bits)); f.form == vector.Ints && extra > 0 {
			f.base -= (1<<(f.bits+extra-1) - 1<<(f.bits-1)) / 2 // It may wrap, which does no harm.
			f.bits += extra
		}
		f.at, at = at, at+f.bits
	}
	return p
}

// fit sizes the field for one column of some batches.
func (f *packedField) fit(column int, batches []*vector.Batch) bool {
	var values []*vector.Vector
	for _, b := range batches {
		if b.Rows > 0 {
			v := b.Columns[column].Flat(new(vector.Vector))
			values, f.form, f.scale = append(values, v), max(f.form, v.Form), max(f.scale, v.Scale)
		}
	}
	var greatest int64
	for i, v := range values {
		switch f.form {
		case vector.Floats:
			f.bits = 64
		case vector.Texts:
			for row, span := range v.Spans {
				if v.IsNull(row) {
					continue
				}
				if f.bits = max(f.bits, 8*uint(span.Len())); f.bits > packedBits {
					return false
				}
			}
		default:
			if v = v.AtScale(f.scale, new(vector.Vector)); v == nil {
				return false
			}
			low, high := simd.Extremes(v.Ints)
			if i == 0 {
				f.base, greatest = low, high
			}
			f.base, greatest = min(f.base, low), max(greatest, high)
			f.bits = 1 + uint(bits.Len64(uint64(greatest-f.base)))
		}
	}
	return f.form != vector.Ints || f.bits <= 64
}

// packer packs keys for one worker.
type packer struct {
	keys         []packedKey
	words        []uint64
	flat, scaled vector.Vector
}

// pack returns each row's key, and whether all of them fit. Those that do not equal no key that does.
func (k *packer) pack(p packing, columns []*vector.Vector, rows int) (_ []packedKey, allFit bool) {
	k.keys, k.words = mem.ZeroExtend(k.keys[:0], rows), mem.Resize(k.words, rows)
	for c := range p {
		switch f := &p[c]; f.form {
		case vector.Coded:
			for i, id := range f.interned.Assign(columns[c:c+1], rows) {
				k.words[i] = uint64(id)
			}
			k.place(f.at, f.bits)
		case vector.Texts:
			k.packTexts(f, columns[c].Flat(&k.flat))
		case vector.Floats:
			k.packFloats(f, columns[c].Flat(&k.flat))
		default:
			k.packExact(f, columns[c].Flat(&k.flat))
		}
	}
	var highs uint64
	for _, key := range k.keys {
		highs |= key.high
	}
	return k.keys, highs&misfit == 0
}

// place adds the words to the keys, at a bit. A word of more bits than the width is a misfit.
func (k *packer) place(at, width uint) {
	keys, excess := k.keys[:len(k.words)], ^uint64(0)<<width
	if at >= 64 {
		for i, word := range k.words {
			keys[i].high |= word<<(at&63) | uint64(mem.Bit(word&excess != 0))*misfit
		}
		return
	}
	for i, word := range k.words {
		keys[i].low |= word << (at & 63)
		keys[i].high |= word>>1>>(^at&63) | uint64(mem.Bit(word&excess != 0))*misfit
	}
}

func (k *packer) packExact(f *packedField, v *vector.Vector) {
	ints := v
	if v.Form != vector.Ints || v.Scale != f.scale {
		ints = &k.scaled
		values := ints.MakeInts(v.Len(), f.scale)
		for i := range values {
			n, exact := v.Decimal(i).Int64(f.scale)
			values[i], k.keys[i].high = n, k.keys[i].high|uint64(mem.Bit(!exact && !v.IsNull(i)))*misfit
		}
	}
	words, keys, base := k.words[:len(ints.Ints)], k.keys[:len(ints.Ints)], f.base
	var offsets uint64
	for i, n := range ints.Ints {
		words[i], offsets = uint64(n-base)<<1|1, offsets|uint64(n-base)
	}
	for i := 0; i < len(words) && offsets&misfit != 0; i++ { // Some have lost their highest bit.
		keys[i].high |= uint64(ints.Ints[i]-base) & misfit * uint64(mem.Bit(!v.IsNull(i)))
	}
	k.blank(v, 0)
	k.place(f.at, f.bits)
}

func (k *packer) packFloats(f *packedField, v *vector.Vector) {
	for i, value := range v.Floats {
		k.words[i] = uint64(compute.FloatKey(value))
	}
	k.blank(v, 1<<63) // No float has this key.
	k.place(f.at, f.bits)
}

// blank gives the NULLs a word.
func (k *packer) blank(v *vector.Vector, word uint64) {
	words := k.words[:len(v.Nulls)]
	for i, null := range v.Nulls {
		words[i] ^= (words[i] ^ word) & -uint64(mem.Bit(null))
	}
}

// packTexts pads with zeros, so a text that ends in one is a misfit.
func (k *packer) packTexts(f *packedField, v *vector.Vector) {
	words, keys, data, most := k.words[:len(v.Spans)], k.keys[:len(v.Spans)], v.Bytes, int(f.bits/8)
	for skipped := 0; skipped == 0 || skipped < most; skipped += 8 {
		for i, span := range v.Spans {
			words[i] = compute.TextWord(data, span.Offset()+skipped, min(span.Len(), 16)-skipped)
		}
		k.blank(v, 0)
		k.place(f.at+8*uint(skipped), 64)
	}
	for i, span := range v.Spans {
		if length := span.Len(); (length > most || length > 0 && data[span.Offset()+length-1] == 0) && !v.IsNull(i) {
			keys[i].high |= misfit
		}
	}
}
