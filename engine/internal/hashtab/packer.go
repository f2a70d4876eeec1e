package hashtab

import (
	"github.com/lakebook/lakebook/engine/internal/compute"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// misfit, in the high word, marks a key that the packing cannot hold. It equals none that it can.
const misfit = 1 << 63

// packer packs keys for one worker.
type packer struct {
	low, high []uint64 // Of each row's key.
	allFit    bool

	words []uint64
	flat  vector.Vector
}

// pack reports whether all the keys fit.
func (k *packer) pack(p packing, columns []*vector.Vector, rows int) bool {
	k.low, k.high, k.words = mem.ZeroExtend(k.low[:0], rows), mem.ZeroExtend(k.high[:0], rows), mem.Resize(k.words, rows)
	k.allFit = true
	for c := range p {
		switch f := &p[c]; f.form {
		case vector.Coded:
			for i, id := range f.interned.Assign(columns[c:c+1], rows) {
				k.words[i] = uint64(id)
			}
			k.allFit = k.allFit && f.interned.Len() <= 1<<f.bits // Only a Table interns, and it starts afresh.
			k.place(f.at, f.bits)
		case vector.Texts:
			k.packTexts(f, columns[c].Flat(&k.flat))
		case vector.Floats:
			k.packFloats(f, columns[c].Flat(&k.flat))
		default:
			k.packExact(f, columns[c].Flat(&k.flat))
		}
	}
	return k.allFit
}

// place adds the words, which have so many bits, to the keys.
func (k *packer) place(at, bits uint) {
	low, high := k.low[:len(k.words)], k.high[:len(k.words)]
	if at >= 64 {
		for i, word := range k.words {
			high[i] |= word << (at & 63)
		}
		return
	}
	for i, word := range k.words {
		low[i] |= word << (at & 63)
	}
	if at+bits > 64 {
		for i, word := range k.words {
			high[i] |= word >> (-at & 63)
		}
	}
}

// refuse marks a row as a misfit, if it is not NULL.
func (k *packer) refuse(v *vector.Vector, row int) {
	if !v.IsNull(row) {
		k.high[row], k.allFit = k.high[row]|misfit, false
	}
}

func (k *packer) packExact(f *packedField, v *vector.Vector) {
	words, base, limit := k.words[:v.Len()], f.base, uint64(1)<<f.bits-1
	if v.Form == vector.Ints && v.Scale == f.scale {
		for i, n := range v.Ints {
			if words[i] = uint64(n - base); words[i]-1 >= limit {
				k.refuse(v, i)
			}
		}
	} else {
		for i := range words {
			n, exact := v.Decimal(i).Int64(f.scale)
			if words[i] = uint64(n - base); !exact || words[i]-1 >= limit {
				k.refuse(v, i)
			}
		}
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
	words, data, most := k.words[:len(v.Spans)], v.Bytes, int(f.bits/8)
	for i, span := range v.Spans {
		from, length := span.Offset(), span.Len()
		if words[i] = compute.TextWord(data, from, min(length, 8)); length > most || length > 0 && data[from+length-1] == 0 {
			k.refuse(v, i)
		}
	}
	k.blank(v, 0)
	if k.place(f.at, min(f.bits, 64)); most > 8 {
		for i, span := range v.Spans {
			words[i] = compute.TextWord(data, span.Offset()+8, min(span.Len(), 16)-8)
		}
		k.blank(v, 0)
		k.place(f.at+64, f.bits-64)
	}
}
