package hashtab

import (
	"math/bits"

	"github.com/lakebook/lakebook/engine/internal/compute"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// Sieve passes every value of one key column, and few others: it is an exact set where the
// values are integers in a fair range, and otherwise a Bloom filter. It is immutable.
type Sieve struct {
	set   *rankSet
	bloom []uint64 // Each value sets three bits of one word.
	shift uint
}

// NewSieve returns the sieve of a flat vector's values. The vector is a key column of x.
func (x *Index) NewSieve(values *vector.Vector) *Sieve {
	s := &Sieve{set: x.set}
	if s.set == nil || x.packing != nil {
		s.set = newRankSet(values)
	}
	if s.set != nil {
		return s
	}
	const valuesPerWord = 4
	size := bits.Len(uint(x.Len()/valuesPerWord) | 1)
	s.bloom, s.shift = make([]uint64, 1<<size), uint(64-size)
	var hasher Hasher
	for _, part := range parts(&vector.Batch{Columns: []*vector.Vector{values}}, 0, values.Len()) {
		for _, hash := range hasher.Hash(part.Columns, part.Rows) {
			s.bloom[hash>>s.shift] |= bloomBits(hash)
		}
	}
	return s
}

func bloomBits(hash uint64) uint64 { return 1<<(hash%64) | 1<<(hash>>6%64) | 1<<(hash>>12%64) }

// Sifter applies a Sieve for one worker.
type Sifter struct {
	sieve   *Sieve
	hasher  Hasher
	aligned []int64
	sel     vector.Selection
}

// NewSifter returns a sifter for one worker.
func (s *Sieve) NewSifter() *Sifter { return &Sifter{sieve: s} }

// Select picks the rows of a batch of one flat column that may be in the sieve.
func (f *Sifter) Select(in *vector.Batch) (vector.Selection, error) {
	s, v := f.sieve, in.Columns[0]
	if s.set != nil {
		f.sel = s.set.selectMembers(f.sel, s.set.align(v, &f.aligned))
		return compute.DropNulls(f.sel, v), nil
	}
	f.sel = mem.Resize(f.sel, in.Rows)
	sel, n, bloom, shift := f.sel, 0, s.bloom, s.shift&63
	for i, hash := range f.hasher.Hash(in.Columns, in.Rows) {
		sel[n] = uint16(i)
		n += mem.Bit(bloomBits(hash)&^bloom[hash>>shift] == 0)
	}
	return compute.DropNulls(sel[:n], v), nil
}
