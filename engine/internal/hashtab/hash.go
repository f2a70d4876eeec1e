package hashtab

import (
	"encoding/binary"
	"math/bits"

	"github.com/zeebo/xxh3"

	"github.com/lakebook/lakebook/engine/internal/compute"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// An exact number hashes by its residue modulo a prime, in which ten has an inverse. So
// 1.5, 1.50 and the Decimal 1.5 agree with no division, and a whole number is its own residue.
const (
	prime        = 1<<61 - 1
	inverseOfTen = (9*prime + 1) / 10

	nullWord = 0xb492b66fbe98f273
	mixA     = 0x9e3779b97f4a7c15
	mixB     = 0xd6e8feb86659fd93
)

// Hasher hashes rows. Equal keys hash alike, whatever their form. The zero value is ready for use.
type Hasher struct {
	hashes, words []uint64
	flat          vector.Vector
}

// Hash returns a hash for each row of some columns, valid until the next call.
func (h *Hasher) Hash(keys []*vector.Vector, rows int) []uint64 {
	h.hashes = mem.ZeroExtend(h.hashes[:0], rows)
	h.words = mem.Resize(h.words, rows)
	hashes := h.hashes
	for _, key := range keys {
		digest(h.words, key.Flat(&h.flat))
		for i, word := range h.words[:len(hashes)] {
			x := (hashes[i] ^ word) * mixA
			x = (x ^ x>>32) * mixB
			hashes[i] = x ^ x>>29
		}
	}
	return hashes
}

// digest reduces each value of a flat vector to one word.
func digest(words []uint64, v *vector.Vector) {
	switch v.Form {
	case vector.Ints:
		digestInts(words, v.Ints, v.Scale)
	case vector.Decimals:
		for i, d := range v.Decimals {
			words[i] = decimalResidue(d)
		}
	case vector.Floats:
		for i, f := range v.Floats {
			words[i] = uint64(compute.FloatKey(f))
		}
	default:
		digestTexts(words, v.Spans, v.Bytes)
	}
	if compute.AnyNull(v) {
		for i, null := range v.Nulls {
			keep := uint64(mem.Bit(null) - 1)
			words[i] = words[i]&keep | nullWord&^keep
		}
	}
}

func digestInts(words []uint64, ints []int64, scale int) {
	words = words[:len(ints)]
	for i, n := range ints {
		if words[i] = uint64(n); uint64(n) >= prime {
			words[i] = uint64(n%prime+prime) % prime
		}
	}
	if scale > 0 {
		factor := powerOfTen(-scale)
		for i, word := range words {
			words[i] = multiply(word, factor)
		}
	}
}

func decimalResidue(d types.Decimal) uint64 {
	hi, lo, exponent, negative := d.Parts()
	residue := multiply((multiply(hi%prime, 1<<64%prime)+lo%prime)%prime, powerOfTen(exponent))
	if negative {
		return (prime - residue) % prime
	}
	return residue
}

func multiply(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a, b)
	sum := lo&prime + (hi<<3 | lo>>61)
	if sum >= prime {
		sum -= prime
	}
	return sum
}

// inversePowers has the residues of 10^-n, for the decimals that most quotients have.
var inversePowers = func() (residues [64]uint64) {
	for n := range residues {
		residues[n] = power(inverseOfTen, n)
	}
	return residues
}()

func powerOfTen(exponent int) uint64 {
	switch {
	case exponent > 0:
		return power(10, exponent)
	case -exponent < len(inversePowers):
		return inversePowers[-exponent]
	}
	return power(inverseOfTen, -exponent)
}

func power(base uint64, exponent int) uint64 {
	result := uint64(1)
	for ; exponent > 0; exponent >>= 1 {
		if exponent&1 == 1 {
			result = multiply(result, base)
		}
		base = multiply(base, base)
	}
	return result
}

// digestTexts folds short texts inline, where a call to the hash would cost more than the work.
func digestTexts(words []uint64, spans []vector.Span, bytes []byte) {
	words = words[:len(spans)]
	for i, span := range spans {
		from, length := span.Offset(), span.Len()
		if length > 16 {
			words[i] = xxh3.Hash(span.Of(bytes))
			continue
		}
		var padded [16]byte
		text := padded[:]
		if from+16 <= len(bytes) {
			text = bytes[from : from+16]
		} else {
			copy(text, span.Of(bytes))
		}
		head, tail := binary.LittleEndian.Uint64(text)&compute.LowBytes(length), binary.LittleEndian.Uint64(text[8:])&compute.LowBytes(length-8)
		hi, lo := bits.Mul64(head^mixA, tail^mixB)
		words[i] = hi ^ lo + uint64(length)
	}
}
