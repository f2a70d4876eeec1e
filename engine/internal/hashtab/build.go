package hashtab

import (
	"context"
	"math/bits"

	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/parallel"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

const maxRegionBits = 4

// rowSlots is a hash table over rows that are already stored. A key's number is its first
// row. The slots are divided into regions that no probe leaves, so workers fill them apart.
type rowSlots struct {
	keys       *vector.Batch
	words      []uint64 // As a slotArray's.
	shift      uint
	regionMask uint64
}

// seek returns the first slot from at on that is empty or has the hash's tag.
func (s *rowSlots) seek(at, hash uint64) uint64 {
	for word := s.words[at]; word != 0 && uint32(word>>32) != uint32(hash); word = s.words[at] {
		at = s.after(at)
	}
	return at
}

func (s *rowSlots) after(at uint64) uint64 { return at&^s.regionMask | (at+1)&s.regionMask }

// seekKey returns the slot that holds the key in a row, or the empty one where it belongs.
func (s *rowSlots) seekKey(keys []*vector.Vector, row int, hash uint64) uint64 {
	at := s.seek(hash>>s.shift, hash)
	for s.words[at] != 0 && !sameKey(keys, row, s.keys.Columns, int(uint32(s.words[at])-1)) {
		at = s.seek(s.after(at), hash)
	}
	return at
}

// newRowSlots indexes the rows whose id is not Missing, sets their ids, and counts the keys.
func newRowSlots(ctx context.Context, keys *vector.Batch, ids []uint32, workers int) (*rowSlots, int, error) {
	hashes, hashers := mem.Make[uint64](keys.Rows, keys.Rows), make([]Hasher, workers)
	if err := eachPart(ctx, keys, workers, func(worker, from int, part *vector.Batch) {
		copy(hashes[from:], hashers[worker].Hash(part.Columns, part.Rows))
	}); err != nil {
		return nil, 0, err
	}
	size, regionBits := bits.Len(uint(keys.Rows*3/2)|1), min(maxRegionBits, bits.Len(uint(workers-1)))
	if !spreadsEvenly(hashes, regionBits, 1<<(size-regionBits)) {
		regionBits = 0
	}
	s := &rowSlots{keys: keys, words: mem.Make[uint64](1<<size, 1<<size), shift: uint(64 - size), regionMask: 1<<(size-regionBits) - 1}
	wanted := ids
	if regionBits > 0 {
		wanted = append([]uint32(nil), ids...) // Every region's worker reads all of them.
	}
	distinct := make([]int, 1<<regionBits)
	err := parallel.For(ctx, workers, len(distinct), func(_, region int) error {
		f := regionFiller{rowSlots: s, hashes: hashes, ids: ids}
		for from := 0; from < keys.Rows; from += config.MaxBatchRows {
			if err := ctx.Err(); err != nil {
				return err
			}
			rows, n := mem.Resize(f.rows, config.MaxBatchRows), 0
			for row := from; row < min(keys.Rows, from+config.MaxBatchRows); row++ {
				rows[n] = uint32(row)
				n += mem.Bit(hashes[row]>>(64-regionBits) == uint64(region)) & mem.Bit(wanted[row] != Missing)
			}
			f.rows = rows[:n]
			distinct[region] += f.insert()
		}
		return nil
	})
	total := 0
	for _, n := range distinct {
		total += n
	}
	return s, total, err
}

// spreadsEvenly reports whether no region would get rows for more than most of its slots.
func spreadsEvenly(hashes []uint64, regionBits, slots int) bool {
	var counts [1 << maxRegionBits]int
	for _, hash := range hashes {
		counts[hash>>(64-regionBits)%(1<<maxRegionBits)]++
	}
	for _, n := range counts {
		if n > slots*7/8 {
			return false
		}
	}
	return true
}

type regionFiller struct {
	*rowSlots
	hashes []uint64
	ids    []uint32

	rows, repeats, firsts []uint32
	filled                []uint64
	gathered              *vector.Batch
	check                 verifier
	touched               uint64
}

// insert adds some rows by their tags, checks those that seemed to repeat a key, and if one
// did not does them all again with care. It returns how many keys were new.
func (f *regionFiller) insert() int {
	for _, row := range f.rows {
		f.touched += f.words[f.hashes[row]>>f.shift]
	}
	if f.place(false); len(f.repeats) == 0 {
		return len(f.filled)
	}
	if f.gathered == nil {
		f.gathered = vector.NewBatch(len(f.keys.Columns))
	}
	vector.GatherBatch(f.gathered, f.keys, f.repeats)
	if !f.check.allMatch(f.gathered.Columns, vector.All(len(f.repeats)), f.keys.Columns, f.firsts) {
		for _, at := range f.filled {
			f.words[at] = 0
		}
		f.place(true)
	}
	return len(f.filled)
}

func (f *regionFiller) place(careful bool) {
	f.repeats, f.firsts, f.filled = f.repeats[:0], f.firsts[:0], f.filled[:0]
	for _, row := range f.rows {
		hash := f.hashes[row]
		at := f.seek(hash>>f.shift, hash)
		if careful {
			at = f.seekKey(f.keys.Columns, int(row), hash)
		}
		if f.words[at] == 0 {
			f.words[at], f.filled = hash<<32|uint64(row+1), append(f.filled, at)
		} else {
			f.repeats, f.firsts = append(f.repeats, row), append(f.firsts, uint32(f.words[at])-1)
		}
		f.ids[row] = uint32(f.words[at]) - 1
	}
}
