package vector

import (
	"math"
	"math/bits"

	"github.com/zeebo/xxh3"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/types"
)

// Digester hashes values so that equal ones agree, whatever their form or scale. Indexes and
// statistics need that, because they outlive any one vector. The zero Digester is ready for use.
type Digester struct {
	digests []uint64
	dict    *Vector
	entries []uint64 // The digests of dict.
}

// NullDigest is the digest of NULL.
const NullDigest = 0

// Digests returns a digest for each row. They are valid until the next call.
func (d *Digester) Digests(v *Vector) []uint64 {
	const entriesPerRow = 16 // Beyond this, a dictionary costs more to hash than its rows do.
	if v.Form != Coded {
		d.digests = digestFlat(d.digests, v)
		return d.digests
	}
	d.digests = mem.Resize(d.digests, v.Len())
	if v.Dict != d.dict && v.Dict.Len() > entriesPerRow*v.Len() {
		d.digests = digestFlat(d.digests, v.Flat(new(Vector)))
		return d.digests
	}
	if v.Dict != d.dict {
		d.dict, d.entries = v.Dict, digestFlat(d.entries, v.Dict)
	}
	Pick(d.digests, d.entries, v.Codes)
	return d.digests
}

func digestFlat(dst []uint64, v *Vector) []uint64 {
	dst = mem.Resize(dst, v.Len())
	switch v.Form {
	case Ints:
		for i, n := range v.Ints {
			dst[i] = digestInt(n, v.Scale)
		}
	case Decimals:
		for i, d := range v.Decimals {
			dst[i] = digestDecimal(d)
		}
	case Floats:
		for i, f := range v.Floats {
			if math.IsNaN(f) {
				f = math.NaN()
			}
			dst[i] = MixDigests(math.Float64bits(f+0), 0) // Adding zero turns -0 into 0.
		}
	case Texts:
		for i, span := range v.Spans {
			dst[i] = xxh3.Hash(span.Of(v.Bytes))
		}
	}
	for i, null := range v.Nulls {
		dst[i] &= uint64(mem.Bit(null)) - 1
	}
	return dst
}

func digestInt(coefficient int64, scale int) uint64 {
	for ; scale > 0 && coefficient%10 == 0; scale-- {
		coefficient /= 10
	}
	return MixDigests(uint64(coefficient), uint64(scale))
}

func digestDecimal(d types.Decimal) uint64 {
	scale := d.Scale()
	if coefficient, fits := d.Int64(scale); fits {
		return digestInt(coefficient, scale)
	}
	hi, lo, exponent, negative := d.Normalize().Parts()
	return MixDigests(MixDigests(lo, hi), uint64(2*exponent+mem.Bit(negative)))
}

// MixDigests combines two digests into one.
func MixDigests(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a^0xa0761d6478bd642f, b^0xe7037ed1a0b428db)
	hi, lo = bits.Mul64(hi^0x8ebc6af09c88c6e3, lo^0x589965cc75374cc3)
	return hi ^ lo
}
